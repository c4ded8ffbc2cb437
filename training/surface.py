"""What can be told from a token's characters, whatever the engine."""

from collections.abc import Iterable
from functools import lru_cache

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
    if any(map(str.isalpha, key.strip("ʼʽʹ"))):
        return Reading(lemma, AGDT.foreign)
    return Reading(lemma, AGDT.numeral if any(map(str.isnumeric, key)) else AGDT.punctuation)


@lru_cache(maxsize=1 << 17)
def is_read(form: str) -> bool:
    """Whether an engine is shown the token."""
    return spelling.has_greek(form) or spelling.key(form) in _CONTEXT_MARKS


def is_unaccented(forms: Iterable[str]) -> bool:
    """Whether a sentence is written without accents, so that they say nothing by their absence."""
    return not any(map(_has_accent, forms))


@lru_cache(maxsize=1 << 17)
def _has_accent(form: str) -> bool:
    return spelling.has_accent(spelling.key(form))
