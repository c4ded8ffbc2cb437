"""Another source's readings in a treebank's conventions, by a mapping learned from shared forms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from lexica import spelling
from lexica.morpheus import Analysis
from lexica.readings import Reading, either_dialect
from lexica.tagset import ABSENT, AGDT

POS, PERSON, NUMBER, TENSE, MOOD, VOICE, GENDER, CASE, DEGREE = range(9)
# The positions on which conventions differ. The others are taken as Morpheus gives them.
_LEARNED = (POS, PERSON, VOICE, GENDER, DEGREE)
_LEAST_SHARE = 0.12
_LEAST_VOTES = 3

_Context = tuple[object, ...]


class Conventions:
    """What a treebank calls the lemmas and features that Morpheus names in its own way."""

    def __init__(self, shared: Iterable[tuple[list[Analysis], Mapping[Reading, int]]]) -> None:
        """Learn from pairs of Morpheus's analyses of a form and the treebank's readings of it."""
        self._votes: defaultdict[_Context, Counter[str]] = defaultdict(Counter)
        self._tags: dict[_Context, list[str]] = {}
        for analyses, readings in shared:
            total = sum(readings.values())
            for reading, count in readings.items():
                if count >= total * 0.02 and spelling.is_well_formed(reading.lemma):
                    self._learn(analyses, reading)

    @classmethod
    def from_json(cls, votes: list[Any]) -> "Conventions":
        conventions = cls(())
        conventions._votes.update((tuple(context), Counter(counts)) for context, counts in votes)
        return conventions

    def to_json(self) -> list[Any]:
        return sorted(self._votes.items(), key=repr)

    def readings(self, analysis: Analysis) -> list[Reading]:
        return [Reading(*pair) for pair in product(self.lemmas(analysis), self.tags(analysis))]

    def parsed(self, analyses: Iterable[Analysis]) -> dict[Reading, int]:
        """The readings of one form, each with its dialects."""
        found: dict[Reading, int] = {}
        for analysis in analyses:
            for reading in self.readings(analysis):
                found[reading] = either_dialect(
                    found.get(reading, analysis.dialects), analysis.dialects
                )
        return found

    def lemmas(self, analysis: Analysis) -> list[str]:
        narrow, broad = (
            self._votes.get(context, Counter()) for context in _lemma_contexts(analysis)
        )
        votes = narrow if narrow.total() >= _LEAST_VOTES else broad
        # One or two votes for another lemma may be the treebank's slips: they add, not replace.
        own = [analysis.lemma] if votes.total() < _LEAST_VOTES else []
        return list(dict.fromkeys(_common(votes, 0.25) + own))

    def tags(self, analysis: Analysis) -> list[str]:
        memo = analysis[:3]
        if memo not in self._tags:
            choices = [self._letters(analysis, position) for position in range(9)]
            tags = (AGDT.trim(AGDT.split("".join(letters))) for letters in product(*choices))
            self._tags[memo] = [tag for tag in dict.fromkeys(tags) if not AGDT.fault(tag)]
        return self._tags[memo]

    def _learn(self, analyses: list[Analysis], reading: Reading) -> None:
        agreeing = [analysis for analysis in analyses if _agrees(analysis, reading.tag)]
        same_lemma = [analysis for analysis in agreeing if analysis.lemma == reading.lemma]
        if not same_lemma and len({analysis.lemma for analysis in agreeing}) > 2:
            return
        aligned = same_lemma or agreeing
        for context in {c for analysis in aligned for c in _lemma_contexts(analysis)}:
            self._votes[context][reading.lemma] += 1
        for position in _LEARNED:
            for context in {c for analysis in aligned for c in _contexts(analysis, position)}:
                self._votes[context][reading.tag[position]] += 1

    def _letters(self, analysis: Analysis, position: int) -> list[str]:
        given = list(analysis.letters[position])
        if position not in _LEARNED:
            return given or [ABSENT]
        letters: list[str] = []
        for context in _contexts(analysis, position):
            votes = self._votes.get(context, Counter())
            letters += _common(votes, _LEAST_SHARE)
            if votes.total() >= (_LEAST_VOTES if analysis.letters[CASE] else 1):
                break
        if position == GENDER:  # a gender that the ending allows is possible, however rare
            letters += [letter for letter in given if letter != ABSENT]
        if position == POS and not letters:
            letters = given or ["n" if analysis.letters[CASE] else "d"]
        return list(dict.fromkeys(letters or given[:1] or [ABSENT]))


def _common(votes: Counter[str], share: float) -> list[str]:
    least = votes.total() * share
    return [value for value, count in votes.most_common() if count >= least]


def _lemma_contexts(analysis: Analysis) -> tuple[_Context, _Context]:
    # εἶπον goes under λέγω in the aorist, and an adverb or comparative may have a lemma of its own.
    letters = analysis.letters
    broad = analysis.lemma, letters[POS], letters[DEGREE], bool(letters[CASE]) and not letters[POS]
    return (*broad, letters[TENSE]), broad


def _contexts(analysis: Analysis, position: int) -> list[_Context]:
    """What a letter may depend on, the narrowest first."""
    letters = analysis.letters
    given = (position, letters[position], letters[POS], bool(letters[CASE]))
    by_class: list[_Context] = [(*given, analysis.inflection), given]
    return (
        by_class
        if letters[POS] == "v"
        else [(*given, analysis.inflection, analysis.lemma), *by_class]
    )


def _agrees(analysis: Analysis, tag: str) -> bool:
    letters = analysis.letters
    if (letters[POS] == "v") != (tag[POS] == "v"):
        return False
    if any(tag[at] not in (letters[at] or ABSENT) for at in (NUMBER, TENSE, MOOD, CASE)):
        return False
    if letters[POS] == "v" and (tag[PERSON] not in (letters[PERSON] or ABSENT)):
        return False
    if letters[VOICE] and tag[VOICE] not in letters[VOICE]:
        return False
    if tag[GENDER] == "c":
        return len(letters[GENDER]) != 1
    return not letters[GENDER] or tag[GENDER] in letters[GENDER]
