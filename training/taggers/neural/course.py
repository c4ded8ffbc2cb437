"""What the network is taught, in which order and how fast."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from safetensors.torch import save as to_bytes

from lexica.arrays import write_whole
from lexica.lexicon import Lexicon
from lexica.progress import Progress
from lexica.translation import PERSEUS
from training import treebanks
from training.card import Card
from training.taggers import Material
from training.taggers.neural import fitting, weights
from training.taggers.neural.features import FormCache
from training.taggers.neural.fitting import Fitter, Step
from training.taggers.neural.lessons import Lessons, Teacher
from training.taggers.neural.network import (
    OTHER_CONVENTIONS,
    SILVER,
    Network,
    Sizes,
    has_bfloat16,
    source_of,
)
from training.treebanks import Text

_SMALL = Sizes(buckets=1 << 15, hidden=96, form=128, attention=32, output=96)
_SMALL_TREEBANK = 50_000
_STEPS_TO_A_CHECKPOINT = 500
_VARIANTS = 3
"""How many differently roughened copies of the gold the passes go through in turn."""


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch: int
    rate: float
    dropout: float
    string_rate: float = 1.5
    decay: float = 0.7
    """The share of the steps, at the end, over which the rate falls to nothing."""


TUNING = Plan(epochs=8, batch=2000, rate=5e-4, dropout=0.15, string_rate=3.0, decay=1.0)
_TUNING_TOKENS = 100_000
_KEPT = 0.6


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
            list(_passes(copies, max(round(share * epochs), 1), plan.batch, chance, label))
        )
    todo = _scheduled(_mixed(passes, chance), plan)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = (
        Network(_SMALL if total < _SMALL_TREEBANK else Sizes(), plan.dropout)
        .initialise()
        .to(device)
    )
    fitter = Fitter(
        network, cache, len(tags), plan.batch, muon=plan.batch >= 2000 and has_bfloat16(device)
    )
    run = hashlib.sha256(
        json.dumps([card.settings, card.data, tags, len(cache)]).encode()
    ).hexdigest()[:12]
    _fit_with_checkpoints(fitter, todo, plan, folder / f"checkpoint-{run}.safetensors", progress)
    weights.save(folder, card, network, tags)
    for checkpoint in folder.glob("checkpoint-*"):
        checkpoint.unlink()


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
    before = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    tags += sorted(
        {r.tag for text in texts for e in text.examples for r in e.readings if r} - set(tags)
    )
    cache = FormCache(tags)
    teacher = Teacher(lexicon, texts, cache, 0)
    copies = [teacher.lessons(texts, noisy=False)]
    tokens = len(copies[0].words)
    epochs = min(max(_TUNING_TOKENS // tokens, 1), TUNING.epochs)
    plan = replace(TUNING, epochs=epochs, batch=min(max(tokens // 30, 100), TUNING.batch))
    network.dropout = plan.dropout
    todo = _scheduled(
        list(
            _passes(
                copies,
                plan.epochs,
                plan.batch,
                np.random.default_rng(0),
                source_of(card.conventions),
            )
        ),
        plan,
    )
    Fitter(network, cache, len(tags), plan.batch).fit(progress(todo, "Learning"), plan.string_rate)
    # Half way back to the parent keeps most of what was learned, and undoes most of the forgetting.
    network.load_state_dict(
        {
            name: torch.lerp(before[name], tensor, _KEPT)
            for name, tensor in network.state_dict().items()
        }
    )
    card.settings |= asdict(plan)
    weights.save(folder, card, network, tags)


def _open_tags(material: Material) -> list[str]:
    """The tags that any word may be given. In a large treebank, the rarest are slips."""
    counts: Counter[str] = Counter()
    for texts, weight in ((material.gold, 6), (material.agdt, 6), (material.silver, 1)):
        of_kind = Counter(r.tag for text in texts for e in text.examples for r in e.readings if r)
        counts.update({tag: weight * count for tag, count in of_kind.items()})
    least = min(counts.total() // 250_000, 40)
    return [tag for tag, count in counts.most_common() if count >= least]


def _passes(
    copies: list[Lessons], count: int, batch: int, chance: np.random.Generator, source: int
) -> Iterator[Step]:
    for number in range(count):
        yield from fitting.steps(copies[number % len(copies)], batch, chance, source)


def _mixed(runs: list[list[Step]], chance: np.random.Generator) -> list[Step]:
    placed = [
        ((at + chance.random()) / len(run), step) for run in runs for at, step in enumerate(run)
    ]
    return [step for _, step in sorted(placed, key=lambda pair: pair[0])]


def _scheduled(steps: list[Step], plan: Plan) -> list[tuple[Step, float]]:
    warm_up, count = min(100, len(steps) // 10 + 1), len(steps)
    return [
        (step, plan.rate * min(1, (at + 1) / warm_up, (count - at) / (count * plan.decay)))
        for at, step in enumerate(steps)
    ]


def _fit_with_checkpoints(
    fitter: Fitter, todo: list[tuple[Step, float]], plan: Plan, path: Path, progress: Progress
) -> None:
    done = 0
    if path.exists():
        state = load_file(path)
        done = int(state.pop("steps"))
        fitter.network.load_state_dict(state)

    def saving() -> Iterator[tuple[Step, float]]:
        for number, step in enumerate(progress(todo[done:], "Training"), done):
            if number > done and number % _STEPS_TO_A_CHECKPOINT == 0:
                state = {name: tensor.cpu() for name, tensor in fitter.network.state_dict().items()}
                write_whole(path, [to_bytes(state | {"steps": torch.tensor(number)})])
            yield step

    fitter.fit(saving(), plan.string_rate)
