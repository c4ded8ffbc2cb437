"""Evidence from the string: how much a proposed lemma is like the known lemmas of its class."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from math import log, log1p

from lexica import accents, spelling
from lexica.grammar import Stem
from lexica.guesser.proposals import Proposal
from lexica.readings import is_attic

FEATURES = 26
_LAST = "\U0010ffff"


class Rhymes:
    """Lemmas spelt backwards and sorted, by class, so that those that end alike lie together."""

    def __init__(self, by_class: dict[str, list[str]]) -> None:
        self.by_class = by_class
        self._short = lru_cache(maxsize=1 << 15)(self._short_counts)

    @classmethod
    def of(cls, stems: Iterable[Stem]) -> "Rhymes":
        by_class: dict[str, set[str]] = {}
        for stem in stems:
            backwards = stem.lemma.lower()[::-1]
            by_class.setdefault(_class_of(stem), set()).add(backwards)
            if spelling.is_capitalised(stem.lemma):
                by_class.setdefault(f"{_class_of(stem)} name", set()).add(backwards)
        return cls({name: sorted(lemmas) for name, lemmas in sorted(by_class.items())})

    def features(self, proposal: Proposal, *, capital: bool) -> list[float]:
        stem, rule = proposal.stem, proposal.rule
        name, backwards = _class_of(stem), stem.lemma[::-1]
        lemmas = self.by_class.get(name, [])
        at = bisect_left(lemmas, backwards)
        shared = max(
            [spelling.shared_length(backwards, near) for near in lemmas[max(at - 1, 0) : at + 1]],
            default=0,
        )
        ending = proposal.endings[0]
        accent = accents.accent_of(stem.lemma)
        of_kind = f"{name} name" if capital else name
        return [
            *self._short(name, of_kind, backwards[:4]),
            self._count(name, backwards[:5]) if shared >= 5 else 0,
            self._count(name, backwards[:6]) if shared >= 6 else 0,
            min(shared, 10) / 4,
            log(proposal.support) / 4,
            log(ending.share) / 4,
            is_attic(ending.dialects),
            log(rule.support) / 4,
            log(rule.share) / 4,
            len(ending.letters) / 4,
            min(len(stem.letters), 12) / 6,
            min(len(accents.nuclei(stem.letters)), 5) / 3,
            accent.syllable == 1,
            accent.syllable == 3,
            stem.kinds == "v",
            capital,
            proposal.unaugmented,
            stem.augmented + proposal.preverbs / 2,
            stem.letters + ending.letters == accents.skeleton(stem.lemma),
            all(tag[2] == "d" or tag[7] == "v" for e in proposal.endings for tag in e.tags),
        ]

    def _short_counts(self, name: str, of_kind: str, end: str) -> list[float]:
        in_class = [self._count(name, end[:length]) for length in (0, 2, 3, 4)]
        return in_class + [self._count(of_kind, end[:length]) for length in (0, 3, 4)]

    def _count(self, name: str, end: str) -> float:
        lemmas = self.by_class.get(name, [])
        return log1p(bisect_left(lemmas, end + _LAST) - bisect_left(lemmas, end)) / 4


def _class_of(stem: Stem) -> str:
    return "verb" if stem.kinds == "v" else stem.inflection
