"""A model: an engine with its lexicon and its calibration, kept in a folder."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from os import cpu_count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora.document import Prediction, Ranked, Sentence, chunks
from lexica.additions import Additions
from lexica.errors import InputError
from lexica.lexicon import Lexicon, shipped_lexicon
from lexica.readings import Entry, Source
from lexica.translation import UD
from training import calibration, surface, taggers
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.taggers import NEURAL, TREETAGGER, Ranking, Tagger

if TYPE_CHECKING:
    from training.syntax.parser import Parser

SHIPPED = Path(__file__).parent / "shipped"
LEXICON, READINGS, LEMMA_RULES = "lexicon.npz", "readings.json", "lemma-rules.json"
PARSER = "parser.safetensors"
CHOICES = 9
_CHUNK_WORDS = 30_000
_THREADS = min(cpu_count() or 1, 3)


@dataclass(frozen=True)
class Model:
    folder: Path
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
        tagger = taggers.engine(card.engine).load(folder, card, lexicon, lemmatiser)
        return cls(folder, card, lexicon, tagger)

    @cached_property
    def parser(self) -> "Parser":
        """A model in our conventions that has none of its own borrows the shipped one."""
        from training.syntax.parser import Parser
        from training.taggers.neural.tagger import NeuralTagger

        if self.card.parser and isinstance(self.tagger, NeuralTagger):
            return Parser(self.folder, self.card, self.tagger)
        if self.card.conventions == UD:
            raise InputError(f"{self.folder} has no parser. Train it on a treebank with heads.")
        return Model.open(shipped()).parser

    def predict(
        self, sentences: Sequence[Sequence[str]], choices: int = CHOICES
    ) -> list[Prediction]:
        """The ranked readings of every form, sentence after sentence."""
        return self._predictions(sentences, self.tagger.rank(self._shown(sentences), choices))

    def tag(
        self, sentences: Iterable[Sentence], choices: int = CHOICES, *, parse: bool = False
    ) -> Iterator[Sentence]:
        """Give each word its prediction. Memory does not grow with the length of the text.

        With `parse`, the words of a sentence that has no tree of its own also get their arcs.
        """
        parser = self.parser if parse else None
        with ThreadPoolExecutor(_THREADS) as pool:
            waiting: deque[Future[list[Sentence]]] = deque()
            for chunk in chunks(sentences, lambda: _CHUNK_WORDS):
                waiting.append(pool.submit(self._tag_chunk, chunk, choices, parser))
                if len(waiting) > _THREADS:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()

    def _tag_chunk(
        self, chunk: list[Sentence], choices: int, parser: "Parser | None"
    ) -> list[Sentence]:
        sentences = [[word.form for word in s.words] for s in chunk]
        shown = self._shown(sentences)
        ranking, arcs = parser.rank(shown, choices) if parser else (None, [])
        if not ranking or not self.card.parser:
            ranking = self.tagger.rank(shown, choices)
        words = chain.from_iterable(sentence.words for sentence in chunk)
        for word, prediction in zip(words, self._predictions(sentences, ranking), strict=True):
            word.prediction = prediction
        if parser:
            parser.attach(chunk, surface.of(self.card.conventions).is_read, arcs)
        return chunk

    def _shown(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        is_read = surface.of(self.card.conventions).is_read
        return list(filter(None, [list(filter(is_read, forms)) for forms in sentences]))

    def _predictions(
        self, sentences: Sequence[Sequence[str]], ranking: Ranking
    ) -> list[Prediction]:
        probabilities = calibration.apply(self.card.calibration[self.card.conventions], ranking)
        pairs = zip(ranking.readings, probabilities.tolist(), strict=True)
        ranked = tuple(map(tuple.__new__, repeat(Ranked), pairs))
        ends = np.cumsum(ranking.sizes).tolist()
        by_word = map(ranked.__getitem__, map(slice, [0, *ends], ends))
        predictions: list[Prediction] = []
        treatment = surface.of(self.card.conventions).treatment
        for is_read, certain in map(treatment, chain.from_iterable(sentences)):
            prediction = next(by_word) if is_read else ()
            predictions.append(certain or prediction)
        return predictions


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
    return Lexicon.open(folder / LEXICON) if (folder / LEXICON).exists() else shipped_lexicon()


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
