"""The neural engine: a BiLSTM that chooses lemma and tag together among the lexicon's readings."""

import os
from pathlib import Path

import torch

from lexica.lexicon import Lexicon
from lexica.progress import Progress
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.taggers import Material, Tagger
from training.taggers.neural import network, weights
from training.taggers.neural.tagger import NeuralTagger

# oneDNN keeps a copy of the weights for each shape of batch, and hardly any shape comes twice.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8")
os.environ.setdefault("LRU_CACHE_CAPACITY", "8")


def load(folder: Path, card: Card, lexicon: Lexicon, lemmatiser: Lemmatiser) -> Tagger:
    # The matrices are small, so one thread to a chunk of text is faster than several.
    torch.set_num_threads(1)
    source = network.source_of(card.conventions)
    return NeuralTagger(*weights.load(folder, card), source, lexicon, lemmatiser)


def train(
    folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
) -> None:
    from training.taggers.neural import course

    course.train(folder, card, lexicon, material, progress)
