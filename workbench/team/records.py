"""What the log tells of a team's work, and taking some of that work back."""

from collections import Counter
from datetime import UTC, datetime
from itertools import combinations, groupby
from typing import NamedTuple

from corpora.store import layers, log
from corpora.store.database import Transaction
from corpora.store.tables import Action, Layer, State
from corpora.store.vocabulary import Vocabulary
from lexica import tagset
from workbench.project import Project
from workbench.review import deciding
from workbench.team.people import OWNER, Person, Role


class Event(NamedTuple):
    at: str
    who: str
    action: str
    lemma: str
    tag: str
    how: str
    comment: str
    undone: bool


class Agreement(NamedTuple):
    feature: str
    pairs: int
    percent: float
    kappa: float | None


class Day(NamedTuple):
    day: str
    who: str
    decisions: int
    minutes: float


def history(project: Project, word_id: int, by: Person = OWNER) -> list[Event]:
    """Annotators see a colleague's blind answer only once the word is settled."""
    with project.database.reading() as transaction:
        vocabulary = Vocabulary(transaction)
        entries = log.select(transaction, "word_id = ?", word_id)
        settled = (
            transaction.value("SELECT state FROM word WHERE id = ?", word_id) == State.VERIFIED
        )
        undone = {entry.undoes for entry in entries}
        return [
            Event(
                datetime.fromtimestamp(entry.at, UTC).isoformat(timespec="seconds"), entry.who,
                entry.action if entry.layer == Layer.READING else entry.layer,
                *(vocabulary.readings[entry.parse_id] if entry.parse_id else ("", "")),
                entry.how + ", carried over" * bool(entry.carried_from) if entry.parse_id else "",
                _remark(transaction, entry), entry.id in undone,
            )
            for entry in entries
            if entry.action != Action.UNDO
            and (settled or entry.who == by.name or by.is_at_least(Role.CURATOR) or not entry.is_blind)
        ]  # fmt: skip


def agreement(project: Project, by: Person = OWNER) -> list[Agreement]:
    """Between blind answers on the same word. Kappa takes chance from all answers together."""
    by.require(Role.CURATOR)
    with project.database.reading() as transaction:
        readings = Vocabulary(transaction).readings
        entries = log.standing(
            transaction, "is_blind AND parse_id IS NOT NULL AND carried_from IS NULL"
        )
        pairs = [
            pair
            for _, of_word in groupby(entries, lambda entry: entry.word_id)
            for pair in combinations(
                {e.who: readings[e.parse_id or 0] for e in of_word}.values(), 2
            )
        ]
    by_feature = {
        "lemma and tag": [("+".join(a), "+".join(b)) for a, b in pairs],
        "lemma": [(a.lemma, b.lemma) for a, b in pairs],
    }
    for a, b in pairs:
        first, second = tagset.words(a.tag), tagset.words(b.tag)
        for name in first | second:
            by_feature.setdefault(name, []).append((first.get(name, ""), second.get(name, "")))
    return [_agreement(name, values) for name, values in by_feature.items() if values]


def pace(project: Project) -> list[Day]:
    """A pause of more than two minutes does not count as work."""
    query = f"""SELECT date(at, 'unixepoch', 'localtime'), who, count(*), total(CASE WHEN gap < 120 THEN gap END) / 60
        FROM (SELECT at, who, at - lag(at) OVER (PARTITION BY who ORDER BY id) AS gap FROM decision d
            WHERE action = 'decide' AND how != 'imported' AND carried_from IS NULL AND {log.STANDING})
        GROUP BY 1, 2 ORDER BY 1, 2"""
    with project.database.reading() as transaction:
        return list(map(Day._make, transaction.sql(query)))


def revert(project: Project, who: str, since: datetime, until: datetime, by: Person = OWNER) -> int:
    """Undo all that a person did in a time, and say how many entries that was."""
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        entries = log.standing(
            transaction, "who = ? AND at BETWEEN ? AND ?", who, since.timestamp(), until.timestamp()
        )
        log.undo(transaction, entries, log.new_act(), by.name)
        layers.settle(transaction, {entry.word_id for entry in entries})
    deciding.follow_up(project, [entry.word_id for entry in entries])
    return sum(entry.carried_from is None for entry in entries)


def _remark(transaction: Transaction, entry: log.Entry) -> str:
    if entry.layer == Layer.READING:
        return entry.comment
    if entry.layer == Layer.NAME:
        return entry.value or "none"
    query = "SELECT f.form FROM word w JOIN form f ON f.id = w.form_id WHERE w.id = ?"
    return f"{entry.value} of {transaction.value(query, entry.head_id) or 'the root'}"


def _agreement(feature: str, pairs: list[tuple[str, str]]) -> Agreement:
    observed = sum(a == b for a, b in pairs) / len(pairs)
    chance = sum(
        (count / len(pairs) / 2) ** 2
        for count in Counter(v for pair in pairs for v in pair).values()
    )
    kappa = round((observed - chance) / (1 - chance), 3) if chance < 1 else None
    return Agreement(feature, len(pairs), round(100 * observed, 1), kappa)
