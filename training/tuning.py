"""A new model from an old one and a project's decisions. It needs none of our training data."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexica.progress import Progress, silent
from lexica.readings import Reading
from training import models, scoring, trainer, treebanks
from training.card import Card
from training.models import Model
from training.treebanks import Text

_SAMPLE_SENTENCES = 150
_LEAST_TO_COMPARE = 30
# Reviewed words are the hard ones, so the parent's calibration gives way only slowly.
_CALIBRATION_PRIOR = 150.0


def fine_tune(
    folder: Path,
    parent: Path,
    conventions: str,
    decided: Text,
    held_out: Text,
    progress: Progress = silent,
) -> Card:
    """Only the readings and arcs that are given count in the loss. The new lexicon has the held-out ones too."""
    from training.syntax import course as syntax_course
    from training.taggers.neural import course, weights

    folder.mkdir(parents=True)
    for name in (models.LEXICON, models.LEMMA_RULES, models.PARSER):
        if (parent / name).exists():
            shutil.copyfile(parent / name, folder / name)
    card = Card.read(parent)
    card = replace(
        card, conventions=conventions, data={"decisions": treebanks.size([decided])}, scores={}
    )
    card.calibration = {conventions: card.calibration[conventions]}
    counts = treebanks.count([decided, held_out])
    for key, entry in models.learned_readings(parent, conventions).entries:
        counts.add(key, Reading(*entry[:2]), entry.gold)
        counts.add(key, Reading(*entry[:2]), entry.silver, silver=True)
    trainer.write_readings(folder, {conventions: counts})
    lexicon = models.lexicon_of(folder, conventions).without(treebanks.count([held_out]))
    if treebanks.size([decided]):
        parts = treebanks.in_parts([decided], trainer.PARTS)
        course.fine_tune(folder, card, parent, lexicon, parts, progress)
    else:
        shutil.copyfile(parent / weights.FILE, folder / weights.FILE)
    if card.parser and any(example.has_tree for example in decided.examples):
        syntax_course.fine_tune(folder, card, lexicon, [decided], progress)
    trainer.calibrate(
        folder, card, conventions, [held_out], left_out=[held_out], inertia=_CALIBRATION_PRIOR
    )
    return trainer.finish(folder, card)


def nearest_conventions(parent: Path, current: str, decided: Text) -> str:
    """Those of the parent's conventions in which it agrees clearly best with the decisions."""
    step = max(len(decided.examples) // _SAMPLE_SENTENCES, 1)
    sample = [decided._replace(examples=decided.examples[::step])]
    known = Card.read(parent).calibration
    if len(known) < 2 or treebanks.size(sample) < _LEAST_TO_COMPARE:
        return current
    errors = {name: 100 - accuracy(Model.open(parent, name), sample) for name in known}
    return min(errors, key=lambda name: errors[name] * (1 if name == current else 1.25))


def accuracy(model: Model, texts: Sequence[Text]) -> float:
    """The percentage of words with lemma and tag right."""
    outcomes = list(scoring.outcomes(model, texts, 1))
    return round(
        100 * sum(outcome.gold == outcome.best for outcome in outcomes) / max(len(outcomes), 1), 2
    )
