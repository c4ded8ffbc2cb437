"""What decisions and retraining bring, and whether the gauge and the audit tell the truth."""

import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import common
from corpora.formats.source import Source
from corpora.store.tables import Action
from training import models, tuning
from workbench import importing, retraining, simulation
from workbench.project import Project
from workbench.review import audit, deciding
from workbench.review.acts import Act

DECISIONS = 2000


@contextmanager
def project_of(data: Path, name: str) -> Iterator[tuple[Project, simulation.Annotator]]:
    with TemporaryDirectory() as folder:
        importing.store(
            project := Project(folder, create=True),
            importing.survey([Source.of(common.treebank(data, name))]),
        )
        yield project, simulation.Annotator(project)


def habits(data: Path) -> Iterator[list[object]]:
    """Errors among the words that are still unreviewed at the end."""
    dev = common.texts(data, "dev")
    for name in ("grc_perseus-test", "test"):
        with project_of(data, name) as (project, annotator):
            before = annotator.standing()
            if name == "test":
                list(annotator.review(1, most=DECISIONS))
            else:
                first = sorted(annotator.gold)[:DECISIONS]
                deciding.decide(
                    project, [Act(Action.DECIDE, first, [annotator.gold[word] for word in first])]
                )
            at_once, start = annotator.standing(), time.perf_counter()
            retraining.retrain(project)
            seconds, after = time.perf_counter() - start, annotator.standing()
            errors = [
                int((~standing.right & after.is_open).sum())
                for standing in (before, at_once, after)
            ]
            gain = tuning.accuracy(
                models.Model.open(project.model_folder()), dev
            ) - tuning.accuracy(project.model("shipped"), dev)
            yield [
                f"`{name}`",
                *errors,
                100 * (1 - errors[2] / errors[0]),
                gain if name == "test" else "",
                round(seconds),
            ]


def simulated(data: Path) -> Iterator[list[object]]:
    result = simulation.simulate(
        [Source.of(common.treebank(data, "test"))], retrain_every=DECISIONS
    )
    yield from map(list, result.needed().items())
    yield [
        "the gauge’s largest error on the way, points",
        100 * max(abs(p.accuracy - p.estimate) for p in result.curves[simulation.WORKBENCH]),
    ]


def audits(data: Path) -> Iterator[list[object]]:
    with project_of(data, "test") as (_, annotator):
        right = annotator.standing().right
    samples = (right[audit.sample(range(len(right)), audit.SIZE, seed)] for seed in range(200))
    intervals = [
        audit.estimate(int((~sample).sum()), audit.SIZE, len(right), 0) for sample in samples
    ]
    held = sum(low <= np.mean(right) <= high for _, low, high in intervals)
    yield [int(held), statistics.mean(50 * (high - low) for _, low, high in intervals)]


if __name__ == "__main__":
    common.main(
        __doc__,
        habits=(
            (
                "2,000 decisions on",
                "errors before",
                "at once",
                "retrained",
                "fewer, %",
                "`dev`, points",
                "retraining, s",
            ),
            habits,
        ),
        simulate=(("`simulate` on `test`", "decisions to 99%"), simulated),
        audits=(("of 200 intervals hold the truth", "mean half-width, points"), audits),
    )
