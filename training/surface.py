"""What can be told from a token's characters, whatever the engine."""

from collections.abc import Iterable
from functools import lru_cache

from corpora.document import Prediction, Ranked
from lexica import spelling
from lexica.readings import Reading
from lexica.tagset import AGDT

# The treebanks have no other marks, so quotation marks and the like would only mislead an engine.
_CONTEXT_MARKS = frozenset(",.·;—()")


@lru_cache(maxsize=1 << 17)
def certain_reading(form: str) -> Reading | None:
    """The reading of punctuation, a number or a foreign word; None for a Greek word."""
    key = spelling.key(form)
    if spelling.has_greek(form):
        return Reading(key, AGDT.numeral) if spelling.is_numeral(key) else None
    lemma = spelling.compose(form)
    if form == "G?":  # GLAUx's sign for a gap
        return Reading(lemma, AGDT.gap)
    if any(map(str.isalpha, key.strip("ʼʽʹ"))):
        return Reading(lemma, AGDT.foreign)
    return Reading(lemma, AGDT.numeral if any(map(str.isnumeric, key)) else AGDT.punctuation)


@lru_cache(maxsize=1 << 17)
def is_read(form: str) -> bool:
    """Whether an engine is shown the token."""
    return spelling.has_greek(form) or spelling.key(form) in _CONTEXT_MARKS


@lru_cache(maxsize=1 << 17)
def treatment(form: str) -> tuple[bool, Prediction]:
    """Whether an engine is shown the token, and its prediction if no engine is needed for that."""
    certain = certain_reading(form)
    return is_read(form), (Ranked(certain, 1.0),) if certain else ()


def is_unaccented(forms: Iterable[str]) -> bool:
    """Whether a sentence is written without accents, so that they say nothing by their absence."""
    return not any(map(_has_accent, forms))


@lru_cache(maxsize=1 << 17)
def _has_accent(form: str) -> bool:
    return spelling.has_accent(spelling.key(form))
