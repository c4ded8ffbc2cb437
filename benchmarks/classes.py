"""Genre and dialect of 300-word passages, with whole works or whole authors held out."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zlib import crc32

from benchmarks import common
from training import classifier
from training.classifier import Sample

_FOLDS = 5


@cache
def works(data: Path) -> list[tuple[str, str, Sample]]:
    return [
        (d.name, d.author, Sample(classifier.passages(d.sentences), d.classes))
        for d in common.documents(data)
    ]


@cache
def outcomes(data: Path, scheme: str, by_author: bool) -> Counter[tuple[str, str]]:
    """Right and suggested label of every whole passage, in the nine labels that have most of them."""
    sizes: Counter[str] = Counter()
    for *_, sample in works(data):
        sizes[sample.classes.get(scheme, "")] += len(sample.passages)
    common_labels = [label for label, _ in sizes.most_common() if label][:9]
    folds = [
        (
            crc32((author if by_author else name).encode()) % _FOLDS,
            Sample(passages, {scheme: label}),
        )
        for name, author, (passages, classes) in works(data)
        if (label := classes.get(scheme)) in common_labels
    ]
    pairs: Counter[tuple[str, str]] = Counter()
    for held in range(_FOLDS):
        model = classifier.learn([sample for fold, sample in folds if fold != held])
        pairs.update(
            (sample.classes[scheme], next(iter(model.classify([passage])[scheme])))
            for fold, sample in folds
            for passage in sample.passages
            if fold == held and len(passage) == classifier.PASSAGE
        )
    return pairs


def accuracy(data: Path) -> Iterator[list[object]]:
    for scheme in ("genre", "dialect"):
        found = [outcomes(data, scheme, by_author) for by_author in (False, True)]
        shares = (sum(n for (a, b), n in of.items() if a == b) / of.total() for of in found)
        yield [scheme, found[0].total(), *(100 * share for share in shares)]


def confusion(data: Path) -> Iterator[list[object]]:
    pairs = outcomes(data, "genre", False)
    labels = sorted({right for right, _ in pairs})
    for number, right in enumerate(labels, 1):
        yield [f"{number} {right}", *(pairs[right, given] for given in labels)]


if __name__ == "__main__":
    common.main(
        __doc__,
        accuracy=(("% right", "passages", "works held out", "authors held out"), accuracy),
        confusion=(("genre, suggested as", *"123456789"), confusion),
    )
