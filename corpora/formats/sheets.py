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
    for number, cells in _records(lines, header, source):
        if len(cells) < width:
            cells += [""] * width
        row = {column: cells[at].strip() for column, at in columns}
        if "'" in "".join(cells):
            row = {column: _unguarded(cell) for column, cell in row.items()}
        if any(row.values()):
            yield number, row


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


def _records(
    lines: Iterable[str], header: Header, source: Source
) -> Iterator[tuple[int, list[str]]]:
    """With tabs, Pyrrha escapes with backslashes and spreadsheets quote, but a lone " is a token in both."""
    numbered = enumerate(lines, header.line + 1)
    for number, line in numbered:
        cells = line.split(header.separator)
        if header.separator == "\t" and not ('"' in line and any(map(_is_unclosed, cells))):
            cells = list(map(_unquoted, cells)) if '"' in line or "\\" in line else cells
        elif '"' in line:
            # The reader takes as many more lines as the record has.
            record = (f"{text}\n" for text in chain([line], (text for _, text in numbered)))
            try:
                cells = next(
                    csv.reader(
                        record, delimiter=header.separator, skipinitialspace=True, strict=True
                    )
                )
            except csv.Error as error:
                raise source.error(
                    f"a quotation mark is left open or out of place ({error}).", number
                ) from None
        yield number, cells


def _is_unclosed(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == '"' and cell.count('"') % 2 == 1


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"')
    return _BACKSLASHED.sub(r"\1", cell)
