"""Syllables and the laws of the accent."""

import re
from functools import lru_cache
from typing import NamedTuple

from lexica.spelling import (
    ACUTE,
    CIRCUMFLEX,
    DIAERESIS,
    MACRON,
    ROUGH,
    SMOOTH,
    SUBSCRIPT,
    compose,
    decompose,
)

_NUCLEUS = re.compile(f"(?:[αεου]ι|[αεηο]υ)(?!{DIAERESIS})|[αεηιουω]{DIAERESIS}?{SUBSCRIPT}?")
_UNMARKED = str.maketrans({"ς": "σ", **dict.fromkeys(ACUTE + CIRCUMFLEX + SMOOTH + ROUGH + MACRON)})
_ONLY_ACCENTS = str.maketrans("", "", SMOOTH + ROUGH + MACRON)


class Accent(NamedTuple):
    syllable: int
    """Counted from the end: 1 is the ultima, and 0 stands for no accent."""
    mark: str


NO_ACCENT = Accent(0, "")


@lru_cache(maxsize=1 << 14)
def skeleton(word: str) -> str:
    """Lower-case letters with no accents or breathings. Subscript iota and diaeresis stay."""
    return decompose(word.lower()).translate(_UNMARKED)


@lru_cache(maxsize=1 << 16)
def nuclei(letters: str) -> list[str]:
    """The vowel or diphthong of each syllable of a skeleton."""
    return _NUCLEUS.findall(letters)


@lru_cache(maxsize=1 << 16)
def accent_of(word: str) -> Accent:
    letters = decompose(word.lower()).translate(_ONLY_ACCENTS)
    for mark in (ACUTE, CIRCUMFLEX):
        if (at := letters.find(mark)) >= 0:
            return Accent(len(_NUCLEUS.findall(letters, at)) + 1, mark)
    return NO_ACCENT


def breathing_of(word: str) -> str:
    start = decompose(word[:2])
    return ROUGH if ROUGH in start else SMOOTH


def is_long(nucleus: str) -> bool:
    """Whether a vowel is long by its spelling. Bare α, ι and υ may be long and not show it."""
    return nucleus[0] in "ηω" or (len(nucleus) > 1 and nucleus[1] != DIAERESIS)


def limited(
    vowels: list[str], wanted: int, *, long_ultima: bool, long_penult: bool = False
) -> Accent:
    """The accent as near to the syllable `wanted` (counted from the end) as the law allows."""
    syllable = max(min(wanted, len(vowels), 2 if long_ultima else 3), 1)
    properispomenon = syllable == 2 and not long_ultima and (long_penult or is_long(vowels[-2]))
    return Accent(syllable, CIRCUMFLEX if properispomenon else ACUTE)


def spell(letters: str, accent: Accent, breathing: str = SMOOTH, *, capital: bool = False) -> str:
    """A skeleton as a word is printed."""
    ends = [found.end() - found[0].endswith(SUBSCRIPT) for found in _NUCLEUS.finditer(letters)]
    word = letters
    if 0 < accent.syllable <= len(ends):
        at = ends[-accent.syllable]
        word = word[:at] + accent.mark + word[at:]
    if _NUCLEUS.match(letters):
        word = word[: ends[0]] + breathing + word[ends[0] :]
    elif letters.startswith("ρ"):
        word = "ρ" + ROUGH + word[1:]
    if word.endswith("σ"):
        word = word[:-1] + "ς"
    return compose(word[0].upper() + word[1:] if capital else word)
