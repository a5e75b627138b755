"""Random choices for the generators: the same for the same seed, on every Python."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class SeededRandom:
    """Uses `Random.random` alone: no other method is promised to stay the same across Pythons."""

    def __init__(self, purpose: str, seed: object) -> None:
        self._next_fraction = Random(f"{purpose} {seed}").random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._next_fraction() * len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._next_fraction())
