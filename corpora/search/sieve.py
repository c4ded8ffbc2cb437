"""Finding where a pattern starts for all rows at once, by working back from its end with bitmaps."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from corpora.search import bitmaps, conditions
from corpora.search.conditions import Compound, Table, Test
from corpora.search.index import Index
from corpora.search.query import Choice, Condition, Pattern, Query, Repeat, Token
from lexica.arrays import Array

_Rest = Array | None
"""The rows at which the rest of a pattern can start. None, if that rest may be empty."""


class Sieve:
    def __init__(
        self,
        query: Query,
        index: Index,
        tests: Mapping[Condition, Test],
        check: Callable[[], None],
        *,
        runner_up: bool,
    ) -> None:
        self._query, self._index, self._tests = query, index, tests
        self._check, self._runner_up = check, runner_up
        self._sifted: dict[Condition, Array | None] = {}
        self.is_exact = query.sentences == 1 and not query.constraint
        """Whether a hit starts at every row that is found. If not, some are left to rule out."""

    def starts(self) -> Array:
        found = self._back(self._query.pattern, None)
        self.is_exact &= found is not None
        return self._index.everywhere if found is None else found & self._index.everywhere

    def _back(self, pattern: Pattern, rest: _Rest) -> _Rest:
        self._check()
        if isinstance(pattern, Token):
            return self._token(pattern, rest)
        if isinstance(pattern, Repeat):
            return self._repeat(pattern, rest)
        if isinstance(pattern, Choice):
            return reduce(_either, (self._back(part, rest) for part in pattern.parts))
        for part in reversed(pattern.parts):
            rest = self._back(part, rest)
        return rest

    def _token(self, token: Token, rest: _Rest) -> Array:
        index, bits = self._index, None
        if token.condition:
            if token.condition not in self._sifted:
                self._sifted[token.condition] = self._test(self._tests[token.condition])
            bits = self._sifted[token.condition]
        if rest is None:
            return index.everywhere if bits is None else bits
        found = bitmaps.before(
            rest & (index.continuing if self._query.sentences == 1 else index.everywhere)
        )
        if bits is not None:
            found &= bits
        return found

    def _repeat(self, pattern: Repeat, rest: _Rest) -> _Rest:
        for _ in range(pattern.least):
            rest = self._back(pattern.part, rest)
        for times in range(pattern.most - pattern.least):
            if rest is None:
                break
            before, rest = rest, _either(rest, self._back(pattern.part, rest))
            if times % 16 == 15 and rest is not None and np.array_equal(before, rest):
                break
        return rest

    def _test(self, test: Test, *, is_negated: bool = False) -> Array | None:
        """The rows that may pass, or None for all. What cannot be told here is let through."""
        if isinstance(test, Compound) and test.operator == "!":
            return self._test(test.parts[0], is_negated=not is_negated)
        if isinstance(test, Compound):
            parts = [self._test(part, is_negated=is_negated) for part in test.parts]
            if (test.operator == "|") != is_negated:
                return reduce(_either, parts)
            known = [part for part in parts if part is not None]
            return reduce(operator.and_, known) if known else None
        if (
            not isinstance(test, Table)
            or test.label
            or (self._runner_up and test.column in ("lemma", "tag"))
        ):
            self.is_exact = False
            return None
        return ~self._table(test) if is_negated else self._table(test)

    def _table(self, table: Table) -> Array:
        index, column, bits = self._index, table.column, None
        if table.feature:
            bits = index.stored_bits(
                table.feature, set(index.feature(table.feature)[table.numbers].tolist())
            )
        elif column in ("form", "lemma"):
            is_common = np.isin(table.numbers, index.common(column))
            bits = index.stored_bits(column, table.numbers[is_common].tolist())
            if bits is not None:
                bitmaps.add(bits, index.rows_with(column, table.numbers[~is_common]))
        if bits is None:
            return bitmaps.packed(index.wherever(column, table.wanted))
        if len(changed := index.changed):
            bitmaps.remove(bits, changed)
            bitmaps.add(bits, changed[conditions.holds(table, index, {"": changed})])
        return bits


def _either(first: _Rest, second: _Rest) -> _Rest:
    return None if first is None or second is None else first | second
