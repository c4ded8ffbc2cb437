"""A word a row: TSV and CSV as Pyrrha, Pie and spreadsheets have them, and DataFrames."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice, repeat
from typing import TYPE_CHECKING

from corpora import segmentation
from corpora.document import Document, Sentence, Word
from corpora.formats import given, marks, sheets
from corpora.formats.source import Source
from lexica import tagset, universal
from lexica.tagset import ABSENT, AGDT

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = {
    "form": ("form", "token", "tokens", "word", "forms", "words"),
    "lemma": ("lemma", "lemmas", "lemmata"),
    "tag": ("tag", "postag", "xpos", "msd"),
    "morph": ("morph", "morphology", "feats"),
    "pos": ("pos", "upos", "part of speech"),
    "person": ("person", "pers"),
    "number": ("number", "num"),
    "gender": ("gender", "gend"),
    **{name: (name,) for name in ("tense", "mood", "voice", "case", "degree")},
    "citation": ("citation", "token reference", "ref", "reference", "cite"),
    "sentence": ("sentence", "sent id", "sentence id"),
    **{name: (name,) for name in ("work", "speaker", "predicted")},
}
HEADER = (
    "work", "citation", "speaker", "sentence", "form", "lemma", "tag", *AGDT.features,
    "confidence", "verified", "predicted", "head", "relation", "entity",
)  # fmt: skip

_Row = tuple[int, dict[str, str]]


def read(source: Source) -> Iterator[Document]:
    header = sheets.find_header(source.lines(), COLUMNS, "form")
    if not header:
        raise source.error("no header row names a column “form” (or “token”, or “word”). Add one.")
    decode = given.decoder(row["form"] for _, row in islice(sheets.rows(source, header), 300))
    for work, rows in groupby(sheets.rows(source, header), lambda row: row[1].get("work", "")):
        sentences = _sentences(rows, source, decode, grouped="sentence" in header.columns)
        yield Document(work or source.stem, sentences, work or source.stem, format="table")


def _sentences(
    rows: Iterable[_Row], source: Source, decode: Callable[[str], str], *, grouped: bool
) -> Iterator[Sentence]:
    if not grouped:
        yield from segmentation.split_at_stops(_word(*row, source, decode) for row in rows)
        return
    for _, group in groupby(rows, lambda row: row[1]["sentence"]):
        yield Sentence(segmentation.as_printed([_word(*row, source, decode) for row in group]))


def _word(number: int, row: dict[str, str], source: Source, decode: Callable[[str], str]) -> Word:
    if not (form := decode(marks.one_line(row["form"]))):
        raise source.error("this row has no form.", number)
    lemma = decode(row.get("lemma", ""))
    tag = tag_of(row, lemma)
    citation = row.get("citation", "").removeprefix(row.get("work", "")).strip()
    word = Word(
        form,
        " ",
        citation,
        row.get("speaker", ""),
        given=given.reading(form, lemma, tag, source, number),
    )
    marks.note_unverified(word, row.get("predicted", ""))
    return word


def tag_of(row: dict[str, str], lemma: str) -> str:
    """A row's tag, in whichever way its columns spell it."""
    return row.get("tag") or _tag(
        lemma, row.get("morph", ""), *map(row.get, AGDT.features, repeat(""))
    )


@lru_cache(maxsize=1 << 16)
def _tag(lemma: str, morph: str, pos: str, *features: str) -> str:
    width = len(AGDT.features)
    if pos.isupper() and len(pos) > 1 and (tag := universal.to_tag(pos, morph, lemma)) != pos:
        return tag
    if morph not in given.BLANK:
        return pos + morph if len(pos + morph) == width and len(pos) < 2 else morph
    if len(pos) == width and pos not in AGDT.features["pos"].values():
        return pos
    cells = zip(AGDT.features.values(), (pos, *features), strict=True)
    return "".join(_letter(cell.lower(), words) for words, cell in cells)


def _letter(cell: str, words: dict[str, str]) -> str:
    return next((letter for letter, word in words.items() if word == cell), cell or ABSENT)


def write_pyrrha(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    """Pyrrha's import takes no quoting or escapes, and passes over the last two columns."""
    yield "token_reference\tform\tlemma\tPOS\tmorph" + "\tverified\tpredicted" * reviewed + "\n"
    for document in documents:
        for word in document.words():
            lemma, tag = word.reading or ("_", "_")
            cells = [
                marks.one_line(word.citation),
                word.form,
                lemma,
                tagset.of(tag).split(tag).get("pos", "_"),
                tag,
            ]
            cells += [marks.yes_or_no(word), marks.predicted(word)] * reviewed
            yield "\t".join(cells) + "\n"


def write_csv(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    # With the work before it, Excel does not take a citation such as 1.10 for a number or a date.
    rows = (
        (work, f"{work} {citation}".strip(), *rest) for work, citation, *rest in _rows(documents)
    )
    return sheets.write(HEADER, rows)


def dataframe(documents: Iterable[Document]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(_rows(documents), columns=list(HEADER)).drop(columns="predicted")
    return frame.assign(verified=frame["verified"] == "yes", head=frame["head"].astype("Int64"))


def _rows(documents: Iterable[Document]) -> Iterator[tuple[object, ...]]:
    titles: dict[str, str] = {}
    for document in documents:
        is_first = titles.setdefault(document.title, document.name) == document.name
        work = document.title if is_first else f"{document.title} ({document.name})"
        for number, sentence in enumerate(document.sentences, 1):
            for word in sentence.words:
                lemma, tag = word.reading or ("", "")
                confidence = None if word.confidence is None else round(word.confidence, 4)
                yield (
                    work, word.citation, word.speaker, number, word.form, lemma, tag,
                    *_in_words(tag), confidence, marks.yes_or_no(word), marks.predicted(word),
                    word.head, word.relation, word.entity,
                )  # fmt: skip


@lru_cache(maxsize=1 << 12)
def _in_words(tag: str) -> list[str]:
    words = tagset.words(tag)
    return [words.get(feature, "") for feature in AGDT.features]
