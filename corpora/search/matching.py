"""Finding a pattern: all partial matches advance together, a word at a time.

From each word at most one hit starts, and it is the shortest.
"""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpora.search import conditions
from corpora.search.building import VERIFIED
from corpora.search.conditions import Table, Test
from corpora.search.index import Index
from corpora.search.query import Choice, Pattern, Query, QueryError, Repeat, Sequence, Token
from corpora.store.tables import CERTAIN
from lexica.arrays import Array

SECONDS = 5.0
"""How long a search may take."""
_BLOCK = 1 << 16
_MOST_PARTIAL = 8_000_000
_LEAST_RUNNER_SHARE = CERTAIN // 50
_WIDEST_GAP = 12

_Partial = dict[str, Array]
"""Columns with a row for each partial match: START, NEXT, LIMIT, and the row of each label."""
START, NEXT, LIMIT, CHANCE, SURE = "<start", "<next", "<limit", "<chance", "<sure"


class Matches(NamedTuple):
    starts: Array
    ends: Array
    chances: Array
    """The probability that each is a true hit."""
    verified: Array
    """Whether every word that the query says something about is verified."""


def find(query: Query, index: Index, *, runner_up: bool = False) -> Matches:
    """With `runner_up`, an open word also matches by its second reading."""
    matcher = _Matcher(query, index, runner_up=runner_up)
    none = Matches(
        np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, bool)
    )
    found = [none, *map(matcher.match, matcher.starts())]
    return Matches(*(np.concatenate(column) for column in zip(*found, strict=True)))


class _Matcher:
    def __init__(self, query: Query, index: Index, *, runner_up: bool) -> None:
        self._query, self._index, self._runner_up = query, index, runner_up
        self._deadline = time.monotonic() + SECONDS
        tokens = list(_tokens(query.pattern))
        self._labels = sorted({token.label for token in tokens} - {""})
        wanted = {query.constraint, *(token.condition for token in tokens)}
        self._tests = {
            condition: conditions.prepare(condition, index) for condition in wanted if condition
        }

    def starts(self) -> Iterator[Array]:
        """Where a match may start, in blocks. The rarest word that it needs narrows that down."""
        index = self._index
        options = [
            (index.frequency(table.column, table.wanted) * len(offsets), n, table, offsets)
            for n, (table, offsets) in enumerate(self._anchors())
        ]
        if not options:
            rows = np.arange(index.size, dtype=np.int32)
        else:
            cost, _, table, offsets = min(options)
            if cost < index.size * len(offsets) // 12:
                rows = index.rows_with(table.column, table.wanted)
            else:
                rows = np.flatnonzero(table.wanted.take(index.columns[table.column])).astype(
                    np.int32
                )
            rows = np.concatenate([rows - offset for offset in offsets])
            if len(offsets) > 1:
                rows.sort()
                rows = rows[np.diff(rows, prepend=-_WIDEST_GAP * 100) > 0]
            rows = rows[np.searchsorted(rows, 0) :]
        return (rows[at : at + _BLOCK] for at in range(0, len(rows), _BLOCK))

    def match(self, starts: Array) -> Matches:
        partial = {START: starts, NEXT: starts, LIMIT: self._limits(starts)}
        partial |= {CHANCE: np.ones(len(starts), np.float32), SURE: np.ones(len(starts), bool)}
        partial |= {label: np.full(len(starts), -1, np.int32) for label in self._labels}
        partial = self._advance(self._query.pattern, partial)
        kept = partial[NEXT] > partial[START]
        if self._query.constraint:
            test = self._tests[self._query.constraint]
            kept &= conditions.holds(test, self._index, {"": partial[START], **partial})
        partial = _chosen(partial, kept)
        if (np.diff(partial[START]) <= 0).any():
            partial = _distinct(partial, START, then=NEXT)
        return Matches(partial[START], partial[NEXT], partial[CHANCE], partial[SURE])

    def _anchors(self) -> Iterator[tuple[Table, range]]:
        """Tables that some word of every match is in, each with how far in that word may be."""
        pattern = self._query.pattern
        least = most = 0
        for part in pattern.parts if isinstance(pattern, Sequence) else [pattern]:
            first = part.part if isinstance(part, Repeat) and part.least else part
            if isinstance(first, Token) and first.condition and most - least < _WIDEST_GAP:
                for table in conditions.required(self._tests[first.condition]):
                    if table.column == "form" or (
                        table.column == "reading" and not self._runner_up
                    ):
                        yield table, range(least, most + 1)
            shortest, longest = _lengths(part)
            least, most = least + shortest, most + longest
            if least > self._index.size:
                return

    def _limits(self, starts: Array) -> Array:
        index = self._index
        if isinstance(self._query.pattern, Sequence) and _lengths(self._query.pattern)[1] == 1:
            return starts + 1
        sentences = index.sentence_of.take(starts) + self._query.sentences
        limits: Array = index.sentence_starts.take(sentences, mode="clip")
        if self._query.sentences == 1:
            return limits
        return np.asarray(np.minimum(limits, index.text_starts[index.text_of(starts) + 1]))

    def _advance(self, pattern: Pattern, partial: _Partial) -> _Partial:
        if time.monotonic() > self._deadline or len(partial[START]) > _MOST_PARTIAL:
            raise QueryError(
                f"This search would take more than {SECONDS:g} seconds, and was stopped. "
                "Give its gaps a limit, as in []{0,5}, or say more about its words."
            )
        if not len(partial[START]):
            return partial
        if isinstance(pattern, Token):
            return self._token(pattern, partial)
        if isinstance(pattern, Choice):
            return _joined([self._advance(part, partial) for part in pattern.parts])
        if isinstance(pattern, Repeat):
            return _joined([_chosen(partial, slice(0)), *self._repeats(pattern, partial)])
        return self._sequence(pattern.parts, partial)

    def _sequence(self, parts: tuple[Pattern, ...], partial: _Partial) -> _Partial:
        at, may_meet = 0, False
        while at < len(parts):
            part, at = parts[at], at + 1
            if isinstance(part, Repeat) and at < len(parts) and isinstance(parts[at], Token):
                # Most of a gap's many ends fail at the next word, so they are never gathered.
                ends = (self._advance(parts[at], end) for end in self._repeats(part, partial))
                partial, at = _joined([_chosen(partial, slice(0)), *ends]), at + 1
            else:
                partial = self._advance(part, partial)
            if not isinstance(part, Token):
                partial = _distinct(partial, START, NEXT, *self._labels) if may_meet else partial
                may_meet = True
        return partial

    def _repeats(self, pattern: Repeat, partial: _Partial) -> Iterator[_Partial]:
        if not pattern.least:
            yield partial
        is_simple = isinstance(pattern.part, Token)
        for times in range(1, pattern.most + 1):
            if not is_simple and times > pattern.least:
                before = f"<before {id(pattern)}"  # a round that matches nothing leads nowhere new
                partial = self._advance(pattern.part, partial | {before: partial[NEXT]})
                partial = _chosen(partial, partial.pop(before) < partial[NEXT])
            else:
                partial = self._advance(pattern.part, partial)
            if not len(partial[START]):
                return
            partial = partial if is_simple else _distinct(partial, START, NEXT, *self._labels)
            if times >= pattern.least:
                yield partial

    def _token(self, token: Token, partial: _Partial) -> _Partial:
        fits = partial[NEXT] < partial[LIMIT]
        rows = np.minimum(partial[NEXT], self._index.size - 1)
        if token.label:
            partial = partial | {token.label: rows}
        if not token.condition:
            partial = _chosen(partial, fits)
            return partial | {NEXT: partial[NEXT] + 1}
        test = self._tests[token.condition]
        holds = conditions.holds(test, self._index, {"": rows, **partial})
        if self._runner_up:
            likely = self._index.columns["runner_share"].take(rows) >= _LEAST_RUNNER_SHARE
            holds |= likely & conditions.holds(test, self._index, {"": rows, **partial}, "runner")
        partial = self._weighed(test, _chosen(partial, fits & holds))
        return partial | {NEXT: partial[NEXT] + 1}

    def _weighed(self, test: Test, partial: _Partial) -> _Partial:
        """If both of a word's best readings pass the test, its others are taken to pass too."""
        index, rows = self._index, {"": partial[NEXT], **partial}
        confidence = index.columns["confidence"].take(rows[""])
        partial = partial | {SURE: partial[SURE] & (confidence == VERIFIED)}
        if not conditions.is_about_reading(test):
            return partial
        share = index.columns["runner_share"].take(rows[""])
        second = (share > 0) & conditions.holds(test, index, rows, "runner")
        chance = np.where(second, CERTAIN, np.minimum(confidence, CERTAIN))
        if self._runner_up:
            chance = np.where(conditions.holds(test, index, rows), chance, share)
        return partial | {CHANCE: partial[CHANCE] * chance * np.float32(1 / CERTAIN)}


def _chosen(partial: _Partial, which: Array | slice) -> _Partial:
    if isinstance(which, slice):
        return {name: column[which] for name, column in partial.items()}
    if which.dtype == bool and which.all():
        return partial
    rows = np.flatnonzero(which) if which.dtype == bool else which
    return {name: column.take(rows) for name, column in partial.items()}


def _joined(parts: list[_Partial]) -> _Partial:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _distinct(partial: _Partial, *names: str, then: str | None = None) -> _Partial:
    """One row for each value of the named columns: that with the least value of `then`."""
    order = np.lexsort([partial[name] for name in reversed([*names, then] if then else names)])
    is_new = np.zeros(len(order), bool)
    for name in names:
        is_new |= np.diff(partial[name].take(order), prepend=-2) != 0
    return _chosen(partial, order[is_new])


def _tokens(pattern: Pattern) -> Iterator[Token]:
    if isinstance(pattern, Token):
        yield pattern
    else:
        for part in [pattern.part] if isinstance(pattern, Repeat) else pattern.parts:
            yield from _tokens(part)


def _lengths(pattern: Pattern) -> tuple[int, int]:
    """The fewest and the most words that a pattern matches."""
    if isinstance(pattern, Token):
        return 1, 1
    if isinstance(pattern, Repeat):
        least, most = _lengths(pattern.part)
        return least * pattern.least, most * pattern.most
    shortest, longest = zip(*map(_lengths, pattern.parts), strict=True)
    return (
        (min(shortest), max(longest))
        if isinstance(pattern, Choice)
        else (sum(shortest), sum(longest))
    )
