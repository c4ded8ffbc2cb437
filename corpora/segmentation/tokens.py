"""Cutting what stands between two spaces into words and marks."""

import re
from functools import lru_cache

from lexica import spelling
from lexica.spelling import APOSTROPHES, GREEK_LETTERS, INVISIBLES, SPACING_MARKS, TICKS

STOPS = frozenset(".;·:?!\u037e\u0387\u2027\u2219\u22c5\u2e31\u02d9")
OPENING = frozenset("(（[{<⟨\u2329\u3008⟦〚⌊⌈⌜⌞⸢⸤⸂⸄«‹“„‟‘‛‚ʽ")
CLOSING = frozenset(")）]}>⟩\u232a\u3009⟧〛⌋⌉⌝⌟⸣⸥⸃⸅»›”’ʼ")
HYPHENS = "-\u2010\u2011\u00ad"
SINGLE_QUOTES = APOSTROPHES + "‘‛ʽ`"

_BRACKETS = dict(zip(spelling.BRACKETS[::2], spelling.BRACKETS[1::2], strict=True))
_LETTER = f"(?:(?![{APOSTROPHES}{TICKS}ʽ])[^\\W\\d_¹²³⁰⁴-⁹])"
_MARK = "[\u0300-\u036f\u037a\u00a8\u1fc0]"
_SIGN = f"[{re.escape(spelling.EDITORIAL_SIGNS)}{INVISIBLES}{re.escape(HYPHENS)}]"
_TAIL = f"(?:[{re.escape(spelling.BRACKETS)}]?[{SINGLE_QUOTES}{TICKS}])?"
_TOKEN = re.compile(
    "(?:[α-ωΑ-Ωa-zA-Z]\\.){2,}|G\\?"  # κ.τ.λ., and GLAUx's sign for a gap
    f"|(?P<word>(?:[{SINGLE_QUOTES}{SPACING_MARKS}´͵]|{_MARK}){{0,3}}{_LETTER}"
    f"(?:{_LETTER}|{_MARK}|{_SIGN}{{1,4}}(?:{_LETTER}|{_MARK})|(?<=[a-z])['’](?=[a-z]))*+{_TAIL})"
    "|\\d+(?:[.,:]\\d+)*|\\.{2,}|-{2,}|."
)
_UNSEEN = re.compile(f"[\x00-\x1f\x7f-\x9f\ufffe\uffff{INVISIBLES}]")
_WORD_BOUNDARY = re.compile(f"(?<=[ςa-z])([(\\[])(?=[{GREEK_LETTERS}])|([-\u2010|])")
_ABBREVIATIONS = {
    "κτλ", "κτε", "κλπ", "δηλ", "βλ", "πρβλ", "πρβ", "κεφ", "στ", "στιχ", "σελ", "αρ", "αριθ", "γρ",
    "απ", "εκδ", "τομ", "σημ", "λχ", "πχ", "cf", "fr", "frr", "cod", "codd", "sc", "ed", "vol", "p",
    "pp", "v", "vv", "l", "ll", "ap", "om", "add", "del", "etc", "ch", "col", "fol", "ms", "mss",
}  # fmt: skip


@lru_cache(maxsize=1 << 14)
def cut(chunk: str) -> tuple[str, ...]:
    """The printed tokens. Single quotation marks stay on their word: `quotes` looks at those."""
    tokens: list[str] = []
    start = 0
    while found := _TOKEN.match(chunk, start):
        token, start = found[0], found.end()
        if not found["word"]:
            tokens += [] if _UNSEEN.match(token) else [token]
            continue
        if not token.isalpha():
            *before, token = _apart(token)
            tokens += before
            # A bracket whose partner is inside the word belongs to it: στρατηγό[ς], [σ]τρατηγός.
            while (closing := chunk[start : start + 1]) and closing in _unclosed(token):
                token, start = token + closing, start + 1
            while (
                tokens
                and (closing := _BRACKETS.get(tokens[-1], ""))
                and token.count(closing) > token.count(tokens[-1])
            ):
                token = tokens.pop() + token
        if chunk[start : start + 1] == "." and spelling.bare(token.lower()) in _ABBREVIATIONS:
            token, start = token + ".", start + 1
        tokens.append(token)
    return tuple(tokens)


def _unclosed(word: str) -> list[str]:
    return [right for left, right in _BRACKETS.items() if word.rfind(left) > word.rfind(right)]


def _apart(token: str) -> list[str]:
    """Two accented words with a hyphen, a bar or a bracket between them are not one word."""
    parts = [part for part in _WORD_BOUNDARY.split(token) if part]
    whole = all(spelling.has_accent(spelling.key(part)) for part in parts[::2])
    return parts if whole and len(parts) % 2 else [token]
