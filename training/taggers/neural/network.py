"""The network: forms are encoded once each, then read in context."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lexica.arrays import Array, ranges
from lexica.translation import OURS
from training.taggers.neural import features
from training.taggers.neural.features import Forms

GOLD, SILVER, OTHER_CONVENTIONS = range(3)
"""Whose labels to give. Gold and silver differ a little even after harmonising."""
RELATIONS = 128
IMPOSSIBLE = -1e4
_TAG_INPUT = 48


def source_of(conventions: str) -> int:
    return GOLD if conventions == OURS else OTHER_CONVENTIONS


def has_bfloat16(device: str = "cpu") -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return (
        torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.cpu._is_avx512_bf16_supported()
    )


def fast_arithmetic(device: str = "cpu") -> AbstractContextManager[object]:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and slower than float32."""
    return torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device))


def dropped(values: Tensor, dropout: float) -> Tensor:
    """Dropout with one mask for a whole sentence: far fewer random numbers to draw."""
    if not dropout:
        return values
    keep, size = 1 - dropout, list(values.shape)
    if len(size) == 3:
        size[1] = 1
    return values * ((torch.rand(size, device=values.device) < keep) / keep).to(values.dtype)


def read_in_turn(layers: nn.ModuleList, states: Tensor, dropout: float) -> Tensor:
    """A stack of LSTMs, in which each but the first adds to what it is given."""
    for depth, layer in enumerate(layers):
        read = dropped(layer(states.to(layer.get_parameter("weight_ih_l0").dtype))[0], dropout)
        states = states + read if depth else read
    # The LSTM leaves time first in memory, which is slow to multiply.
    return states.contiguous()


@dataclass(frozen=True)
class Sizes:
    buckets: int = 1 << 17
    embedding: int = 80
    form: int = 192
    hidden: int = 192
    layers: int = 2
    attention: int = 64
    output: int = 128
    reading: int = 32
    tag_buckets: int = 4096

    @property
    def context(self) -> int:
        return 2 * self.hidden + 2 * self.attention + self.form


class Encoded(NamedTuple):
    forms: Forms
    vectors: Tensor
    readings: Tensor
    tags: Tensor


class Scores(NamedTuple):
    """Logits for the words of a batch in one row each. A word's softmax runs over both parts."""

    listed: Tensor
    """Its lexicon readings, in the lexicon's order."""
    tags: Tensor
    novelty: Tensor
    """Added to that of a tag, it gives the tag with a lemma that the lexicon does not offer."""
    heads: Tensor
    states: Tensor
    context: Tensor
    """All that the encoder knows of each word, sentence by position."""


class Network(nn.Module):
    def __init__(self, sizes: Sizes, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, self.dropout = sizes, dropout
        # Left uninitialised, as filling ten million numbers would slow every start.
        self.strings = nn.Parameter(torch.empty(sizes.buckets, sizes.embedding))
        self.tag_parts = nn.Parameter(torch.empty(sizes.tag_buckets, sizes.output + 2 * _TAG_INPUT))
        self.shapes = nn.Parameter(torch.zeros(features.SHAPES, sizes.form))
        self.sources = nn.Parameter(torch.zeros(3, 2 * sizes.output))
        self.form = nn.Linear(2 * sizes.embedding + 2 * _TAG_INPUT, sizes.form)
        self.form_norm = nn.LayerNorm(sizes.form)
        self.reading = nn.Sequential(
            nn.Linear(features.EVIDENCE_FEATURES, 64), nn.ReLU(), nn.Linear(64, sizes.reading)
        )
        self.lemma = nn.Linear(sizes.embedding, sizes.reading, bias=False)
        width = 2 * sizes.hidden
        self.context = nn.ModuleList(
            nn.LSTM(
                width if layer else sizes.form, sizes.hidden, batch_first=True, bidirectional=True
            )
            for layer in range(sizes.layers)
        )
        self.attention = nn.Linear(width, 4 * sizes.attention)
        self.distances = nn.Parameter(torch.zeros(33))
        self.mix = nn.Linear(sizes.context, 2 * sizes.output)
        self.output = nn.Linear(2 * sizes.output, sizes.output + sizes.reading + 1)
        self.relation = nn.Linear(2 * sizes.output, RELATIONS)

    def initialise(self) -> "Network":
        nn.init.normal_(self.strings, std=0.03)
        nn.init.normal_(self.tag_parts, std=0.03)
        return self

    def matrices(self) -> list[nn.Parameter]:
        """The weights between hidden layers."""
        layers = (self.form, self.context, self.attention, self.mix)
        return [p for layer in layers for p in layer.parameters() if p.ndim == 2]

    def encode(self, forms: Forms, tag_hashes: Array) -> Encoded:
        """All that does not depend on context."""
        sizes = self.sizes
        tags = functional.embedding_bag(
            self._tensor(tag_hashes % sizes.tag_buckets), self.tag_parts, mode="sum"
        )
        as_output, as_likely, as_possible = torch.split(
            tags, [sizes.output, _TAG_INPUT, _TAG_INPUT], 1
        )
        hashes = np.concatenate((forms.spelling.ravel(), forms.lemmas)) % sizes.buckets
        distinct, places = np.unique(hashes, return_inverse=True)
        strings = functional.embedding(self._tensor(distinct), self.strings, sparse=True)
        of_spelling, of_lemma = torch.tensor_split(self._tensor(places), [forms.spelling.size])
        starts, of_tag, shares = map(self._tensor, (forms.starts, forms.tags, forms.shares))
        evenly = self._tensor((forms.sizes[forms.owners] ** -0.5).astype(np.float32))

        def summed(rows: Tensor, table: Tensor, weights: Tensor) -> Tensor:
            return functional.embedding_bag(
                rows, table.contiguous(), starts, mode="sum", per_sample_weights=weights
            )

        parts = (
            functional.embedding_bag(of_spelling.view(forms.spelling.shape), strings, mode="sum"),
            2 * summed(of_lemma, strings, shares),
            summed(of_tag, as_likely, shares),
            summed(of_tag, as_possible, evenly),
        )
        vectors = self.form_norm(self.form(self._drop(torch.cat(parts, 1), 0.5)))
        lemmas = self.lemma(strings.index_select(0, of_lemma))
        readings = self.reading(self._tensor(forms.evidence)) + lemmas
        return Encoded(forms, vectors, readings, as_output)

    def forward(
        self, encoded: Encoded, words: Array, shapes: Array, open_tags: int, source: int = GOLD
    ) -> Scores:
        """Score sentences of one length. `words` is sentence by position, and numbers the forms."""
        vectors = functional.embedding(self._tensor(words), encoded.vectors)
        vectors = self._drop(vectors + functional.embedding(self._tensor(shapes), self.shapes))
        states = read_in_turn(self.context, vectors, self.dropout * self.training)
        heads, governor, dependants = self._attend(states)
        context = torch.cat((states, governor, dependants, vectors.to(states.dtype)), 2)
        mixed = self.mix(context)
        mixed = self._drop(torch.relu(mixed + self.sources[source].to(mixed.dtype))).flatten(0, 1)
        to_tag, to_reading, novelty = self.output(mixed).split(
            (self.sizes.output, self.sizes.reading, 1), 1
        )
        tags = to_tag @ encoded.tags.T
        listed = self._score_listed(encoded, words.ravel(), tags, to_reading)
        return Scores(listed, tags[:, :open_tags], novelty.float() - 4, heads, mixed, context)

    def _attend(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Let each word see its governor and its dependants, which is where agreement shows."""
        query, key, as_governor, as_dependant = self.attention(states).chunk(4, 2)
        positions = torch.arange(states.shape[1], device=states.device)
        distance = (positions[None, :] - positions[:, None]).clamp(-16, 16) + 16
        heads = (query @ key.transpose(1, 2)).float() / 4 + 4 * self.distances[distance]
        weights = heads.softmax(2).to(states.dtype)
        return heads, weights @ as_governor, weights.transpose(1, 2) @ as_dependant

    def _score_listed(self, encoded: Encoded, words: Array, tags: Tensor, query: Tensor) -> Tensor:
        forms = encoded.forms
        rows, owners = ranges(forms.starts[words], forms.sizes[words])
        most = int(forms.sizes[words].max(initial=1))
        of_tag = tags.flatten().index_select(
            0, self._tensor(owners * tags.shape[1] + forms.tags[rows])
        )
        fit = query.index_select(0, self._tensor(owners)).float()
        fit = fit * encoded.readings.index_select(0, self._tensor(rows))
        places = self._tensor(owners * most + rows - forms.starts[words][owners])
        listed = fit.new_full((len(words) * most,), IMPOSSIBLE)
        return listed.index_copy(0, places, of_tag.float() + fit.sum(1)).view(-1, most)

    def _drop(self, values: Tensor, strength: float = 1.0) -> Tensor:
        return dropped(values, self.dropout * strength * self.training)

    def _tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self.strings.device)
