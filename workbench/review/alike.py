"""The open words on which the tagger has probably made the mistake that was just corrected."""

from typing import NamedTuple

from corpora.store import texts, vocabulary
from corpora.store.database import AMONG, among
from corpora.store.tables import State
from workbench.project import Project
from workbench.team import work
from workbench.team.people import OWNER, Person

MOST = 40
_CANDIDATES = 600
_LIKELY = 0.5


class Case(NamedTuple):
    word: int
    is_likely: bool
    """Whether the correction is offered for it unless the person says no."""


def cases(project: Project, word_id: int, person: Person = OWNER) -> list[Case]:
    """Words with the same form and the same wrong reading, those in a like context first."""
    neighbour = "(SELECT form_id FROM word n WHERE n.sentence_id = w.sentence_id AND n.position = w.position {})"
    columns = f"""w.id, w.prediction, coalesce(w.adjusted, w.prediction),
        {neighbour.format("- 1")}, {neighbour.format("+ 1")}"""
    scope = work.scope(project, person)
    with project.database.reading() as transaction:
        row = transaction.sql(
            f"SELECT w.decided_id, f.key, {columns} FROM word w JOIN form f ON f.id = w.form_id WHERE w.id = ?",
            word_id,
        ).fetchone()
        if not row or not row[0] or (wrong := next(iter(vocabulary.unpack(row[3])))) == row[0]:
            return []
        forms = transaction.column("SELECT id FROM form WHERE key = ?", row[1])
        others = transaction.sql(
            f"""SELECT {columns} FROM word w WHERE w.form_id {AMONG} AND w.state = {State.OPEN}
            AND +w.text_id IN {texts.LIVE} AND {scope} ORDER BY w.confidence LIMIT {_CANDIDATES}""",
            among(forms),
        )
        scored = {}
        for word, prediction, adjusted, before, after in others.fetchall():
            if next(iter(vocabulary.unpack(prediction))) == wrong:
                chance = vocabulary.unpack(adjusted).get(row[0], 0)
                likeness = chance + 0.2 * (before == row[5]) + 0.2 * (after == row[6])
                scored[word] = likeness
        free = work.free(
            transaction, person, [word for word, likeness in scored.items() if likeness >= 0.2]
        )
    return [
        Case(word, scored[word] >= _LIKELY)
        for word in sorted(free, key=lambda w: -scored[w])[:MOST]
    ]
