"""The trees of a project's texts: having them drafted, and showing one to be corrected."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from corpora.document import Sentence, chunks, size_of
from corpora.store import layers, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.vocabulary import Vocabulary
from lexica.errors import InputError
from lexica.progress import Progress, silent, weighted
from lexica.tagset import RELATIONS
from lexica.translation import UD
from training.card import Card
from training.models import Model
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

_COORDINATED = ("PRED", "SBJ", "OBJ", "ATR", "ADV", "PNOM", "OCOMP", "ATV", "AtvV", "APOS", "ExD")


class Node(NamedTuple):
    id: int
    form: str
    head: int | None
    """The id of the governing word, or 0 for a root."""
    relation: str
    confidence: float | None
    """1 if a person decided the arc, and None if it is the file's."""


def parse(
    project: Project, names: Sequence[str] = (), by: Person = OWNER, progress: Progress = silent
) -> int:
    """Draft the trees of the named texts, or of all. A file's own trees and decisions stay.

    Returns the number of sentences that were parsed.
    """
    by.require(Role.CURATOR)
    with project.database.job():
        with project.database.reading() as transaction:
            chosen = [texts.named(transaction, name) for name in names] or texts.listed(transaction)
            ids = _without_own_trees(transaction, [text.id for text in chosen])
        draft(project, project.model(), ids, progress)
    return len(ids)


def parse_again(project: Project, model: Model, progress: Progress) -> None:
    """Give the sentences that have a parser's tree that of this model."""
    with project.database.reading() as transaction:
        parsed = [text.id for text in texts.listed(transaction) if text.has_trees]
        ids = _without_own_trees(transaction, parsed)
    if can_parse(model.card):
        draft(project, model, ids, progress)


def can_parse(card: Card) -> bool:
    return bool(card.parser) or card.conventions != UD


def draft(project: Project, model: Model, sentence_ids: list[int], progress: Progress) -> None:
    """A sentence that somebody edits meanwhile keeps the tree that the edit gives it."""
    if not sentence_ids:
        return
    with project.database.reading() as transaction:
        total = transaction.value(
            f"SELECT count(*) FROM word WHERE sentence_id {AMONG}", among(sentence_ids)
        )
        owners = transaction.column(
            f"SELECT DISTINCT text_id FROM sentence WHERE id {AMONG}", among(sentence_ids)
        )
    parsed = model.tag(project.bare_sentences(sentence_ids), 1, parse=True)
    try:
        for chunk in weighted(
            progress, chunks(parsed, project.words_at_once), "Parsing", total, size_of
        ):
            with project.database.writing() as transaction:
                words = [word for s in _unedited(transaction, chunk) for word in s.words]
                layers.set_trees(transaction, words)
    finally:
        with project.database.writing() as transaction:
            transaction.sql(f"UPDATE text SET has_trees = 1 WHERE id {AMONG}", among(owners))
            for text_id in owners:
                texts.touch(transaction, text_id)
    project.indexer.current()


def tree(project: Project, word_id: int) -> list[Node]:
    """That of a word's sentence."""
    with project.database.reading() as transaction:
        query = f"SELECT sentence_id FROM word WHERE id = ? AND text_id IN {texts.LIVE}"
        if not (number := transaction.value(query, word_id)):
            raise InputError(f"There is no word {word_id} in this project.")
        words = texts.sentences(Vocabulary(transaction), [number])[number].words
    ids = [0, *(word.id or 0 for word in words)]
    return [
        Node(own, w.form, None if w.head is None else ids[w.head], w.relation, w.tree_confidence)
        for own, w in zip(ids[1:], words, strict=True)
    ]


def relations(project: Project) -> dict[str, str]:
    """Those that people are offered, with what they mean."""
    card = Card.read(project.model_folder())
    if card.conventions == UD:
        return dict.fromkeys(sorted(card.parser.get("relations", "").split()), "")
    return RELATIONS | {f"{name}_CO": f"{RELATIONS[name]}, one of several" for name in _COORDINATED}


def _without_own_trees(transaction: Transaction, text_ids: Collection[int]) -> list[int]:
    query = f"""SELECT id FROM sentence s WHERE text_id {AMONG} AND NOT EXISTS
        (SELECT 1 FROM word WHERE sentence_id = s.id AND head NOT NULL AND tree_percent IS NULL)
        ORDER BY id"""
    return transaction.column(query, among(text_ids))


def _unedited(transaction: Transaction, sentences: list[Sentence]) -> list[Sentence]:
    query = f"SELECT sentence_id FROM word WHERE id {AMONG} AND sentence_id NOT NULL"
    numbers = transaction.column(query, among(s.words[0].id or 0 for s in sentences))
    now = {tuple(word.id for word in s.words) for s in texts.bare_sentences(transaction, numbers)}
    return [s for s in sentences if tuple(word.id for word in s.words) in now]
