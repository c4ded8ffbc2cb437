"""What the network is told about a form: its spelling and its lexicon readings, as numbers."""

from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexica import spelling, tagset
from lexica.arrays import Array, ranges
from lexica.lexicon import Found, Lexicon, Match
from lexica.readings import Reading, Source, is_attic
from training.taggers import Support

SPELLING_FEATURES = 14
TAG_FEATURES = 13
EVIDENCE_FEATURES = 15
SHAPES = 32
CAPITALISED = 1
"""The bit of a `shape` that is set for a word with a capital, unless it is all capitals."""
MOST_READINGS = 32
PADDING = 0
"""The row of the form that fills a sentence up to the length of its batch."""

# Rarer words get no vector of their own: it could only memorise them.
_LEAST_OCCURRENCES = 4
_TAG, _LEMMA, _GOLD, _SILVER, _LEMMA_COUNT, _FLAGS, _PLAUSIBILITY = range(_COLUMNS := 7)
_CERTAIN = 10_000
_FLAG_COUNT = 6


class Forms(NamedTuple):
    """Some distinct forms, with the readings of each in consecutive rows."""

    spelling: Array
    starts: Array
    sizes: Array
    owners: Array
    """For each row, its form."""
    tags: Array
    lemmas: Array
    evidence: Array
    shares: Array
    """For each row, how much of its form's use it is likely to be, out of context."""
    rows: Array
    """For each row, its place in `FormCache.readings`."""


class FormCache:
    """Numbers forms as they are met, so that each is looked up and hashed once."""

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = {tag: number for number, tag in enumerate(tags)}
        self.readings: list[Reading] = []
        self.keys = [""]
        self.support = array("B")
        self._spelling = array("I", [0] * SPELLING_FEATURES)
        self._starts = array("q", [0, 0])
        self._rows = array("I")
        self._shared: dict[tuple[str, str], Reading] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, key: str, found: Found, lexicon: Lexicon) -> int:
        entries = found.entries[:MOST_READINGS]
        occurrences = 0
        loose = (found.match == Match.IGNORING_ACCENTS) << 5
        for entry in entries:
            lemma, tag, gold, silver, parsed, dialects, source, plausibility = entry
            self.support.append(Support.of(entry, found.match))
            occurrences += gold + silver
            lemma_hash, capital = _lemma_features(lemma)
            flags = (
                parsed | is_attic(dialects) << 1 | capital << 2 | (source == Source.GUESSED) << 3
            )
            flags |= (source == Source.ANALYSED and found.match == Match.ANALYSED) << 4 | loose
            number = self.tags.setdefault(tag, len(self.tags))
            count, odds = lexicon.lemma_count(lemma), int(plausibility * _CERTAIN) + 1
            self._rows.extend((number, lemma_hash, gold, silver, count, flags, odds))
            pair = (lemma, tag)
            self.readings.append(
                self._shared.get(pair) or self._shared.setdefault(pair, Reading(*pair))
            )
        self._starts.append(len(self.readings))
        self._spelling.extend(spelling_features(key, found.match, occurrences))
        self.keys.append(key)
        return len(self.keys) - 1

    def readings_of(self, number: int) -> list[Reading]:
        return self.readings[self._starts[number] : self._starts[number + 1]]

    def select(self, numbers: Array) -> Forms:
        all_starts = np.frombuffer(self._starts, np.int64)
        sizes = all_starts[numbers + 1] - all_starts[numbers]
        rows, owners = ranges(all_starts[numbers], sizes)
        table = np.frombuffer(self._rows, np.uint32).reshape(-1, _COLUMNS)[rows].astype(np.int64)
        hashes = np.frombuffer(self._spelling, np.uint32).reshape(-1, SPELLING_FEATURES)[numbers]
        evidence, shares = _evidence(table, owners, len(numbers))
        return Forms(
            spelling=hashes.astype(np.int64),
            starts=np.cumsum(sizes) - sizes,
            sizes=sizes,
            owners=owners,
            tags=table[:, _TAG],
            lemmas=table[:, _LEMMA],
            evidence=evidence,
            shares=shares,
            rows=rows,
        )


@lru_cache(maxsize=1 << 17)
def shape(form: str) -> int:
    """What the key leaves out: capitals, a grave, and the accent of a following enclitic."""
    letters = spelling.decompose(form)
    accents = sum(map(letters.count, (spelling.ACUTE, spelling.GRAVE, spelling.CIRCUMFLEX)))
    case = 2 if len(form) > 1 and form.isupper() else spelling.is_capitalised(form)
    return case | (spelling.GRAVE in letters) << 2 | min(accents, 2) << 3


def tag_hashes(tags: Iterable[str]) -> Array:
    """A tag is the sum of its parts, so a new tag has a meaning from the start."""
    return np.array([[_hash(part) for part in _parts(tag)] for tag in tags], np.int64)


def _parts(tag: str) -> list[str]:
    if tagset.of(tag) is tagset.UNIVERSAL:
        return [tag, *tag.split("|"), *map(str, range(TAG_FEATURES))][:TAG_FEATURES]
    groups = (tag[2] + tag[6:8] + "/", "/" + tag[3:6], tag[0] + tag[7])
    return [tag, *groups, *map("{}{}.".format, range(9), tag)]


def _hash(text: str) -> int:
    return crc32(text.encode())


@lru_cache(maxsize=1 << 17)
def _lemma_features(lemma: str) -> tuple[int, bool]:
    return _hash(f"={lemma}"), spelling.is_capitalised(lemma)


def spelling_features(key: str, match: Match, occurrences: int) -> list[int]:
    letters = spelling.bare(key)
    frequent = occurrences >= _LEAST_OCCURRENCES
    features = (
        f"w {key if frequent else ''}\nb {letters if frequent else ''}\n"
        f"m {match} {occurrences.bit_length()}\nl {min(len(letters), 14)} {key == letters}\n"
        f"s {key[-1:]}\nt {key[-2:]}\nu {key[-3:]}\nv {key[-4:]}\n"
        f"x {letters[-2:]}\ny {letters[-3:]}\nz {letters[-5:]}\n"
        f"p {key[:1]}\nq {letters[:3]}\nr {letters[:5]}"
    )
    return list(map(crc32, features.encode().split(b"\n")[:SPELLING_FEATURES]))


def _evidence(table: Array, owners: Array, forms: int) -> tuple[Array, Array]:
    def totals(values: Array) -> Array:
        return np.bincount(owners, values, forms)[owners]

    gold, silver, lemma_count = table[:, _GOLD], table[:, _SILVER], table[:, _LEMMA_COUNT]
    flags = (table[:, _FLAGS, None] >> np.arange(_FLAG_COUNT)) & 1
    plausibility = table[:, _PLAUSIBILITY] / _CERTAIN
    weight = (
        4 * gold + silver + 0.05 * plausibility * (1 + flags[:, 1]) * (1 + np.log1p(lemma_count))
    )
    shares = weight / totals(weight)
    gold_total = totals(gold)
    columns = (
        np.log1p(gold) / 4,
        np.log1p(silver) / 4,
        np.log1p(lemma_count) / 6,
        np.log(shares) / 4,
        shares,
        np.log(plausibility) / 4,
        gold / (gold_total + 1),
        np.log1p(gold_total) / 4,
        np.log1p(totals(silver)) / 4,
    )
    return np.column_stack((*columns, flags)).astype(np.float32), shares.astype(np.float32)
