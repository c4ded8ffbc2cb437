"""The likeliest tree under a parser's scores. Arcs may cross. A root is its own head."""

import numpy as np

from lexica.arrays import Array

_ROOT_COST = 1e3


def best_heads(scores: Array, lengths: Array, *, one_root: bool) -> Array:
    """`scores` is sentence by dependant by head. Most sentences need only each word's best head."""
    positions = np.arange(scores.shape[1])
    is_word = positions < lengths[:, None]
    heads = np.where(is_word, scores.argmax(2), positions)
    tops = heads
    for _ in range(len(positions).bit_length()):
        tops = np.take_along_axis(tops, tops, 1)
    is_faulty = (np.take_along_axis(heads, tops, 1) != tops).any(1)
    if one_root:
        is_faulty |= ((heads == positions) & is_word).sum(1) > 1
    for sentence in np.flatnonzero(is_faulty).tolist():
        length = lengths[sentence]
        own = scores[sentence, :length, :length].astype(float)
        heads[sentence, :length] = _spanning(own - one_root * _ROOT_COST * np.eye(length))
    return heads


def _spanning(scores: Array) -> Array:
    """Chu, Liu and Edmonds: a cycle is drawn together into one word, and opened again after."""
    heads: Array = scores.argmax(1)
    if not (cycle := _cycle(heads.tolist())):
        return heads
    outside = np.ones(len(heads), bool)
    outside[cycle] = False
    inside, others = np.array(cycle), np.flatnonzero(outside)
    size = len(others)
    # The last column is for the cycle as a root, and the last row for the arc that replaces one in it.
    leaving = np.column_stack((scores[inside][:, others], scores[inside, inside]))
    leaving -= scores[inside, heads[inside]][:, None]
    entering = scores[others][:, inside]
    smaller = np.empty((size + 1, size + 1))
    smaller[:size, :size] = scores[others][:, others]
    smaller[:size, size], smaller[size] = entering.max(1), leaving.max(0)
    found = _spanning(smaller)
    opened = inside[leaving[:, found[size]].argmax()]
    targets = np.append(others, opened)
    heads[others] = np.where(
        found[:size] == size, inside[entering.argmax(1)], targets[found[:size]]
    )
    heads[opened] = targets[found[size]]
    return heads


def _cycle(heads: list[int]) -> list[int]:
    reached = [-1] * len(heads)
    for start in range(len(heads)):
        at = start
        while reached[at] < 0:
            reached[at], at = start, heads[at]
        if reached[at] == start and heads[at] != at:
            cycle = [at]
            while heads[cycle[-1]] != at:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []
