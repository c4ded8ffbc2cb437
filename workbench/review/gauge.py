"""How accurate a corpus is by the tagger's own confidence, and what it takes to reach a target."""

from dataclasses import dataclass
from math import ceil

from corpora.store import texts
from corpora.store.tables import CERTAIN, State
from workbench.project import Project

TARGET = 0.99


@dataclass(frozen=True)
class Gauge:
    words: int
    verified: int
    flagged: int
    """Or disputed."""
    accuracy: float
    """The expected share of words with the right lemma and tag."""
    target: float
    remaining: int
    """How many more words to review, the least sure first, to reach the target."""


def measure(project: Project, text: int | None = None, target: float | None = None) -> Gauge:
    with project.database.reading() as transaction:
        target = target or transaction.setting("target", TARGET)
        rows = transaction.sql(
            f"""SELECT state, percent, sum(words), sum(confidence) FROM tally WHERE words
            AND text_id IN {f"({text:d})" if text else texts.LIVE} GROUP BY percent, state ORDER BY percent"""
        ).fetchall()
    return _gauge(rows, target or TARGET)


def by_text(project: Project) -> dict[int, Gauge]:
    with project.database.reading() as transaction:
        target = transaction.setting("target", TARGET)
        rows: dict[int, list[tuple[int, int, int, int]]] = {}
        query = (
            f"SELECT * FROM tally WHERE words AND text_id IN {texts.LIVE} ORDER BY text_id, percent"
        )
        for text, *row in transaction.sql(query):
            rows.setdefault(text, []).append(tuple(row))
    return {text: _gauge(of_text, target) for text, of_text in rows.items()}


def _gauge(rows: list[tuple[int, int, int, int]], target: float) -> Gauge:
    def count(*states: State) -> int:
        return sum(words for state, _, words, _ in rows if state in states)

    unverified = (State.OPEN, State.FLAGGED, State.DISPUTED)
    bins = [
        (words, words - sure / CERTAIN) for state, _, words, sure in rows if state in unverified
    ]
    total, errors = count(State.VERIFIED, *unverified), sum(wrong for _, wrong in bins)
    excess, remaining = errors - (1 - target) * total, 0
    for words, wrong in bins:
        if excess > 1e-9:
            remaining += min(words, ceil(words * excess / wrong)) if wrong else words
            excess -= wrong
    accuracy = round(1 - errors / max(total, 1), 4)
    return Gauge(
        total,
        count(State.VERIFIED),
        count(State.FLAGGED, State.DISPUTED),
        accuracy,
        target,
        remaining,
    )
