"""Guessing the lemma and class of a word that no known lemma explains, after Šnajder (2012).

The grammar proposes pairs of lemma and class, and a classifier says which is right.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexica import accents, arrays, grammar, respelling, spelling
from lexica.analyser import LONGEST_WORD
from lexica.arrays import Array
from lexica.grammar import Grammar, Stem
from lexica.guesser.corpus import Corpus
from lexica.guesser.proposals import Proposal, Proposer
from lexica.guesser.strings import Rhymes


class Guess(NamedTuple):
    stem: Stem
    """With the lemma and its likeliest class."""
    tags: list[str]
    """Of the form that was asked about."""
    probability: float


class Classifier(NamedTuple):
    """A perceptron with one hidden layer."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def probabilities(self, features: Array) -> Array:
        """For the proposals of one word, the probability that each is right."""
        hidden = np.maximum(with_rivals(features) @ self.hidden + self.hidden_bias, 0)
        logits: Array = (hidden @ self.output + self.output_bias).ravel()
        return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))


def with_rivals(features: Array) -> Array:
    """Each proposal's features, and how far they fall short of the best for the same word."""
    return np.hstack((features, features - features.max(0)))


def classifier_parts(name: str, classifier: Classifier) -> dict[str, Array]:
    return {f"{name}_{field}": array for field, array in classifier._asdict().items()}


class Guesser:
    def __init__(self, rules: Grammar, parts: arrays.Arrays) -> None:
        self.proposer, self._parts = Proposer(rules), parts

    def guess(
        self, key: str, *, capital: bool = False, corpus: Corpus | None = None
    ) -> list[Guess]:
        """Lemmas for a key, likeliest first. A `corpus` lets the word's other forms weigh in."""
        if "rhymes" not in self._parts or len(key) > LONGEST_WORD:
            return []
        proposals = self._proposals(key)
        if not proposals:
            return []
        rows = [self._rhymes.features(proposal, capital=capital) for proposal in proposals]
        if corpus:
            rows = [row + corpus.features(p) for row, p in zip(rows, proposals, strict=True)]
        odds = self._classifier("full" if corpus else "string").probabilities(
            np.array(rows, np.float32)
        )
        by_lemma: defaultdict[str, list[tuple[float, Proposal]]] = defaultdict(list)
        for odd, proposal in zip((odds / max(odds.sum(), 1)).tolist(), proposals, strict=True):
            by_lemma[proposal.stem.lemma].append((odd, proposal))
        guesses = [_guess(scored, capital=capital) for scored in by_lemma.values()]
        return sorted(guesses, key=lambda guess: -guess.probability)

    def _proposals(self, key: str) -> list[Proposal]:
        if spelling.bare(key).isalpha() and not respelling.is_crasis(key):
            return self.proposer.propose(key)
        wholes = [accents.spell(w, accents.NO_ACCENT) for w in respelling.restorations(key)[:5]]
        return [p for whole in wholes for p in self.proposer.propose(whole, most=8)]

    def _classifier(self, name: str) -> Classifier:
        return Classifier(*(self._parts[f"{name}_{field}"] for field in Classifier._fields))

    @cached_property
    def _rhymes(self) -> Rhymes:
        return Rhymes(arrays.to_json(self._parts["rhymes"]))


def _guess(scored: list[tuple[float, Proposal]], *, capital: bool) -> Guess:
    scored.sort(key=lambda pair: -pair[0])
    best, stem = scored[0][0], scored[0][1].stem
    tags = [
        tag
        for odd, proposal in scored
        if odd >= best / 10 > 0.002 or odd == best
        for ending in proposal.endings
        for tag in grammar.tags_of(proposal.stem, ending)
    ]
    if capital and stem.kinds != "v":
        stem = stem._replace(lemma=spelling.capitalise(stem.lemma))
    return Guess(stem, list(dict.fromkeys(tags)), sum(odd for odd, _ in scored))
