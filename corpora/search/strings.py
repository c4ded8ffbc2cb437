"""Matching a value of a query against all the forms, lemmas or labels of a corpus at once."""

import math
import re
from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

import numpy as np
import regex

from corpora.search.query import Comparison, QueryError
from lexica import betacode, spelling
from lexica.arrays import Array
from lexica.spelling import ACUTE, GRAVE

SECONDS = 2.0
"""How long one regular expression may take."""
_SPECIAL = re.compile(r"[.*+?|()\[\]{}^$\\]")
_MARKS = re.compile("[\u0300-\u036f]")
_APOSTROPHE = re.compile(f"[{spelling.APOSTROPHES}]")
# Beta Code's signs are those of regular expressions too. They count as marks where a mark can stand.
_CAPITAL = r"(?<![^|(])\*[)(]?[/\\=]?[a-z](?:[iu](?=[)(]))?[)(]?"
_BREATHED = r"(?<![^|(])(?:[aehou][iu]|[aehiouwr])[)(]"
# A bar before another accented word is a choice, and otherwise an iota.
_SUBSCRIPT = r"(?:(?<=[ahw])|(?<=[ahw][)(/\\=])|(?<=[ahw][)(][/\\=]))\|(?![a-z*()]*[/\\=])"
_BETA = re.compile(
    rf"(?:(?:{_CAPITAL}|{_BREATHED}|[iu]\+|[aehiouw])[/\\=]?(?:{_SUBSCRIPT})?|[a-z])|(?P<escape>\\.)",
    re.IGNORECASE,
)


class Strings:
    """Numbered strings, kept as the lines of one text so that a single scan searches them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded: dict[tuple[bool, bool], tuple[str, Array]] = {}

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Strings":
        return cls("\n".join(line.replace("\n", " ") for line in lines))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def equal(self, values: Iterable[str]) -> Array:
        """The numbers of the lines that are one of the values, with any kind of sigma."""
        (hashes, order), found = self._hashed, []
        for value in {_fold(value, False, False) for value in values}:
            code = crc32(value.encode(errors="replace"))
            alike = order[hashes.searchsorted(code) : hashes.searchsorted(code, "right")]
            found += [n for n in alike.tolist() if _fold(self.lines[n], False, False) == value]
        return np.array(sorted(found), int)

    @cached_property
    def _hashed(self) -> tuple[Array, Array]:
        lines = _fold(self.text, False, False).encode().split(b"\n")
        hashes = np.fromiter(map(crc32, lines), np.int64, len(lines))
        order = np.argsort(hashes)
        return hashes[order], order

    def matching(self, pattern: str, flags: str, at: int) -> Array:
        """Whether each line matches the whole pattern. `c` ignores case and `d` diacritics."""
        mode = ("c" in flags, "d" in flags)
        if mode not in self._folded:
            text = f"\n{_fold(self.text, *mode)}\n"
            self._folded[mode] = (
                text,
                np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), np.uint32) == 10),
            )
        text, starts = self._folded[mode]
        found = np.zeros(len(starts) - 1, bool)
        try:
            matches = _compile(_fold(pattern, *mode), at).finditer(
                text, concurrent=True, timeout=SECONDS
            )
            found[np.searchsorted(starts, [m.start() for m in matches], "right") - 1] = True
        except TimeoutError:
            raise QueryError(
                f"this expression was stopped after {SECONDS:g} seconds. Simplify it.", at
            ) from None
        return found


def spellings(comparison: Comparison) -> tuple[list[str], str]:
    """A form or a lemma in Greek or Beta Code: what it stands for literally, or else an expression."""
    typed = str(comparison.value)
    as_typed = [] if spelling.has_greek(typed) else [typed.lower()]
    in_letters = _BETA.sub(_from_beta, typed) if as_typed else typed
    greek = betacode.as_greek(typed) if "l" in comparison.flags else in_letters
    plain = spelling.compose(spelling.decompose(greek).replace(GRAVE, ACUTE))
    if "l" not in comparison.flags and _SPECIAL.search(greek):
        return [], _APOSTROPHE.sub(spelling.ELISION, plain)
    is_form = comparison.field.name == "form"
    literals = [*as_typed, spelling.key(greek) if is_form else spelling.without_diaeresis(plain)]
    literals += [typed] * (bool(as_typed) and not is_form)
    return literals, "|".join(map(re.escape, literals))


def _from_beta(code: re.Match[str]) -> str:
    return code["escape"] or betacode.to_unicode(code[0])


def _fold(text: str, case: bool, diacritics: bool) -> str:
    if diacritics:
        text = _MARKS.sub("", spelling.decompose(text))
    if case:
        text = (
            re.sub(r"(?<!\\)[^\\\n]+", lambda run: run[0].lower(), text)
            if "\\" in text
            else text.lower()
        )
    return text.replace("ς", "σ").replace("ϲ", "σ")


def _compile(pattern: str, at: int) -> regex.Pattern[str]:
    counts = [int(count) + 1 for count in re.findall(r"\{\s*([0-9]{1,9})", pattern)]
    if math.prod(counts) > 10_000 or re.search(r"\(\?[^:=!<]|\\[XRK]", pattern):
        raise QueryError(
            "this expression repeats too much, or has flags of its own. Simplify it.", at
        )
    if re.fullmatch(r"\.\*\w+", pattern):  # an ending is found much faster without its start
        return regex.compile(pattern[2:] + "(?=\n)")
    # Nothing may match the line break between two strings.
    within_line = re.sub(r"\\([WDS])", lambda sign: f"[^\\{sign[1].lower()}]", pattern).replace(
        "\\s", "[ ]"
    )
    try:
        regex.compile(pattern)
        return regex.compile(
            "\n(?:" + within_line.replace("[^", "[^\n") + ")(?=\n)", regex.MULTILINE
        )
    except (regex.error, RecursionError) as error:
        raise QueryError(
            f"this is no regular expression: {error}. Add %l to mean it literally.", at
        ) from None
