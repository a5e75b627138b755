"""Make games of chips."""

from gridbot._games.chips.knowledge import Placement
from gridbot._games.chips.transcript import board_size
from gridbot._games.seeded_random import SeededRandom
from gridbot_core.rules.chips import MAX_SIZE, MIN_SIZE


def generate_chips(seed: int, *, n: int | None = None) -> tuple[int, Placement]:
    """A board's size and the cells of its two chips, the same for the same arguments.

    Edges, corners, shared lines and neighbours come far more often than by chance, since those
    are where players go wrong. Without `n`, the seed chooses the size.
    """
    pick = SeededRandom("chips", seed).pick
    if n is None:
        n = pick([pick(range(MIN_SIZE, 7)), pick(range(MIN_SIZE, MAX_SIZE + 1)), MAX_SIZE])
    n = board_size(n)

    def line(size: int) -> int:
        anywhere = pick(range(1, size + 1))
        return pick([1, 2, size - 1, size, anywhere, anywhere, anywhere])

    def line_near(other: int, size: int) -> int:
        return pick([other, max(other - 1, 1), min(other + 1, size), line(size), line(size)])

    first = second = line(n), line(n)
    while second == first:
        second = line_near(first[0], n), line_near(first[1], n)
    return n, (first, second)
