"""Which words of two editions of a text are the same."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

_GRAM = 3
_LARGEST_GAP = 2000
# In a stretch that was rewritten, a lone καί in both editions is chance.
_REWRITTEN = 12


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The position in `new` of each word of `old` that is unchanged.

    Runs of words that occur once in each edition are pinned first, which keeps this near linear.
    """
    anchors = _in_order(_unique_runs(old, new))
    pairs = dict(anchors)
    for (a, b), (c, d) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        a, b = a + 1, b + 1
        while a < c and b < d and old[a] == new[b]:
            pairs[a], a, b = b, a + 1, b + 1
        while a < c and b < d and old[c - 1] == new[d - 1]:
            c, d = c - 1, d - 1
            pairs[c] = d
        if a < c and b < d and max(c - a, d - b) <= _LARGEST_GAP:
            least = 1 if max(c - a, d - b) <= _REWRITTEN else 2
            for x, y, size in SequenceMatcher(
                None, old[a:c], new[b:d], False
            ).get_matching_blocks():
                pairs.update((a + x + n, b + y + n) for n in range(size if size >= least else 0))
    return pairs


def _unique_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    old_runs, new_runs = (
        list(zip(*(w[n:] for n in range(_GRAM)), strict=False)) for w in (old, new)
    )
    in_old, in_new = Counter(old_runs), Counter(new_runs)
    places = {run: at for at, run in enumerate(new_runs) if in_new[run] == 1}
    return [
        (at, places[run]) for at, run in enumerate(old_runs) if in_old[run] == 1 and run in places
    ]


def _in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest run of the pairs that rises in both editions."""
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        lengths.append(length := bisect_left(ends, place))
        ends[length : length + 1] = [place]
    chain, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(pair)
            wanted -= 1
    return chain[::-1]
