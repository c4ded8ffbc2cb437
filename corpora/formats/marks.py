"""What exports say of a word's standing, and how an import reads it back."""

import re

from corpora.document import Word

_UNVERIFIED = "unverified"


def predicted(word: Word) -> str:
    """The tagger's reading of an open word in one field, or nothing for a verified word."""
    return "" if word.decided or not word.reading else "+".join(word.reading)


def yes_or_no(word: Word) -> str:
    return "yes" if word.decided else "no"


def note_unverified(word: Word, predicted_field: str) -> None:
    """Remember that a word still has the reading that an export called the tagger's.

    If it has another, somebody corrected the exported file, and that is a decision.
    """
    if predicted_field and word.given and predicted_field == "+".join(word.given):
        word.extra = {**(word.extra or {}), _UNVERIFIED: True}


def note_confidences(word: Word, tree: str | None, entity: str | None) -> None:
    """An export gives them as numbers, with 1 for what a person decided."""
    word.tree_confidence = _share(tree) if word.head is not None else None
    word.entity_confidence = _share(entity)


def _share(text: str | None) -> float | None:
    return float(text) if text and re.fullmatch(r"0(\.[0-9]{1,2})?|1", text) else None


def is_unverified(word: Word) -> bool:
    return bool(word.extra and word.extra.get(_UNVERIFIED))


def is_as_given(word: Word) -> bool:
    """Whether the word's verified reading is the one that its file gave."""
    return word.decided is not None and word.decided == word.given


def one_line(text: str) -> str:
    return " ".join(text.split())
