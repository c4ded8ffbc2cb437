"""The line and section numbers of a plain text, as citations."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corpora.report import Report
from lexica import spelling

_NUMBER = r"\d{1,5}[a-e]?(?:[.:]\d{1,5}[a-e]?){0,3}|[¹²³⁰⁴-⁹]{1,3}"
_MARKER = re.compile(
    rf"(?<!\S)(?:(?:§ ?|[\[(<{{])(?P<marked>{_NUMBER})[\])>}}.]?|(?P<bare>{_NUMBER})[.)]?)"
    rf"(?=\s|$|[{spelling.GREEK_LETTERS}])"
)
_DIGIT = re.compile(r"[\d¹²³⁰⁴-⁹]")
_AS_CITATION = str.maketrans(":⁰¹²³⁴⁵⁶⁷⁸⁹", ".0123456789")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_SENTENCE_END = re.compile(r"[.;·:\u037e\u0387][»”’)]?$")
_LATIN_END = re.compile(r"[a-zA-Z]\W?$")


class Numbering:
    """Where a text has no numbers, a word is cited by its line. Blank lines do not count."""

    def __init__(self, sample: Sequence[str], report: Report) -> None:
        """`sample` is the first lines that are not blank."""
        self._report = report
        self._section = ""
        edges = [(at, n) for at, line in enumerate(sample) if (n := _edge_number(line)) is not None]
        steps = [(b - a, m - n) for (a, n), (b, m) in pairwise(edges)]
        in_step = sum(lines == numbers > 1 for lines, numbers in steps)
        self._is_verse = 2 * in_step > len(steps) or (
            not steps and [n - at for at, n in edges] == [1]
        )
        self._line = edges[0][1] - edges[0][0] - 1 if self._is_verse else 0

    def cite(self, line: str) -> Iterator[tuple[str, str]]:
        """The stretches of a line that is not blank, each with its citation."""
        if not _DIGIT.search(line):
            self._line += 1
            yield line, self._citation
            return
        markers = list(_MARKER.finditer(line))
        self._line += len(markers) != 1 or markers[0][0] != line.strip()
        if self._is_verse and (edge := _edge_number(line)) is not None:
            self._line = edge
        start = 0
        for found in markers:
            number = _LEADING_ZEROS.sub(
                "", (found["marked"] or found["bare"]).translate(_AS_CITATION)
            )
            before = line[max(found.start() - 12, 0) : found.start()].rstrip()
            at_edge = not before or found.end() == len(line)
            follows = number == _next(self._section)
            if _LATIN_END.search(before) or not (
                found["marked"] or at_edge or follows or _SENTENCE_END.search(before)
            ):
                continue
            self._report.repaired("line and section numbers read as citations", found[0])
            yield line[start : found.start()], self._citation
            start = found.end()
            if not self._is_verse:
                self._section = (
                    f"{self._section.rpartition('.')[0]}.{number}".lstrip(".")
                    if follows
                    else number
                )
        yield line[start:], self._citation

    @property
    def _citation(self) -> str:
        return self._section or str(self._line)


def _edge_number(line: str) -> int | None:
    words = line.split(None, 1)[:1] + line.rsplit(None, 1)[1:]
    numbers = [word.strip("[]().") for word in words]
    return next((int(n) for n in numbers if n.isascii() and n.isdigit() and len(n) < 6), None)


def _next(section: str) -> str:
    last = section.rpartition(".")[2]
    return str(int(last) + 1) if last.isdecimal() else ""
