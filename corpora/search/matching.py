"""Finding a pattern: all partial matches advance together, a word at a time.

From each word at most one hit starts, and it is the shortest.
"""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpora.search import bitmaps, conditions
from corpora.search.building import DECIDED, GIVEN, VERIFIED
from corpora.search.conditions import Table, Test
from corpora.search.index import Index
from corpora.search.query import (
    HEAD,
    Choice,
    Pattern,
    Query,
    QueryError,
    Repeat,
    Sequence,
    Token,
    tokens_of,
)
from corpora.search.sieve import Sieve
from corpora.store.tables import CERTAIN
from lexica.arrays import Array

SECONDS = 5.0
"""How long a search may take."""
_BLOCK = 1 << 16
_MOST_PARTIAL = 8_000_000
_LEAST_RUNNER_SHARE = CERTAIN // 50
_WIDEST_GAP = 12
_OF_READING = {"lemma", "tag"}
RARE = 1 / 4000
"""Of the corpus. For more starts than that, it is quicker to sift all rows with bitmaps."""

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


class Found:
    """The hits of a query. Where bitmaps tell their starts, each is followed only when asked for."""

    def __init__(
        self, starts: Array | None, follow: Callable[[Array], Matches], bits: Array | None
    ) -> None:
        self._follow, self._bits = follow, bits
        if starts is not None:
            self.matches = follow(starts)

    @classmethod
    def of(cls, matches: Matches) -> "Found":
        return cls(matches.starts, lambda _: matches, None)

    def __len__(self) -> int:
        return len(self.matches.starts) if self._bits is None else self._count

    @cached_property
    def matches(self) -> Matches:
        assert self._bits is not None
        return self._follow(bitmaps.rows(self._bits))

    def page(self, start: int, end: int) -> Matches:
        if self._bits is None or "matches" in vars(self):
            return Matches(*(column[start:end] for column in self.matches))
        return self._follow(bitmaps.rows(self._bits, end)[start:end])

    @cached_property
    def _count(self) -> int:
        assert self._bits is not None
        return bitmaps.count(self._bits)


def find(query: Query, index: Index, *, runner_up: bool = False) -> Found:
    """With `runner_up`, an open word also matches by its second reading."""
    matcher = _Matcher(query, index, runner_up=runner_up)
    starts, bits = matcher.rare_starts(), None
    if starts is None:
        sieve = Sieve(query, index, matcher.tests, matcher.check, runner_up=runner_up)
        bits = sieve.starts()
        if not sieve.is_exact:
            starts, bits = bitmaps.rows(bits), None
    return Found(starts, matcher.follow, bits)


class _Matcher:
    def __init__(self, query: Query, index: Index, *, runner_up: bool) -> None:
        self._query, self._index, self._runner_up = query, index, runner_up
        self._deadline = time.monotonic() + SECONDS
        tokens = list(tokens_of(query.pattern))
        self._labels = sorted({token.label for token in tokens} - {""})
        wanted = {query.constraint, *(token.condition for token in tokens)}
        self.tests = {
            condition: conditions.prepare(condition, index) for condition in wanted if condition
        }

    def rare_starts(self) -> Array | None:
        """Where a match may start, if every match has a word that is rare enough to go by."""
        index = self._index
        options = [
            (index.frequency(table.column, table.numbers) * len(offsets), n, table, offsets)
            for n, (table, offsets) in enumerate(self._anchors())
        ]
        if not options or (best := min(options))[0] > index.size * RARE:
            return None
        *_, table, offsets = best
        rows = np.append(index.rows_with(table.column, table.numbers), index.changed)
        rows = np.sort(np.concatenate([rows - offset for offset in offsets]))
        return np.asarray(rows[(rows >= 0) & (np.diff(rows, prepend=-1) != 0)], np.int32)

    def follow(self, starts: Array) -> Matches:
        self._deadline = time.monotonic() + SECONDS
        blocks = range(0, max(len(starts), 1), _BLOCK)
        found = [self._match(starts[at : at + _BLOCK]) for at in blocks]
        return Matches(*(np.concatenate(column) for column in zip(*found, strict=True)))

    def check(self, size: int = 0) -> None:
        if time.monotonic() > self._deadline or size > _MOST_PARTIAL:
            raise QueryError(
                f"This search would take more than {SECONDS:g} seconds, and was stopped. "
                "Give its gaps a limit, as in []{0,5}, or say more about its words."
            )

    def _match(self, starts: Array) -> Matches:
        partial = {START: starts, NEXT: starts, LIMIT: self._limits(starts)}
        partial |= {CHANCE: np.ones(len(starts), np.float32), SURE: np.ones(len(starts), bool)}
        partial |= {label: np.full(len(starts), -1, np.int32) for label in self._labels}
        partial = self._advance(self._query.pattern, partial)
        kept = partial[NEXT] > partial[START]
        if self._query.constraint:
            test = self.tests[self._query.constraint]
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
                for table in conditions.required(self.tests[first.condition]):
                    if table.column == "form" or (table.column == "lemma" and not self._runner_up):
                        yield table, range(least, most + 1)
            shortest, longest = _lengths(part)
            least, most = least + shortest, most + longest
            if least > self._index.size:
                return

    def _limits(self, starts: Array) -> Array:
        index = self._index
        if _lengths(self._query.pattern)[1] == 1:
            return starts + 1
        sentences = index.sentence_of(starts) + self._query.sentences
        limits: Array = index.sentence_starts.take(sentences, mode="clip")
        if self._query.sentences == 1:
            return limits
        return np.asarray(np.minimum(limits, index.text_starts[index.text_of(starts) + 1]))

    def _advance(self, pattern: Pattern, partial: _Partial) -> _Partial:
        self.check(len(partial[START]))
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
        test = self.tests[token.condition]
        holds = conditions.holds(test, self._index, {"": rows, **partial})
        if self._runner_up:
            likely = self._index.columns["runner_share"].take(rows) >= _LEAST_RUNNER_SHARE
            holds |= likely & conditions.holds(test, self._index, {"": rows, **partial}, "runner")
        partial = self._weighed(test, _chosen(partial, fits & holds))
        return partial | {NEXT: partial[NEXT] + 1}

    def _weighed(self, test: Test, partial: _Partial) -> _Partial:
        """Each thing that the test asks about counts once: reading, arc, name, the head's reading."""
        columns, rows = self._index.columns, {"": partial[NEXT], **partial}
        subjects, chance, sure = conditions.subjects(test), partial[CHANCE], partial[SURE]
        own = {column for label, column in subjects if not label}
        of_head = {column for label, column in subjects if label == HEAD}
        layers = {"tree_percent": "relation" in own or of_head, "entity_percent": "entity" in own}
        for name in filter(layers.get, layers):
            percents = columns[name].take(rows[""])
            sure = sure & (percents == DECIDED)
            chance = chance * np.where(percents == GIVEN, DECIDED, percents) * np.float32(0.01)
        if of_head & _OF_READING:
            confidence = columns["confidence"].take(conditions.rows_of(HEAD, self._index, rows))
            sure = sure & (confidence == VERIFIED)
            chance = chance * np.minimum(confidence, CERTAIN) * np.float32(1 / CERTAIN)
        if own & _OF_READING or not any(layers.values()):
            sure = sure & (columns["confidence"].take(rows[""]) == VERIFIED)
        if own & _OF_READING:
            chance = chance * self._reading_chance(test, rows) * np.float32(1 / CERTAIN)
        return partial | {CHANCE: chance, SURE: sure}

    def _reading_chance(self, test: Test, rows: _Partial) -> Array:
        """If both of a word's best readings pass the test, its others are taken to pass too."""
        index = self._index
        confidence, share = (
            index.columns[n].take(rows[""]) for n in ("confidence", "runner_share")
        )
        second = (share > 0) & conditions.holds(test, index, rows, "runner")
        chance = np.where(second, CERTAIN, np.minimum(confidence, CERTAIN))
        return (
            np.where(conditions.holds(test, index, rows), chance, share)
            if self._runner_up
            else chance
        )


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
