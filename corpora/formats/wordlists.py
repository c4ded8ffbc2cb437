"""Lexica as users have them: Morpheus's output, TreeTagger's lexicon, tables and glosses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from corpora.formats import sheets, table
from corpora.formats.source import Source
from lexica import betacode, morpheus, spelling
from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.readings import Reading
from lexica.tagset import AGDT

_GLOSS_COLUMNS = {
    "lemma": (*table.COLUMNS["lemma"], "headword", "greek word", "greek"),
    "gloss": (
        "gloss",
        "def",
        "definition",
        "english definition (brief)",
        "shortdef",
        "meaning",
        "english",
        "translation",
    ),
}
_FAULTS_SHOWN = 20


@dataclass
class WordList:
    readings: dict[tuple[str, Reading], int] = field(default_factory=dict)
    """Pairs of key and reading, each with its dialects."""
    glosses: dict[str, str] = field(default_factory=dict)


def read(source: Source, lexicon: Lexicon) -> WordList:
    """If any line is bad, the error lists those lines."""
    found, faults = WordList(), []
    if is_morpheus(source):
        conventions = lexicon.morpheus_conventions()
        for form, analyses in morpheus.read(source.lines(), source.name):
            found.readings |= {
                (spelling.key(form), r): d for r, d in conventions.parsed(analyses).items()
            }
        return found
    for number, row in _rows(source):
        try:
            _add(found, row)
        except InputError as error:
            faults.append(f"{source.place(number)}: {error}")
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more."] if len(faults) > _FAULTS_SHOWN else []
        raise InputError("\n".join([*faults[:_FAULTS_SHOWN], *more, "Nothing was imported."]))
    if not found.readings and not found.glosses:
        raise source.error("this file has no Greek readings or glosses in it.")
    return found


def is_morpheus(source: Source) -> bool:
    return any("<NL>" in line for line in islice(source.lines(), 200))


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    if header := sheets.find_header(source.lines(), table.COLUMNS | _GLOSS_COLUMNS, "lemma"):
        for number, row in sheets.rows(source, header):
            yield number, row | {"tag": table.tag_of(row, row["lemma"])} if "form" in row else row
        return
    for number, line in enumerate(source.lines(), 1):
        first, *rest = (cell.strip() for cell in line.strip().split("\t"))
        pairs = [cell.split() for cell in rest]
        if not first:
            continue
        if pairs and all(
            len(pair) == 2 and re.fullmatch(r"[\w-]*--[\w-]*|[a-z][123-][\w-]{7}", pair[0])
            for pair in pairs
        ):
            yield from (
                (number, {"form": first, "tag": tag, "lemma": lemma}) for tag, lemma in pairs
            )
        elif len(rest) == 1:
            yield number, {"lemma": first, "gloss": rest[0]}
        else:
            yield (
                number,
                dict(zip(("form", "lemma", "tag", "gloss"), (first, *rest, "", ""), strict=False)),
            )


def _add(found: WordList, row: dict[str, str]) -> None:
    lemma = spelling.clean_lemma(
        _in_greek(row["lemma"].split(",")[0] if "form" not in row else row["lemma"])
    )
    if "form" in row:
        if not row["form"] or lemma in ("", "-", "_") or not row["tag"]:
            raise InputError(
                "a reading needs a form, a lemma and a tag, with tabs or a header row to part them."
            )
        if fault := AGDT.fault(row["tag"]):
            raise InputError(f"“{row['tag']}” is no tag: {fault}.")
        if spelling.has_greek(form := _in_greek(row["form"])):
            found.readings[spelling.key(form), Reading(lemma, row["tag"])] = 0
    elif "gloss" not in row:
        raise InputError("the header names a lemma, but no form and no gloss.")
    if (gloss := " ".join(row.get("gloss", "").split())) and spelling.has_greek(lemma):
        found.glosses.setdefault(lemma, gloss)


def _in_greek(word: str) -> str:
    """A word without Greek letters is Beta Code if it has a diacritic."""
    headword = spelling.headword(word)
    return (
        betacode.as_greek(headword) + word[len(headword) :]
        if re.search(r"[a-zA-Z][)(/\\=]|\*", word)
        else word
    )
