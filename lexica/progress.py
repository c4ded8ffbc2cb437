"""How long jobs tell their caller how far they are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        """Yield `steps`, and show how many are done."""


def silent(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return steps


def weighted(
    progress: Progress, steps: Iterable[T], label: str, total: int, size: Callable[[T], int]
) -> Iterator[T]:
    """For steps of unequal sizes that add up to `total`. A thousand of that counts as one."""
    ticks, done = iter(progress(range(total // 1000 + 1), label)), 0
    next(ticks)
    for step in steps:
        yield step
        before, done = done, done + size(step)
        deque(islice(ticks, done // 1000 - before // 1000), 0)
    deque(ticks, 0)
