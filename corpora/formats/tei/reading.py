"""The words of a TEI edition: its text, without what the editor says about it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree

from corpora import segmentation
from corpora.document import Document, Sentence
from corpora.formats import given, marks, markup
from corpora.formats.markup import Element, name_of
from corpora.formats.source import Source
from corpora.formats.tei import citations
from corpora.segmentation import Run
from lexica import betacode

_LEFT_OUT = {
    "note": "notes", "head": "headings", "label": "labels", "del": "deleted text",
    "surplus": "deleted text", "stage": "stage directions", "bibl": "references",
    **dict.fromkeys(("teiHeader", "front", "back", "fw", "figure", "castList", "am", "listApp"), ""),
    **dict.fromkeys(("listBibl", "desc", "certainty", "witDetail", "argument", "trailer"), ""),
    **dict.fromkeys(("facsimile", "standOff", "sourceDoc", "speaker"), ""),
}  # fmt: skip
_NOT_THE_TEXT = {
    "apparatus",
    "translation",
    "commentary",
    "bibliography",
    "introduction",
    "preface",
}
_PREFERRED = ("corr", "reg", "expan", "lem", "add")
_BLOCKS = {"p", "ab", "lg", "item", "cell", "sp", "s", "quote", "cit"}
_INLINE = {"name", "persName", "placeName", "abbr", "expan", "ex", "unclear", "g", "add", "num"}
_DIVISION = re.compile(r"div\d?")
_GREEK_OR_UNSAID = ("", "greek", "gr")
_SPACE = re.compile(r"\s")
# In a Beta Code file, text that is not Beta Code is moved to a private plane until the rest is converted.
_PRIVATE = 0xF0000
_HIDE = {code: _PRIVATE + code for code in range(33, 127)}
_HIDDEN = re.compile(f"[{chr(_PRIVATE)}-{chr(_PRIVATE + 127)}]")
_SHOW = {hidden: code for code, hidden in _HIDE.items()}


def read(source: Source) -> Iterator[Document]:
    root = markup.parse(source)
    works = root.findall("{*}TEI") + root.findall("{*}TEI.2") or [root]
    for number, work in enumerate(works, 1):
        walker = _Walker(work, source)
        sentences: Iterable[Sentence] = segmentation.sentences(walker.runs(), source.report)
        if walker.annotated:
            sentences = _with_readings(sentences, walker.annotated, source)
        urn = next(
            (n for div in work.iter("{*}div") if (n := div.get("n", "")).startswith("urn:")), ""
        )
        name = urn or source.stem + (f" ({number})" if len(works) > 1 else "")
        title = markup.text_of(work.find(".//{*}titleStmt/{*}title"))
        title = re.sub(r"( \(Greek\))?\.? Machine readable text\.?$", "", title)
        author = markup.text_of(work.find(".//{*}titleStmt/{*}author"))
        yield Document(name, sentences, title or source.stem, author, "tei")


class _Walker:
    def __init__(self, work: Element, source: Source) -> None:
        self._source, self._entities = source, markup.entities(work)
        states = work.iter("{*}state", "{*}refState", "{*}step")
        self._position = citations.Position({state.get("unit", "").lower() for state in states})
        self._runs: list[Run] = []
        self._pieces: list[str] = []
        self._citation = self._speaker = ""
        self._moved = self._opens = self._joining = False
        self._quoted = self._foreign = self._inscribed = 0
        self.annotated: deque[tuple[str, Element]] = deque()
        self._children(work)
        self._flush()

    def runs(self) -> Iterator[Run]:
        is_betacode = betacode.looks_like_betacode(" ".join(run.text for run in self._runs[:500]))
        if is_betacode:
            self._source.report.repaired("Beta Code converted", self._source.name)
        for run in self._runs:
            if is_betacode:
                speaker = betacode.to_unicode(run.speaker) if "*" in run.speaker else run.speaker
                run = run._replace(text=betacode.to_unicode(run.text), speaker=speaker)
            yield run._replace(text=run.text.translate(_SHOW)) if _HIDDEN.search(run.text) else run

    def _children(self, element: Element) -> None:
        self._text(element.text)
        for child in element:
            self._visit(child)
            self._text(child.tail)

    def _visit(self, element: Element) -> None:
        name = name_of(element)
        if not name:
            if isinstance(element, etree._Entity):
                self._entity(element)
        elif name in _LEFT_OUT:
            self._leave_out(name, element)
        elif name in _INLINE:
            self._children(element)
        elif name in ("choice", "app", "subst"):
            options = [child for child in element if name_of(child) not in ("", "note")]
            options.sort(key=lambda option: name_of(option) not in _PREFERRED)
            for option in options[:1]:
                self._children(option)
            for passed in options[1:]:
                self._break_lines_of(passed)
        elif name in ("milestone", "lb", "pb", "cb"):
            self._milestone(name, element)
        elif name == "gap":
            self._text(" … ")
        elif name == "w" and element.get("lemma"):
            self.annotated.append((element.get("norm") or markup.text_of(element), element))
            self._children(element)
        elif _DIVISION.fullmatch(name):
            self._division(element)
        else:
            self._container(name, element)

    def _container(self, name: str, element: Element) -> None:
        language = element.get(markup.XML_LANG, element.get("lang", "")).lower()
        inline = name in ("foreign", "quote", "q", "title", "hi", "emph", "term")
        foreign = inline and language not in _GREEK_OR_UNSAID and not language.startswith("grc")
        outer = self._speaker
        speaks = name == "sp" or (name == "said" and element.get("who"))
        if speaks:
            label = markup.text_of(element.find("{*}speaker")).rstrip(".:")
            self._flush(speaker=label or element.get("who", "").lstrip("#"), opens=name == "sp")
        if name == "l" and not self._quoted:
            self._text(" ")
            self._position.start_line(element)
            self._moved = True
        before = after = " " if name in _BLOCKS else ""
        if name == "supplied":
            brackets = "⟨⟩" if element.get("reason") == "omitted" else "[]".translate(_HIDE)
            before, after = brackets[0], brackets[1]
        self._text(before)
        self._nest(name, foreign, 1)
        self._children(element)
        self._nest(name, foreign, -1)
        self._text(after)
        if name == "l" or speaks:
            self._flush(speaker=outer, ends_line=name == "l")

    def _nest(self, name: str, foreign: bool, step: int) -> None:
        self._foreign += step * foreign
        self._quoted += step * (name in ("quote", "cit"))
        self._inscribed += step * (name == "ab")

    def _division(self, element: Element) -> None:
        if element.get("type") in _NOT_THE_TEXT:
            return
        self._flush(opens=citations.parts_sentences(element))
        self._position.enter(element)
        self._moved = True
        self._children(element)
        self._flush()
        self._position.leave()
        self._moved = True

    def _milestone(self, name: str, element: Element) -> None:
        if element.get("break") == "no" or element.get("type") == "worddiv":
            last = ""
            while self._pieces and not last:
                last = self._pieces.pop().rstrip().rstrip("-")
            self._pieces += [last] if last else []
            self._joining = True
        elif name != "milestone":
            self._text(" ")
        if name == "milestone":
            self._position.pass_milestone(element)
        elif (
            name == "lb"
            and element.get("n")
            and (self._inscribed or not self._position.has_sections)
        ):
            self._position.start_line(element)
        self._moved = True

    def _break_lines_of(self, passed: Element) -> None:
        """EpiDoc has the line breaks in the spelling of the stone, which is not the one we read."""
        for line in passed.iter("{*}lb"):
            if line.get("n") and self._inscribed:
                self._position.start_line(line)
                self._moved = True

    def _leave_out(self, name: str, element: Element) -> None:
        if kind := _LEFT_OUT[name]:
            self._source.report.repaired(f"{kind} left out", markup.text_of(element)[:24])
        if name == "head":
            self._flush(opens=True)
        for milestone in element.iter("{*}milestone") if name == "del" else ():
            self._milestone("milestone", milestone)

    def _entity(self, entity: etree._Entity) -> None:
        name = entity.name
        if name in self._entities:
            self._text(self._entities[name].translate(_HIDE))
        else:
            place = self._source.place(markup.line_of(entity.getparent()))
            self._source.report.problems.append(
                f"{place}: &{name}; is not defined in the file, and is left out."
            )

    def _text(self, text: str | None) -> None:
        if text and self._joining:
            text = text.lstrip()
        if not text:
            return
        self._joining = False
        if self._foreign:
            text = text.translate(_HIDE)
        if self._moved:
            # A word is cited where it starts, so the one that we are in is finished first.
            if self._pieces and not self._pieces[-1][-1].isspace():
                end = found.start() if (found := _SPACE.search(text)) else len(text)
                self._pieces += [text[:end]] if end else []
                if not (text := text[end:]):
                    return
            self._flush()
            self._citation, self._moved = str(self._position), False
        self._pieces.append(text)

    def _flush(
        self, *, speaker: str | None = None, opens: bool = False, ends_line: bool = False
    ) -> None:
        """End the run. `speaker` and `opens` are about the next."""
        text = "".join(self._pieces)
        if text.strip():
            self._runs.append(Run(text, self._citation, self._speaker, self._opens, ends_line))
            self._opens = False
        self._pieces, self._opens = [], self._opens or opens
        self._speaker = self._speaker if speaker is None else speaker


def _with_readings(
    sentences: Iterable[Sentence], annotated: deque[tuple[str, Element]], source: Source
) -> Iterator[Sentence]:
    """Give each word the lemma and tag of its `w` element."""
    for sentence in sentences:
        for word in sentence.words:
            forms = [form for form, _ in islice(annotated, 4)]
            if word.form in forms:
                for _ in range(forms.index(word.form) + 1):
                    _, w = annotated.popleft()
                tag = w.get("msd") or w.get("pos", "")
                word.given = given.reading(
                    word.form, w.get("lemma", ""), tag, source, markup.line_of(w)
                )
                if w.get("resp") == "#tagger":
                    marks.note_unverified(word, w.get("n", ""))
        yield sentence
