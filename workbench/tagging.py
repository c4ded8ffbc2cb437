"""Tagging files without storing them."""

from collections.abc import Iterable, Iterator

from corpora import formats
from corpora.document import Document
from corpora.formats.source import Source
from lexica.translation import UD
from training.models import Model
from training.names import Names


def tagged(
    model: Model,
    sources: Iterable[Source],
    format_name: str | None = None,
    *,
    parse: bool = False,
    names: Names | None = None,
) -> Iterator[Document]:
    """The files' own annotation is set aside, and their tokens kept."""
    for source in sources:
        read = formats.read(source, format_name, universal=model.card.conventions == UD)
        for document in map(Document.without_annotation, read):
            sentences = model.tag(document.sentences, 1, parse=parse)
            document.sentences = names.mark(sentences) if names else sentences
            yield document
