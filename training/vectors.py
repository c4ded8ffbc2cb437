"""Subword vectors, trained with gensim's fastText and kept as plain arrays."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from os import cpu_count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexica import arrays, spelling
from lexica.arrays import Array
from lexica.errors import InputError
from lexica.progress import Progress, silent

SIZE = 80
"""That of the tagger's vectors for strings, which can start from these."""
LEAST_WORDS = 100
_SHORTEST, _LONGEST = 3, 5
_WORDS_TO_SEE = 20_000_000
_LONGEST_SENTENCE = 1000


class Similar(NamedTuple):
    form: str
    similarity: float
    occurrences: int


class Vectors:
    def __init__(self, parts: arrays.Arrays) -> None:
        self.parts = parts
        self.keys: list[str] = arrays.to_json(parts["keys"])
        """The commonest first."""

    @classmethod
    def open(cls, path: Path) -> "Vectors":
        if "pieces" not in (parts := arrays.Archive(path)):
            raise InputError(f"{path} has no word vectors. `vectors` makes them.")
        return cls(parts)

    @cached_property
    def units(self) -> Array:
        """A vector of length 1 for each key."""
        return _unit(self.parts["vectors"].astype(np.float32))

    def vector(self, key: str) -> Array:
        """A word that the texts do not have is made from its pieces."""
        if key in self._numbers:
            return np.asarray(self.units[self._numbers[key]])
        from gensim.models.fasttext import ft_ngram_hashes

        pieces = self.parts["pieces"]
        rows = ft_ngram_hashes(key, _SHORTEST, _LONGEST, len(pieces))
        return _unit(pieces[rows].sum(0, np.float32))

    def similar(self, form: str, count: int = 15) -> list[Similar]:
        key = spelling.key(form)
        cosines, counts = self.units @ self.vector(key), self.parts["counts"]
        best = [n for n in np.argsort(-cosines)[: count + 1].tolist() if self.keys[n] != key]
        return [
            Similar(self.keys[n], round(float(cosines[n]), 2), int(counts[n])) for n in best[:count]
        ]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}


def learn(sentences: Iterable[Sequence[str]], progress: Progress = silent) -> Vectors:
    """From the forms of sentences. A small corpus is read more often than a large one."""
    from gensim.models import FastText

    corpus = list(_as_keys(sentences))
    if (words := sum(map(len, corpus))) < LEAST_WORDS:
        raise InputError(f"Word vectors need at least {LEAST_WORDS} words, and better 100,000.")
    epochs, rate = min(max(_WORDS_TO_SEE // words, 2), 15 if words > 50_000 else 40), 0.05
    workers = min(cpu_count() or 1, 4) if words > 50_000 else 1  # one alone is repeatable
    model = FastText(
        vector_size=SIZE, sg=1, window=3, min_count=1 + (words > 50_000) + (words > 2_000_000),
        sample=min(max(30 / words, 3e-4), 0.1), min_n=_SHORTEST, max_n=_LONGEST,
        bucket=min(max(words, 5000), 200_000), workers=workers, hashfxn=_hash,
    )  # fmt: skip
    model.build_vocab(corpus)
    for epoch in progress(range(epochs), "Learning word vectors"):
        start, end = (rate * (1 - done / epochs) + 1e-4 for done in (epoch, epoch + 1))
        model.train(corpus, total_examples=len(corpus), epochs=1, start_alpha=start, end_alpha=end)
    learned, mean = model.wv, model.wv.vectors.mean(0)
    return Vectors(
        {
            "keys": arrays.from_json(learned.index_to_key),
            "counts": learned.expandos["count"],
            "vectors": (learned.vectors - mean).astype(np.float16),
            "pieces": (learned.vectors_ngrams - mean).astype(np.float16),
        }
    )


def _as_keys(sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    for forms in sentences:
        keys = list(filter(None, map(_key, forms)))
        yield from (
            keys[at : at + _LONGEST_SENTENCE] for at in range(0, len(keys), _LONGEST_SENTENCE)
        )


@lru_cache(maxsize=1 << 19)
def _key(form: str) -> str:
    return spelling.key(form) if any(map(str.isalpha, form)) else ""


def _hash(word: str) -> int:
    return crc32(word.encode())


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
