"""How long jobs tell their caller how far they are."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        """Yield `steps`, and show how many are done."""


def silent(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return steps
