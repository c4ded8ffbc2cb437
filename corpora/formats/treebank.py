"""Treebank XML, as Arethusa, the AGDT and GLAUx write it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from typing import cast

from lxml import etree

from corpora import segmentation
from corpora.document import ENTITIES, Document, Sentence, Word
from corpora.formats import given, marks, markup
from corpora.formats.markup import Element, name_of
from corpora.formats.source import Source

_OURS = ("verified", "confidence", "predicted", "tree_confidence", "entity_confidence")
_ROOT = {"xml:lang": "grc", "format": "aldt", "version": "1.5"}


def read(source: Source) -> Iterator[Document]:
    root = markup.parse(source)
    decode = given.decoder(word.get("form", "") for word in islice(root.iter("{*}word"), 300))
    header, sentences = _outline(root)
    works = [list(run) for _, run in groupby(sentences, lambda pair: pair[0].get("document_id"))]
    for number, work in enumerate(works, 1):
        identifier = work[0][0].get("document_id", "")
        name = source.stem if len(works) == 1 else f"{source.stem} ({number}) {identifier}".strip()
        title = markup.text_of(root.find("{*}header//{*}title")) if len(works) == 1 else identifier
        parsed = (_sentence(*pair, source, decode) for pair in work)
        extra = {"root": _attributes(root, declare=True), "header": header if number == 1 else []}
        author = markup.text_of(root.find("{*}header//{*}author"))
        yield Document(name, filter(None, parsed), title or name, author, "treebank", extra)


def _outline(root: Element) -> tuple[list[str], list[tuple[Element, list[str]]]]:
    """What stands before the sentences, and each sentence with what stands between it and the last."""
    header = [_raw(node) for node in reversed(list(root.itersiblings(preceding=True)))]
    sentences: list[tuple[Element, list[str]]] = []
    between: list[str] = []
    for node in (n for child in root for n in (child if name_of(child) == "body" else [child])):
        if name_of(node) == "sentence":
            sentences.append((node, between))
            between = []
        else:
            (between if sentences else header).append(_raw(node))
    return header + between, sentences


def _sentence(
    element: Element, before: list[str], source: Source, decode: Callable[[str], str]
) -> Sentence | None:
    words: list[Word] = []
    others: list[tuple[int, str]] = []
    numbers: dict[str, int] = {"0": 0}
    heads: dict[str, str] = {}
    about = _attributes(element)
    for child in element:
        is_word = child.tag == "word" or name_of(child) == "word"
        values = _attributes(child) if is_word else {}
        heads[values.get("id", "")] = values.get("head", "")
        if is_word and "artificial" not in values and values.get("form", "").strip():
            words.append(_word(values, about, source, decode))
            numbers[values.get("id", "")] = len(words)
            if len(child):
                others += [(-len(words), _raw(inner)) for inner in child]
        else:
            others.append((len(words), _raw(child)))
    if not words:
        place = source.place(markup.line_of(element))
        source.report.problems.append(f"{place}: this sentence has no words, and is left out.")
        return None
    for word in words:
        extra = word.extra or {}
        values = extra["treebank"]
        head = values.get("head", "")
        # A dependant of an elliptic node hangs from the nearest written word above it.
        for _ in range(len(heads) - len(words)):
            if head in numbers:
                break
            head = heads.get(head, "")
        word.head = numbers.get(head) if head else None
        if head != values.get("head", ""):
            extra["above_ellipsis"] = word.head
        if "tree_confidence" in values or "entity_confidence" in values:
            marks.note_confidences(word, *map(values.get, _OURS[3:]))
    extra = {"treebank": about, "before": before, "others": others}
    return Sentence(segmentation.as_printed(words), extra)


def _word(
    values: dict[str, str], sentence: dict[str, str], source: Source, decode: Callable[[str], str]
) -> Word:
    form = decode(marks.one_line(values["form"]))
    place = f"sentence {sentence.get('id')}, word {values.get('id')}"
    reading = given.reading(
        form, decode(values.get("lemma", "")), values.get("postag", ""), source, place
    )
    levels = [values[name] for name in _levels(tuple(values))]
    citation = (
        values.get("cite", "").rpartition(":")[2] or ".".join(levels) or sentence.get("subdoc", "")
    )
    word = Word(
        form, " ", citation, values.get("speaker", ""), given=reading, extra={"treebank": values}
    )
    word.relation = values.get("relation", "")
    if values.get("entity") in ENTITIES:
        word.entity = values.pop("entity")
    if "predicted" in values:
        marks.note_unverified(word, values["predicted"])
    return word


@lru_cache(maxsize=256)
def _levels(names: tuple[str, ...]) -> list[str]:
    """The attributes in which GLAUx has a word's citation."""
    return [name for name in names if name.startswith("div_") or name == "line"]


def _attributes(element: Element, *, declare: bool = False) -> dict[str, str]:
    """With their names as a file spells them."""
    values = cast(dict[str, str], dict(element.items()))
    if declare or "{" in "".join(values):
        spaces = {f"xmlns:{prefix}": uri for prefix, uri in element.nsmap.items() if prefix}
        prefixes = {uri: name[6:] for name, uri in spaces.items()}
        values = spaces | {_prefixed(name, prefixes): value for name, value in values.items()}
    return values


def _prefixed(name: str, prefixes: dict[str, str]) -> str:
    uri, _, local = name[1:].partition("}")
    return f"{prefixes.get(uri, 'xml')}:{local}" if name[0] == "{" else name


def _raw(node: Element) -> str:
    if name_of(node):
        etree.strip_elements(node, etree.Entity, with_tail=False)
    return (
        ""
        if isinstance(node, etree._Entity)
        else etree.tostring(node, encoding="unicode", with_tail=False)
    )


def write(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    """A sentence keeps its id, unless an earlier document has used that."""
    last = started = 0
    used: set[str] = set()
    for document in documents:
        if not started:
            root = document.extra.get("root", _ROOT)
            yield f"{markup.DECLARATION}<treebank{markup.attributes(root)}>\n"
        yield from (f"  {line}\n" for line in document.extra.get("header", ()))
        for sentence in document.sentences:
            extra = sentence.extra or {}
            values = dict(extra.get("treebank") or _new_attributes(document, sentence))
            if not values.get("id") or (started and values["id"] in used):
                values["id"] = str(last + 1)
            used.add(values["id"])
            last = max(last, int(values["id"]) if values["id"].isdecimal() else 0)
            lines = [*extra.get("before", ()), f"<sentence{markup.attributes(values)}>"]
            lines += [f"  {line}" for line in _words(sentence, reviewed=reviewed)]
            yield "".join(f"  {line}\n" for line in [*lines, "</sentence>"])
        started = 1
    yield (
        "</treebank>\n"
        if started
        else f"{markup.DECLARATION}<treebank{markup.attributes(_ROOT)}/>\n"
    )


def _new_attributes(document: Document, sentence: Sentence) -> dict[str, str]:
    ends = dict.fromkeys((sentence.words[0].citation, sentence.words[-1].citation))
    return {"id": "", "document_id": document.name, "subdoc": "-".join(filter(None, ends))}


def _words(sentence: Sentence, *, reviewed: bool) -> Iterator[str]:
    """`others` has what follows word n under n, and what stands inside it under -n."""
    others: dict[int, list[str]] = {}
    for position, raw in (sentence.extra or {}).get("others", ()):
        others.setdefault(position, []).append(raw)
    yield from others.get(0, ())
    for number, word in enumerate(sentence.words, 1):
        own = (word.extra or {}).get("treebank")
        values = (
            {n: v for n, v in own.items() if n not in _OURS} if own else _new_word(word, number)
        )
        if word.reading and not (own and marks.is_as_given(word)):
            values["lemma"], values["postag"] = word.reading
        if word.confidence is not None and not word.decided:
            values["confidence"] = f"{word.confidence:.4f}"
        values |= _syntax_and_name(word, sentence)
        if reviewed:
            values |= (
                {"verified": "yes"}
                if word.decided
                else {"verified": "no", "predicted": marks.predicted(word)}
            )
        inside = "".join(others.get(-number, ()))
        yield f"<word{markup.attributes(values)}" + (f">{inside}</word>" if inside else "/>")
        yield from others.get(number, ())


def _syntax_and_name(word: Word, sentence: Sentence) -> dict[str, str]:
    """A file's own arc is written as it was, and so is a confirmed one to an elliptic node."""
    values = {"entity": word.entity} if word.entity else {}
    if word.entity_confidence is not None:
        values["entity_confidence"] = f"{word.entity_confidence:g}"
    if word.tree_confidence is None or word.head is None:
        return values
    if word.head != (word.extra or {}).get("above_ellipsis"):
        governor = (sentence.words[word.head - 1].extra or {}) if word.head else {}
        values["head"] = governor.get("treebank", {}).get("id", str(word.head))
    return values | {"relation": word.relation, "tree_confidence": f"{word.tree_confidence:g}"}


def _new_word(word: Word, number: int) -> dict[str, str]:
    values = {
        "id": str(number),
        "form": word.form,
        "lemma": "",
        "postag": "",
        "relation": word.relation,
    }
    values["head"] = "" if word.head is None else str(word.head)
    return values | {
        name: v for name, v in (("cite", word.citation), ("speaker", word.speaker)) if v
    }
