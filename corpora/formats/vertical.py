"""The vertical format of the Corpus Workbench and Sketch Engine."""

from collections.abc import Iterable, Iterator

from corpora.document import Document, Word
from corpora.formats import marks, markup


def write(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    """The columns are form, lemma, tag, citation, confidence and verified."""
    for document in documents:
        about = {
            "id": "_".join(document.name.split()),
            "title": document.title,
            "author": document.author,
        }
        yield f"<text{markup.attributes(about)}>\n"
        for sentence in document.sentences:
            speaker = markup.attributes({"speaker": sentence.words[0].speaker})
            yield f"<s{speaker}>\n{''.join(map(_line, sentence.words))}</s>\n"
        yield "</text>\n"


def _line(word: Word) -> str:
    confidence = "" if word.confidence is None else f"{word.confidence:.4f}"
    cells = (
        word.form,
        *(word.reading or ("", "")),
        word.citation,
        confidence,
        marks.yes_or_no(word),
    )
    line = "\t".join([markup.escape(marks.one_line(cell)) or "_" for cell in cells])
    return f"{line}\n" if word.after else f"{line}\n<g/>\n"
