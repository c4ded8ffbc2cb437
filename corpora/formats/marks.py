"""What exports say of a word's standing, and how an import reads it back."""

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


def is_unverified(word: Word) -> bool:
    return bool(word.extra and word.extra.get(_UNVERIFIED))


def is_as_given(word: Word) -> bool:
    """Whether the word's verified reading is the one that its file gave."""
    return word.decided is not None and word.decided == word.given


def one_line(text: str) -> str:
    return " ".join(text.split())
