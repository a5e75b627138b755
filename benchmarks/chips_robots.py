"""Two robots play chips on the rig, through the real host code and firmware.

They are just what their profiles say, and play every placement at n = 3 and seeded ones at n = 5.
The miss is the furthest that either truly was from its cell's centre. walls.py has flawed robots.
"""

import contextlib
import io
import itertools
from collections.abc import Iterable

import gridbot
from benchmarks.report import row
from gridbot._games.chips.knowledge import Placement
from gridbot_core.rules.chips import seeded_placement
from support.arena import CELL_MM, Arena, solve_and_measure

SEEDS = 30


def play(name: str, n: int, chips: Placement) -> float | str:
    """The miss in millimetres, or else "error" or "wrong"."""
    with contextlib.redirect_stderr(io.StringIO()), Arena(name, n, chips) as arena:
        try:
            played, miss = solve_and_measure(arena, chips)
        except gridbot.BoardError:
            return "error"
    return miss * arena.cell_mm if played.answer == chips else "wrong"


def report(work: str, games: Iterable[float | str]) -> None:
    ends = list(games)
    misses = [end for end in ends if not isinstance(end, str)]
    found = f"{len(misses)} of {len(ends)} right, {max(misses, default=0):.0f} mm off at most"
    failed = f"{ends.count('error')} errors, {ends.count('wrong')} wrong answers"
    row(work, found, "", failed, "all", len(misses) == len(ends))


def main() -> None:
    every = list(itertools.permutations(itertools.product((1, 2, 3), repeat=2), 2))
    seeded = [seeded_placement(5, seed) for seed in range(SEEDS)]
    for name in CELL_MM:
        for n, placements in ((3, every), (5, seeded)):
            report(f"`{name}`, exact, n = {n}", (play(name, n, chips) for chips in placements))
