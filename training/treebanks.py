"""Annotated documents as material to learn from."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corpora.document import Document, Sentence
from lexica import spelling
from lexica.counts import Counts
from lexica.readings import Reading
from lexica.tagset import AGDT
from training import surface


class Example(NamedTuple):
    """A sentence. Only the words that have a reading are learned from."""

    forms: list[str]
    readings: list[Reading | None]
    heads: list[int | None]
    relations: list[str]

    @classmethod
    def of(cls, sentence: Sentence) -> "Example":
        words = sentence.words
        return cls(
            [sys.intern(word.form) for word in words],
            [word.given if word.given and word.given.tag != AGDT.gap else None for word in words],
            [word.head for word in words],
            [sys.intern(word.relation) for word in words],
        )

    @property
    def has_tree(self) -> bool:
        """Where every word is a root, nobody has drawn the tree yet."""
        return any(self.heads) or (0 in self.heads and None in self.heads)

    def tagged_runs(self) -> Iterator[list[tuple[str, str]]]:
        """Each stretch of tokens that an engine is shown and that all have a tag."""
        pairs = (
            (form, surface.GREEK.certain_reading(form) or reading)
            for form, reading in zip(self.forms, self.readings, strict=True)
            if surface.GREEK.is_read(form)
        )
        for _, run in groupby(pairs, lambda pair: pair[1] is None):
            if tagged := [(form, reading.tag) for form, reading in run if reading]:
                yield tagged


class Text(NamedTuple):
    name: str
    examples: list[Example]
    silver: bool = False
    """Whether a model labelled it."""


def texts(documents: Iterable[Document], *, silver: bool = False) -> list[Text]:
    return [
        Text(document.name, [Example.of(sentence) for sentence in document.sentences], silver)
        for document in documents
    ]


def size(of: Iterable[Text]) -> int:
    """How many tokens have a reading."""
    return sum(len(e.readings) - e.readings.count(None) for text in of for e in text.examples)


def in_parts(whole: Sequence[Text], least: int) -> list[Text]:
    """The texts, cut into passages if there are too few of them to hold some out."""
    if len(whole) >= least:
        return list(whole)
    step = max(sum(len(text.examples) for text in whole) // least, 1)
    return [
        text._replace(examples=text.examples[start : start + step])
        for text in whole
        for start in range(0, len(text.examples), step)
    ]


def count(counted: Iterable[Text]) -> Counts:
    counts = Counts()
    for text in counted:
        counts.documents.add(text.name)
        pairs = Counter(p for e in text.examples for p in zip(e.forms, e.readings, strict=True))
        for (form, reading), times in pairs.items():
            if reading:
                counts.add(spelling.key(form), reading, times, silver=text.silver)
    return counts
