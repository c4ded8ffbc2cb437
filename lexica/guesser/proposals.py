"""The (lemma, class) pairs that the grammar allows for a form."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from math import log
from typing import NamedTuple

from lexica import accents, augment, grammar
from lexica.accents import Accent
from lexica.grammar import Derivation, Ending, Grammar, Stem, Tail
from lexica.spelling import ACUTE, CIRCUMFLEX

_MOST_PROPOSALS = 16
_SHORTEST_STEM = 2
_BEAM = 12.0


class Proposal(NamedTuple):
    stem: Stem
    """With the lemma, in lower case, and the class."""
    endings: list[Ending]
    rule: Derivation
    unaugmented: bool
    """Whether it takes the form for a past tense that lacks its augment."""
    preverbs: int
    """How many preverbs stand before its augment or reduplication."""

    @property
    def support(self) -> int:
        return max(ending.support for ending in self.endings)


class _Route(NamedTuple):
    promise: float
    letters: str
    base: str
    endings: list[Ending]
    rule: Derivation
    augmented: bool = False
    preverbs: int = 0


class Proposer:
    def __init__(self, rules: Grammar) -> None:
        self._grammar = rules
        self._accents: dict[tuple[object, ...], list[Accent]] = {}

    def propose(self, key: str, *, most: int = _MOST_PROPOSALS) -> list[Proposal]:
        letters, accent = accents.skeleton(key), accents.accent_of(key)
        breathing = accents.breathing_of(key)
        found: dict[tuple[str, str], Proposal] = {}
        routes = sorted(self._routes(letters), key=lambda route: -route.promise)
        for route in takewhile(lambda route: route.promise > routes[0].promise - _BEAM, routes):
            lemma_letters = route.base[: -len(route.rule.stem_end)] + route.rule.lemma_end
            kinds = self._grammar.kinds[route.rule.inflection]
            for lemma_accent in self._lemma_accents(route, lemma_letters, accent, kinds):
                lemma = accents.spell(lemma_letters, lemma_accent, breathing)
                stem = Stem(route.letters, route.rule.inflection, lemma, kinds, route.augmented)
                lacking = not route.augmented and all(ending.is_past for ending in route.endings)
                proposal = Proposal(stem, route.endings, route.rule, lacking, route.preverbs)
                found.setdefault((lemma, stem.inflection), proposal)
            if len(found) >= most:
                break
        return list(found.values())

    def _routes(self, letters: str) -> Iterator[_Route]:
        splits = augment.splits(letters)
        for stem, tail in self._grammar.cuts(letters):
            if len(stem) < _SHORTEST_STEM:
                continue
            cut = len(letters) - len(stem)
            for rule in tail.derivations(stem, perfect=False):
                yield _Route(_promise(rule, tail, cut), stem, stem, tail[rule.inflection], rule)
            for split in splits if tail.past or tail.is_perfect else ():
                verb = split.verb[: max(len(split.verb) - cut, 0)]
                for perfect, classes in (
                    (False, tail.past),
                    (True, tail if tail.is_perfect else {}),
                ):
                    undo = augment.unreduplicated if perfect else augment.unaugmented
                    for plain in filter(None, undo(verb)) if classes else ():
                        base = split.joined(plain)
                        for rule in tail.derivations(plain[1:], perfect=perfect):
                            if endings := classes.get(rule.inflection):
                                promise = _promise(rule, tail, cut) + 1
                                yield _Route(
                                    promise,
                                    stem,
                                    base,
                                    endings,
                                    rule,
                                    not perfect,
                                    len(split.preverbs),
                                )

    def _lemma_accents(self, route: _Route, lemma: str, accent: Accent, kinds: str) -> list[Accent]:
        if kinds == "v" or route.rule.inflection.startswith("verb"):
            if lemma.endswith(("ω", "μαι", "μι")):
                return [accents.limited(accents.nuclei(lemma), 3, long_ultima=lemma[-1] == "ω")]
            if kinds == "v":
                return []
        # Only the lengths of the stem's last vowels matter, so stems alike in that share the work.
        vowels = accents.nuclei(route.base)[-3:]
        model = "".join("τη" if accents.is_long(v) else "τε" if v in "εο" else "τα" for v in vowels)
        model += "τ" * (route.base[-1] not in "αεηιουω")
        tail = lemma[len(route.base) :] if lemma.startswith(route.base) else None
        if tail is None:
            model, tail = route.base, ""
        memo = (model, tail or lemma[-3:], accent, id(route.endings))
        if memo not in self._accents:
            whole = model + tail if lemma.startswith(route.base) else lemma
            self._accents[memo] = [
                option
                for option in _legal_accents(whole)
                if not accent.syllable or _yields(model, whole, option, route.endings, accent)
            ]
        return self._accents[memo]


def _promise(rule: Derivation, tail: Tail, cut: int) -> float:
    """Long endings and rules that many words have are tried first."""
    return log(tail[rule.inflection][0].support * rule.support) + 2 * cut + len(rule.stem_end)


@lru_cache(maxsize=1 << 12)
def _legal_accents(letters: str) -> list[Accent]:
    vowels = accents.nuclei(letters)
    if not vowels:
        return []
    short = vowels[-1] in ("ε", "ο") or letters.endswith(("αι", "οι"))
    long = accents.is_long(vowels[-1]) and not short
    options = [Accent(1, ACUTE)] + [Accent(1, CIRCUMFLEX)] * (not short)
    if len(vowels) > 1:
        options += [Accent(2, ACUTE)] * (not (short and accents.is_long(vowels[-2])))
        options += [Accent(2, CIRCUMFLEX)] * (not long and vowels[-2] not in "εο")
    if len(vowels) > 2 and not long:
        options.append(Accent(3, ACUTE))
    return options


def _yields(stem: str, lemma: str, option: Accent, endings: list[Ending], accent: Accent) -> bool:
    """Whether a lemma with this accent would give the form the accent that it has."""
    long = CIRCUMFLEX in (option.mark, accent.mark)
    of_lemma = Stem(stem, "", accents.spell(lemma, option), "n", long=long)
    return any(grammar.accent(of_lemma, ending) == accent for ending in endings)
