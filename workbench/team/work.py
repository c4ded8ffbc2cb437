"""Who is to review what: assignments, blind double annotation, and words that are in hand."""

import time
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from sqlmodel import select

from corpora.store import log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Assignment, State
from lexica.errors import InputError
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

LEASE_SECONDS = 120
"""An open review page renews its words every few seconds."""


class Task(NamedTuple):
    id: int
    user: str
    text: str
    first: str
    last: str


def assign(
    project: Project, user: str, text: str, first: str = "", last: str = "", by: Person = OWNER
) -> None:
    by.require(Role.CURATOR)
    if not project.passage(text, first, last):
        raise InputError(
            f"There are no words from {first} to {last}. Name the earlier place first."
        )
    with project.database.writing() as transaction:
        if not transaction.value("SELECT 1 FROM user WHERE name = ? AND password != ''", user):
            raise InputError(f"“{user}” has no account. `users add` makes one.")
        transaction.orm.add(
            Assignment(user=user, text_id=texts.named(transaction, text).id, first=first, last=last)
        )


def unassign(project: Project, task: int, by: Person = OWNER) -> None:
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        if not transaction.sql("DELETE FROM assignment WHERE id = ?", task).rowcount:
            raise InputError(f"There is no assignment {task}.")


def tasks(project: Project) -> list[Task]:
    with project.database.reading() as transaction:
        query = """SELECT a.id, user, t.title, first, last
            FROM assignment a JOIN text t ON t.id = text_id WHERE status = 'live'"""
        return list(map(Task._make, transaction.sql(query)))


def scope(project: Project, person: Person) -> str:
    """An SQL condition on the word `w`: it is assigned to the person, or else to nobody.

    A curator with no assignment may review anything.
    """
    with project.database.reading() as transaction:
        live = {text.id: text.name for text in texts.listed(transaction)} if person.name else {}
        assigned = (
            [a for a in transaction.orm.exec(select(Assignment)) if a.text_id in live]
            if live
            else []
        )
    if own := [assignment for assignment in assigned if assignment.user == person.name]:
        return f"({' OR '.join(_covers(project, a, live[a.text_id]) for a in own)})"
    if not assigned or person.is_at_least(Role.CURATOR):
        return "1"
    return f"NOT ({' OR '.join(_covers(project, a, live[a.text_id]) for a in assigned)})"


def is_doubled(word_id: int, share: float) -> bool:
    """Whether two annotators are to answer for a word, each without seeing the other's answer."""
    return crc32(str(word_id).encode()) < share * 2**32


def free(transaction: Transaction, person: Person, word_ids: Sequence[int]) -> list[int]:
    """Those of the words that are not in the hands of others, or of two others if doubled."""
    if not person.name:
        return list(word_ids)
    holders = transaction.sql(
        f"""SELECT word_id, count(*) FROM (
            SELECT word_id, who FROM lease WHERE word_id {AMONG} AND until > ? UNION
            SELECT word_id, who FROM decision d WHERE word_id {AMONG} AND is_blind AND ? AND {log.STANDING}
        ) WHERE who != ? GROUP BY word_id""",
        *(
            among(word_ids),
            time.time(),
            among(word_ids),
            person.role == Role.ANNOTATOR,
            person.name,
        ),
    )
    share = transaction.setting("double", 0) if person.role == Role.ANNOTATOR else 0
    taken = {word for word, others in holders if others > is_doubled(word, share)}
    # A word may have been decided, and so let go, since the caller found it open.
    taken.update(
        transaction.column(
            f"SELECT id FROM word WHERE id {AMONG} AND state = {State.VERIFIED}", among(word_ids)
        )
    )
    return [word for word in word_ids if word not in taken]


def lease(transaction: Transaction, person: Person, word_ids: Sequence[int]) -> None:
    until = time.time() + LEASE_SECONDS
    transaction.sql("DELETE FROM lease WHERE until < ?", time.time())
    transaction.sql(
        "UPDATE lease SET until = ?1 WHERE who = ?2 AND until < ?1 - 30", until, person.name
    )
    transaction.many(
        "REPLACE INTO lease VALUES (?, ?, ?)", [(word, person.name, until) for word in word_ids]
    )


def release(project: Project, person: Person) -> None:
    if person.name:
        with project.database.writing() as transaction:
            transaction.sql("DELETE FROM lease WHERE who = ?", person.name)


def _covers(project: Project, assignment: Assignment, name: str) -> str:
    """Only numbers go into the SQL."""
    whole = f"w.text_id = {assignment.text_id:d}"
    if not assignment.first and not assignment.last:
        return whole
    try:
        citations = project.passage(name, assignment.first, assignment.last).citation_ids()
    except InputError:  # a corrected edition no longer has the passage
        return "0"
    return f"({whole} AND w.citation_id IN ({', '.join(f'{number:d}' for number in citations)}))"
