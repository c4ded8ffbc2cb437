"""Beta Code, as the TLG (upper case) and Perseus (lower case) write it."""

import re
from functools import lru_cache

from lexica import spelling

_LATIN, _GREEK = "abgdevzhqiklmncoprstufxywj", "αβγδεϝζηθικλμνξοπρστυφχψως"
_MARKS = {
    ")": spelling.SMOOTH,
    "(": spelling.ROUGH,
    "_": spelling.MACRON,
    "^": spelling.BREVE,
    "+": spelling.DIAERESIS,
    "/": spelling.ACUTE,
    "\\": spelling.GRAVE,
    "=": spelling.CIRCUMFLEX,
    "|": spelling.SUBSCRIPT,
    "?": spelling.UNDERDOT,
}
_MARK_ORDER = "_^)(+/\\=|?"
_MARK = r"[)(_^+/\\=|?]"
_SIGNS = {
    "[1": "(",
    "]1": ")",
    "[2": "⟨",
    "]2": "⟩",
    "[3": "{",
    "]3": "}",
    "[4": "⟦",
    "]4": "⟧",
    "#1": "ϟ",
    "#2": "ϛ",
    "#3": "ϙ",
    "#5": "ϡ",
    "#22": "͵",
    "#": spelling.KERAIA,
    "%": "†",
    "%2": "*",
    "%5": "|",
    "'": spelling.ELISION,
    ":": "·",
    "_": "—",
}
_SIGMAS = {"s1": "σ", "s2": "ς", "s3": "ϲ"}
_LETTERS = dict(zip(_LATIN, _GREEK, strict=True)) | _SIGMAS
# Breathings stand on vowels and rho only, so after any other letter a parenthesis is one.
_UNIT = re.compile(
    rf"(?P<star>\*(?P<before>{_MARK}*))?"
    rf"(?:(?P<vowel>[aehiouw])(?P<marks>{_MARK}*)|(?P<consonant>s[123]|[a-z])"
    r"(?P<dots>(?<=r)[)(]?\??|\??))"
    r"|(?P<sign>[\[\]][1-4]|#\d{0,2}|%\d{0,2}|[':_])"
)
_WORD_GOES_ON = re.compile(r"\??(?:[\[\]][1-4]?|[<>{}⟨⟩])*(?:[a-z'’]|-(?:\s*$|[a-z]))")
# Nor does a breathing stand at the end of a word of several syllables.
_PARENTHESIS = re.compile(r"([aehiouw][^a-z]{0,3}[^\Waehiouw][a-z/\\=+|]{1,30})\)(?=[.,:;]?$)")
_SPACE = re.compile(r"(\s+)")
_DIACRITIC = re.compile(
    r"[aehiouw][)(]?[/\\=]|(?<![a-z])[aeo]?[aehiouw][)(][a-z]|\*[)(]", re.IGNORECASE
)
_WORD = re.compile(r"\S*[a-zA-Z]\S*")


def to_unicode(text: str) -> str:
    """Composed Greek for Beta Code in either case. White space and unknown signs are kept."""
    return "".join(map(_convert_chunk, _SPACE.split(text)))


def looks_like_betacode(text: str) -> bool:
    """Whether a text has no Greek letters, and Beta Code's diacritics on a good part of its words."""
    if spelling.has_greek(text):
        return False
    words = _WORD.findall(text[:200_000])
    return 4 * sum(_DIACRITIC.search(word) is not None for word in words) > len(words)


def as_greek(typed: str) -> str:
    """What a person typed, in Greek letters: Beta Code is converted and Greek left alone."""
    return typed if spelling.has_greek(typed) else to_unicode(typed)


@lru_cache(maxsize=1 << 17)
def _convert_chunk(chunk: str) -> str:
    return spelling.compose(_UNIT.sub(_convert_unit, _PARENTHESIS.sub(r"\1]1", chunk.lower())))


def _convert_unit(found: re.Match[str]) -> str:
    if sign := found["sign"]:
        return _SIGNS.get(sign, sign)
    code = found["vowel"] or found["consonant"]
    letter = _LETTERS[code]
    if found["star"]:
        letter = letter.upper()
    elif code == "s" and not _WORD_GOES_ON.match(found.string, found.end()):
        letter = "ς"
    marks = (found["before"] or "") + (found["marks"] or found["dots"] or "")
    if len(marks) < 2:
        return letter + _MARKS.get(marks, "")
    return letter + "".join(_MARKS[mark] for mark in _MARK_ORDER if mark in marks)
