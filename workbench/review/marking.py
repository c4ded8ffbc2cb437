"""Recording decisions on arcs and names."""

import re

from corpora.document import ENTITIES
from corpora.store import layers, log
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, Layer
from lexica.errors import InputError
from workbench.review.acts import Act
from workbench.team.people import Person, Role


def record(transaction: Transaction, act: Act, person: Person) -> list[int]:
    """Arcs or names. The latest stands, but an annotator does not overrule a curator."""
    layer, values = (
        (Layer.SYNTAX, act.arcs) if act.arcs else (Layer.NAME, [(None, e) for e in act.entities])
    )
    if (
        act.action != Action.DECIDE
        or act.readings
        or len(act.arcs) + len(act.entities) != len(set(act.words))
        or len(values) != len(act.words)
    ):
        raise InputError(
            "A decision has readings, arcs or names, and of the last two one for each word."
        )
    entries = [
        log.Entry(
            act.id, word, act.action, None, act.how, person.name, person.is_at_least(Role.CURATOR),
            comment=act.comment, layer=layer, head_id=head, value=value,
        )
        for word, (head, value) in zip(act.words, values, strict=True)
    ]  # fmt: skip
    for entry in entries:
        _check_arc(transaction, entry) if act.arcs else _check_entity(entry.value)
    earlier = log.standing(transaction, f"word_id {AMONG} AND layer = ?", among(act.words), layer)
    if (
        not layers.is_a_curators(entries[0])
        and person.name
        and any(map(layers.is_a_curators, earlier))
    ):
        raise InputError("A curator has decided this. Flag the word to have them look again.")
    with transaction.attempt():
        log.append(transaction, entries)
        layers.settle(transaction, act.words, strict=True)
    if act.arcs:
        texts = f"SELECT text_id FROM word WHERE id {AMONG}"
        transaction.sql(f"UPDATE text SET has_trees = 1 WHERE id IN ({texts})", among(act.words))
    return act.words


def _check_arc(transaction: Transaction, entry: log.Entry) -> None:
    if not re.fullmatch(r"[A-Za-z][\w:-]{0,39}", entry.value):
        raise InputError(f"“{entry.value}” is no relation. It is a word such as SBJ or OBJ_CO.")
    together = "SELECT 1 FROM word w JOIN word h USING (sentence_id) WHERE w.id = ? AND h.id = ? AND h.id != w.id"
    if entry.head_id and not transaction.value(together, entry.word_id, entry.head_id):
        raise InputError("The head must be another word of the same sentence, or 0 for a root.")


def _check_entity(label: str) -> None:
    if label not in ENTITIES:
        raise InputError(
            f"“{label}” is no part of a name. Choose from: {', '.join(ENTITIES[1:])}, or nothing."
        )
