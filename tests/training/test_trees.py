from itertools import product

import numpy as np
import pytest

from training.syntax.trees import best_heads


def is_forest(heads):
    tops = list(heads)
    for _ in heads:
        tops = [heads[top] for top in tops]
    return all(heads[top] == top for top in tops)


@pytest.mark.parametrize("one_root", [False, True])
def test_the_tree_is_the_best_of_all_that_have_no_cycle(one_root):
    chance = np.random.default_rng(0)
    scores, lengths = chance.normal(size=(60, 5, 5)), chance.integers(1, 6, 60)
    scores[np.broadcast_to(np.arange(5) >= lengths[:, None, None], scores.shape)] = -1e4
    found = best_heads(scores, lengths, one_root=one_root)
    for own, length, heads in zip(scores, lengths, found, strict=True):
        allowed = (
            tree
            for tree in product(range(length), repeat=length)
            if is_forest(tree) and (not one_root or sum(h == n for n, h in enumerate(tree)) == 1)
        )
        assert tuple(heads[:length]) == max(allowed, key=lambda t: own[range(length), t].sum())
