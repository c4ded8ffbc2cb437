"""The corpus in columns, a row a word, mapped from files and kept up to date in memory."""

import json
import shutil
import threading
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.document import SCHEMES
from corpora.search import bitmaps, building
from corpora.search.building import CHANGING, COLUMNS, FIRST, MANIFEST
from corpora.search.strings import Strings
from corpora.store import texts as stored
from corpora.store.database import Database, Transaction
from lexica import spelling
from lexica.arrays import Array, ranges

_MOST_CHANGES = 20_000
_ABANDONED_AFTER = 3600


class Work(NamedTuple):
    id: int
    title: str
    author: str
    name: str
    has_trees: bool
    genre: str
    dialect: str


class Index:
    def __init__(self, folder: Path) -> None:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        self.folder, self.project, self.texts = folder, manifest["project"], manifest["texts"]
        self.revision: int = manifest["revision"]
        self.tags: list[str] = manifest["tags"]
        self.relations: list[str] = manifest["relations"]
        self.text_starts = np.cumsum([0, *manifest["sizes"]])
        self.size = int(self.text_starts[-1])
        self.works: list[Work] = []
        # Changes go to private copies of the pages that they touch, never to the files.
        self.columns = {
            name: self._load(name, "c" if name in CHANGING else "r") for name in COLUMNS
        }
        self._postings = {
            n: (self._load(f"{n}_order"), self._load(f"{n}_starts")) for n in ("form", "lemma")
        }
        self._planes = {
            name: ({value: code for code, value in enumerate(values)}, self._load(f"{name}_planes"))
            for name, values in manifest["planes"].items()
        }
        self._features: dict[str, Array] = {}
        self.capitalised = self._load("capitalised")
        self.lemma_of, self.tag_of = self._load("parses")
        self._lines = {
            name: (folder / f"{name}.txt").read_bytes()
            for name in ("forms", "keys", "labels", "lemmas")
        }
        self.changed = np.zeros(0, np.int32)
        """The rows whose reading may differ from what postings and bitmaps say."""

    @cached_property
    def forms(self) -> list[str]:
        return self._lines["forms"].decode().split("\n")

    @cached_property
    def keys(self) -> Strings:
        return Strings(self._lines["keys"].decode())

    @cached_property
    def labels(self) -> Strings:
        return Strings(self._lines["labels"].decode())

    @cached_property
    def lemmas(self) -> list[str]:
        return self._lines["lemmas"].decode().split("\n")

    @cached_property
    def searchable_lemmas(self) -> Strings:
        return Strings(spelling.without_diaeresis("\n".join(self.lemmas)))

    @cached_property
    def homonyms(self) -> dict[str, list[str]]:
        """For δέω, the lemmas δέω1 and δέω2."""
        found: dict[str, list[str]] = {}
        for lemma in self.searchable_lemmas.lines:
            if lemma[-1:].isdigit():
                found.setdefault(spelling.headword(lemma), []).append(lemma)
        return found

    @cached_property
    def key_of(self) -> Array:
        """For each form, a form that stands for all with its key."""
        first: dict[str, int] = {}
        return np.array(
            [first.setdefault(key, number) for number, key in enumerate(self.keys.lines)], np.int32
        )

    @cached_property
    def sentence_starts(self) -> Array:
        return np.append(np.flatnonzero(self.columns["layout"] & FIRST), self.size).astype(np.int32)

    @cached_property
    def continuing(self) -> Array:
        """A bitmap of the rows that do not start a sentence."""
        return bitmaps.packed(self.columns["layout"] & FIRST == 0)

    @cached_property
    def everywhere(self) -> Array:
        return bitmaps.packed(np.ones(self.size, bool))

    def sentence_of(self, rows: Array) -> Array:
        return np.searchsorted(self.sentence_starts, rows.astype(np.int32), side="right") - 1

    def text_of(self, rows: Array) -> Array:
        return np.searchsorted(self.text_starts, rows, side="right") - 1

    def feature(self, name: str) -> Array:
        """For each tag, its plain word for a feature."""
        if name not in self._features:
            self._features[name] = np.array([building.value_of(tag, name) for tag in self.tags])
        return self._features[name]

    def numbers(self, column: str, rows: Array, readings: str = "reading") -> Array:
        """A column at some rows. Those of lemma, tag and text follow from others."""
        if column in ("lemma", "tag"):
            of_reading: Array = self.lemma_of if column == "lemma" else self.tag_of
            return of_reading.take(self.columns[readings].take(rows))
        return self.text_of(rows) if column == "text" else self.columns[column].take(rows)

    def wherever(self, column: str, wanted: Array) -> Array:
        """For every row, whether its number in a column is wanted."""
        if column == "text":
            return np.repeat(wanted[: len(self.works)], np.diff(self.text_starts))
        if column == "tag":
            column, wanted = "reading", wanted.take(self.tag_of)
        return wanted.take(self.columns[column])

    def frequency(self, column: str, numbers: Array) -> int:
        """About how many rows have one of some forms or lemmas."""
        starts = self._postings[column][1]
        sizes = starts.take(numbers + 1, mode="clip") - starts.take(numbers, mode="clip")
        return int(sizes.sum())

    def rows_with(self, column: str, numbers: Array) -> Array:
        """Those rows as they were when the index was built, in order for each number."""
        order, starts = self._postings[column]
        first, last = starts.take(numbers, mode="clip"), starts.take(numbers + 1, mode="clip")
        return (
            order[first[0] : last[0]]
            if len(numbers) == 1
            else order[ranges(first, last - first)[0]]
        )

    def words_of(self, lemma: str) -> list[int]:
        """The ids of the words that now have exactly this lemma."""
        wanted = np.array([other == lemma for other in self.lemmas]).take(self.lemma_of)
        return list(self.columns["word"][wanted.take(self.columns["reading"])].tolist())

    def stored_bits(self, name: str, values: Iterable[object]) -> Array | None:
        """The rows that had one of these values of a feature, or of these common forms or lemmas."""
        if name not in self._planes:
            return None
        codes, planes = self._planes[name]
        return bitmaps.among(planes, [codes[value] for value in values if value in codes])

    def common(self, column: str) -> list[int]:
        """The forms or lemmas that have bitmaps."""
        return list(self._planes[column][0])

    def catch_up(self, transaction: Transaction) -> None:
        """Take in the words that changed one by one, and the readings that they brought."""
        revision = transaction.setting("revision", 0)
        if revision <= self.revision:
            return
        if (transaction.value("SELECT max(id) FROM parse") or 0) >= len(self.lemma_of):
            lemmas, tags = (
                {s: n for n, s in enumerate(known)} for known in (self.lemmas, self.tags)
            )
            lemma_of, tag_of = np.array(
                building.parses(transaction, len(self.lemma_of) - 1, lemmas, tags), np.int32
            ).T
            if len(lemmas) > len(self.lemmas):
                self.lemmas = list(lemmas)
                for derived in ("searchable_lemmas", "homonyms"):
                    vars(self).pop(derived, None)
            self.tags, self._features = list(tags), {}
            self.lemma_of, self.tag_of = (
                np.append(self.lemma_of, lemma_of),
                np.append(self.tag_of, tag_of),
            )
        query = f"SELECT w.id, {building.STANDING} FROM word w WHERE w.revision > ? ORDER BY +w.id"
        if changes := transaction.sql(query, self.revision).fetchall():
            ids, *readings = zip(*changes, strict=True)
            is_changed = np.zeros(ids[-1] + 2, bool)
            is_changed[list(ids)] = True
            rows = np.flatnonzero(is_changed.take(self.columns["word"], mode="clip"))
            places = np.searchsorted(ids, self.columns["word"][rows])
            for name, values in building.changing(readings, self.relations).items():
                self.columns[name][rows] = values[places]
            self.changed = np.union1d(self.changed, rows).astype(np.int32)
        self.revision = revision

    def _load(self, name: str, mode: str = "r") -> Array:
        return np.asarray(np.load(self.folder / f"{name}.npy", mode))  # type: ignore[arg-type]


class Indexer:
    """Hands out an index that agrees with the database, building one if it must."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._index: Index | None = None
        self.lock = threading.RLock()
        """Held while an index is searched, as catching up changes it."""

    def current(self) -> Index:
        with self.lock, self._database.reading() as transaction:
            index = self._index
            if not index or index.revision != transaction.setting("revision", 0):
                index = self._index = self._refreshed(
                    transaction, index or self._stored(transaction)
                )
            return index

    def _refreshed(self, transaction: Transaction, index: Index | None) -> Index:
        live = stored.listed(transaction)
        texts = [[text.id, text.revision] for text in live]
        if index:
            index.catch_up(transaction)
        if not index or index.texts != texts or len(index.changed) > _MOST_CHANGES:
            index = self._rebuilt(transaction, texts, index)
        index.works = [
            Work(
                t.id, t.title, t.author, t.name, t.has_trees, **{s: of.get(s, "") for s in SCHEMES}
            )
            for t, of in zip(live, map(stored.classes, live), strict=True)
        ]
        return index

    def _rebuilt(
        self, transaction: Transaction, texts: list[list[int]], old: Index | None
    ) -> Index:
        reusable = {
            text[0]: {
                name: column[slice(*old.text_starts[n : n + 2])]
                for name, column in old.columns.items()
            }
            for n, text in enumerate(old.texts if old else ())
            if old and text in texts
        }
        index = Index(
            building.build(
                transaction, self._folder, texts, reusable, old.relations if old else [""]
            )
        )
        for other in self._folder.iterdir():
            is_being_built = (
                other.name[0] == "." and time.time() - other.stat().st_mtime < _ABANDONED_AFTER
            )
            if other != index.folder and not is_being_built:
                shutil.rmtree(other, ignore_errors=True)
        return index

    def _stored(self, transaction: Transaction) -> Index | None:
        try:
            index = Index(max(self._folder.glob("[0-9]*")))
        except (OSError, ValueError, KeyError, EOFError):  # missing or damaged, and so built anew
            return None
        is_ours = index.project == transaction.setting("id")
        return index if is_ours and index.revision <= transaction.setting("revision", 0) else None
