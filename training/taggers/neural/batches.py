"""Grouping sentences by length."""

from collections.abc import Iterator

import numpy as np

from lexica.arrays import Array

LONGEST = 128
"""Longer sentences are read in pieces, which keeps time linear in text without punctuation."""
# A sentence is padded by its own length alone, so its tags do not depend on what it is batched with.
_LENGTHS = np.array([*range(2, 24, 2), 24, 27, 30, 34, 38, 43, 48, 54, 62, 72, 84, 100, LONGEST])


def pieces(length: int) -> list[slice]:
    count = -(-length // LONGEST)
    return [slice(n * length // count, (n + 1) * length // count) for n in range(count)]


def batches(
    lengths: Array, size: int, shuffle: np.random.Generator | None = None
) -> list[tuple[Array, int]]:
    """Sentence numbers in groups of about `size` words, each with its padded length."""
    padded = _LENGTHS[np.searchsorted(_LENGTHS, lengths)]
    groups = list(_groups(padded, size, shuffle))
    return [groups[n] for n in shuffle.permutation(len(groups))] if shuffle else groups


def places(starts: Array, lengths: Array, padded: int) -> Array:
    """Where the words of some sentences lie, sentence by position. Padding is -1."""
    positions = np.arange(padded)
    return np.where(positions < lengths[:, None], starts[:, None] + positions, -1)


def _groups(
    padded: Array, size: int, shuffle: np.random.Generator | None
) -> Iterator[tuple[Array, int]]:
    for length in np.unique(padded).tolist():
        numbers = np.flatnonzero(padded == length)
        if shuffle:
            shuffle.shuffle(numbers)
        count = min(-(-len(numbers) * length // size), len(numbers))
        yield from ((group, length) for group in np.array_split(numbers, count))
