"""What can be told from a token's characters, whatever the engine."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from corpora.document import Prediction, Ranked
from lexica import spelling
from lexica.readings import Reading
from lexica.tagset import AGDT, UNIVERSAL
from lexica.translation import UD

# The treebanks have no other marks, so quotation marks and the like would only mislead an engine.
_CONTEXT_MARKS = frozenset(",.·;—()")
_PUNCTUATION = frozenset(',.·;:!?…—()[]«»“”"')
_CACHED = 1 << 17


class Surface:
    def __init__(
        self, is_read: Callable[[str], bool], certain_reading: Callable[[str], Reading | None]
    ) -> None:
        self.is_read = lru_cache(_CACHED)(is_read)
        """Whether an engine is shown the token."""
        self.certain_reading = lru_cache(_CACHED)(certain_reading)
        """The reading of a token that needs no engine."""
        self.treatment = lru_cache(_CACHED)(self._treatment)

    def _treatment(self, form: str) -> tuple[bool, Prediction]:
        certain = self.certain_reading(form)
        return self.is_read(form), (Ranked(certain, 1.0),) if certain else ()


def _is_greek_or_stop(form: str) -> bool:
    return spelling.has_greek(form) or spelling.key(form) in _CONTEXT_MARKS


def _unless_greek(form: str) -> Reading | None:
    """The reading of punctuation, a number or a foreign word."""
    key = spelling.key(form)
    if spelling.has_greek(form):
        return Reading(key, AGDT.numeral) if spelling.is_numeral(key) else None
    lemma = spelling.compose(form)
    if form == "G?":  # GLAUx's sign for a gap
        return Reading(lemma, AGDT.gap)
    if any(map(str.isalpha, key.strip("ʼʽʹ"))):
        return Reading(lemma, AGDT.foreign)
    return Reading(lemma, AGDT.numeral if any(map(str.isnumeric, key)) else AGDT.punctuation)


def _if_punctuation(form: str) -> Reading | None:
    return Reading(form, UNIVERSAL.punctuation) if _PUNCTUATION.issuperset(form) else None


GREEK = Surface(_is_greek_or_stop, _unless_greek)
ANY_LANGUAGE = Surface(bool, _if_punctuation)


def of(conventions: str) -> Surface:
    return ANY_LANGUAGE if conventions == UD else GREEK


def is_unaccented(forms: Iterable[str]) -> bool:
    """Whether a sentence is written without accents, so that they say nothing by their absence."""
    return not any(map(_has_accent, forms))


@lru_cache(maxsize=_CACHED)
def _has_accent(form: str) -> bool:
    return spelling.has_accent(spelling.key(form))
