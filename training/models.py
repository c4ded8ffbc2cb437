"""A model: an engine with its lexicon and its calibration, kept in a folder."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, repeat
from os import cpu_count
from pathlib import Path
from typing import Any

import numpy as np

from corpora.document import Prediction, Ranked, Sentence, chunks
from lexica.additions import Additions
from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.readings import Entry, Source
from training import calibration, surface, taggers
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.taggers import NEURAL, TREETAGGER, Tagger

SHIPPED = Path(__file__).parent / "shipped"
LEXICON, READINGS, LEMMA_RULES = "lexicon.npz", "readings.json", "lemma-rules.json"
CHOICES = 9
_CHUNK_WORDS = 30_000
_THREADS = min(cpu_count() or 1, 3)


@dataclass(frozen=True)
class Model:
    card: Card
    lexicon: Lexicon
    tagger: Tagger

    @classmethod
    def open(
        cls, folder: Path, conventions: str | None = None, additions: Additions | None = None
    ) -> "Model":
        card = Card.read(folder)
        card = replace(card, conventions=conventions or card.conventions)
        lexicon = lexicon_of(folder, card.conventions).plus(additions or Additions())
        return cls.of(folder, card, lexicon)

    @classmethod
    def of(cls, folder: Path, card: Card, lexicon: Lexicon) -> "Model":
        if card.conventions not in card.calibration:
            known = ", ".join(card.calibration)
            raise InputError(f"This model has no {card.conventions} conventions, only: {known}.")
        lemmatiser = Lemmatiser(_read_json(folder / LEMMA_RULES))
        return cls(
            card, lexicon, taggers.engine(card.engine).load(folder, card, lexicon, lemmatiser)
        )

    def predict(
        self, sentences: Sequence[Sequence[str]], choices: int = CHOICES
    ) -> list[Prediction]:
        """The ranked readings of every form, sentence after sentence."""
        shown = [list(filter(surface.is_read, forms)) for forms in sentences]
        ranking = self.tagger.rank(list(filter(None, shown)), choices)
        probabilities = calibration.apply(self.card.calibration[self.card.conventions], ranking)
        pairs = zip(ranking.readings, probabilities.tolist(), strict=True)
        ranked = tuple(map(tuple.__new__, repeat(Ranked), pairs))
        ends = np.cumsum(ranking.sizes).tolist()
        by_word = map(ranked.__getitem__, map(slice, [0, *ends], ends))
        predictions: list[Prediction] = []
        for is_read, certain in map(surface.treatment, chain.from_iterable(sentences)):
            prediction = next(by_word) if is_read else ()
            predictions.append(certain or prediction)
        return predictions

    def tag(self, sentences: Iterable[Sentence], choices: int = CHOICES) -> Iterator[Sentence]:
        """Give each word its prediction. Memory does not grow with the length of the text."""
        with ThreadPoolExecutor(_THREADS) as pool:
            waiting: deque[Future[list[Sentence]]] = deque()
            for chunk in chunks(sentences, lambda: _CHUNK_WORDS):
                waiting.append(pool.submit(self._tag_chunk, chunk, choices))
                if len(waiting) > _THREADS:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()

    def _tag_chunk(self, chunk: list[Sentence], choices: int) -> list[Sentence]:
        predictions = self.predict([[word.form for word in s.words] for s in chunk], choices)
        words = chain.from_iterable(sentence.words for sentence in chunk)
        for word, prediction in zip(words, predictions, strict=True):
            word.prediction = prediction
        return chunk


def shipped(engine: str = NEURAL) -> Path:
    if engine == NEURAL:
        return SHIPPED / engine
    module: Any = taggers.engine(engine)
    if engine == TREETAGGER:
        module.programs()
        raise InputError(
            "No TreeTagger model ships with the workbench. Make one with "
            "`workbench train --engine treetagger FILE -o DIR`, and name it with `--model DIR`."
        )
    return SHIPPED / engine


def base_lexicon(folder: Path) -> Lexicon:
    return Lexicon.open(folder / LEXICON) if (folder / LEXICON).exists() else Lexicon.open()


def lexicon_of(folder: Path, conventions: str) -> Lexicon:
    """A model's lexicon, with the readings that it learned from texts that this had not counted."""
    return (
        base_lexicon(folder).in_conventions(conventions).plus(learned_readings(folder, conventions))
    )


def learned_readings(folder: Path, conventions: str) -> Additions:
    rows = _read_json(folder / READINGS).get(conventions, ())
    return Additions(
        (key, Entry(lemma, tag, gold, silver, source=Source.ATTESTED))
        for key, lemma, tag, gold, silver in rows
    )


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is missing from the model, or damaged: {error}") from error
