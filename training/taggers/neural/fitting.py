"""Gradient descent over lessons."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lexica.arrays import Array
from training.taggers.neural import batches, features
from training.taggers.neural.features import FormCache
from training.taggers.neural.lessons import (
    FORM,
    HEAD,
    IGNORED,
    LISTED,
    RELATION,
    SHAPE,
    TAG,
    Lessons,
)
from training.taggers.neural.network import GOLD, Network, Scores, fast_arithmetic

_SYNTAX_WEIGHT = 0.3


@dataclass(frozen=True)
class Step:
    words: Array
    """Rows of `Lessons.words`, sentence by position."""
    source: int = GOLD


def steps(
    lessons: Lessons, size: int, chance: np.random.Generator, source: int = GOLD
) -> list[Step]:
    """One pass over the lessons."""
    starts, lengths = lessons.starts, lessons.lengths
    return [
        Step(lessons.words[batches.places(starts[numbers], lengths[numbers], padded)], source)
        for numbers, padded in batches.batches(lengths, size, chance)
    ]


class Fitter:
    def __init__(
        self, network: Network, cache: FormCache, open_tags: int, batch: int, *, muon: bool = False
    ) -> None:
        """`muon` gives the large matrices an optimiser that learns more from a long run."""
        self.network, self._cache, self._open_tags, self._batch = network, cache, open_tags, batch
        self._tag_hashes = features.tag_hashes(cache.tags)
        self._dense = [p for p in network.parameters() if p is not network.strings]
        matrices = network.matrices() if muon else []
        others = [p for p in self._dense if not any(p is matrix for matrix in matrices)]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        ]
        if muon:
            self._optimisers.append(
                torch.optim.Muon(
                    matrices, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"
                )
            )
        self._squares = torch.zeros(len(network.strings), device=network.strings.device)

    def fit(self, todo: Iterable[tuple[Step, float]], string_rate: float = 1.0) -> None:
        """Take each step at its learning rate. Strings learn at `string_rate` times that."""
        self.network.train()
        for step, rate in todo:
            self._loss(step).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self._dense, 1.0, foreach=True)
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
            self._update_strings(rate * string_rate)
            self.network.zero_grad()
        self.network.eval()

    def scores(self, step: Step) -> Scores:
        numbers, words = np.unique(step.words[..., FORM], return_inverse=True)
        with fast_arithmetic(self.network.strings.device.type):
            encoded = self.network.encode(self._cache.select(numbers), self._tag_hashes)
            shapes = step.words[..., SHAPE]
            scores: Scores = self.network(encoded, words, shapes, self._open_tags, step.source)
        return scores

    def _loss(self, step: Step) -> Tensor:
        scores = self.scores(step)
        words = torch.from_numpy(step.words).flatten(0, 1).long().to(scores.listed.device)
        listed, tags = words[:, LISTED], words[:, TAG]
        is_open = (tags != IGNORED) & (tags < self._open_tags)
        unlisted = torch.where(is_open, tags + scores.listed.shape[1], IGNORED)
        targets = torch.where(listed == IGNORED, unlisted, listed)
        loss = _cross_entropy(torch.cat((scores.listed, scores.tags + scores.novelty), 1), targets)
        syntax = _cross_entropy(scores.heads.flatten(0, 1), words[:, HEAD])
        with fast_arithmetic(words.device.type):
            relations = self.network.relation(scores.states)
        syntax += _cross_entropy(relations.float(), words[:, RELATION])
        return (loss + _SYNTAX_WEIGHT * syntax) / self._batch

    @torch.no_grad()
    def _update_strings(self, rate: float) -> None:
        """RMSProp with one running square a row, touching only the rows in use."""
        gradient = self.network.strings.grad
        assert gradient is not None
        rows, values = gradient._indices()[0], gradient._values()
        square, before = values.square().mean(1), self._squares[rows]
        self._squares[rows] = squares = torch.where(
            before > 0, 0.95 * before + 0.05 * square, square
        )
        self.network.strings.index_add_(
            0, rows, values * (-rate / (squares.sqrt() + 1e-7))[:, None]
        )


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits, targets, ignore_index=IGNORED, reduction="sum")
