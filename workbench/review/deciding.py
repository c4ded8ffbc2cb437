"""Recording what people decide."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from corpora.store import layers, log
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, Layer, State, Status
from corpora.store.vocabulary import Vocabulary
from lexica import spelling, tagset
from lexica.errors import InputError
from lexica.readings import Reading
from lexica.tagset import AGDT
from workbench import lookups, naming
from workbench.project import Project
from workbench.review import influence, marking
from workbench.review.acts import Act
from workbench.team import work
from workbench.team.people import OWNER, Person, Role

LONGEST_LEMMA = 80


class Receipt(NamedTuple):
    words: set[int]
    refused: dict[str, str]
    """The cause for each act that has no effect."""


def record(project: Project, acts: Sequence[Act], person: Person = OWNER) -> Receipt:
    """Store the sound acts, in order. They are on the disk when this returns."""
    receipt, universal = Receipt(set(), {}), project.is_universal
    with project.database.writing() as transaction:
        for act in acts:
            try:
                receipt.words.update(_record(transaction, act, person, universal=universal))
                _require_in_the_text(transaction, act.words)
            except InputError as error:
                receipt.refused[act.id] = str(error)
    return receipt


def decide(project: Project, acts: Sequence[Act], person: Person = OWNER) -> None:
    """Store all of the acts or none, and let them bear on the open words."""
    universal = project.is_universal
    with project.database.writing() as transaction:
        words = {
            word for act in acts for word in _record(transaction, act, person, universal=universal)
        }
        _require_in_the_text(transaction, [word for act in acts for word in act.words])
    follow_up(project, words)


def follow_up(project: Project, word_ids: Collection[int]) -> None:
    """Let new readings bear on the open words and on the names beside them."""
    influence.spread(project, word_ids)
    naming.refresh(project, word_ids)


def last_act(project: Project, person: Person = OWNER) -> str:
    """The id of the person's latest act that can be undone."""
    query = f"""SELECT act FROM decision d WHERE who = ? AND how != 'imported' AND carried_from IS NULL
        AND {log.STANDING} ORDER BY id DESC LIMIT 1"""
    with project.database.reading() as transaction:
        if not (act := transaction.value(query, person.name)):
            raise InputError("There is no decision to undo.")
    return str(act)


def checked(lemma: str, tag: str) -> Reading:
    """A reading as somebody typed it. The lemma of a Greek word may be in Beta Code."""
    if fault := tagset.of(tag).fault(tag):
        raise InputError(f"“{tag}” is no tag: {fault}.")
    is_greek = tagset.of(tag) is AGDT and tagset.is_word(tag) and tag != AGDT.numeral
    lemma = lookups.lemma(lemma) if is_greek else spelling.clean_lemma(lemma)
    if not 0 < len(lemma) <= LONGEST_LEMMA or not lemma.isprintable():
        raise InputError(f"A lemma has from 1 to {LONGEST_LEMMA} printable characters.")
    return Reading(lemma, tag)


def _record(transaction: Transaction, act: Act, person: Person, *, universal: bool) -> list[int]:
    """A refused act leaves nothing behind."""
    if act.action == Action.UNDO:
        return _undo(transaction, act, person)
    if transaction.value("SELECT 1 FROM decision WHERE act = ?", act.id):
        return act.words
    query = f"SELECT w.id, w.state FROM word w JOIN text t ON t.id = w.text_id WHERE w.id {AMONG} AND t.status != ?"
    states = dict(transaction.sql(query, among(act.words), Status.INCOMING))
    if not act.words:
        raise InputError("Name a word to act on.")
    if missing := [word for word in act.words if word not in states]:
        raise InputError(f"There is no word {missing[0]} in this project.")
    if act.arcs or act.entities:
        return marking.record(transaction, act, person)
    readings: list[Reading | None] = [None]
    if act.action == Action.DECIDE:
        if len(act.readings) not in (1, len(act.words)):
            raise InputError("A decision needs one reading for all its words, or one for each.")
        readings = [checked(*reading) for reading in act.readings]
        if foreign := [r.tag for r in act.readings if (tagset.of(r.tag) is AGDT) == universal]:
            like = "NOUN|Case=Nom|Number=Sing" if universal else "n-s---mn-"
            raise InputError(
                f"“{foreign[0]}” is no tag of this project, whose tags are like {like}."
            )
        _refuse_second_thoughts(transaction, act.words, person)
    ids = Vocabulary(transaction).reading_ids
    is_final = person.is_at_least(Role.CURATOR)
    share = 0 if is_final else transaction.setting("double", 0)
    entries = [
        log.Entry(
            act.id, word, act.action, reading and ids[reading], act.how, person.name, is_final,
            bool(reading) and states[word] != State.VERIFIED and work.is_doubled(word, share), act.comment,
        )
        for word, reading in zip(act.words, readings * len(act.words), strict=False)
    ]  # fmt: skip
    log.append(transaction, entries)
    transaction.sql(
        f"DELETE FROM lease WHERE who = ? AND word_id {AMONG}", person.name, among(act.words)
    )
    return act.words


def _undo(transaction: Transaction, act: Act, person: Person) -> list[int]:
    entries = log.standing(transaction, "act = ?", act.undoes)
    if any(entry.who != person.name for entry in entries):
        person.require(Role.CURATOR)
    words = [entry.word_id for entry in entries]
    _refuse_second_thoughts(
        transaction, [entry.word_id for entry in entries if entry.is_blind], person
    )
    log.undo(transaction, entries, act.id, person.name)
    layers.settle(transaction, [entry.word_id for entry in entries if entry.layer != Layer.READING])
    return words


def _require_in_the_text(transaction: Transaction, words: list[int]) -> None:
    """A browser may still show a word that an edit or a corrected edition has since retired."""
    query = f"""SELECT f.form FROM word w JOIN text t ON t.id = w.text_id JOIN form f ON f.id = w.form_id
        WHERE w.id {AMONG} AND (w.state = {State.RETIRED} OR t.status = '{Status.REPLACED}')"""
    if form := transaction.value(query, among(words)):
        raise InputError(
            f"The text around {form} was changed meanwhile, so the word must be decided anew."
        )


def _refuse_second_thoughts(transaction: Transaction, words: list[int], person: Person) -> None:
    """Once both blind answers are in, the word's state gives the colleague's away."""
    if person.role != Role.ANNOTATOR:
        return
    answered = f"""SELECT 1 FROM decision d WHERE word_id {AMONG} AND is_blind AND {log.STANDING}
        GROUP BY word_id HAVING count(DISTINCT who) > 1 AND max(who = ?)"""
    if transaction.value(answered, among(words), person.name):
        raise InputError(
            "Both blind answers for this word are in. Flag it to have the curator look."
        )
