"""The engines that choose among a word's readings, and what they have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

import numpy as np

from lexica.arrays import Array
from lexica.errors import InputError
from lexica.lexicon import Lexicon, Match
from lexica.progress import Progress
from lexica.readings import Entry, Reading, Source
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.treebanks import Text

if TYPE_CHECKING:
    from training.vectors import Vectors

NEURAL, MARKOV, TREETAGGER = ENGINES = ("neural", "markov", "treetagger")
LEAST_PROBABILITY = 0.0005
"""Readings that are less likely than this are left out of a prediction."""


class Support(IntEnum):
    """What speaks for a reading out of context. An engine is overconfident in each in its own way."""

    GOLD = 0
    SILVER = 1
    PARSED = 2
    ANALYSED = 3
    GUESSED = 4
    UNLISTED = 5

    @classmethod
    def of(cls, entry: Entry, match: Match) -> "Support":
        if entry.occurrences:
            return cls.GOLD if entry.gold else cls.SILVER
        if entry.source == Source.GUESSED:
            return cls.GUESSED
        return cls.PARSED if match == Match.EXACT else cls.ANALYSED


class Ranking(NamedTuple):
    """The readings of some words in one run, each word's likeliest first."""

    readings: list[Reading]
    probabilities: Array
    sizes: Array
    """How many readings each word has."""
    support: Array
    """The `Support` of each word's best reading."""

    @classmethod
    def of(cls, words: Iterable[Sequence[tuple[float, Reading, Support]]]) -> "Ranking":
        words = list(words)
        return cls(
            [reading for ranked in words for _, reading, _ in ranked],
            np.array([probability for ranked in words for probability, _, _ in ranked]),
            np.array([len(ranked) for ranked in words], np.int64),
            np.array([ranked[0][2] for ranked in words], np.int64),
        )


@dataclass(frozen=True)
class Material:
    """What a model is trained on."""

    gold: list[Text]
    silver: list[Text] = field(default_factory=list)
    """Labelled by a model, and in the conventions of `gold`."""
    agdt: list[Text] = field(default_factory=list)
    """Labelled by people in the AGDT's conventions, which the model then also learns."""
    vectors: "Vectors | None" = None
    """What the neural engine's words start from."""


class Tagger(Protocol):
    def rank(self, sentences: Sequence[Sequence[str]], choices: int) -> Ranking:
        """At most `choices` readings for each form. Several threads may call this at once."""


class Engine(Protocol):
    """What the module of an engine provides."""

    def load(
        self, folder: Path, card: Card, lexicon: Lexicon, lemmatiser: Lemmatiser
    ) -> Tagger: ...

    def train(
        self, folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
    ) -> None:
        """Write the engine's own files, and add to `card.settings` what `load` needs."""


def engine(name: str) -> Engine:
    """Engines are imported on use, as only the neural one needs torch."""
    if name not in ENGINES:
        raise InputError(f"“{name}” is no engine. Choose from: {', '.join(ENGINES)}.")
    return cast(Engine, import_module(f"training.taggers.{name}"))
