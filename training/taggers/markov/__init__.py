"""Schmid's method (1994), built in: a Markov model whose transitions come from a decision tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from pathlib import Path

from lexica import arrays, spelling
from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.progress import Progress
from training import surface
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.taggers import Material, Ranking, Tagger
from training.taggers.candidates import Candidates, Scored
from training.taggers.markov import suffixes, transitions
from training.taggers.markov.transitions import START, Transitions

FILE = "markov.npz"
ORDERS = range(2, 7)
_DEFAULT_ORDER = 3
_UNKNOWN = 1
"""Stands for the tags that training did not meet."""
_MOST_STATES = 40
_BEAM = 1e-4
_OPEN_TAGS = 12
_UNCOUNTED = 0.7

_State = tuple[int, ...]
_Emission = tuple[str, int, float]


def train(
    folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
) -> None:
    order = card.settings.setdefault("order", _DEFAULT_ORDER)
    if order not in ORDERS:
        raise InputError(f"The order must be from {ORDERS[0]} to {ORDERS[-1]}, not {order}.")
    numbers = {"^": START, "?": _UNKNOWN}
    sequences = [
        [(spelling.key(form), numbers.setdefault(tag, len(numbers))) for form, tag in run]
        for text in progress(material.gold, "Counting tags")
        for example in text.examples
        for run in example.tagged_runs()
    ]
    tags = list(numbers)
    parts = transitions.learn(([tag for _, tag in run] for run in sequences), tags, order)
    tree = suffixes.learn(sorted({pair for run in sequences for pair in run}))
    arrays.save(
        folder / FILE, parts | {"tags": arrays.from_json(tags), "suffixes": arrays.from_json(tree)}
    )


def load(folder: Path, card: Card, lexicon: Lexicon, lemmatiser: Lemmatiser) -> Tagger:
    return MarkovTagger(arrays.Archive(folder / FILE), card.settings["order"], lexicon, lemmatiser)


class MarkovTagger:
    def __init__(
        self, parts: arrays.Arrays, order: int, lexicon: Lexicon, lemmatiser: Lemmatiser
    ) -> None:
        self._order, self._lexicon, self._lemmatiser = order, lexicon, lemmatiser
        self._tags: list[str] = arrays.to_json(parts["tags"])
        self._numbers = {tag: number for number, tag in enumerate(self._tags)}
        self._suffixes = arrays.to_json(parts["suffixes"])
        self._transitions = Transitions(parts, self._tags)
        self._word = lru_cache(1 << 17)(self._look_up)

    def rank(self, sentences: Sequence[Sequence[str]], choices: int) -> Ranking:
        return Ranking.of(
            ranked for forms in sentences for ranked in self._sentence(forms, choices)
        )

    def _sentence(self, forms: Sequence[str], choices: int) -> Iterator[list[Scored]]:
        unaccented = surface.is_unaccented(forms)
        words = [self._word(form, unaccented) for form in forms]
        posteriors = self._forward_backward([emissions for _, emissions in words])
        for (candidates, _), posterior in zip(words, posteriors, strict=True):
            yield candidates.ranked(posterior.items(), self._lemmatiser, choices)

    def _look_up(self, form: str, unaccented: bool) -> tuple[Candidates, list[_Emission]]:
        """A form's tags, each with its probability out of context."""
        candidates = Candidates(form, self._lexicon, unaccented=unaccented)
        by_suffix = suffixes.probabilities(self._suffixes, candidates.key, self._transitions.prior)
        if certain := surface.GREEK.certain_reading(form):
            expected = {certain.tag: 1.0}
        elif candidates.counts:
            expected = {
                tag: plausibility * (float(by_suffix[self._numbers.get(tag, _UNKNOWN)]) + 1e-4)
                + 1e-12
                for tag, plausibility in candidates.plausibility.items()
            }
        else:
            likeliest = (by_suffix[_UNKNOWN + 1 :].argsort()[-_OPEN_TAGS:] + _UNKNOWN + 1).tolist()
            expected = {self._tags[number]: float(by_suffix[number]) for number in likeliest}
        scale = _UNCOUNTED / sum(expected.values())
        return candidates, [
            (tag, self._numbers.get(tag, _UNKNOWN), candidates.counts.get(tag, 0) + scale * share)
            for tag, share in expected.items()
        ]

    def _forward_backward(self, words: list[list[_Emission]]) -> list[dict[str, float]]:
        """The probability of each tag of each word, over all paths that stay within the beam."""
        states: dict[_State, float] = {(START,) * (self._order - 1): 1.0}
        lattice = []
        for emissions in words:
            arcs = []
            reached: defaultdict[_State, float] = defaultdict(float)
            for state, forward in states.items():
                after, kept = self._transitions.after(state), state[1:]
                for tag, number, emission in emissions:
                    weight, following = after[number] * emission, (*kept, number)
                    reached[following] += forward * weight
                    arcs.append((state, following, tag, forward, weight))
            best = max(reached.values())
            states = {s: forward / best for s, forward in reached.items() if forward > best * _BEAM}
            if len(states) > _MOST_STATES:
                states = {s: states[s] for s in nlargest(_MOST_STATES, states, states.__getitem__)}
            lattice.append(arcs)
        posteriors = []
        backward = dict.fromkeys(states, 1.0)
        for arcs in reversed(lattice):
            earlier: defaultdict[_State, float] = defaultdict(float)
            posterior: defaultdict[str, float] = defaultdict(float)
            for state, following, tag, forward, weight in arcs:
                if onward := backward.get(following):
                    earlier[state] += weight * onward
                    posterior[tag] += forward * weight * onward
            total = sum(posterior.values())
            posteriors.append({tag: mass / total for tag, mass in posterior.items()})
            backward = {state: mass / total for state, mass in earlier.items()}
        return posteriors[::-1]
