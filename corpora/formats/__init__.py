"""Reading and writing documents. A format's module is imported when it is first used."""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from corpora.document import Document, Sentence
from corpora.formats.source import Source
from lexica import spelling
from lexica.errors import InputError

READERS = {
    "text": "text.read",
    "betacode": "text.read_betacode",
    "tesserae": "text.read_tesserae",
    "tei": "tei.read",
    "treebank": "treebank.read",
    "proiel": "proiel.read",
    "morphgnt": "morphgnt.read",
    "conllu": "conllu.read",
    "table": "table.read",
}
WRITERS = {
    "conllu": "conllu.write",
    "treebank": "treebank.write",
    "tei": "tei.write",
    "pyrrha": "table.write_pyrrha",
    "csv": "table.write_csv",
    "vertical": "vertical.write",
}
SUFFIXES = {
    "conllu": ".conllu", "treebank": ".xml", "tei": ".tei.xml", "pyrrha": ".tsv", "csv": ".csv",
    "vertical": ".vrt",
}  # fmt: skip
_OTHER_NAMES = {
    "agdt": "treebank", "arethusa": "treebank", "glaux": "treebank", "xml": "treebank", "epidoc": "tei",
    "txt": "text", "beta": "betacode", "tess": "tesserae", "conll": "conllu", "vrt": "vertical",
    "tsv": "pyrrha", "pie": "table",
}  # fmt: skip
_BY_SUFFIX = {
    ".conllu": "conllu", ".conll": "conllu", ".tess": "tesserae", ".tsv": "table", ".csv": "table",
    ".tab": "table", ".beta": "betacode", ".txt": "", ".xml": "", ".tei": "",
}  # fmt: skip
_BY_ROOT = {
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "treebank": "treebank",
    "proiel": "proiel",
}
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\3\4": "a Word, Excel or zip",
    b"{\\rt": "an RTF",
    b"\xd0\xcf\x11\xe0": "a Word or Excel",
}
_CONLLU_START = re.compile(
    r"(?:#.*\n|\s*\n)*1(?:-\d)?\t[^\t\n]*\t|# ?(?:sent_id|newdoc|text =|global\.)"
)
_WORDS_WITHOUT_GREEK = 50_000


def sources(paths: Iterable[Path]) -> list[Source]:
    """The files, and those in the folders that have a suffix of ours."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(Source.of(path))
            continue
        visible = (
            p
            for p in sorted(path.rglob("*"))
            if not re.search(r"(^|/)(\.|__)", p.relative_to(path).as_posix())
        )
        inside = [s for p in visible if p.is_file() and (s := Source.of(p)).suffix in _BY_SUFFIX]
        if not inside:
            raise InputError(
                f"{path}: this folder has no file that ends in {', '.join(_BY_SUFFIX)}."
            )
        found += inside
    return found


def read(
    source: Source, format_name: str | None = None, *, universal: bool = False
) -> Iterator[Document]:
    """The documents of a file. It is an error if there are none, or if one has no Greek.

    With `universal`, any language will do, and the only tags read are CoNLL-U's UPOS and FEATS.
    """
    name = (
        _canonical(format_name, READERS, {"pyrrha": "table", "csv": "table"})
        if format_name
        else detect(source)
    )
    count = 0
    for document in _function(READERS[name])(source):
        count += 1
        document.sentences = (
            map(_function("conllu.in_own_tagset"), document.sentences)
            if universal
            else _with_greek(document, source)
        )
        yield document
    if not count:
        raise source.error(f"this file has no words in it, read as {name}.")


def has_own_tagset(source: Source) -> bool:
    """Whether a file is a treebank of Universal Dependencies with other tags than ours."""
    return detect(source) == "conllu" and _function("conllu.has_own_tagset")(source)


def write(
    documents: Iterable[Document], format_name: str, *, reviewed: bool = False
) -> Iterator[str]:
    """`reviewed` is for a project's documents, in which some words may be verified."""
    chunks: Iterator[str] = _function(WRITERS[writer(format_name)])(documents, reviewed=reviewed)
    return chunks


def writer(format_name: str | None, path: Path | None = None) -> str:
    """The format that is named, or else the one that the suffix of `path` stands for."""
    if format_name:
        return _canonical(format_name, WRITERS, {})
    if path and path.suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".json"):
        raise InputError(
            f"{path}: the workbench writes no {path.suffix} files. For Excel, name it .csv."
        )
    fitting = [
        name for name, suffix in SUFFIXES.items() if path and path.name.lower().endswith(suffix)
    ]
    return fitting[-1] if fitting else "conllu"


def detect(source: Source) -> str:
    head = source.head()
    if not head.removeprefix(b"\xef\xbb\xbf").strip():
        raise source.error("this file is empty.")
    if kind := _NOT_TEXT.get(head[:4]):
        raise source.error(f"this is {kind} file. Save it as plain text or CSV, in UTF-8.")
    if name := _BY_SUFFIX.get(source.suffix):
        return name
    text = head[:20_000].decode("utf-8-sig", "ignore").replace("\r", "")
    if text.lstrip().startswith("<") or source.suffix == ".xml":
        root = _function("markup.root_name")(head)
        if root in _BY_ROOT:
            return _BY_ROOT[root]
        if source.suffix == ".xml" or text.lstrip().startswith("<?xml"):
            root = _function("markup.name_of")(_function("markup.parse")(source))
            if root not in _BY_ROOT:
                raise source.error(
                    f"the root element is <{root}>, and not one of: {', '.join(_BY_ROOT)}."
                )
            return _BY_ROOT[root]
    first = text.lstrip().partition("\n")[0]
    if _CONLLU_START.match(text) and (text.count("\t") >= 9 or first.startswith("#")):
        return "conllu"
    if re.match(r"\s*\d{6}\s+[A-Z][A-Z-]\s", first):
        return "morphgnt"
    if re.match(r"<[^<>]*[a-zA-Z.] [\w.]*\d\w*>", first):
        return "tesserae"
    if re.search(
        r'(?im)^(?:[\w" ]*[\t,;])*"?(?:form|tokens?|word)"?[\t,;][\w" \t,;]*$', text[:2000]
    ):
        return "table"
    return "text"


def _canonical(name: str, known: dict[str, str], also: dict[str, str]) -> str:
    canonical = _OTHER_NAMES.get(name.lower(), name.lower())
    if (canonical := also.get(canonical, canonical)) not in known:
        raise InputError(f"“{name}” is no format for this. Choose from: {', '.join(known)}.")
    return canonical


def _function(path: str) -> Callable[..., Any]:
    module, _, name = path.partition(".")
    function: Callable[..., Any] = getattr(import_module(f"{__name__}.{module}"), name)
    return function


def _with_greek(document: Document, source: Source) -> Iterator[Sentence]:
    sentences, start, size = iter(document.sentences), [], 0
    for sentence in sentences:
        start.append(sentence)
        if any(spelling.has_greek(word.form) for word in sentence.words):
            return chain(start, sentences)
        if (size := size + len(sentence.words)) > _WORDS_WITHOUT_GREEK:
            break
    if not start:
        raise source.error("this file has no words in it.")
    hint = " If it is Beta Code without accents, add `--from betacode`." * (
        document.format == "text"
    )
    raise source.error(f"there is no Greek in this text. It begins “{start[0].text[:40]}”.{hint}")
