"""Tagged text as TEI P5."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from corpora.document import Document, Sentence, Word
from corpora.formats import marks, markup
from corpora.formats.markup import escape
from lexica import tagset

_NAMESPACE = ' xmlns="http://www.tei-c.org/ns/1.0"'
_HEADER = """<teiHeader><fileDesc>
<titleStmt><title>{title}</title>{author}{responsible}</titleStmt>
<publicationStmt><p>Tagged with Greek Workbench.</p></publicationStmt>
<sourceDesc><p>{name}</p></sourceDesc>
</fileDesc></teiHeader>
"""
_RESPONSIBLE = """
<respStmt xml:id="reviewer"><resp>verified the reading</resp><name>a reviewer</name></respStmt>
<respStmt xml:id="tagger"><resp>predicted the reading</resp><name>the tagger</name></respStmt>"""


def write(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    """Several documents are nested in one `TEI` element, as P5 allows."""
    yield f"{markup.DECLARATION}<TEI{_NAMESPACE}>\n"
    rest = iter(documents)
    for first in rest:
        text = list(_text(first))
        if (second := next(rest, None)) is None:
            yield from (_header(first, _RESPONSIBLE), *text)
            break
        yield _header(Document("Several texts", (), "Several texts"), _RESPONSIBLE)
        yield from ("<TEI>\n", _header(first), *text, "</TEI>\n")
        for document in chain([second], rest):
            yield from chain(("<TEI>\n", _header(document)), _text(document), ["</TEI>\n"])
    yield "</TEI>\n"


def _header(document: Document, responsible: str = "") -> str:
    author = f"<author>{escape(document.author)}</author>" if document.author else ""
    title, name = escape(document.title), escape(document.name)
    return _HEADER.format(title=title, author=author, responsible=responsible, name=name)


def _text(document: Document) -> Iterator[str]:
    yield '<text xml:lang="grc"><body><div type="edition">\n'
    citation = ""
    for speaker, sentences in groupby(
        document.sentences, lambda sentence: sentence.words[0].speaker
    ):
        yield f"<sp><speaker>{escape(speaker)}</speaker><p>\n" if speaker else "<p>\n"
        for sentence in sentences:
            yield f"<s>{''.join(_tokens(sentence, citation)).rstrip()}</s>\n"
            citation = sentence.words[-1].citation
        yield "</p></sp>\n" if speaker else "</p>\n"
    yield "</div></body></text>\n"


def _tokens(sentence: Sentence, citation: str) -> Iterator[str]:
    for at, word in enumerate(sentence.words):
        if not word.span:
            continue
        if word.citation != citation:
            citation = word.citation
            yield f"<milestone{markup.attributes({'unit': 'section', 'n': citation})}/>"
        words = sentence.words[at : at + word.span]
        if word.span > 1:
            inner = "".join(f"<w{_attributes(part, norm=part.form)}/>" for part in words)
            yield f"<w>{escape(word.joined)}{inner}</w>"
        elif word.reading and tagset.is_punctuation(word.reading.tag):
            yield f"<pc>{escape(word.form)}</pc>"
        else:
            yield f"<w{_attributes(word)}>{escape(word.form)}</w>"
        yield words[-1].after


def _attributes(word: Word, **values: str) -> str:
    if word.reading:
        values |= {"lemma": word.reading.lemma, "msd": word.reading.tag, "resp": "#reviewer"}
        if not word.decided:
            values |= {
                "resp": "#tagger",
                "cert": f"{word.confidence:.4f}",
                "n": marks.predicted(word),
            }
    return markup.attributes(values)
