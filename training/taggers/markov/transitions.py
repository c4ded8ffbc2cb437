"""The probability of a tag after some others, from a decision tree over their features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from lexica.arrays import Array, Arrays

START = 0
"""The number of the tag that stands before every sentence."""
_LEAF = -1
_LEAST_IN_A_LEAF = 12
# In bits over the whole corpus: Schmid's weighted information gain, below which a node is pruned.
_LEAST_GAIN = 45.0
_SMOOTHING = 400.0


def learn(sequences: Iterable[Sequence[int]], tags: Sequence[str], order: int) -> dict[str, Array]:
    """The tree's arrays. `order` counts the tag itself: 3 looks at the two before it."""
    from sklearn.tree import DecisionTreeClassifier

    grams: Counter[tuple[int, ...]] = Counter()
    for sequence in sequences:
        padded = [START] * (order - 1) + list(sequence)
        grams.update(zip(*(padded[start:] for start in range(order)), strict=False))
    rows, counts = np.array(list(grams)), np.array(list(grams.values()), float)
    contexts = _features(tags)[rows[:, :-1]].reshape(len(rows), -1)
    tree = DecisionTreeClassifier(
        criterion="entropy",
        min_weight_fraction_leaf=min(_LEAST_IN_A_LEAF / counts.sum(), 0.5),
        min_impurity_decrease=_LEAST_GAIN / counts.sum(),
        random_state=0,
    ).fit(contexts, rows[:, -1], counts)
    nodes = tree.tree_
    in_node = np.zeros((nodes.node_count, len(tags)), np.uint32)
    in_node[:, tree.classes_] = (nodes.value[:, 0] * nodes.weighted_n_node_samples[:, None]).round()
    tests = np.column_stack((nodes.feature, nodes.children_left, nodes.children_right))
    return {"tests": tests.astype(np.int32), "in_node": in_node}


class Transitions:
    def __init__(self, parts: Arrays, tags: Sequence[str]) -> None:
        self._tests = parts["tests"].tolist()
        self._features = [bytes(row) for row in _features(tags)]
        counts = parts["in_node"].astype(np.float32)
        self.prior = (counts[0] + 0.1) / (counts[0] + 0.1).sum()
        # Each node leans on its parent, the more the more kinds of tag it has seen.
        counts[0] = self.prior
        for node, (_, *children) in enumerate(self._tests):
            for child in children if children[0] != _LEAF else ():
                weight = _SMOOTHING * np.count_nonzero(counts[child]) ** 0.5
                counts[child] = (counts[child] + weight * counts[node]) / (
                    counts[child].sum() + weight
                )
        self._ratios = counts / self.prior
        self.after = lru_cache(1 << 17)(self._after)

    def _after(self, context: tuple[int, ...]) -> memoryview:
        """For each tag, how many times likelier it is after these tags than anywhere."""
        features = b"".join([self._features[tag] for tag in context])
        node = 0
        while (test := self._tests[node])[1] != _LEAF:
            node = test[1 + features[test[0]]]
        return memoryview(self._ratios[node])


def _features(tags: Sequence[str]) -> Array:
    """Tag by feature: whether it has a letter in a position."""
    letters = sorted({pair for tag in tags for pair in enumerate(tag)})
    return np.array(
        [[tag[at : at + 1] == letter for at, letter in letters] for tag in tags], np.uint8
    )
