"""CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby, islice

from corpora.document import ENTITIES, SCHEMES, Document, Extra, Sentence, Word
from corpora.formats import given, marks
from corpora.formats.source import Source
from lexica import spelling, tagset, universal
from lexica.readings import Reading
from lexica.tagset import AGDT, UNIVERSAL

_RANGE = re.compile(r"([0-9]{1,6})-([0-9]{1,6})")
_EMPTY_NODE = re.compile(r"[0-9]{1,6}\.[0-9]{1,6}")
_COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*?)\s*)?")
_OURS = ("Confidence", "Verified", "Predicted", "TreeConfidence", "EntityConfidence")
_NOTHING: Extra = {}
_NUMBERS = {str(number): number for number in range(1000)}


def read(source: Source) -> Iterator[Document]:
    count = 0

    def document_number(sentence: Sentence) -> int:
        nonlocal count
        count += any(line.lstrip("# ").startswith("newdoc") for line in _comments(sentence))
        return count

    for position, (_, sentences) in enumerate(groupby(_sentences(source), document_number)):
        first = next(sentences)
        about = _fields(_comments(first))
        name = about.get("newdoc id") or source.stem + (f" ({position + 1})" if position else "")
        title, author = about.get("meta::title", name), about.get("meta::author", "")
        classes = {s: label for s in SCHEMES if (label := about.get(f"meta::{s}"))}
        extra = {"classes": classes} if classes else {}
        yield Document(name, chain([first], sentences), title, author, "conllu", extra)


def in_own_tagset(sentence: Sentence) -> Sentence:
    """With UPOS and FEATS for each word's tag, in place of ours."""
    for word in sentence.words:
        lemma, upos, _, feats, _ = (word.extra or _NOTHING).get("conllu", "_____")
        tag = f"{upos}|{feats}".removesuffix("|_")
        is_whole = (lemma != "_" or word.form == "_") and not UNIVERSAL.fault(tag)
        word.given = Reading(spelling.compose(lemma), tag) if is_whole else None
    return sentence


def has_own_tagset(source: Source) -> bool:
    """Whether its first words have UPOS, but mostly no tag of ours in XPOS."""
    words = islice((word for sentence in _sentences(source) for word in sentence.words), 500)
    columns = [(word.extra or _NOTHING).get("conllu", "_____") for word in words]
    theirs = sum(upos != "_" and bool(AGDT.fault(xpos)) for _, upos, xpos, *_ in columns)
    return theirs > len(columns) / 2


def _sentences(source: Source) -> Iterator[Sentence]:
    comments: list[str] = []
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        columns = line.split("\t")
        if len(columns) != 10 or line[0] in "#\t ":
            line = line.strip()
            columns = line.split("\t")
            if not line or line.startswith("#"):
                if rows:
                    yield _sentence(comments, rows, source)
                    comments, rows = [], []
                comments += [line] if line else []
                continue
            if len(columns) != 10:
                cause = f"a word in CoNLL-U has 10 columns with tabs between, not {len(columns)}."
                raise source.error(cause, number)
        rows.append((number, columns))


def _sentence(comments: list[str], rows: list[tuple[int, list[str]]], source: Source) -> Sentence:
    words: list[Word] = []
    extra: Extra = {"comments": comments}
    tokens = []
    for number, columns in rows:
        label = columns[0]
        if label == str(len(words) + 1):
            words.append(_word(columns, source, number))
        elif (span := _RANGE.fullmatch(label)) and int(span[1]) == len(words) + 1:
            tokens.append((number, len(words), int(span[2]), columns))
        elif _EMPTY_NODE.fullmatch(label):
            extra.setdefault("empty", []).append([len(words), "\t".join(columns)])
        else:
            cause = f"the ID is “{label}” where {len(words) + 1} should follow."
            raise source.error(f"{cause} A blank line ends a sentence.", number)
    if not words:
        raise source.error("this sentence has no words.", rows[0][0])
    for number, start, end, columns in tokens:
        if not start + 1 < end <= len(words) or not words[start].span:
            raise source.error(f"the token {columns[0]} does not match the words under it.", number)
        _join(words[start:end], columns)
    if max(word.head or 0 for word in words) > len(words):
        number = next(n for n, c in rows if c[6].isdigit() and int(c[6]) > len(words))
        raise source.error(f"HEAD points past the sentence's {len(words)} words.", number)
    return Sentence(words, extra)


def _word(columns: list[str], source: Source, number: int) -> Word:
    _, form, lemma, upos, xpos, feats, head, relation, deps, misc = columns
    if not form.strip():
        raise source.error("the FORM column is empty.", number)
    governor = _NUMBERS.get(head)
    if governor is None and head not in given.BLANK:
        if not re.fullmatch("[0-9]{1,6}", head):
            raise source.error(f"HEAD is “{head}”, but must be a number or _.", number)
        governor = int(head)
    # XPOS is ours if it has the nine positions. PROIEL's has two letters, and its FEATS the rest.
    tag = xpos if len(xpos) > 6 or upos == "_" else universal.to_tag(upos, feats, lemma)
    word = Word(form, given=given.reading(form, lemma, tag, source, number), head=governor)
    word.relation = "" if relation == "_" else relation
    if word.given != (lemma, xpos) or upos != "_" or feats != "_" or deps != "_":
        word.extra = {"conllu": [lemma, upos, xpos, feats, deps]}
    if misc != "_":
        _read_misc(word, misc)
    return word


def _read_misc(word: Word, misc: str) -> None:
    kept, values = [], {}
    for item in misc.split("|"):
        name, _, values[name] = item.partition("=")
        if name == "Entity" and values[name] in ENTITIES:
            word.entity = values[name]
        elif name not in _OURS:
            kept.append(item)
    word.after = "" if values.get("SpaceAfter") == "No" else " "
    word.citation = _unescape(values.get("Ref") or values.get("ref", ""))
    word.speaker = _unescape(values.get("Speaker", ""))
    if kept:
        word.extra = {**(word.extra or {}), "misc": kept}
    if "Predicted" in values:
        marks.note_unverified(word, _unescape(values.get("Predicted", "")))
    if "TreeConfidence" in values or "EntityConfidence" in values:
        marks.note_confidences(word, values.get("TreeConfidence"), values.get("EntityConfidence"))


def _join(words: list[Word], columns: list[str]) -> None:
    for word in words:
        word.span, word.after = 0, ""
    words[0].joined, words[0].span = columns[1], len(words)
    words[-1].after = "" if "SpaceAfter=No" in columns[9] else " "
    if columns[9] != "_":
        words[0].extra = {**(words[0].extra or {}), "token_misc": columns[9]}


def _comments(sentence: Sentence) -> list[str]:
    return list((sentence.extra or {}).get("comments", ()))


def _fields(comments: list[str]) -> dict[str, str]:
    return {found[1]: found[2] or "" for line in comments if (found := _COMMENT.fullmatch(line))}


def _escape(value: str) -> str:
    return marks.one_line(value).replace("\\", "\\\\").replace("|", "\\p")


def _unescape(value: str) -> str:
    return re.sub(r"\\([\\p])", lambda found: "|" if found[1] == "p" else "\\", value)


def write(documents: Iterable[Document], *, reviewed: bool) -> Iterator[str]:
    for position, document in enumerate(documents):
        own = document.format == "conllu"
        for number, sentence in enumerate(document.sentences, 1):
            lines = _comments(sentence) if own else _new_comments(document, sentence, number)
            if position and number == 1 and not any("newdoc" in line for line in lines):
                lines.insert(0, f"# newdoc id = {marks.one_line(document.name)}")
            yield "\n".join([*lines, *_rows(sentence, reviewed=reviewed, own=own), "\n"])


def _new_comments(document: Document, sentence: Sentence, number: int) -> list[str]:
    fields = {"sent_id": f"{'_'.join(document.name.split())}:{number}", "text": sentence.text}
    if number == 1:
        about = {"meta::author": document.author, "meta::title": document.title}
        about |= {f"meta::{scheme}": label for scheme, label in document.classes.items()}
        fields = {"newdoc id": document.name, **about, **fields}
    return [f"# {name} = {marks.one_line(value)}" for name, value in fields.items() if value]


def _rows(sentence: Sentence, *, reviewed: bool, own: bool) -> list[str]:
    rows = []
    for number, word in enumerate(sentence.words, 1):
        extra = word.extra or _NOTHING
        row = ""
        if word.span > 1:
            last = number + word.span - 1
            misc = extra.get(
                "token_misc", "_" if sentence.words[last - 1].after else "SpaceAfter=No"
            )
            row = f"{number}-{last}\t{word.joined}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
        if own:
            misc = "".join([f"{item}|" for item in extra.get("misc", ())])
        else:
            misc = _misc(word.citation, word.speaker, not word.after and word.span == 1)
        reading = word.decided
        if not reading and word.prediction:
            reading, confidence = word.prediction[0]
            misc += f"Confidence={confidence:.4f}|"
        if word.tree_confidence is not None:
            misc += f"TreeConfidence={word.tree_confidence:g}|"
        if word.entity and "Entity=" not in misc:
            misc += f"Entity={word.entity}|"
        if word.entity_confidence is not None:
            misc += f"EntityConfidence={word.entity_confidence:g}|"
        if reviewed:
            misc += (
                "Verified=Yes|"
                if word.decided
                else f"Verified=No|Predicted={_escape(marks.predicted(word))}|"
            )
        columns = (
            _as_given(word, extra["conllu"])
            if "conllu" in extra and marks.is_as_given(word)
            else _columns(reading)
        )
        syntax = "_\t_\t_"
        if word.head is not None or word.relation or "conllu" in extra:
            deps = extra["conllu"][4] if "conllu" in extra else "_"
            syntax = f"{'_' if word.head is None else word.head}\t{word.relation or '_'}\t{deps}"
        rows.append(f"{row}{number}\t{word.form}\t{columns}\t{syntax}\t{misc[:-1] or '_'}")
    for after, row in reversed((sentence.extra or _NOTHING).get("empty", ())):
        rows.insert(after, row)
    return rows


@lru_cache(maxsize=1 << 10)
def _misc(citation: str, speaker: str, is_unspaced: bool) -> str:
    values = {"Ref": citation, "Speaker": speaker, "SpaceAfter": "No" * is_unspaced}
    return "".join([f"{name}={_escape(value)}|" for name, value in values.items() if value])


@lru_cache(maxsize=1 << 16)
def _columns(reading: Reading | None) -> str:
    """LEMMA, UPOS, XPOS and FEATS."""
    if not reading:
        return "_\t_\t_\t_"
    upos, feats = universal.from_reading(reading)
    xpos = reading.tag if tagset.of(reading.tag) is AGDT else "_"
    return f"{reading.lemma}\t{upos}\t{xpos}\t{feats}"


def _as_given(word: Word, given_columns: list[str]) -> str:
    """What a file gave and nobody changed is written as it was, with its blanks filled."""
    lemma, upos, xpos, feats, _ = given_columns
    _, our_upos, tag, our_feats = _columns(word.decided).split("\t")
    if upos == feats == "_":
        upos, feats = our_upos, our_feats
    return f"{lemma}\t{upos}\t{tag if xpos == '_' else xpos}\t{feats}"
