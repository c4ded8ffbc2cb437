"""The append-only log of what people did, and the state of each word that follows from it."""

import secrets
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, How, Layer, State

STANDING = "d.action != 'undo' AND NOT EXISTS (SELECT 1 FROM decision u WHERE u.undoes = d.id)"
"""Whether the entry `d` has not been undone."""
OF_READING = f"d.layer = '{Layer.READING}' AND {STANDING}"


class Entry(NamedTuple):
    act: str
    word_id: int
    action: str
    parse_id: int | None = None
    how: str = How.CHOSEN
    who: str = ""
    is_final: bool = True
    is_blind: bool = False
    comment: str = ""
    undoes: int | None = None
    carried_from: int | None = None
    at: float = 0.0
    layer: str = Layer.READING
    head_id: int | None = None
    value: str = ""
    id: int | None = None


_COLUMNS = ", ".join(Entry._fields)


def new_act() -> str:
    return secrets.token_urlsafe(9)


def append(transaction: Transaction, entries: Sequence[Entry]) -> None:
    """Add entries and settle their readings. An act that is already there is passed over.

    The other layers follow once the caller has given the words to `layers.settle`.
    """
    now = time.time()
    transaction.many(
        f"INSERT INTO decision ({_COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))}) "
        "ON CONFLICT (act, word_id) DO NOTHING",
        [entry if entry.at else entry._replace(at=now) for entry in entries],
    )
    settle(transaction, {entry.word_id for entry in entries})


def standing(transaction: Transaction, where: str, *parameters: object) -> list[Entry]:
    """The entries that meet a condition on `d` and are not undone, by word and then by time."""
    return select(transaction, f"{where} AND {STANDING}", *parameters)


def select(transaction: Transaction, where: str, *parameters: object) -> list[Entry]:
    query = f"SELECT {_COLUMNS} FROM decision d WHERE {where} ORDER BY word_id, id"
    return list(map(Entry._make, transaction.sql(query, *parameters)))


def undo(transaction: Transaction, entries: Iterable[Entry], act: str, who: str) -> None:
    # An act names a word once, so each entry on one word is undone by an act of its own.
    append(
        transaction,
        [Entry(f"{act} {e.id}", e.word_id, Action.UNDO, who=who, undoes=e.id) for e in entries],
    )


def carry(
    transaction: Transaction, successors: Mapping[int, int], act: str, layer: str = "%"
) -> None:
    """Repeat the standing entries on retired words, or on arcs to them, with their successors."""
    retired = among(successors)
    entries = [
        *standing(transaction, f"word_id {AMONG} AND layer LIKE ?", retired, layer),
        *standing(transaction, f"head_id {AMONG} AND NOT word_id {AMONG}", retired, retired),
    ]
    # An older arc must not overtake the later ones on its word, so these are repeated too.
    staying = {e.word_id: e.id for e in reversed(entries) if e.word_id not in successors}
    entries = [e for e in entries if e.word_id in successors] + [
        e
        for e in standing(transaction, f"word_id {AMONG} AND head_id NOT NULL", among(staying))
        if (e.id or 0) >= (staying[e.word_id] or 0)
    ]
    undo(transaction, [e for e in entries if e.word_id in staying], f"{act} moved", "")
    append(
        transaction,
        [
            e._replace(
                act=f"{act} {e.id}", word_id=successors.get(e.word_id, e.word_id),
                head_id=successors.get(e.head_id or 0, e.head_id), carried_from=e.id, id=None,
            )
            for e in entries
        ],
    )  # fmt: skip


def settle(transaction: Transaction, word_ids: Collection[int]) -> None:
    transaction.many(
        f"UPDATE word SET state = CASE WHEN state IN ({State.FIXED}, {State.RETIRED}) THEN state ELSE ? END, "
        "decided_id = ?, revision = ? WHERE id = ?",
        [
            (*outcome, transaction.revision, word)
            for word, outcome in outcomes(transaction, word_ids).items()
        ],
    )


def outcomes(
    transaction: Transaction, word_ids: Collection[int]
) -> dict[int, tuple[State, int | None]]:
    """The state of each word and the number of its verified reading, by the log."""
    entries = select(transaction, f"word_id {AMONG} AND {OF_READING}", among(word_ids))
    found = {
        word: _outcome(list(of_word)) for word, of_word in groupby(entries, lambda e: e.word_id)
    }
    return {word: found.get(word, (State.OPEN, None)) for word in word_ids}


def _outcome(entries: list[Entry]) -> tuple[State, int | None]:
    """A curator's decision stands. Annotators must agree, and overrule what a file gave."""
    state, decided = State.OPEN, None
    final = False
    opinions: dict[str, Entry] = {}
    for entry in entries:
        if entry.action == Action.FLAG:
            state = State.FLAGGED
        elif entry.action != Action.DECIDE:
            continue
        elif entry.is_final:
            # What a file gave, or somebody decided before there was a team, is open to correction.
            state, decided, opinions = State.VERIFIED, entry.parse_id, {}
            final = bool(entry.who) and entry.how != How.IMPORTED
        elif not final:
            opinions[entry.who] = entry
            if len({opinion.parse_id for opinion in opinions.values()}) > 1:
                state, decided = State.DISPUTED, None
            elif entry.is_blind and len(opinions) == 1:
                # The first answer stays in the log alone, where the second annotator cannot see it.
                state, decided = State.OPEN, None
            else:
                state, decided = State.VERIFIED, entry.parse_id
    return state, decided
