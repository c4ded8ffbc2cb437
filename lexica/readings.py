"""Readings, and what a lexicon knows about them."""

from enum import IntFlag, StrEnum
from typing import NamedTuple


class Reading(NamedTuple):
    lemma: str
    tag: str


class Source(StrEnum):
    PROJECT = "this project"
    ATTESTED = "attested"
    ANALYSED = "analysed"
    GUESSED = "guessed"


class Dialect(IntFlag):
    """Morpheus's labels. A reading with none is common to all Greek."""

    ATTIC = 1
    IONIC = 2
    EPIC = 4
    DORIC = 8
    AEOLIC = 16
    POETIC = 32


def dialect_names(dialects: int) -> list[str]:
    return [str(dialect.name).lower() for dialect in Dialect(dialects)]


def is_attic(dialects: int) -> bool:
    return not dialects or (bool(dialects & 1) and not dialects & 32)


def either_dialect(first: int, second: int) -> int:
    """The labels of a reading that arises in two ways: none, if either way is common Greek."""
    return first | second if first and second else 0


class Entry(NamedTuple):
    """One reading of one form, with the evidence for it."""

    lemma: str
    tag: str
    gold: int = 0
    """Occurrences that people labelled."""
    silver: int = 0
    """Occurrences that a model labelled."""
    parsed: bool = False
    """Whether the grammar allows it, by Morpheus or by our analyser."""
    dialects: int = 0
    source: Source = Source.ANALYSED
    plausibility: float = 1.0
    """How likely the analyser finds it, beside its best reading of the form."""

    @property
    def reading(self) -> Reading:
        return Reading(self.lemma, self.tag)

    @property
    def occurrences(self) -> int:
        return self.gold + self.silver

    def rank(self) -> tuple[bool, int, float, bool]:
        """Sorts the likeliest first. What people labelled weighs more than what a model did."""
        weight = 4 * self.gold + self.silver
        return (
            self.source != Source.PROJECT,
            -weight,
            -self.plausibility,
            not is_attic(self.dialects),
        )
