"""Morpheus's analyses, sorted into the forms of each word in each inflection class."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lexica import accents, betacode, spelling
from lexica.accents import Accent
from lexica.conventions import CASE, GENDER, MOOD, POS, TENSE, Conventions
from lexica.morpheus import Analysis
from lexica.readings import Entry, either_dialect

Cell = tuple[str, ...]
"""A place in a paradigm, in Morpheus's terms. A noun's cells have no gender."""

# Morpheus lists these words form by form, so they have no endings to learn.
_LISTED = re.compile("irreg|pron|indecl|art|relative|demonstr|indef|interrog|numeral|adverb")
_LONG = re.compile(
    f"[αιυ][{spelling.SMOOTH}{spelling.ROUGH}{spelling.DIAERESIS}]*[{spelling.MACRON}{spelling.CIRCUMFLEX}]"
)


@dataclass(slots=True)
class Form:
    accent: Accent
    long: set[int]
    """Where in the skeleton α, ι or υ is known to be long."""
    dialects: int
    occurrences: int
    analysis: Analysis


class WordId(NamedTuple):
    lemma: str
    augmented: bool


Word = dict[tuple[str, Cell], Form]
"""The forms of a word, by skeleton and cell."""


@dataclass
class _Genders:
    by_lemma: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def vary(self) -> bool:
        """Whether the class is one of adjectives, whose lemmas have a neuter and another gender."""
        both = sum("n" in genders and len(genders) > 1 for genders in self.by_lemma.values())
        return both > 0.25 * len(self.by_lemma)


def gather(
    analyses: Mapping[str, list[Analysis]],
    conventions: Conventions,
    entries: Mapping[str, Sequence[Entry]],
) -> dict[str, dict[WordId, Word]]:
    """The words of each class. Neuter nouns form classes of their own, marked `/n`."""
    nouns = _noun_classes(analyses)
    classes: defaultdict[str, defaultdict[WordId, Word]] = defaultdict(lambda: defaultdict(dict))
    for key, of_key in analyses.items():
        counts = {e.reading: e.occurrences for e in entries.get(key, ()) if e.occurrences}
        for analysis in of_key:
            cell, inflection = analysis.letters, analysis.inflection
            if not (cell[POS] or cell[CASE]) or _LISTED.match(inflection):
                continue
            if inflection in nouns:
                inflection += "/n" * (cell[GENDER] == "n")
                cell = (*cell[:GENDER], "", *cell[GENDER + 1 :])
            letters, accent, long = _spelling(analysis.spelt)
            if not letters.isalpha() and not spelling.bare(letters).isalpha():
                continue
            past = cell[MOOD] == "i" and cell[TENSE] in "ial" and not analysis.unaugmented
            word = classes[inflection][WordId(analysis.lemma, past)]
            occurrences = (
                sum(counts.get(r, 0) for r in conventions.readings(analysis)) if counts else 0
            )
            if form := word.get((letters, cell)):
                form.dialects = either_dialect(form.dialects, analysis.dialects)
                form.occurrences = max(form.occurrences, occurrences)
                form.long = form.long | long
                form.accent = form.accent if form.accent.syllable else accent
            else:
                word[letters, cell] = Form(accent, long, analysis.dialects, occurrences, analysis)
    return {inflection: dict(words) for inflection, words in sorted(classes.items())}


def _noun_classes(analyses: Mapping[str, list[Analysis]]) -> set[str]:
    genders: defaultdict[str, _Genders] = defaultdict(_Genders)
    for of_key in analyses.values():
        for analysis in of_key:
            if analysis.letters[CASE]:
                genders[analysis.inflection].by_lemma[analysis.lemma].update(
                    analysis.letters[GENDER]
                )
    verbal = {a.inflection for of_key in analyses.values() for a in of_key if a.letters[POS] == "v"}
    return {name for name, of_class in genders.items() if not of_class.vary()} - verbal


@lru_cache(maxsize=64)
def _spelling(code: str) -> tuple[str, Accent, set[int]]:
    marked = spelling.decompose(betacode.to_unicode(code).lower()).replace(spelling.BREVE, "")
    key = spelling.key(marked)
    long = {len(accents.skeleton(marked[: found.start()])) for found in _LONG.finditer(marked)}
    return accents.skeleton(key), accents.accent_of(key), long
