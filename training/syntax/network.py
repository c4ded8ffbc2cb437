"""A biaffine parser on top of the tagger's encoder."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from training.taggers.neural.network import IMPOSSIBLE, Scores, dropped, read_in_turn

_REACH = 24


@dataclass(frozen=True)
class Sizes:
    given: int
    """The width of the encoder's output."""
    hidden: int = 192
    layers: int = 2
    arc: int = 192
    label: int = 128
    labels: int = 128
    """Room for relations, so that a project can add its own."""


class Arcs(NamedTuple):
    heads: Tensor
    """Logits: sentence, dependant, head. A root is its own head."""
    as_dependant: Tensor
    as_head: Tensor


class Biaffine(nn.Module):
    def __init__(self, sizes: Sizes, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, self.dropout = sizes, dropout
        width = 2 * sizes.hidden
        self.entry = nn.Linear(sizes.given, width)
        self.sources = nn.Parameter(torch.zeros(2, width))
        self.entry_norm = nn.LayerNorm(width)
        self.context = nn.ModuleList(
            nn.LSTM(width, sizes.hidden, batch_first=True, bidirectional=True)
            for _ in range(sizes.layers)
        )
        self.roles = nn.Linear(width, 2 * sizes.arc + 4 * sizes.label)
        self.arc = nn.Linear(sizes.arc, sizes.arc + 2 * _REACH + 1)
        self.directions = nn.Parameter(torch.zeros(7, sizes.label))
        self.label = nn.Linear(2 * sizes.label, sizes.labels)

    def matrices(self) -> list[nn.Parameter]:
        layers = (self.entry, self.context, self.roles, self.arc)
        return [p for layer in layers for p in layer.parameters() if p.ndim == 2]

    def forward(self, scores: Scores, is_padding: Tensor, *, silver: bool = False) -> Arcs:
        sizes, dropout = self.sizes, self.dropout * self.training
        states = self.entry(dropped(scores.context, dropout))
        states = self.entry_norm(states + self.sources[int(silver)].to(states.dtype))
        states = states + read_in_turn(self.context, states, dropout)
        dependant, head, as_dependant, as_head = self.roles(states).split(
            (sizes.arc, sizes.arc, 2 * sizes.label, 2 * sizes.label), 2
        )
        query, by_distance = self.arc(dependant.relu()).split((sizes.arc, 2 * _REACH + 1), 2)
        positions = torch.arange(states.shape[1], device=states.device)
        distance = (positions[None, :] - positions[:, None]).clamp(-_REACH, _REACH) + _REACH
        heads = (
            (query @ head.relu().transpose(1, 2)).float() / 4
            + by_distance.float().gather(2, distance.expand(len(states), -1, -1))
            + scores.heads / 2
        )
        return Arcs(heads.masked_fill(is_padding[:, None, :], IMPOSSIBLE), as_dependant, as_head)

    def relations(self, arcs: Arcs, heads: Tensor) -> Tensor:
        """Logits for each word's relation to the head at the given position."""
        positions = torch.arange(heads.shape[1], device=heads.device)
        sentences = torch.arange(len(heads), device=heads.device)[:, None]
        added, multiplied = arcs.as_dependant.chunk(2, 2)
        added_by_head, multiplier = arcs.as_head[sentences, heads].chunk(2, 2)
        direction = self.directions[(heads - positions).clamp(-3, 3) + 3].to(added.dtype)
        both = ((added + added_by_head + direction).relu(), multiplied * multiplier)
        logits: Tensor = self.label(torch.cat(both, 2))
        return logits.float()
