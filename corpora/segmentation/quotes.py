"""Telling a single quotation mark from the apostrophe of elision and prodelision."""

import re
from functools import cache, lru_cache

from corpora.segmentation.tokens import SINGLE_QUOTES
from lexica import spelling
from lexica.lexicon import Lexicon
from lexica.spelling import APOSTROPHES, ELISION, ROUGH, SMOOTH

_ONLY_QUOTES = "‛"
_BARE_VOWEL = re.compile(f"[αεηιουω]{{1,2}}+(?![{SMOOTH}{ROUGH}])")
_VOWEL = re.compile("[^α-ω]*[αεηιουω]")


@lru_cache(maxsize=1 << 14)
def opens(token: str, *, after_vowel: bool) -> bool:
    """Whether a word's first character opens a quotation, and is no breathing or prodelision."""
    mark, word = token[0], spelling.key(token[1:].rstrip(SINGLE_QUOTES))
    if mark not in SINGLE_QUOTES:
        return False
    if mark in _ONLY_QUOTES or not spelling.has_greek(word):
        return True
    if _VOWEL.match(spelling.bare(word)):
        lacks_breathing = _BARE_VOWEL.match(spelling.decompose(word)) is not None
        return not (lacks_breathing and spelling.has_accent(word) and mark != "‘")
    if mark in APOSTROPHES and mark != "'" and after_vowel:
        return False
    if mark in "‘ʽ`":
        return _count(ELISION + word) <= _count(word) / 4
    whole = max(_count(key) for vowel in "εα" for key in _spellings(vowel + spelling.bare(word)))
    return _count(word) + _count(spelling.key(token[1:])) > whole or not whole


def closes(token: str, following: str, *, quoting: bool) -> bool:
    """Whether a word's last character closes a quotation. `following` is the next token."""
    if token[-1] not in SINGLE_QUOTES:
        return False
    word = token[:-1]
    if word.endswith("ς") or not spelling.has_greek(word):
        return True
    if word.endswith("σ") or spelling.is_numeral(spelling.key(token)):
        return False
    letters = spelling.bare(spelling.key(word))
    if letters[-1] not in "αεηιουωνρσξψ":
        return False
    # A word is elided before a vowel only, though a comma or a stop may stand between them.
    before_consonant = spelling.has_greek(following) and not _VOWEL.match(
        spelling.bare(following.lower())
    )
    if not quoting and not before_consonant and letters[-1] in "ενρσξψι":
        return False
    whole, elided = _count(spelling.key(word)), _count(spelling.key(token))
    if quoting:
        return before_consonant or elided * (8 if following.isalpha() else 1) <= whole
    return whole > 0 and not elided


def _count(key: str) -> int:
    return sum(entry.occurrences + 1 for entry in _lexicon().listed(key))


def _spellings(letters: str) -> list[str]:
    return _lexicon().table.spellings(letters) or [letters]


@cache
def _lexicon() -> Lexicon:
    return Lexicon.open()
