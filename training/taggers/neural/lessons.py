"""Annotated texts as arrays to train on."""

import random
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from lexica import spelling
from lexica.arrays import Array
from lexica.lexicon import Found, Lexicon, Match
from lexica.readings import Reading
from training import noise, surface, treebanks
from training.taggers.neural import batches, features
from training.taggers.neural.features import FormCache
from training.treebanks import Example, Text

IGNORED = -1
FORM, SHAPE, LISTED, TAG, HEAD, RELATION = range(6)
_FOLDS = 8
_UNLISTED_SHARE = 0.003
_UNLISTED_SHARE_IF_RARE = 0.08


def relation_code(relation: str) -> int:
    return crc32(relation.encode()) & 0x7FFFFFFF


@dataclass
class Lessons:
    words: Array
    """A row for each word, with the columns FORM to RELATION, and a last row for padding."""
    lengths: Array

    @property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)


class Teacher:
    """Shows each text to the network with a lexicon that has not counted that text.

    Otherwise the right reading would always be attested, as it is not in a user's text.
    """

    def __init__(
        self, lexicon: Lexicon, counted: Sequence[Text], cache: FormCache, seed: int
    ) -> None:
        self.cache, self._surface = cache, surface.of(lexicon.conventions)
        self._chance = random.Random(seed)
        self._folds = {id(text): number % _FOLDS for number, text in enumerate(counted)}
        self._lexicons = [
            *(lexicon.without(treebanks.count(counted[fold::_FOLDS])) for fold in range(_FOLDS)),
            lexicon,
        ]
        self._numbers: defaultdict[tuple[int, bool, bool], dict[str, int]] = defaultdict(dict)
        self._unlisted: dict[str, int] = {}
        self._rare: set[int] = set()

    def lessons(self, texts: Iterable[Text], *, noisy: bool = True) -> Lessons:
        words, lengths = array("i"), []
        for text in texts:
            fold = self._folds.get(id(text), _FOLDS)
            for example in text.examples:
                shown = [at for at, form in enumerate(example.forms) if self._surface.is_read(form)]
                if noisy and self._chance.random() < 0.02:  # text without punctuation
                    shown = [at for at in shown if any(map(str.isalpha, example.forms[at]))]
                for piece in batches.pieces(len(shown)):
                    lengths.append(len(shown[piece]))
                    self._add(words, example, shown[piece], fold, noisy=noisy)
        words.extend((features.PADDING, 0, IGNORED, IGNORED, IGNORED, IGNORED))
        return Lessons(np.frombuffer(words, np.int32).reshape(-1, 6), np.array(lengths, np.int64))

    def _add(
        self, words: "array[int]", example: Example, shown: list[int], fold: int, *, noisy: bool
    ) -> None:
        forms = [example.forms[at] for at in shown]
        if noisy:
            forms = noise.roughen(forms, self._chance)
        unaccented = surface.is_unaccented(forms)
        positions = {at + 1: position for position, at in enumerate(shown)}
        for position, (at, form) in enumerate(zip(shown, forms, strict=True)):
            number = self._number(form, fold, unaccented=unaccented, noisy=noisy)
            reading, head, relation = example.readings[at], example.heads[at], example.relations[at]
            if self._surface.certain_reading(form):
                reading = None
            words.extend(
                (
                    number,
                    features.shape(form),
                    *self._target(number, reading),
                    position if head == 0 else positions.get(head or 0, IGNORED),
                    relation_code(relation) if relation else IGNORED,
                )
            )

    def _target(self, number: int, reading: Reading | None) -> tuple[int, int]:
        if not reading:
            return IGNORED, IGNORED
        listed = self.cache.readings_of(number)
        place = listed.index(reading) if reading in listed else IGNORED
        return place, self.cache.tags.setdefault(reading.tag, len(self.cache.tags))

    def _number(self, form: str, fold: int, *, unaccented: bool, noisy: bool) -> int:
        key, capital = spelling.key(form), spelling.is_capitalised(form)
        lexicon, numbers = self._lexicons[fold], self._numbers[fold, unaccented, capital]
        if (number := numbers.get(key)) is None:
            found = lexicon.find(key, unaccented=unaccented, capital=capital)
            number = numbers[key] = self.cache.add(key, found, lexicon)
            if not any(entry.occurrences for entry in found.entries):
                self._rare.add(number)
        # Users bring words that no lexicon has.
        share = _UNLISTED_SHARE_IF_RARE if number in self._rare else _UNLISTED_SHARE
        if noisy and self._chance.random() < share and key[:1].isalpha():
            unlisted = self._unlisted
            if key not in unlisted:
                unlisted[key] = self.cache.add(key, Found([], Match.NONE), lexicon)
            return unlisted[key]
        return number
