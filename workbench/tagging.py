"""Tagging files without storing them."""

from collections.abc import Iterable, Iterator

from corpora import formats
from corpora.document import Document
from corpora.formats.source import Source
from training.models import Model


def tagged(
    model: Model, sources: Iterable[Source], format_name: str | None = None, choices: int = 1
) -> Iterator[Document]:
    """The files' own readings are set aside, and their tokens kept."""
    for source in sources:
        for document in map(Document.without_annotation, formats.read(source, format_name)):
            document.sentences = model.tag(document.sentences, choices)
            yield document
