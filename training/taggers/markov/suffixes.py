"""The probability of a tag given the end of a word, for words that were never counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from lexica.arrays import Array

_LONGEST = 5
_LEAST_FORMS = 4

Tree = dict[str, list[list[int]]]
"""For each suffix, the tags of the forms that end so, and how many forms have each."""


def learn(pairs: Iterable[tuple[str, int]]) -> Tree:
    """From distinct pairs of key and tag: a new word is like the rare ones, not the common."""
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for key, tag in pairs:
        for suffix in _suffixes(key):
            counts[suffix][tag] += 1
    return {
        suffix: [list(tags), list(tags.values())]
        for suffix, tags in counts.items()
        if tags.total() >= _LEAST_FORMS
    }


def probabilities(tree: Tree, key: str, prior: Array) -> Array:
    """Each longer suffix refines what the shorter one gave."""
    found = prior.copy()
    for suffix in _suffixes(key):
        if suffix not in tree:
            break
        tags, counts = tree[suffix]
        found *= len(tags)
        found[tags] += np.array(counts)
        found /= len(tags) + sum(counts)
    return found


def _suffixes(key: str) -> list[str]:
    return [key[len(key) - length :] for length in range(min(len(key), _LONGEST) + 1)]
