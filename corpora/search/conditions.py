"""Testing words against the conditions of a query, many at a time."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import compress

import numpy as np

from corpora.document import ENTITIES, KINDS, SCHEMES
from corpora.search import strings
from corpora.search.building import CONTINUES, NONE, VERIFIED
from corpora.search.index import Index
from corpora.search.query import FEATURES, HEAD, Comparison, Condition, Field, QueryError
from corpora.search.strings import Strings
from corpora.store.tables import CERTAIN
from lexica import betacode, spelling, tagset
from lexica.arrays import Array
from lexica.tagset import ABSENT, AGDT, RELATIONS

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
    feature: str = ""
    """The one feature that a table of tags is about."""

    @cached_property
    def numbers(self) -> Array:
        return np.flatnonzero(self.wanted)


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
    """Look the condition's values up."""
    if isinstance(condition, Comparison):
        test = _comparison(condition, index)
        return Compound("!", (test,)) if condition.operator == "!=" else test
    parts = tuple(prepare(part, index) for part in condition.parts)
    tables = [p for p in parts if isinstance(p, Table) and p.column in ("form", "lemma")]
    is_list = len(tables) == len(parts) and len({(t.column, t.label) for t in tables}) == 1
    if condition.operator == "|" and is_list:
        return replace(tables[0], wanted=reduce(operator.or_, (t.wanted for t in tables)))
    return Compound(condition.operator, parts)


def holds(test: Test, index: Index, rows: Labelled, readings: str = "reading") -> Array:
    """`readings` names the column that the present word's reading is taken from."""
    if isinstance(test, Compound):
        results = [holds(part, index, rows, readings) for part in test.parts]
        if test.operator == "!":
            return ~results[0]
        return reduce(operator.and_ if test.operator == "&" else operator.or_, results)
    if isinstance(test, Agreement):
        return _agree(test, index, rows, readings)
    at = rows_of(test.label, index, rows)
    numbers = index.numbers(test.column, at, "reading" if test.label else readings)
    found: Array = test.wanted.take(numbers, mode="clip")
    return found & (at >= 0) if test.label else found


def rows_of(label: str, index: Index, rows: Labelled) -> Array:
    if label != HEAD:
        return rows[label]
    offsets = index.columns["head"].take(rows[""])
    return np.where(offsets, rows[""] + offsets, -1)


def required(test: Test) -> Iterator[Table]:
    """The tables that a word must be in for the test to hold."""
    if isinstance(test, Table) and not test.label:
        yield test
    elif isinstance(test, Compound) and test.operator == "&":
        yield from (table for part in test.parts for table in required(part))


def subjects(test: Test) -> set[tuple[str, str]]:
    """The label of each word that a test asks about, with the column. Any feature counts as tag."""
    if isinstance(test, Compound):
        return set().union(*map(subjects, test.parts))
    if isinstance(test, Table):
        return {(test.label, test.column)}
    return {(label, "form" if test.field == "form" else "tag") for label in test.labels}


def _comparison(comparison: Comparison, index: Index) -> Test:
    name, label, value = comparison.field.name, comparison.field.label, comparison.value
    labels = (label, value.label if isinstance(value, Field) else "")
    if (name == "relation" or HEAD in labels) and not any(work.has_trees for work in index.works):
        raise QueryError(
            "no text has its syntax yet. Parse on the Texts page, or with `parse`.", comparison.at
        )
    if isinstance(value, Field):
        return Agreement(name, labels)
    if name == "skipped":  # between the words of a phrase
        is_mark = Table("tag", index.feature("pos") == "punctuation", feature="pos")
        return Compound("|", (is_mark, Table("layout", np.arange(256) & CONTINUES > 0)))
    if name in FEATURES:
        return Table("tag", np.isin(index.feature(name), _words(comparison, index)), label, name)
    column, find = _FINDERS[name]
    return Table(column, find(comparison, index), label)


def _forms(comparison: Comparison, index: Index) -> Array:
    """A capital asks for a capital, but a small letter finds the first word of a sentence too."""
    (literals, pattern), flags = strings.spellings(comparison), comparison.flags
    greek = betacode.as_greek(str(comparison.value))
    if "w" in flags and spelling.bare(greek) == greek.replace("ς", "σ"):
        flags += "d"
    if literals and not {"c", "d"} & set(flags):
        found = _marked(index.keys, literals)
    else:
        flags += "c" * (pattern != pattern.lower())
        found = index.keys.matching(pattern, flags, comparison.at)
    wants_capital = (
        greek[:1].istitle()
        and not greek.isupper()
        and not {"c", "w"} & set(comparison.flags)
        and "|" not in greek
    )
    return found & index.capitalised if wants_capital else found


def _lemmas(comparison: Comparison, index: Index) -> Array:
    """δέω finds δέω1 and δέω2."""
    (literals, pattern), lemmas = strings.spellings(comparison), index.searchable_lemmas
    if literals and not {"c", "d"} & set(comparison.flags):
        homonyms = [other for literal in literals for other in index.homonyms.get(literal, ())]
        return _marked(lemmas, literals + homonyms)
    return lemmas.matching(f"(?:{pattern})#?[0-9]?[0-9]?", comparison.flags, comparison.at)


def _marked(among: Strings, literals: list[str]) -> Array:
    found = np.zeros(len(among.lines), bool)
    found[among.equal(literals)] = True
    return found


def _tags(comparison: Comparison, index: Index) -> Array:
    return _named(Strings.of(index.tags), comparison)


def _words(comparison: Comparison, index: Index) -> list[str]:
    """A feature's value is its plain word, the start of that word, or its letter in the tag."""
    name = comparison.field.name
    words = AGDT.features.get(name, {}) | {ABSENT: NONE}
    if tagset.of(index.tags[-1]) is not AGDT or name not in AGDT.features:
        present = set(index.feature(name).tolist()) - set(words.values())
        codes = {n.lower(): of for n, of in tagset.UNIVERSAL.features.items()}.get(name, {})
        words = words | {word: word for word in sorted(present)} | codes
    return _chosen(words, comparison)


def _entities(comparison: Comparison, index: Index) -> Array:
    """A kind finds each name once, at its first word. I-PERS finds the words after that."""
    words = {label: KINDS[label[2:]] + " (inside)" * (label[0] == "I") for label in ENTITIES[1:]}
    spelt = words | {kind: KINDS[kind] for kind in KINDS} | {"O": NONE}
    return np.isin([NONE, *words.values()], _chosen(spelt, comparison, apart="(inside)"))


def _chosen(words: dict[str, str], comparison: Comparison, apart: str = "\n") -> list[str]:
    """Those plain words that the value names, by themselves, by their codes or by their start."""
    value, at, found = str(comparison.value), comparison.at, []
    plain = [word for word in dict.fromkeys(words.values()) if apart not in word]
    for option in [value] if re.search(r"[()\[]", value) else value.split("|"):
        pattern = option.strip().replace("first", "1").replace("second", "2").replace("third", "3")
        tries = ((plain, plain, ""), (list(words), list(words.values()), ""), (plain, plain, ".*"))
        matched = [pattern] if pattern in plain else [words[pattern]] if pattern in words else []
        for spelt, meant, tail in () if matched else tries:
            fits = Strings.of(spelt).matching(f"(?:{pattern}){tail}", "c", at)
            if matched := list(compress(meant, fits)):
                break
        if not matched or not pattern:
            name = comparison.field.name
            raise QueryError(f"“{option}” is no {name}. Choose from: {', '.join(plain)}.", at)
        found += matched
    return found


def _relations(comparison: Comparison, index: Index) -> Array:
    """OBJ finds OBJ_CO too, which is one of several objects, and nmod finds nmod:poss."""
    pattern = f"(?:{comparison.value})(?:[_:].*)?"
    found = Strings.of(index.relations).matching(pattern, "c", comparison.at)
    if not found.any() and str(comparison.value).isalpha() and comparison.value not in RELATIONS:
        valid = ", ".join(sorted({re.split("[_:]", name)[0] for name in index.relations} - {""}))
        raise QueryError(
            f"“{comparison.value}” is no relation. Choose from: {valid}.", comparison.at
        )
    return found


def _labels(comparison: Comparison, index: Index) -> Array:
    return _named(index.labels, comparison)


def _works(comparison: Comparison, index: Index) -> Array:
    name = comparison.field.name
    flags = comparison.flags + "c" * (name in SCHEMES)
    found = (
        _named(
            Strings.of(getattr(work, of) for work in index.works), replace(comparison, flags=flags)
        )
        for of in (("title", "name") if name == "work" else (name,))
    )
    return reduce(operator.or_, found)


def _confidences(comparison: Comparison, index: Index) -> Array:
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
    places = [rows_of(label, index, rows) for label in test.labels]
    column = "tag" if test.field in FEATURES else test.field
    first, second = (
        index.numbers(column, at, "reading" if label else readings)
        for label, at in zip(test.labels, places, strict=True)
    )
    if test.field in FEATURES:
        words, codes = np.unique(index.feature(test.field), return_inverse=True)
        fits = [[_fit(one, other) for one in words.tolist()] for other in words.tolist()]
        agree = np.array(fits).take(codes.take(first) * len(words) + codes.take(second))
    elif test.field == "form":
        agree = index.key_of.take(first) == index.key_of.take(second)
    else:
        agree = first == second
    return np.asarray(agree & (places[0] >= 0) & (places[1] >= 0))


def _fit(one: str, other: str) -> bool:
    """Common gender is masculine or feminine."""
    return one == other != NONE or {one, other} in ({"common", "masculine"}, {"common", "feminine"})


_FINDERS: dict[str, tuple[str, Callable[[Comparison, Index], Array]]] = {
    "form": ("form", _forms),
    "lemma": ("lemma", _lemmas),
    "tag": ("tag", _tags),
    "relation": ("relation", _relations),
    "entity": ("entity", _entities),
    **dict.fromkeys(("confidence", "verified"), ("confidence", _confidences)),
    **{name: (name, _labels) for name in ("speaker", "citation")},
    **dict.fromkeys(("author", "work", *SCHEMES), ("text", _works)),
}
