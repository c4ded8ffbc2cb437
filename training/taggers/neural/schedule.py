"""In which order, and how fast, a network takes its steps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from safetensors.torch import save as to_bytes
from torch import nn

from lexica.arrays import Array, write_whole
from lexica.progress import Progress
from training.taggers.neural import batches
from training.taggers.neural.lessons import Lessons

_STEPS_TO_A_CHECKPOINT = 500


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch: int
    rate: float
    dropout: float
    string_rate: float = 1.5
    decay: float = 0.7
    """The share of the steps, at the end, over which the rate falls to nothing."""

    def scaled(self, tokens: int, budget: int) -> "Plan":
        """For tuning on `tokens`: as many of its passes as `budget` allows, in smaller batches."""
        epochs = min(max(budget // tokens, 1), self.epochs)
        return replace(self, epochs=epochs, batch=min(max(tokens // 30, 100), self.batch))


@dataclass(frozen=True)
class Step:
    words: Array
    """Rows of `Lessons.words`, sentence by position."""
    source: int


Schedule = list[tuple[Step, float]]
"""Steps, each with its learning rate."""


def passes(
    copies: list[Lessons], count: int, batch: int, chance: np.random.Generator, source: int
) -> list[Step]:
    """`count` passes, over each of the copies in turn."""
    steps = []
    for number in range(count):
        lessons = copies[number % len(copies)]
        starts, lengths = lessons.starts, lessons.lengths
        steps += [
            Step(lessons.words[batches.places(starts[numbers], lengths[numbers], padded)], source)
            for numbers, padded in batches.batches(lengths, batch, chance)
        ]
    return steps


def mixed(runs: list[list[Step]], chance: np.random.Generator, lateness: float = 1.0) -> list[Step]:
    """The runs spread evenly through each other. A `lateness` above 1 delays the first."""
    placed = [
        (((at + chance.random()) / len(run)) ** (1 if number else 1 / lateness), step)
        for number, run in enumerate(runs)
        for at, step in enumerate(run)
    ]
    return [step for _, step in sorted(placed, key=lambda pair: pair[0])]


def with_rates(steps: list[Step], plan: Plan) -> Schedule:
    warm_up, count = min(100, len(steps) // 10 + 1), len(steps)
    return [
        (step, plan.rate * min(1, (at + 1) / warm_up, (count - at) / (count * plan.decay)))
        for at, step in enumerate(steps)
    ]


def resumed(
    network: nn.Module, todo: Schedule, checkpoint: Path, progress: Progress, label: str
) -> Iterable[tuple[Step, float]]:
    """The steps that an earlier run did not take. The network is saved as they are drawn."""
    done = 0
    if checkpoint.exists():
        state = load_file(checkpoint)
        done = int(state.pop("steps"))
        network.load_state_dict(state)

    def save(steps: int) -> None:
        state = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
        write_whole(checkpoint, [to_bytes(state | {"steps": torch.tensor(steps)})])

    def saving() -> Iterator[tuple[Step, float]]:
        for number, step in enumerate(progress(todo[done:], label), done):
            if number > done and number % _STEPS_TO_A_CHECKPOINT == 0:
                save(number)
            yield step
        save(len(todo))

    return saving()
