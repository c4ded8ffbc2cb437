"""Making a model's folder, whatever the engine."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import numpy as np

from lexica import arrays
from lexica.counts import Counts
from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.progress import Progress, silent
from lexica.translation import PERSEUS, UD
from training import calibration, harmonising, models, scoring, surface, taggers, treebanks
from training import card as cards
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.models import Model
from training.taggers import NEURAL, Material
from training.treebanks import Text

PARTS = 24
"""A small treebank is cut into this many passages."""
_HELD_OUT_EVERY = 12
_ENOUGH_TO_HOLD_OUT = 10_000


def train(
    folder: Path,
    card: Card,
    material: Material,
    *,
    dev: Sequence[Text] = (),
    lexicon: Lexicon | None = None,
    parse: bool = False,
    progress: Progress = silent,
) -> Card:
    """Train from scratch. The folder is a model only once all is done, as the card comes last.

    Without `dev`, a twelfth of the gold is held out to calibrate on, if there is enough of it.
    A `lexicon` is copied into the model; without one, it uses the shipped lexicon.
    With `parse`, a neural model also learns the treebank's syntax, if it has any.
    """
    engine = taggers.engine(card.engine)
    if not treebanks.size(material.gold):
        raise InputError("There is nothing to learn from: no word has both a lemma and a tag.")
    if (material.agdt or material.silver or material.vectors) and card.engine != NEURAL:
        raise InputError(
            f"Only the neural engine learns from --silver, --agdt and --vectors, not {card.engine}."
        )
    if card.conventions == UD and (card.engine != NEURAL or material.agdt or material.silver):
        raise InputError("UD tags are learned by the neural engine, without --silver and --agdt.")
    if (folder / cards.FILE).exists():
        raise InputError(
            f"{folder} already holds a model. Name another folder, or delete this one."
        )
    folder.mkdir(parents=True, exist_ok=True)
    if lexicon:
        lexicon.save(folder / models.LEXICON)
    harmonising.harmonise(material.silver, material.gold)
    harmonising.drop_homonym_digits(material.agdt)
    gold = treebanks.in_parts(material.gold, PARTS)
    counted = {card.conventions: [*gold, *material.silver]}
    gold, held = (gold, []) if dev else _hold_out(gold)
    agdt, held_agdt = _hold_out(treebanks.in_parts(material.agdt, PARTS))
    if agdt:
        counted[PERSEUS] = agdt + held_agdt
    base = models.base_lexicon(folder)
    write_readings(folder, {c: _uncounted(of, base.in_conventions(c)) for c, of in counted.items()})
    rules = Lemmatiser.learn(treebanks.count(gold)).rules
    _write_json(folder / models.LEMMA_RULES, rules)
    material = replace(material, gold=gold, agdt=agdt)
    kinds = {"gold": gold, "silver": material.silver, "agdt": agdt}
    card.data = {kind: n for kind, of in kinds.items() if (n := treebanks.size(of))}
    whole = models.lexicon_of(folder, card.conventions)
    known = whole.without(treebanks.count(held))
    engine.train(folder, card, known, material, progress)
    if parse and card.engine == NEURAL and any(e.has_tree for t in gold for e in t.examples):
        from training.syntax import course

        course.train(folder, card, known, material, progress)
    for checkpoint in folder.glob("checkpoint-*"):
        checkpoint.unlink()
    calibrate(folder, card, card.conventions, dev or held, left_out=held)
    if agdt:
        calibrate(folder, card, PERSEUS, held_agdt, left_out=held_agdt)
    return finish(folder, card)


def calibrate(
    folder: Path,
    card: Card,
    conventions: str,
    texts: Sequence[Text],
    *,
    left_out: Sequence[Text],
    inertia: float = calibration.PRIOR,
) -> None:
    """Fit the card's calibration to texts that were not trained on, and record their scores."""
    before = card.calibration.setdefault(conventions, [])
    lexicon = models.lexicon_of(folder, conventions).without(treebanks.count(left_out))
    model = Model.of(folder, replace(card, conventions=conventions), lexicon)
    tokens = surface.of(conventions)
    shown = (
        [pair for pair in zip(e.forms, e.readings, strict=True) if tokens.is_read(pair[0])]
        for text in texts
        for e in text.examples
    )
    sentences = list(filter(None, shown))
    words = list(chain.from_iterable(sentences))
    scored = np.array([bool(gold) and not tokens.certain_reading(form) for form, gold in words])
    if not scored.any():
        return
    ranking = model.tagger.rank([[form for form, _ in sentence] for sentence in sentences], 1)
    right = np.array(
        [gold == best for (_, gold), best in zip(words, ranking.readings, strict=True)]
    )
    ranking = taggers.Ranking([], *(part[scored] for part in ranking[1:]))
    card.calibration[conventions] = calibration.fit(ranking, right[scored], before, inertia)
    card.scores[conventions] = scoring.figures(list(scoring.outcomes(model, texts)))
    if card.parser:
        card.scores[conventions] |= scoring.attachment(model, texts)


def finish(folder: Path, card: Card) -> Card:
    card.created = datetime.now(UTC).isoformat(timespec="seconds")
    card.write(folder)
    return card


def write_readings(folder: Path, by_conventions: dict[str, Counts]) -> None:
    rows = {
        conventions: [
            (key, *reading, *times)
            for key in sorted(counts)
            for reading, times in counts.of(key).items()
        ]
        for conventions, counts in by_conventions.items()
    }
    _write_json(folder / models.READINGS, rows)


def _uncounted(texts: Sequence[Text], lexicon: Lexicon) -> Counts:
    """What the texts attest and the lexicon does not know of."""
    documents = lexicon.documents
    counts = treebanks.count(text for text in texts if text.name not in documents)
    again = treebanks.count(text for text in texts if text.name in documents and not text.silver)
    for key, readings in again.gold.items():
        listed = {entry.reading for entry in lexicon.listed(key)}
        for reading in sorted(readings.keys() - listed):
            counts.add(key, reading, readings[reading])
    return counts


def _hold_out(texts: list[Text]) -> tuple[list[Text], list[Text]]:
    if treebanks.size(texts) < _ENOUGH_TO_HOLD_OUT:
        return texts, []
    kept = [text for number, text in enumerate(texts, 1) if number % _HELD_OUT_EVERY]
    return kept, texts[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]


def _write_json(path: Path, value: object) -> None:
    arrays.write_whole(
        path, [json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()]
    )
