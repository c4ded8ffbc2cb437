"""The XML of the PROIEL treebank."""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from corpora.document import Document, Sentence, Word
from corpora.formats import given, markup
from corpora.formats.markup import Element
from corpora.formats.source import Source
from corpora.segmentation import tokens
from lexica import universal
from lexica.tagset import AGDT

_CLASSES = dict(zip("ADSMNCPFIRGV", "adlmnbpxircv", strict=True))
_EXCEPTIONS = {"Ps": "a", "Pt": "a", "Py": "a", "Mo": "a", "N-": "g"}
# PROIEL leaves a gender open where the form does; we have that for masculine or feminine only.
_GENDERS = {"p": "c", "q": "c", "o": "m", "r": "f"}


def read(source: Source) -> Iterator[Document]:
    for work in markup.parse(source).iter("source"):
        sentences = (_sentence(element, source) for element in work.iter("sentence"))
        title, author = markup.text_of(work.find("title")), markup.text_of(work.find("author"))
        name = f"{source.stem} {work.get('id', '')}".strip()
        yield Document(name, (s for s in sentences if s.words), title or name, author, "proiel")


def _sentence(element: Element, source: Source) -> Sentence:
    words: list[Word] = []
    numbers: dict[str | None, int] = {None: 0}
    found = [cast(dict[str, str], dict(token.items())) for token in element.iter("token")]
    heads = {token.get("id"): token.get("head-id") for token in found}
    written = []
    for token in found:
        if not (form := " ".join(token.get("form", "").split())):
            continue
        citation, lemma = token.get("citation-part", ""), token.get("lemma", "").replace("#", "")
        if "presentation-before" in token:
            _add_marks(words, token["presentation-before"], citation)
        tag = _tag(token.get("part-of-speech", ""), token.get("morphology", ""), lemma)
        reading = given.reading(form, lemma, tag, source, f"token {token.get('id')}")
        words.append(Word(form, "", citation, given=reading, relation=token.get("relation", "")))
        written.append((words[-1], token.get("head-id")))
        numbers[token.get("id")] = len(words)
        _add_marks(words, token.get("presentation-after", " "), citation)
    for word, head in written:
        for _ in range(len(heads) - len(written)):  # past the empty tokens above it
            head = head if head in numbers else heads.get(head)
        word.head = numbers.get(head)
    return Sentence(words)


def _add_marks(words: list[Word], presentation: str, citation: str) -> None:
    """PROIEL has punctuation and spaces as attributes of the words beside them."""
    if words and presentation[:1].isspace():
        words[-1].after = " "
    chunks = presentation.split()
    for number, chunk in enumerate(chunks, 1):
        words += [Word(mark, "", citation) for mark in tokens.cut(chunk)]
        if words and (number < len(chunks) or presentation[-1].isspace()):
            words[-1].after = " "


@lru_cache(maxsize=1 << 16)
def _tag(kind: str, morphology: str, lemma: str) -> str:
    if not (pos := _EXCEPTIONS.get(kind) or _CLASSES.get(kind[:1])):
        return ""
    letters = dict(zip(AGDT.features, pos + morphology, strict=False))
    letters["gender"] = _GENDERS.get(letters.get("gender", "")) or letters.get("gender", "")
    valid = {name: letter for name, letter in letters.items() if letter in AGDT.features[name]}
    return universal.in_our_conventions(valid, lemma)
