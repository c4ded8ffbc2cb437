"""MorphGNT: a word a line, with book, chapter and verse, class, parse, text and lemma."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from corpora import segmentation
from corpora.document import Document, Word
from corpora.formats import given
from corpora.formats.source import Source
from corpora.segmentation import tokens
from lexica import spelling, universal

LINE = re.compile(
    r"\s*(\d\d)(\d\d)(\d\d)\s+([A-Z][A-Z-])\s+([A-Z1-3-]{8})\s+(\S+)\s+\S+\s+\S+\s+(\S+)\s*"
)
_BOOKS = (
    "Matthew,Mark,Luke,John,Acts,Romans,1 Corinthians,2 Corinthians,Galatians,Ephesians,Philippians,"
    "Colossians,1 Thessalonians,2 Thessalonians,1 Timothy,2 Timothy,Titus,Philemon,Hebrews,James,"
    "1 Peter,2 Peter,1 John,2 John,3 John,Jude,Revelation"
)
_TITLES = {f"{number:02}": title for number, title in enumerate(_BOOKS.split(","), 1)}
_CLASSES = {
    "A-": "a",
    "C-": "c",
    "D-": "d",
    "I-": "i",
    "N-": "n",
    "P-": "r",
    "RA": "l",
    "V-": "v",
    "X-": "g",
}
_FEATURES = ("person", "tense", "voice", "mood", "case", "number", "gender", "degree")
_LETTERS = {("tense", "x"): "r", ("tense", "y"): "l", ("mood", "d"): "m"}


def read(source: Source) -> Iterator[Document]:
    for book, rows in groupby(_rows(source), lambda row: row[1][1]):
        words = (word for number, row in rows for word in _words(row, source, number))
        title = _TITLES.get(book, source.stem)
        yield Document(
            f"MorphGNT {title}", segmentation.split_at_stops(words), title, format="morphgnt"
        )


def _rows(source: Source) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in enumerate(source.lines(), 1):
        if row := LINE.fullmatch(line):
            yield number, row
        elif line.strip():
            cause = (
                "a MorphGNT line has seven fields, such as “180101 N- ----NSM-” and four of Greek."
            )
            raise source.error(cause, number)


def _words(row: re.Match[str], source: Source, number: int) -> Iterator[Word]:
    _, chapter, verse, kind, parse, text, lemma = row.groups()
    citation = f"{int(chapter)}.{int(verse)}"
    lemma = lemma.replace("(", "").replace(")", "")  # οὕτω(ς)
    forms = tokens.cut(text)
    for at, form in enumerate(forms, 1):
        word = Word(form, " " * (at == len(forms)), citation)
        if spelling.has_greek(form):
            word.given = given.reading(form, lemma, _tag(kind, parse, lemma), source, number)
        yield word


@lru_cache(maxsize=1 << 16)
def _tag(kind: str, parse: str, lemma: str) -> str:
    pairs = zip(_FEATURES, parse.lower(), strict=True)
    letters = {
        name: _LETTERS.get((name, letter), letter) for name, letter in pairs if letter != "-"
    }
    # MorphGNT calls a form passive by its sense, and we by its shape.
    if letters.get("voice") == "p" and letters.get("tense") not in ("a", "f"):
        letters["voice"] = "m"
    return universal.in_our_conventions({"pos": _CLASSES.get(kind, "p"), **letters}, lemma)
