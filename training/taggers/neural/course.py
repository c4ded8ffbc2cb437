"""What the tagger is taught."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from lexica.lexicon import Lexicon, Match
from lexica.progress import Progress
from lexica.translation import PERSEUS
from training import treebanks
from training.card import Card
from training.taggers import Material
from training.taggers.neural import features, schedule, weights
from training.taggers.neural.features import FormCache
from training.taggers.neural.fitting import Fitter, Reader, part_way_back
from training.taggers.neural.lessons import Teacher
from training.taggers.neural.network import (
    OTHER_CONVENTIONS,
    SILVER,
    Network,
    Sizes,
    has_bfloat16,
    source_of,
)
from training.taggers.neural.schedule import Plan
from training.treebanks import Text
from training.vectors import Vectors

_SMALL = Sizes(buckets=1 << 15, hidden=96, form=128, attention=32, output=96)
_SMALL_TREEBANK = 50_000
_MOST_VECTORS = 30_000
_VARIANTS = 3
"""How many differently roughened copies of the gold the passes go through in turn."""


TUNING = Plan(epochs=8, batch=2000, rate=5e-4, dropout=0.15, string_rate=3.0, decay=1.0)
_TUNING_TOKENS = 100_000


def train(
    folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
) -> None:
    """The kinds of material are mixed evenly. A run that was stopped goes on from its checkpoint."""
    words = treebanks.size(material.gold)
    total = words + treebanks.size(material.silver)
    epochs = card.settings.get("epochs") or (
        3 if material.silver else min(max(2_000_000 // words, 8), 40)
    )
    plan = Plan(epochs, min(max(total // 200, 150), 4000), 3e-3, 0.1 if material.silver else 0.3)
    card.settings |= asdict(plan)
    torch.manual_seed(0)
    chance, tags = np.random.default_rng(0), _open_tags(material)
    cache, source = FormCache(tags), source_of(card.conventions)
    teacher = Teacher(lexicon, [*material.gold, *material.silver], cache, 0)
    subjects = [(teacher, material.gold, source, 1.0), (teacher, material.silver, SILVER, 1.0)]
    if material.agdt:
        other = Teacher(lexicon.in_conventions(PERSEUS), material.agdt, cache, 0)
        subjects.append((other, material.agdt, OTHER_CONVENTIONS, 0.5))
    passes = []
    for tutor, texts, label, share in progress(
        [s for s in subjects if s[1]], "Looking the words up"
    ):
        copies = [tutor.lessons(texts) for _ in range(1 if label == SILVER else _VARIANTS)]
        passes.append(
            schedule.passes(copies, max(round(share * epochs), 1), plan.batch, chance, label)
        )
    todo = schedule.with_rates(schedule.mixed(passes, chance), plan)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    sizes = _SMALL if total < _SMALL_TREEBANK else Sizes()
    sizes = replace(sizes, buckets=Sizes.buckets) if material.vectors else sizes
    network = Network(sizes, plan.dropout).initialise()
    if material.vectors:
        _start_from(material.vectors, network)
    network.to(device)
    fitter = Fitter(
        Reader(network, cache, len(tags)),
        plan.batch,
        muon=plan.batch >= 2000 and has_bfloat16(device),
    )
    run = hashlib.sha256(
        json.dumps([card.settings, card.data, tags, len(cache)]).encode()
    ).hexdigest()[:12]
    path = folder / f"checkpoint-{run}.safetensors"
    fitter.fit(schedule.resumed(network, todo, path, progress, "Training"), plan.string_rate)
    weights.save(folder, card, network, tags)


def fine_tune(
    folder: Path,
    card: Card,
    parent: Path,
    lexicon: Lexicon,
    texts: Sequence[Text],
    progress: Progress,
) -> None:
    """Go on from a parent's weights, on texts in which only some words have a reading."""
    torch.manual_seed(0)
    network, tags = weights.load(parent, Card.read(parent))
    tags += sorted(
        {r.tag for text in texts for e in text.examples for r in e.readings if r} - set(tags)
    )
    cache = FormCache(tags)
    teacher = Teacher(lexicon, texts, cache, 0)
    copies = [teacher.lessons(texts, noisy=False)]
    plan = TUNING.scaled(len(copies[0].words), _TUNING_TOKENS)
    network.dropout = plan.dropout
    source = source_of(card.conventions)
    steps = schedule.passes(copies, plan.epochs, plan.batch, np.random.default_rng(0), source)
    with part_way_back(network):
        fitter = Fitter(Reader(network, cache, len(tags)), plan.batch)
        fitter.fit(progress(schedule.with_rates(steps, plan), "Learning"), plan.string_rate)
    card.settings |= asdict(plan)
    weights.save(folder, card, network, tags)


@torch.no_grad()
def _start_from(vectors: Vectors, network: Network) -> None:
    """Each word, beginning and ending starts as the mean of the words that have it."""
    keys = vectors.keys[:_MOST_VECTORS]
    rows = torch.tensor([features.spelling_features(key, Match.EXACT, 1000) for key in keys])
    units = torch.from_numpy(vectors.units[: len(keys)]).repeat_interleave(rows.shape[1], 0)
    rows = rows.ravel() % network.sizes.buckets
    counts = torch.bincount(rows, minlength=network.sizes.buckets)
    sums = torch.zeros_like(network.strings).index_add_(0, rows, units)
    network.strings[counts > 0] = (sums / counts[:, None])[counts > 0]


def _open_tags(material: Material) -> list[str]:
    """The tags that any word may be given. In a large treebank, the rarest are slips."""
    counts: Counter[str] = Counter()
    for texts, weight in ((material.gold, 6), (material.agdt, 6), (material.silver, 1)):
        of_kind = Counter(r.tag for text in texts for e in text.examples for r in e.readings if r)
        counts.update({tag: weight * count for tag, count in of_kind.items()})
    least = min(counts.total() // 250_000, 40)
    return [tag for tag, count in counts.most_common() if count >= least]
