"""Replaying review with a gold treebank as the annotator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from corpora.formats.source import Source
from corpora.store import vocabulary
from corpora.store.database import Transaction
from corpora.store.tables import Action, How, State
from lexica.arrays import Array
from lexica.errors import InputError
from lexica.progress import Progress, silent
from lexica.readings import Reading
from workbench import importing, retraining, versions
from workbench.project import Project
from workbench.review import alike, deciding, gauge, queue
from workbench.review.acts import Act

WORKBENCH = "workbench"
ORDERS = (WORKBENCH, "fixed confidence order", "random order", "reading order")
_WORDS_AT_ONCE = 5
_STEPS_TO_A_POINT = 5


class Point(NamedTuple):
    decisions: int
    accuracy: float
    estimate: float | None = None
    """What the gauge said."""


class Standing(NamedTuple):
    """A value for each word that has a gold reading."""

    confidence: Array
    right: Array
    is_open: Array


@dataclass
class Simulation:
    words: int
    target: float
    curves: dict[str, list[Point]] = field(default_factory=dict)

    def needed(self) -> dict[str, int | None]:
        """How many decisions each order takes to reach the target."""
        return {
            order: next((p.decisions for p in curve if p.accuracy >= self.target), None)
            for order, curve in self.curves.items()
        }


def simulate(
    gold: Sequence[Source], *, target: float = gauge.TARGET, retrain_every: int = 1000, conventions: str | None = None,
    progress: Progress = silent,
) -> Simulation:  # fmt: skip
    """In a project of its own, through the real queue, propagation and retraining."""
    with TemporaryDirectory() as folder:
        batch, project = importing.survey(gold), Project(folder, create=True)
        if conventions:
            versions.set_conventions(project, conventions)
        importing.store(project, batch, parse=False, progress=progress)
        annotator = Annotator(project)
        confidence, right, _ = annotator.standing()
        result = Simulation(len(right), target, {WORKBENCH: []})
        orders = (
            np.argsort(confidence, kind="stable"),
            np.random.default_rng(0).permutation(len(right)),
            np.arange(len(right)),
        )
        result.curves |= {
            name: _curve(right[order]) for name, order in zip(ORDERS[1:], orders, strict=True)
        }
        expected = (result.needed()[ORDERS[1]] or 0) // (_WORDS_AT_ONCE * _STEPS_TO_A_POINT) + 1
        result.curves[WORKBENCH] = list(
            progress(annotator.review(target, retrain_every), "Reviewing", expected)
        )
        project.database.close()
    return result


class Annotator:
    """Answers with the readings that a project's files gave."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.decisions = 0
        query = f"SELECT w.id, lemma, tag FROM word w JOIN parse p ON p.id = given_id WHERE state = {State.OPEN}"
        with project.database.reading() as transaction:
            self.gold = {word: Reading(lemma, tag) for word, lemma, tag in transaction.sql(query)}
        if not self.gold:
            raise InputError("No word of these files has a lemma and a tag to answer with.")

    def standing(self) -> Standing:
        with self._project.database.reading() as transaction:
            return _standing(transaction)

    def review(
        self, target: float, retrain_every: int = 0, most: int | None = None
    ) -> Iterator[Point]:
        retrained = 0
        while True:
            point = Point(
                self.decisions,
                float(self.standing().right.mean()),
                gauge.measure(self._project).accuracy,
            )
            yield point
            if point.accuracy >= target or (most and self.decisions >= most):
                return
            if not all(self._step() for _ in range(_STEPS_TO_A_POINT)):
                target = 0
            if retrain_every and self.decisions - retrained >= retrain_every:
                retraining.retrain(self._project)
                retrained = self.decisions

    def _step(self) -> bool:
        """A bulk acceptance counts once for each word that was shown."""
        words = queue.next_words(self._project, _WORDS_AT_ONCE)
        self._answer(words, How.CHOSEN)
        for word in words:
            self._answer(
                [case.word for case in alike.cases(self._project, word) if case.is_likely],
                How.PROPAGATED,
            )
        return bool(words)

    def _answer(self, words: list[int], how: How) -> None:
        acts = [
            Act(Action.DECIDE, [w], [self.gold[w]], how)
            if w in self.gold
            else Act(Action.SKIP, [w])
            for w in words
        ]
        self.decisions += sum(word in self.gold for word in words)
        if acts:
            deciding.decide(self._project, acts)


def _standing(transaction: Transaction) -> Standing:
    query = f"""SELECT confidence, given_id, decided_id, substr(coalesce(adjusted, prediction), 1, 6) FROM word
        WHERE given_id NOT NULL AND state != {State.FIXED}"""
    rows = transaction.sql(query).fetchall()
    right = [
        given == (decided or vocabulary.PAIR.unpack(best)[0]) for _, given, decided, best in rows
    ]
    return Standing(
        np.array([row[0] for row in rows]), np.array(right), np.array([not row[2] for row in rows])
    )


def _curve(right: Array) -> list[Point]:
    accuracy = (right.sum() + np.append(0, np.cumsum(~right))) / len(right)
    return [Point(at, float(accuracy[at])) for at in [0, *(np.flatnonzero(~right) + 1).tolist()]]
