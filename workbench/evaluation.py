"""A report on how well a model tags a gold treebank."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from corpora import formats
from corpora.formats.source import Source
from lexica.errors import InputError
from lexica.progress import Progress, silent
from lexica.translation import UD
from training import scoring, treebanks
from training.models import Model
from training.scoring import Outcome

_CONFUSIONS = 20
_POINTS = 50


def evaluate(
    model: Model, gold: Sequence[Source], progress: Progress = silent, *, parse: bool = False
) -> dict[str, Any]:
    universal = model.card.conventions == UD
    texts = treebanks.texts(d for source in gold for d in formats.read(source, universal=universal))
    outcomes = list(scoring.outcomes(model, progress(texts, "Tagging")))
    if not outcomes:
        raise InputError(
            "There is nothing to score: no word of these files has both a lemma and a tag."
        )

    def by(group: Callable[[Outcome], str]) -> dict[str, dict[str, float]]:
        groups = defaultdict(list)
        for outcome in outcomes:
            groups[group(outcome)].append(outcome)
        return {name: scoring.figures(members) for name, members in groups.items()}

    curve = scoring.review_curve(outcomes)
    return {
        **scoring.figures(outcomes),
        **(scoring.attachment(model, texts) if parse else {}),
        "by_work": by(lambda outcome: outcome.work),
        "by_word": by(lambda outcome: scoring.familiarity(outcome.form, model.lexicon)),
        "by_feature": scoring.by_feature(outcomes),
        "confusions": scoring.confusions((o.gold.tag, o.best.tag) for o in outcomes)[:_CONFUSIONS],
        "calibration": [
            (round(100 * stated, 2), round(100 * true, 2))
            for stated, true, _ in scoring.calibration_bins(outcomes)
        ],
        "review_curve": [
            (100 * n / _POINTS, round(100 * float(curve[n * len(outcomes) // _POINTS]), 2))
            for n in range(_POINTS + 1)
        ],
    }


def plot(report: dict[str, Any], path: Path) -> None:
    from workbench import charts

    perfect = [(stated, stated) for stated, _ in report["calibration"]]
    charts.save(
        path,
        charts.lines(
            {"the model": report["calibration"], "perfect": perfect},
            "confidence, %",
            "right, %",
            points=True,
            title="Calibration",
        ),
        charts.lines(
            {"": report["review_curve"]},
            "words reviewed, least sure first, %",
            "right, %",
            title="Review",
        ),
    )
