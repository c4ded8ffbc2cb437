"""Rows under a header, as spreadsheets and annotation tools save them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from corpora.formats.source import Source

_SEPARATORS = "\t,;|"
_ROWS_ABOVE_HEADER = 20
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|'+\s*[=+\-@＝＋－＠]")
_BACKSLASHED = re.compile(r'\\(["\\])')


class Header(NamedTuple):
    line: int
    separator: str
    columns: dict[str, int]


def find_header(
    lines: Iterable[str], names: Mapping[str, Collection[str]], needed: str
) -> Header | None:
    """The first row that names the column `needed`. `names` has the spellings of each column."""
    for number, line in enumerate(islice(lines, _ROWS_ABOVE_HEADER), 1):
        separator = max(_SEPARATORS, key=line.count)
        cells = [
            re.sub(r"[\s_]+", " ", cell.strip("\"' \xa0#")).strip().lower()
            for cell in line[:5000].split(separator)
        ]
        columns = {
            column: cells.index(found[0])
            for column, spellings in names.items()
            if (found := [spelling for spelling in spellings if spelling in cells])
        }
        if needed in columns:
            return Header(number, separator, columns)
    return None


def rows(source: Source, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that are not blank, by column name, each with its line."""
    lines = islice(source.lines(), header.line, None)
    columns = list(header.columns.items())
    width = max(header.columns.values()) + 1
    for number, cells in (
        _tabbed(lines) if header.separator == "\t" else _quoted(lines, header, source)
    ):
        if len(cells) < width:
            cells += [""] * width
        row = {column: cells[at].strip() for column, at in columns}
        if "'" in "".join(cells):
            row = {column: _unguarded(cell) for column, cell in row.items()}
        if any(row.values()):
            yield header.line + number, row


def write(header: Sequence[str], table: Iterable[Iterable[object]]) -> Iterator[str]:
    """CSV for Excel: a BOM tells it the encoding, and an apostrophe that a cell is no formula."""
    writer = csv.writer(_Echo())
    yield "\ufeff"
    for row in chain([header], table):
        yield writer.writerow(
            [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row]
        )


class _Echo:
    def write(self, text: str) -> str:
        return text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _tabbed(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Pyrrha escapes with backslashes and spreadsheets quote, but a lone " is a token in both."""
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        yield number, [_unquoted(cell) for cell in cells] if '"' in line or "\\" in line else cells


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"')
    return _BACKSLASHED.sub(r"\1", cell)


def _quoted(
    lines: Iterable[str], header: Header, source: Source
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=header.separator,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quotation mark is left open or out of place ({error})."
        raise source.error(cause, header.line + start) from None
