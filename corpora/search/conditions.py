"""Testing words against the conditions of a query, many at a time."""

import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from corpora.search import strings
from corpora.search.building import CONTINUES, VERIFIED
from corpora.search.index import Index
from corpora.search.query import READING_FIELDS, Comparison, Condition, Field, QueryError
from corpora.search.strings import Strings
from corpora.store.tables import CERTAIN
from lexica import betacode, spelling
from lexica.arrays import Array
from lexica.tagset import ABSENT, AGDT

_ORDERS = {
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}

Labelled = Mapping[str, Array]
"""The row of each labelled word, or -1 where the match has none. The present word has no label."""


@dataclass(frozen=True)
class Table:
    """Holds for the words whose number in a column is wanted."""

    column: str
    wanted: Array
    label: str = ""


@dataclass(frozen=True)
class Agreement:
    field: str
    labels: tuple[str, str]


@dataclass(frozen=True)
class Compound:
    operator: str
    parts: tuple["Test", ...]


Test = Table | Agreement | Compound


def prepare(condition: Condition, index: Index) -> Test:
    """Look the condition's values up. Conditions on one column become one table."""
    if isinstance(condition, Comparison):
        test = _comparison(condition, index)
        return _combined("!", [test]) if condition.operator == "!=" else test
    return _combined(condition.operator, [prepare(part, index) for part in condition.parts])


def holds(test: Test, index: Index, rows: Labelled, readings: str = "reading") -> Array:
    """`readings` names the column that the present word's reading is taken from."""
    if isinstance(test, Compound):
        results = [holds(part, index, rows, readings) for part in test.parts]
        if test.operator == "!":
            return ~results[0]
        return reduce(operator.and_ if test.operator == "&" else operator.or_, results)
    if isinstance(test, Agreement):
        return _agree(test, index, rows, readings)
    at = rows[test.label]
    column = readings if test.column == "reading" and not test.label else test.column
    found: Array = test.wanted.take(
        index.text_of(at) if column == "text" else index.columns[column].take(at)
    )
    return found & (at >= 0) if test.label else found


def required(test: Test) -> Iterator[Table]:
    """The tables that a word must be in for the test to hold."""
    if isinstance(test, Table) and not test.label:
        yield test
    elif isinstance(test, Compound) and test.operator == "&":
        yield from (table for part in test.parts for table in required(part))


def is_about_reading(test: Test) -> bool:
    if isinstance(test, Compound):
        return any(map(is_about_reading, test.parts))
    return test.column == "reading" if isinstance(test, Table) else test.field != "form"


def _combined(logic: str, parts: list[Test]) -> Test:
    if logic == "!":
        part = parts[0]
        return (
            Table(part.column, ~part.wanted)
            if isinstance(part, Table) and not part.label
            else Compound("!", (part,))
        )
    merged: dict[object, Test] = {}
    for part in parts:
        place = (part.column, part.label) if isinstance(part, Table) else id(part)
        if isinstance(part, Table) and isinstance(other := merged.get(place), Table):
            part = Table(
                part.column,
                part.wanted & other.wanted if logic == "&" else part.wanted | other.wanted,
                part.label,
            )
        merged[place] = part
    return Compound(logic, tuple(merged.values())) if len(merged) > 1 else merged.popitem()[1]


def _comparison(comparison: Comparison, index: Index) -> Test:
    name, label, value = comparison.field.name, comparison.field.label, comparison.value
    if isinstance(value, Field):
        return Agreement(name, (label, value.label))
    if name == "skipped":  # between the words of a phrase
        is_mark = np.array([tag == AGDT.punctuation for tag in index.tags]).take(index.tag_of)
        return Compound(
            "|", (Table("reading", is_mark), Table("layout", np.arange(256) & CONTINUES > 0))
        )
    if name == "form":
        return Table("form", _forms(comparison, index), label)
    if name in READING_FIELDS:
        return Table("reading", _readings(comparison, index), label)
    if name in ("confidence", "verified"):
        return Table("confidence", _confidences(comparison), label)
    if name in ("speaker", "citation"):
        return Table(name, _named(index.labels, comparison), label)
    if name == "author":
        return Table(
            "text", _named(Strings.of(work.author for work in index.works), comparison), label
        )
    titles, names = (
        Strings.of(w.title for w in index.works),
        Strings.of(w.name for w in index.works),
    )
    return Table("text", _named(titles, comparison) | _named(names, comparison), label)


def _forms(comparison: Comparison, index: Index) -> Array:
    """A capital asks for a capital, but a small letter finds the first word of a sentence too."""
    pattern, flags = strings.greek_pattern(comparison), comparison.flags
    greek = betacode.as_greek(str(comparison.value))
    if "w" in flags and spelling.bare(greek) == greek.replace("ς", "σ"):
        flags += "d"
    found = index.keys.matching(pattern, flags + "c" * (pattern != pattern.lower()), comparison.at)
    wants_capital = (
        greek[:1].istitle()
        and not greek.isupper()
        and not {"c", "w"} & set(flags)
        and "|" not in greek
    )
    return found & index.capitalised if wants_capital else found


def _readings(comparison: Comparison, index: Index) -> Array:
    name, value = comparison.field.name, str(comparison.value)
    if name == "lemma":  # δέω finds δέω1 and δέω2
        pattern = f"(?:{strings.greek_pattern(comparison)})#?[0-9]?[0-9]?"
        lemmas = index.searchable_lemmas.matching(pattern, comparison.flags, comparison.at)
        return np.asarray(lemmas.take(index.lemma_of))
    if name == "tag":
        tags = Strings.of(index.tags).matching(value, comparison.flags, comparison.at)
    else:
        position, letters = list(AGDT.features).index(name), _letters(comparison)
        tags = np.array([tag[position : position + 1] in letters for tag in index.tags])
    return np.asarray(tags.take(index.tag_of))


def _letters(comparison: Comparison) -> set[str]:
    """A feature's value is its plain word, the start of that word, or its letter in the tag."""
    name, value = comparison.field.name, str(comparison.value)
    words = AGDT.features[name] | {ABSENT: "none"}
    found = set()
    for option in [value] if re.search(r"[()\[]", value) else value.split("|"):
        pattern = option.strip().replace("first", "1").replace("second", "2").replace("third", "3")
        for spelt, tail in ((words.values(), ""), (words, ""), (words.values(), ".*")):
            if (
                matched := Strings.of(spelt).matching(f"(?:{pattern}){tail}", "c", comparison.at)
            ).any():
                break
        if not matched.any() or not pattern:
            raise QueryError(
                f"“{option}” is no {name}. Choose from: {', '.join(words.values())}.", comparison.at
            )
        found |= {letter for letter, is_matched in zip(words, matched, strict=True) if is_matched}
    return found


def _confidences(comparison: Comparison) -> Array:
    value, stored = str(comparison.value).lower(), np.arange(VERIFIED + 1)
    if comparison.field.name == "verified":
        if value not in _YES_OR_NO:
            raise QueryError('verified is "yes" or "no".', comparison.at)
        return np.asarray((stored == VERIFIED) == _YES_OR_NO[value])
    if not re.fullmatch(r"0?\.[0-9]+|0|1(\.0*)?", value):
        raise QueryError(
            "confidence is a number from 0 to 1, as in confidence < 0.9.", comparison.at
        )
    order = _ORDERS[comparison.operator.removeprefix("!")]
    return np.asarray(order(stored.clip(max=CERTAIN), round(float(value) * CERTAIN)))


def _named(among: Strings, comparison: Comparison) -> Array:
    """A name as it stands, or else as an expression; in Greek, from Beta Code too."""
    value, flags, at = spelling.compose(str(comparison.value)), comparison.flags, comparison.at
    for literal in (value, betacode.as_greek(value)):
        if (found := among.matching(re.escape(literal), flags, at)).any() or "l" in flags:
            return found
    return among.matching(value, flags, at)


def _agree(test: Agreement, index: Index, rows: Labelled, readings: str) -> Array:
    first, second = (
        _values(test.field, index, rows[label], "reading" if label else readings)
        for label in test.labels
    )
    agree = first == second
    if test.field in AGDT.features:
        agree &= first != ord(ABSENT)
    if test.field == "gender":  # common gender is masculine or feminine
        for one, other in ((first, second), (second, first)):
            agree |= (one == ord("c")) & ((other == ord("m")) | (other == ord("f")))
    return np.asarray(agree & (rows[test.labels[0]] >= 0) & (rows[test.labels[1]] >= 0))


def _values(field: str, index: Index, rows: Array, readings: str) -> Array:
    if field == "form":
        return np.asarray(index.key_of.take(index.columns["form"].take(rows)))
    numbers: Array = (index.lemma_of if field == "lemma" else index.tag_of).take(
        index.columns[readings].take(rows)
    )
    if field not in AGDT.features:
        return numbers
    position = list(AGDT.features).index(field)
    return np.array(
        [ord(tag[position : position + 1] or ABSENT) for tag in index.tags], np.uint8
    ).take(numbers)
