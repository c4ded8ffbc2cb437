"""The lemma of a form, given a tag that the lexicon does not offer for it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lexica import spelling, tagset
from lexica.counts import Counts
from lexica.readings import Reading
from lexica.spelling import shared_length

_LONGEST_SUFFIX = 5
_MANY_FORMS = 20_000
_CAPITALISED = {"agdt": ("noun", "adjective"), "ud": ("proper noun", "other")}


class Lemmatiser:
    """Rules of the kind: a genitive singular noun in -ατος drops three letters."""

    def __init__(self, rules: dict[str, tuple[int, str]]) -> None:
        self.rules = rules

    @classmethod
    def learn(cls, counts: Counts) -> "Lemmatiser":
        votes: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for key, readings in sorted(counts.gold.items()):
            for lemma, tag in readings:
                lemma = spelling.headword(lemma).lower()
                shared = shared_length(key, lemma)
                for length in range(len(key) - shared, min(len(key), _LONGEST_SUFFIX) + 1):
                    for about in _levels(tag):
                        votes[_context(key, about, length)][len(key) - shared, lemma[shared:]] += 1
        least = 2 if len(counts.gold) > _MANY_FORMS else 1
        best = {context: edits.most_common(1)[0] for context, edits in votes.items()}
        return cls({context: edit for context, (edit, count) in best.items() if count >= least})

    def reading(self, key: str, tag: str, listed: Sequence[Reading], *, capital: bool) -> Reading:
        """A listed lemma of the same part of speech if there is one, and otherwise a new one."""
        pos = tagset.words(tag)["pos"]
        for lemma, other in listed:
            if tagset.words(other)["pos"] == pos:
                return Reading(lemma, tag)
        lengths = range(min(len(key) - 1, _LONGEST_SUFFIX), -1, -1)
        rules = (self.rules.get(_context(key, about, n)) for n in lengths for about in _levels(tag))
        dropped, added = next(filter(None, rules), (0, ""))
        lemma = key[: len(key) - dropped] + added
        keeps_capital = capital and pos in _CAPITALISED[tagset.of(tag).name]
        return Reading(spelling.capitalise(lemma) if keeps_capital else lemma, tag)


def _levels(tag: str) -> list[str]:
    """The tag, and for one with named features its part of speech too, as such tags are many."""
    return list(dict.fromkeys([tag, tag.partition("|")[0]]))


def _context(key: str, tag: str, length: int) -> str:
    return f"{tag} {key[len(key) - length :]}"
