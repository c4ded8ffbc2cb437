"""Running the network over text."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexica import spelling
from lexica.arrays import Array, ranges
from lexica.lexicon import Lexicon
from lexica.readings import Reading
from training import surface
from training.lemmatiser import Lemmatiser
from training.taggers import LEAST_PROBABILITY, Ranking, Support
from training.taggers.neural import batches, features
from training.taggers.neural.features import FormCache, Forms
from training.taggers.neural.network import (
    IMPOSSIBLE,
    Network,
    Scores,
    fast_arithmetic,
    has_bfloat16,
)

_BATCH_WORDS = 2500
_NEGLIGIBLE = 8.0
_MOST_CACHED_FORMS = 100_000
_UNLISTED = -1
# An unlisted reading is right only if the lemma that is made up for it is, too.
_UNLISTED_ODDS = np.log(0.4)


class _Input(NamedTuple):
    cache: FormCache
    distinct: Array
    """The numbers in the cache of the forms that occur."""
    forms: Forms
    tag_hashes: Array
    words: Array
    """For each word, its place in `distinct`. A last one stands for padding."""
    shapes: Array
    lengths: Array


class NeuralTagger:
    def __init__(
        self,
        network: Network,
        tags: list[str],
        source: int,
        lexicon: Lexicon,
        lemmatiser: Lemmatiser,
    ) -> None:
        self._network, self._tags, self._source = network, tags, source
        self._lexicon, self._lemmatiser = lexicon, lemmatiser
        self._lock = threading.Lock()
        if has_bfloat16():  # or the weights would be converted again for every batch
            network.context.bfloat16()
        self._tag_hashes = features.tag_hashes(tags)
        self._forget()

    def rank(
        self,
        sentences: Sequence[Sequence[str]],
        choices: int,
        also: Callable[[Scores, Array], None] | None = None,
    ) -> Ranking:
        """`also` is shown each batch's scores, with the number of each word; padding has -1."""
        if not sentences:
            return Ranking.of(())
        with self._lock:
            given = self._prepare(sentences)
        count = len(given.words)
        places, probabilities = np.zeros((count, choices), np.int64), np.zeros((count, choices))
        starts = np.cumsum(given.lengths) - given.lengths
        with torch.inference_mode(), fast_arithmetic():
            encoded = self._network.encode(given.forms, given.tag_hashes)
            for numbers, padded in batches.batches(given.lengths, _BATCH_WORDS):
                at = batches.places(starts[numbers], given.lengths[numbers], padded)
                scores = self._network(
                    encoded, given.words[at], given.shapes[at], len(self._tags), self._source
                )
                if also:
                    also(scores, at)
                at = at.ravel()
                places[at], probabilities[at] = _best(scores, given.forms, given.words[at], choices)
        with self._lock:
            return self._ranking(given, places[:-1], probabilities[:-1])

    def _forget(self) -> None:
        self._cache = FormCache(self._tags)
        self._by_form: tuple[dict[str, int], dict[str, int]] = {}, {}
        self._by_key: dict[tuple[str, bool, bool], int] = {}
        self._tag_hashes = self._tag_hashes[: len(self._tags)]

    def _prepare(self, sentences: Sequence[Sequence[str]]) -> _Input:
        if len(self._cache) > _MOST_CACHED_FORMS:
            self._forget()
        codes: list[int] = []
        lengths: list[int] = []
        for forms in sentences:
            unaccented = surface.is_unaccented(forms)
            known = self._by_form[unaccented].get
            codes += [known(form) or self._meet(form, unaccented=unaccented) for form in forms]
            lengths += [piece.stop - piece.start for piece in batches.pieces(len(forms))]
        numbers, shapes = np.divmod(np.array([*codes, features.PADDING]), features.SHAPES)
        distinct, words = np.unique(numbers, return_inverse=True)
        if new_tags := list(self._cache.tags)[len(self._tag_hashes) :]:
            self._tag_hashes = np.vstack((self._tag_hashes, features.tag_hashes(new_tags)))
        selected = self._cache.select(distinct)
        return _Input(
            self._cache, distinct, selected, self._tag_hashes, words, shapes, np.array(lengths)
        )

    def _meet(self, form: str, *, unaccented: bool) -> int:
        """A form's number in the cache and its shape, in one number."""
        key, capital = spelling.key(form), spelling.is_capitalised(form)
        if not (number := self._by_key.get((key, capital, unaccented))):
            found = self._lexicon.find(key, unaccented=unaccented, capital=capital)
            number = self._by_key[key, capital, unaccented] = self._cache.add(
                key, found, self._lexicon
            )
        code = self._by_form[unaccented][form] = number * features.SHAPES + features.shape(form)
        return code

    def _ranking(self, given: _Input, places: Array, probabilities: Array) -> Ranking:
        cache, forms = given.cache, given.forms
        kept = probabilities >= LEAST_PROBABILITY
        kept[:, 0] = True
        words, columns = np.nonzero(kept)
        of_form, places, probabilities = given.words[words], places[kept], probabilities[kept]
        listed = places >= 0
        rows = np.full(len(words), _UNLISTED)
        rows[listed] = forms.rows[forms.starts[of_form[listed]] + places[listed]]
        support = np.full(len(words), Support.UNLISTED.value)
        support[listed] = np.frombuffer(cache.support, np.uint8)[rows[listed]]
        known = cache.readings or [Reading("", "")]
        readings = [known[row] for row in rows.tolist()]
        for at in np.flatnonzero(~listed).tolist():
            number = given.distinct[of_form[at]]
            capital = bool(given.shapes[words[at]] & features.CAPITALISED)
            readings[at] = self._lemmatiser.reading(
                cache.keys[number],
                self._tags[~places[at]],
                cache.readings_of(number),
                capital=capital,
            )
        return Ranking(readings, probabilities, np.bincount(words), support[columns == 0])


def _best(scores: Scores, forms: Forms, words: Array, choices: int) -> tuple[Array, Array]:
    """Each word's likeliest readings: its nth listed one as n, and the nth open tag as ~n."""
    width = scores.listed.shape[1]
    places, shares = np.zeros((len(words), choices), np.int64), np.zeros((len(words), choices))
    best, found = scores.listed.softmax(1).topk(min(choices, width))
    places[:, : best.shape[1]], shares[:, : best.shape[1]] = found, best
    # For most words no unlisted reading comes near, and the open tags are too many to add up for all.
    rival = scores.tags.amax(1) + scores.novelty.ravel()
    near = (rival > scores.listed.amax(1) - _NEGLIGIBLE).nonzero().ravel()
    logits, words = (
        torch.cat((scores.listed[near], scores.tags[near] + scores.novelty[near]), 1),
        words[near.numpy()],
    )
    total = logits.logsumexp(1, keepdim=True)
    logits[:, width:] += _UNLISTED_ODDS
    # An unlisted reading with a listed tag has a lemma that we cannot name. It speaks for the tag.
    rows, owners = ranges(forms.starts[words], forms.sizes[words])
    is_open = forms.tags[rows] < scores.tags.shape[1]
    rows, owners, values = rows[is_open], owners[is_open], logits.numpy()
    listed, unlisted = (
        (owners, rows - forms.starts[words][owners]),
        (owners, width + forms.tags[rows]),
    )
    values[listed] = np.logaddexp(values[listed], values[unlisted] + np.log(forms.shares[rows]))
    values[unlisted] = IMPOSSIBLE
    best, found = logits.topk(min(choices, logits.shape[1]))
    chosen = near.numpy(), slice(best.shape[1])
    places[chosen], shares[chosen] = (
        torch.where(found < width, found, width - 1 - found),
        (best - total).exp(),
    )
    return places, shares
