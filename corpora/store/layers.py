"""Syntax and names as they stand: what a file or a model gave, overlaid with decisions."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter

from corpora.document import Word
from corpora.store import log
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, How, Layer
from lexica.errors import InputError

TREE = """coalesce(w.decided_head, w.head), coalesce(w.decided_relation, w.relation),
    CASE WHEN w.decided_relation NOT NULL THEN 100 WHEN w.decided_head NOT NULL THEN 0 ELSE w.tree_percent END"""
ENTITY = """coalesce(w.decided_entity, w.entity),
    CASE WHEN w.decided_entity NOT NULL THEN 100 ELSE w.entity_percent END"""
"""The columns of a word `w` as people see them."""


def percent(confidence: float | None) -> int | None:
    """Only the log makes a word certain."""
    return None if confidence is None else min(round(100 * confidence), 99)


def set_trees(transaction: Transaction, words: Sequence[Word]) -> None:
    """Store the parser's arcs beneath the decisions. The caller has the text indexed again."""
    transaction.bulk(
        """UPDATE word SET head = column1, relation = column2, tree_percent = column3
        FROM (VALUES {}) WHERE id = column4""",
        [(w.head, w.relation, percent(w.tree_confidence), w.id) for w in words],
    )
    query = f"SELECT id FROM word WHERE id {AMONG} AND decided_head NOT NULL"
    settle(transaction, transaction.column(query, among(word.id or 0 for word in words)))


def set_entities(transaction: Transaction, words: Iterable[Word], revision: int | None) -> None:
    """Store the model's names beneath the decisions. A file's own stay."""
    transaction.bulk(
        """UPDATE word SET entity = column1, entity_percent = column2, revision = coalesce(column3, revision)
        FROM (VALUES {}) WHERE id = column4 AND (entity = '' OR entity_percent NOT NULL)""",
        [(w.entity, percent(w.entity_confidence), revision, w.id) for w in words],
    )


def replace_entities(transaction: Transaction, words: Sequence[Word]) -> None:
    """For words that were read without their names. Only those that had or have one are written."""
    query = f"SELECT id FROM word WHERE id {AMONG} AND entity != ''"
    had = set(transaction.column(query, among(word.id or 0 for word in words)))
    set_entities(transaction, [word for word in words if word.entity or word.id in had], None)


def settle(transaction: Transaction, word_ids: Collection[int], *, strict: bool = False) -> None:
    """Bring the sentences of these words into line with the log.

    With `strict`, it is an error if decided arcs alone run in a circle.
    """
    transaction.many(
        """UPDATE word SET decided_head = ?, decided_relation = ?, decided_entity = ?, revision = ?
        WHERE id = ?""",
        [
            (*values, transaction.revision, word)
            for word, *values in changes(transaction, word_ids, strict=strict)
        ],
    )


def changes(
    transaction: Transaction, word_ids: Collection[int], *, strict: bool = False
) -> list[tuple[int, int | None, str | None, str | None]]:
    """Id, head, relation and entity of each word there that does not have what the log gives it."""
    rows = transaction.sql(
        f"""SELECT sentence_id, id, head, decided_head, decided_relation, decided_entity FROM word
        WHERE sentence_id IN (SELECT sentence_id FROM word WHERE id {AMONG}) ORDER BY sentence_id, position""",
        among(word_ids),
    ).fetchall()
    where = f"word_id {AMONG} AND layer != '{Layer.READING}' AND action = '{Action.DECIDE}'"
    entries = log.standing(transaction, where, among(row[1] for row in rows))
    standing = {
        (entry.word_id, entry.layer): entry for entry in sorted(entries, key=attrgetter("id"))
    } | {(entry.word_id, entry.layer): entry for entry in entries if is_a_curators(entry)}
    found = []
    for _, group in groupby(rows, itemgetter(0)):
        _, ids, given, *stored = zip(*group, strict=True)
        numbers = {word: number for number, word in enumerate((0, *ids))}
        arcs = {
            numbers[word]: (numbers[entry.head_id], entry.value)
            for word in ids
            if (entry := standing.get((word, Layer.SYNTAX))) and entry.head_id in numbers
        }
        heads = _without_circles([0, *given], {n: head for n, (head, _) in arcs.items()}, strict)
        for number, (word, *before) in enumerate(zip(ids, *stored, strict=True), 1):
            is_decided = number in arcs and heads[number] == arcs[number][0]
            name = standing.get((word, Layer.NAME))
            now = (
                heads[number] if is_decided or heads[number] != given[number - 1] else None,
                arcs[number][1] if is_decided else None,
                name.value if name else None,
            )
            if list(now) != before:
                found.append((word, *now))
    return found


def is_a_curators(entry: log.Entry) -> bool:
    return bool(entry.is_final and entry.who and entry.how != How.IMPORTED)


def _without_circles(
    given: list[int | None], decided: dict[int, int], strict: bool
) -> list[int | None]:
    """Where a decision puts a word under its own dependant, that dependant takes its old place."""
    heads = [decided.get(number, head) for number, head in enumerate(given)]
    moved: set[int] = set()
    for start in decided:
        while circle := _circle(heads, start):
            below = [n for n in circle if n not in decided and heads[n] in decided]
            if not below and strict and set(circle) <= decided.keys():
                raise InputError(
                    "This would make a word depend on itself, through arcs that are verified. "
                    "Change one of those first."
                )
            word = (below or circle)[0]
            heads[word] = 0 if word in moved or not below else given[heads[word] or 0] or 0
            moved.add(word)
    return heads


def _circle(heads: list[int | None], start: int) -> list[int]:
    path: dict[int, None] = {}
    at: int | None = start
    while at and at not in path:
        path[at], at = None, heads[at]
    return list(path)[list(path).index(at) :] if at else []
