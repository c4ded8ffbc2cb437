"""Sorting texts into classes such as genre and dialect, by the words and endings of their passages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.document import Sentence
from lexica import arrays, spelling
from lexica.arrays import Array
from lexica.errors import InputError
from lexica.lexicon import shipped_lexicon
from lexica.readings import Reading
from lexica.tagset import AGDT

SHIPPED = Path(__file__).parent / "shipped" / "classes.npz"
PASSAGE = 300
"""Words."""
MOST_PASSAGES = 24
"""Of a longer text so many are read, evenly spread."""
_FEATURES = 80_000
_FOLDS = 3
_FULL_WEIGHT = 3
"""Passages. A longer text counts no more than this, or its own words would stand for its class."""

Passage = list[str]
"""Keys."""


class Sample(NamedTuple):
    """A text to learn from."""

    passages: list[Passage]
    classes: Mapping[str, str]
    """Its label in each scheme that it has one in."""


class Classifier:
    def __init__(self, parts: arrays.Arrays) -> None:
        self.parts = parts

    @classmethod
    def open(cls, path: Path = SHIPPED) -> "Classifier":
        if "labels" not in (parts := arrays.Archive(path)):
            raise InputError(f"{path} is not a classifier. `classify --learn` makes one.")
        return cls(parts)

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Those of each scheme."""
        return dict(arrays.to_json(self.parts["labels"]))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: n for n, name in enumerate(arrays.to_json(self.parts["features"]))}

    def classify(self, of: Sequence[Passage]) -> dict[str, dict[str, float]]:
        """For each scheme the probability of each label, the likeliest first."""
        vectors = [self._vector(passage) for passage in spread(of, MOST_PASSAGES)]
        found = {}
        for scheme, labels in self.labels.items() if vectors else ():
            weights, bias = self.parts[f"{scheme} weights"], self.parts[f"{scheme} bias"]
            logits = np.array([values @ weights[rows] + bias for rows, values in vectors])
            shares = _softmax(logits).mean(0).round(3).tolist()
            found[scheme] = dict(sorted(zip(labels, shares, strict=True), key=lambda p: -p[1]))
        return found

    def _vector(self, passage: Passage) -> tuple[Array, Array]:
        counts = Counter(map(self._numbers.get, features(passage)))
        counts.pop(None, None)
        rows = np.array(list(counts), int)
        values = (1 + np.log(list(counts.values()))) * self.parts["rarity"][rows]
        return rows, values / max(float(np.linalg.norm(values)), 1e-9)


def passages(sentences: Iterable[Sentence]) -> list[Passage]:
    return cut([word.form for sentence in sentences for word in sentence.words])


def cut(forms: list[str]) -> list[Passage]:
    """A rest that is shorter than a passage counts only if it is all that there is."""
    keys = list(filter(None, map(_key, forms)))
    starts = range(0, max(len(keys) - PASSAGE, 0) + 1, PASSAGE) if keys else ()
    return [keys[start : start + PASSAGE] for start in starts]


def spread(of: Sequence[Passage], most: int) -> list[Passage]:
    return [of[n * len(of) // most] for n in range(most)] if len(of) > most else list(of)


def features(passage: Passage) -> Iterator[str]:
    for key in passage:
        yield from _word_features(key)
    yield from (f"{a} {b}" for a, b in pairwise(map(_shortened, passage)))
    tags = (_likeliest(key).tag for key in passage)
    yield from (f"#{a} {b}" for a, b in pairwise(tag[0] + tag[4] + tag[7] for tag in tags))


def learn(samples: Sequence[Sample]) -> Classifier:
    """A linear model for each scheme. Its sureness is fitted on texts that it was not shown."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    samples = [sample for sample in samples if sample.passages]
    owners = np.repeat(np.arange(len(samples)), [len(sample.passages) for sample in samples])
    schemes = sorted({scheme for sample in samples for scheme in sample.classes})
    schemes = [s for s in schemes if len({x.classes.get(s) for x in samples} - {None}) > 1]
    if not schemes:
        raise InputError("A classifier needs Greek texts with at least two different labels.")
    vectoriser = TfidfVectorizer(
        analyzer=features, sublinear_tf=True, max_features=_FEATURES, dtype=np.float32
    )
    vectors = vectoriser.fit_transform(p for sample in samples for p in sample.passages)
    parts: dict[str, Array] = {}
    labels = {}
    for scheme in schemes:
        given = np.array([sample.classes.get(scheme, "") for sample in samples])[owners]
        rows = np.flatnonzero(given != "")
        labels[scheme] = np.unique(given[rows]).tolist()
        numbers = np.searchsorted(labels[scheme], given[rows])
        weights, bias = _fit(vectors[rows], numbers, owners[rows], len(labels[scheme]))
        scale = _scale(vectors[rows], numbers, owners[rows])
        parts[f"{scheme} weights"] = (scale * weights).round(1).astype(np.float16)
        parts[f"{scheme} bias"] = scale * bias
    return Classifier(
        parts
        | {
            "labels": arrays.from_json(labels),
            "features": arrays.from_json(vectoriser.get_feature_names_out().tolist()),
            "rarity": vectoriser.idf_.astype(np.float32),
        }
    )


def _fit(vectors: Array, numbers: Array, owners: Array, count: int) -> tuple[Array, Array]:
    from sklearn.svm import LinearSVC

    weights, bias = np.zeros((vectors.shape[1], count)), np.full(count, -2.0)
    shares = 1 / np.maximum(np.bincount(owners), _FULL_WEIGHT)[owners]
    shares /= np.sqrt(np.bincount(numbers, shares))[numbers]
    model = LinearSVC(C=0.6, tol=0.01, random_state=0).fit(vectors, numbers, shares / shares.mean())
    signs = np.array([-1, 1]) if len(model.classes_) == 2 else 1  # two classes share one margin
    weights[:, model.classes_], bias[model.classes_] = (
        model.coef_.T * signs,
        model.intercept_ * signs,
    )
    return weights, bias


def _scale(vectors: Array, numbers: Array, owners: Array) -> float:
    """What turns margins into log odds. A handful of texts leaves it at a cautious value."""
    count, margins, right = numbers.max() + 1, [], []
    for fold in range(_FOLDS):
        held = owners % _FOLDS == fold
        if (
            len(set(numbers[~held])) > 1
            and (scored := held & np.isin(numbers, numbers[~held])).any()
        ):
            weights, bias = _fit(vectors[~held], numbers[~held], owners[~held], count)
            margins += list(vectors[scored] @ weights + bias)
            right += numbers[scored].tolist()

    def loss(scale: float) -> float:
        shares = _softmax(scale * np.array(margins))[np.arange(len(right)), right] if right else 1
        return float(-np.log(shares + 1e-6).sum() + (scale - 3) ** 2)

    return min((quarters / 4 for quarters in range(2, 40)), key=loss)


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


@lru_cache(maxsize=1 << 17)
def _key(form: str) -> str:
    return spelling.key(form) if spelling.has_greek(form) else ""


@lru_cache(maxsize=1 << 17)
def _word_features(key: str) -> tuple[str, ...]:
    """Without accents, which many texts lack."""
    letters = spelling.bare(key)
    ends = (f"{letters[:5]}-", f"-{letters[-3:]}") if len(letters) > 3 else ()
    lemma, tag = _likeliest(key)
    return (letters, *ends, f"={lemma}", f"#{tag}")


@lru_cache(maxsize=1 << 17)
def _likeliest(key: str) -> Reading:
    entries = shipped_lexicon().listed(key)
    return entries[0].reading if entries else Reading(key[:5], AGDT.gap)


@lru_cache(maxsize=1 << 17)
def _shortened(key: str) -> str:
    letters = spelling.bare(key)
    return letters if len(letters) < 6 else f"-{letters[-2:]}"
