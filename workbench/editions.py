"""A corrected edition of a stored text, and the decisions that it inherits."""

import json
from typing import NamedTuple

from corpora import alignment
from corpora.store import layers, log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Layer, State, Status, Text
from lexica import spelling

_LEAST_SHARED = 0.5


class Stranded(NamedTuple):
    """A decision on a word that the corrected edition does not have. It stays in the log."""

    citation: str
    form: str
    lemma: str
    tag: str


def earlier(
    transaction: Transaction, stored: list[Text], name: str, text_id: int, replaced: int | None
) -> tuple[Text, dict[int, int]] | None:
    """The stored text that a new one corrects, with the new id of each unchanged token."""
    rivals = (t for t in stored if (t.id == replaced if replaced else _is_named(t, name)))
    pairs = [(t, _successors(transaction, t.id, text_id, any_share=bool(replaced))) for t in rivals]
    best = max(pairs, key=lambda pair: len(pair[1]), default=None)
    return best if best and (best[1] or replaced) else None


def succeed(
    transaction: Transaction, old: Text, text_id: int, successors: dict[int, int]
) -> tuple[int, list[Stranded]]:
    """Put a text in the place of an old one. Says how many decisions came along, and which did not."""
    decided = transaction.sql(
        """SELECT w.id, l.label, f.form, p.lemma, p.tag FROM word w JOIN label l ON l.id = w.citation_id
        JOIN form f ON f.id = w.form_id JOIN parse p ON p.id = w.decided_id
        WHERE w.text_id = ? AND w.state = ? ORDER BY w.id""",
        old.id,
        State.VERIFIED,
    ).fetchall()
    stranded = [Stranded(*row[1:]) for row in decided if row[0] not in successors]
    log.carry(transaction, successors, log.new_act())
    layered = f"SELECT word_id FROM decision WHERE word_id {AMONG} AND layer != '{Layer.READING}'"
    layers.settle(transaction, transaction.column(layered, among(successors.values())))
    if labels := texts.given_classes(old):
        transaction.sql(
            "UPDATE text SET extra = json_set(extra, '$.classes', json(?)) WHERE id = ?",
            json.dumps(labels),
            text_id,
        )
    texts.set_status(transaction, old.id, Status.REPLACED)
    transaction.sql("UPDATE assignment SET text_id = ? WHERE text_id = ?", text_id, old.id)
    return len(decided) - len(stranded), stranded


def _is_named(text: Text, name: str) -> bool:
    return text.name == name or text.name.startswith(f"{name} [")


def _successors(
    transaction: Transaction, old_text: int, new_text: int, *, any_share: bool
) -> dict[int, int]:
    """The new id of each unchanged token, or nothing if the two are different texts."""
    query = """SELECT w.id, f.key FROM sentence s CROSS JOIN word w ON w.sentence_id = s.id
        CROSS JOIN form f ON f.id = w.form_id WHERE s.text_id = ? ORDER BY s.position, w.position"""
    (old_ids, old), (new_ids, new) = (
        zip(*transaction.sql(query, text), strict=True) for text in (old_text, new_text)
    )
    pairs = alignment.align(old, new)
    shared = sum(spelling.has_greek(old[at]) for at in pairs)
    if not any_share and shared <= _LEAST_SHARED * sum(map(spelling.has_greek, old)):
        return {}
    return {old_ids[before]: new_ids[after] for before, after in pairs.items()}
