"""A word's forms, laid out as a grammar does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

from lexica import accents, respelling, spelling, tagset
from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.paradigms import nominal, verbal
from lexica.paradigms.nominal import Cells
from lexica.readings import Entry, Source, dialect_names, is_attic
from lexica.tagset import ABSENT, AGDT

_ROWS = ("number", "case", "person")

Listed = Sequence[tuple[str, Entry]]


class Form(NamedTuple):
    form: str
    occurrences: int
    """How often the treebanks have it in this cell. With 0 it is generated."""
    dialects: list[str]
    """Empty for a form that Attic prose could have."""

    def __str__(self) -> str:
        return (
            f"{self.form} ({', '.join([f'{self.occurrences:,}', *self.dialects])})"
            if self.occurrences
            else f"*{self.form}"
        )


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: dict[str, list[list[Form]]]
    """Each row has a cell for each column, and a cell its forms."""


def paradigm(lexicon: Lexicon, lemma: str) -> list[Table]:
    listed = usual(lexicon.forms(lemma))
    if not listed:
        near = ", ".join(lexicon.lemmas_like(spelling.bare(spelling.key(lemma)), 5))
        hint = f" Did you mean: {near}?" if near else " `lookup` gives the lemma of a form."
        raise InputError(f"The lexicon has no lemma {lemma}.{hint}")
    generated = generate(lexicon, lemma, listed)
    any_parsed = any(entry.parsed for _, entry in listed)
    cells: defaultdict[str, dict[str, Form]] = defaultdict(dict)
    for key, entry in sorted(listed, key=lambda pair: -pair[1].occurrences):
        is_generated = key in generated.get(entry.tag, ())
        # What a model alone has said, and no grammar allows, is mostly a slip.
        is_sound = (
            is_generated
            or entry.parsed
            or entry.gold > 1
            or entry.source == Source.PROJECT
            or not any_parsed
        )
        is_wanted = entry.occurrences or (
            entry.tag not in generated and entry.tag[7] != "v" and is_attic(entry.dialects)
        )
        if is_sound and is_wanted:
            dialects = (
                [] if is_generated or is_attic(entry.dialects) else dialect_names(entry.dialects)
            )
            count = 0 if entry.source == Source.PROJECT else entry.occurrences
            before = cells[entry.tag].get(key)
            cells[entry.tag][key] = Form(
                key, count + (before.occurrences if before else 0), dialects
            )
    for tag, keys in generated.items():
        common = [
            form for form in cells[tag].values() if form.occurrences > 3 and not form.dialects
        ]
        if not common or any(key in cells[tag] for key in keys):  # otherwise the cell is irregular
            cells[tag] |= {key: Form(key, 0, []) for key in keys if key not in cells[tag]}
    if spelling.is_capitalised(lemma):
        for forms in cells.values():
            forms.update(
                {key: form._replace(form=spelling.capitalise(key)) for key, form in forms.items()}
            )
    return list(_tables(cells))


def generate(lexicon: Lexicon, lemma: str, listed: Listed) -> Cells:
    """The Attic keys of each cell. The `listed` forms show which models the word follows."""
    lemma = spelling.headword(lemma)
    known: dict[tuple[str, str], float] = {}
    for key, entry in listed:
        if is_attic(entry.dialects) and (
            entry.parsed or entry.gold or not any(e.parsed for _, e in listed[:50])
        ):
            known[key, entry.tag] = known.get((key, entry.tag), 0) + 0.2 + log1p(entry.occurrences)

    def of(pattern: str) -> dict[tuple[str, str], float]:
        return {
            (key, tag): weight for (key, tag), weight in known.items() if re.match(pattern, tag)
        }

    def frequency(letters: str) -> int:
        return sum(map(lexicon.lemma_count, lexicon.grammar.verbs.get(letters, ())))

    cells: Cells = {}
    if not accents.nuclei(accents.skeleton(lemma)):
        return cells
    if verb := of("v"):
        return verbal.verb(lemma, verb, frequency)
    for gender in "mfn":
        if noun := of(f"n-[spd]---{gender}"):
            cells |= nominal.noun(lemma, gender, noun)
    if positive := of("a-[spd]---..-"):
        cells |= nominal.adjective(lemma, ABSENT, positive)
    for degree in "cs":
        compared = of(f"a-[spd]---..{degree}")
        for headword in nominal.headwords(compared)[:1]:
            own = {
                pair: weight
                for pair, weight in compared.items()
                if spelling.bare(pair[0])[:2] == spelling.bare(headword)[:2]
            }
            cells |= nominal.adjective(headword, degree, own)
    return cells


def usual(listed: Listed) -> Listed:
    """Whole words, in the cells that a grammar has, of the parts of speech that the lemma mostly is."""
    classes: Counter[str] = Counter()
    genders: Counter[str] = Counter()
    for _, entry in listed:
        classes[entry.tag[0]] += entry.occurrences + 1
        genders[entry.tag[6].replace("c", "m")] += (entry.occurrences + 1) * (entry.tag[0] == "n")
    gender = max(genders, key=genders.__getitem__, default=ABSENT)
    return [
        (key, entry._replace(tag=cell_of(entry.tag, gender)))
        for key, entry in listed
        if spelling.bare(key).isalpha() and not respelling.is_crasis(key)
        if classes[entry.tag[0]] >= classes.total() / 20 or entry.tag[0] == "d"
        if entry.tag[0] != "v" or ABSENT not in entry.tag[3:6]
    ]


def cell_of(tag: str, gender_of_noun: str) -> str:
    """Outside the aorist and the future, middle and passive are one."""
    letters = AGDT.split(tag)
    if letters.get("voice") == "e" or (letters.get("voice") == "p" and tag[3] not in "af"):
        letters["voice"] = "m"
    if tag[0] == "n" and "gender" in letters:
        letters["gender"] = gender_of_noun
    elif tag[0] in "av" and tag[6] == "c":
        letters["gender"] = "m"
    return AGDT.trim(letters)


def _tables(cells: dict[str, dict[str, Form]]) -> Iterator[Table]:
    placed: defaultdict[tuple[str, ...], list[tuple[str, str, str]]] = defaultdict(list)
    for tag in sorted(cells, key=_grammar_order):
        title, row, column = _place(tag)
        placed[title].append((row, column, tag))
    for title, members in placed.items():
        by_column = sorted(members, key=lambda member: _rank(member[2], "mood", "gender"))
        columns = list(dict.fromkeys(column for _, column, _ in by_column))
        rows: dict[str, list[list[Form]]] = {}
        for row, column, tag in sorted(members, key=lambda member: _rank(member[2], *_ROWS)):
            cell = rows.setdefault(row, [[] for _ in columns])[columns.index(column)]
            cell += sorted(cells[tag].values(), key=lambda form: bool(form.dialects))
        yield Table(" ".join(title), columns, rows)


def _place(tag: str) -> tuple[tuple[str, ...], str, str]:
    words = tagset.words(tag)
    if tag[5] == "m" and tag[3] not in "af":
        words["voice"] = "middle and passive"

    def said(*features: str) -> tuple[str, ...]:
        return tuple(words[feature] for feature in features if feature in words)

    if tag[0] == "v" and tag[4] != "p":
        return said("tense", "voice"), " ".join(said("person", "number")), words.get("mood", "")
    title = said("tense", "voice", "mood") if tag[0] == "v" else said("degree", "pos")
    return title, " ".join(said("case", "number")), words.get("gender", "")


def _grammar_order(tag: str) -> tuple[object, ...]:
    return (
        tag[0] == "d",
        _rank(tag, "pos", "tense", "voice"),
        tag[4] == "p",
        tag[8] != ABSENT,
        tag[8],
    )


def _rank(tag: str, *features: str) -> list[int]:
    letters = AGDT.split(tag)
    return [_index(AGDT.features[feature], letters.get(feature)) for feature in features]


def _index(letters: Iterable[str], letter: str | None) -> int:
    return [*letters, None].index(letter)
