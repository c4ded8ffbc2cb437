"""The compiled table of forms and their readings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from lexica import arrays
from lexica.readings import Entry, Source
from lexica.spelling import bare

_PARSED = 128

_Evidence = tuple[str, int, int, bool, int, Source, float]


class FormTable:
    """A trie numbers the keys; the entries of key n are rows `starts[n]` to `starts[n + 1]`.

    A row is a lemma and a kind. Kinds hold the tag and the evidence, and are shared between rows.
    """

    def __init__(self, parts: arrays.Arrays) -> None:
        self.parts = parts
        self._keys = arrays.to_trie(parts["keys"])
        self._starts = parts["starts"].data
        self._row_lemmas = parts["row_lemmas"].data
        self._row_kinds = parts["row_kinds"].data
        self.lemmas: list[str] = arrays.to_json(parts["lemmas"])
        self.tags: list[str] = arrays.to_json(parts["tags"])
        self._kinds = _Kinds(parts["kinds"], self.tags)
        self._entries = lru_cache(1 << 13)(self._read)

    @classmethod
    def compile(cls, entries: Mapping[str, Sequence[Entry]]) -> "FormTable":
        keys = arrays.Trie(entries)
        ordered = [entries[keys.restore_key(n)] for n in range(len(keys))]
        rows = [entry for of_key in ordered for entry in of_key]
        counts: Counter[str] = Counter()
        for entry in rows:
            counts[entry.lemma] += entry.occurrences
        lemmas = {lemma: n for n, lemma in enumerate(sorted(counts))}
        tags = {tag: n for n, tag in enumerate(sorted({entry.tag for entry in rows}))}
        kinds: dict[tuple[int, ...], int] = {}
        row_kinds = [
            kinds.setdefault(
                (tags[e.tag], e.gold, e.silver, e.dialects | _PARSED * e.parsed), len(kinds)
            )
            for e in rows
        ]
        return cls(
            {
                "keys": arrays.from_trie(keys),
                "spellings": arrays.from_trie(arrays.Trie(f"{bare(k)} {k}" for k in entries)),
                "starts": np.cumsum([0, *map(len, ordered)]).astype(np.uint32),
                "row_lemmas": np.array([lemmas[entry.lemma] for entry in rows], np.uint32),
                "row_kinds": np.array(row_kinds, np.min_scalar_type(len(kinds))),
                "kinds": np.array(list(kinds), np.uint32).reshape(-1, 4),
                "lemmas": arrays.from_json(list(lemmas)),
                "lemma_counts": np.array([counts[lemma] for lemma in lemmas], np.uint32),
                "tags": arrays.from_json(list(tags)),
            }
        )

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        yield from self._keys

    def entries(self, key: str) -> list[Entry]:
        """The readings of a key, the most frequent first."""
        return self._entries(key).copy()

    def _read(self, key: str) -> list[Entry]:
        number = self._keys.get(key)
        if number is None:
            return []
        new, lemmas, kinds = tuple.__new__, self.lemmas, self._kinds
        return [
            new(Entry, (lemmas[self._row_lemmas[row]], *kinds[self._row_kinds[row]]))
            for row in range(self._starts[number], self._starts[number + 1])
        ]

    def spellings(self, letters: str) -> list[str]:
        """The keys whose bare letters these are."""
        return [both[len(letters) + 1 :] for both in self._spellings.keys(f"{letters} ")]

    def is_spelt(self, letters: str) -> bool:
        return bool(self._spellings.keys(letters + " "))

    def keys_of(self, lemma: str) -> list[str]:
        if lemma not in self.lemma_counts:
            return []
        rows = np.flatnonzero(self.parts["row_lemmas"] == self.lemmas.index(lemma))
        numbers = np.unique(np.searchsorted(self.parts["starts"], rows, side="right") - 1)
        return [self._keys.restore_key(number) for number in numbers.tolist()]

    @cached_property
    def lemma_counts(self) -> dict[str, int]:
        return dict(zip(self.lemmas, self.parts["lemma_counts"].tolist(), strict=True))

    @cached_property
    def _spellings(self) -> arrays.Trie:
        return arrays.to_trie(self.parts["spellings"])


class _Kinds(dict[int, _Evidence]):
    """Unpacks each kind on first use, which keeps opening the table instant."""

    def __init__(self, packed: arrays.Array, tags: list[str]) -> None:
        self._packed, self._tags = packed, tags

    def __missing__(self, number: int) -> _Evidence:
        tag, gold, silver, flags = self._packed[number].tolist()
        source = Source.ATTESTED if gold or silver else Source.ANALYSED
        parsed, dialects = flags >= _PARSED, flags % _PARSED
        self[number] = (self._tags[tag], gold, silver, parsed, dialects, source, 1.0)
        return self[number]
