"""Gradient descent over lessons."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.taggers.neural import features
from training.taggers.neural.features import FormCache
from training.taggers.neural.lessons import FORM, HEAD, IGNORED, LISTED, RELATION, SHAPE, TAG
from training.taggers.neural.network import RELATIONS, Network, Scores, fast_arithmetic
from training.taggers.neural.schedule import Step

_SYNTAX_WEIGHT = 0.3
_KEPT = 0.6


class Optimiser:
    def __init__(self, parameters: list[nn.Parameter], matrices: list[nn.Parameter]) -> None:
        """The `matrices` among the parameters get Muon, which learns more from a long run."""
        self._parameters = parameters
        others = [p for p in parameters if not any(p is matrix for matrix in matrices)]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        ]
        if matrices:
            self._optimisers.append(
                torch.optim.Muon(
                    matrices, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"
                )
            )

    def step(self, loss: Tensor, rate: float) -> None:
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()


class Reader:
    """Runs the tagger's network over steps."""

    def __init__(self, network: Network, cache: FormCache, open_tags: int) -> None:
        self.network, self.open_tags, self._cache = network, open_tags, cache
        self._tag_hashes = features.tag_hashes(cache.tags)

    def scores(self, step: Step) -> Scores:
        numbers, words = np.unique(step.words[..., FORM], return_inverse=True)
        with fast_arithmetic(self.network.strings.device.type):
            encoded = self.network.encode(self._cache.select(numbers), self._tag_hashes)
            shapes = step.words[..., SHAPE]
            scores: Scores = self.network(encoded, words, shapes, self.open_tags, step.source)
        return scores


class Fitter:
    def __init__(self, reader: Reader, batch: int, *, muon: bool = False) -> None:
        self._reader, self._batch = reader, batch
        self.network = network = reader.network
        dense = [p for p in network.parameters() if p is not network.strings]
        self._optimiser = Optimiser(dense, network.matrices() if muon else [])
        self._squares = torch.zeros(len(network.strings), device=network.strings.device)

    def fit(self, todo: Iterable[tuple[Step, float]], string_rate: float = 1.0) -> None:
        """Take each step at its learning rate. Strings learn at `string_rate` times that."""
        self.network.train()
        for step, rate in todo:
            self._optimiser.step(self._loss(step), rate)
            self._update_strings(rate * string_rate)
            self.network.strings.grad = None
        self.network.eval()

    def _loss(self, step: Step) -> Tensor:
        scores = self._reader.scores(step)
        words = torch.from_numpy(step.words).flatten(0, 1).long().to(scores.listed.device)
        listed, tags = words[:, LISTED], words[:, TAG]
        is_open = (tags != IGNORED) & (tags < self._reader.open_tags)
        unlisted = torch.where(is_open, tags + scores.listed.shape[1], IGNORED)
        targets = torch.where(listed == IGNORED, unlisted, listed)
        loss = cross_entropy(torch.cat((scores.listed, scores.tags + scores.novelty), 1), targets)
        syntax = cross_entropy(scores.heads.flatten(0, 1), words[:, HEAD])
        with fast_arithmetic(words.device.type):
            relations = self.network.relation(scores.states)
        codes = words[:, RELATION]
        syntax += cross_entropy(relations.float(), codes.where(codes < 0, codes % RELATIONS))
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


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits, targets, ignore_index=IGNORED, reduction="sum")


@contextmanager
def part_way_back(network: nn.Module) -> Iterator[None]:
    """Going back towards the parent keeps most of what was learned, and undoes most forgetting."""
    before = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    yield
    after = network.state_dict()
    network.load_state_dict({name: torch.lerp(before[name], after[name], _KEPT) for name in after})
