"""Forms, readings and labels are stored once each, and words hold their numbers."""

import struct
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from corpora.document import Prediction, Ranked
from corpora.store.database import Transaction
from corpora.store.tables import CERTAIN
from lexica import spelling
from lexica.readings import Reading

PAIR = struct.Struct("<IH")
"""A stored prediction is a row of these: the number of a reading, and its probability."""
K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V], Generic[K, V]):
    def __init__(self, find: Callable[[K], V]) -> None:
        self._find = find

    def __missing__(self, key: K) -> V:
        value = self[key] = self._find(key)
        return value


class Vocabulary:
    """Numbers for strings and back. It may outlive a transaction that commits: set `transaction`."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.form_ids = Memo(self._form_id)
        self.reading_ids = Memo(self._reading_id)
        self.label_ids = Memo(self._label_id)
        self.forms: Memo[int, str] = Memo(
            lambda n: self.transaction.value("SELECT form FROM form WHERE id = ?", n)
        )
        self.labels: Memo[int, str] = Memo(
            lambda n: self.transaction.value("SELECT label FROM label WHERE id = ?", n)
        )
        self.readings = Memo(self._reading)

    def pack(self, prediction: Prediction) -> bytearray:
        """sqlite3 binds these faster than bytes."""
        packed, ids = bytearray(), self.reading_ids
        for reading, probability in prediction:
            packed += PAIR.pack(ids[reading], round(probability * CERTAIN))
        return packed

    def unpack(self, packed: bytes) -> Prediction:
        return tuple([Ranked(self.readings[number], p) for number, p in unpack(packed).items()])

    def _form_id(self, form: str) -> int:
        found = self.transaction.value("SELECT id FROM form WHERE form = ?", form)
        return int(
            found or self._insert("form (form, key) VALUES (?, ?)", form, spelling.key(form))
        )

    def _reading_id(self, reading: Reading) -> int:
        found = self.transaction.value("SELECT id FROM parse WHERE lemma = ? AND tag = ?", *reading)
        return int(found or self._insert("parse (lemma, tag) VALUES (?, ?)", *reading))

    def _label_id(self, label: str) -> int:
        found = self.transaction.value("SELECT id FROM label WHERE label = ?", label)
        return int(found or self._insert("label (label) VALUES (?)", label))

    def _reading(self, number: int) -> Reading:
        return Reading(
            *self.transaction.sql("SELECT lemma, tag FROM parse WHERE id = ?", number).fetchone()
        )

    def _insert(self, into: str, *values: str) -> int:
        return self.transaction.sql(f"INSERT INTO {into}", *values).lastrowid or 0


def pack(ranked: Iterable[tuple[int, float]]) -> bytes:
    return b"".join(
        [PAIR.pack(number, round(probability * CERTAIN)) for number, probability in ranked]
    )


def unpack(packed: bytes) -> dict[int, float]:
    """The probability of each reading by its number, the likeliest first."""
    return {number: share / CERTAIN for number, share in PAIR.iter_unpack(packed)}
