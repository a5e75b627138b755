"""What a still, a replay and a live view all show of a world and a track."""

from collections.abc import Sequence
from itertools import pairwise

from gridbot._games.route import Cell
from gridbot._games.world.model import World
from gridbot._games.world.track import MAX_STEPS, TrackStep
from gridbot._text.wording import large_count_of

HEADINGS = {"N": "north", "E": "east", "S": "south", "W": "west"}


def driven(track: Sequence[TrackStep]) -> set[tuple[Cell, Cell]]:
    """Each pair of cells that the robot has driven between, once."""
    pairs = pairwise(step.position for step in track)
    return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}


def summary(world: World, track: Sequence[TrackStep]) -> str:
    (x, y), heading, _ = track[-1]
    where = f"at {x} {y}, facing {HEADINGS[heading]}"
    if (x, y) in world.mines:
        where += ", on a mine"
    if len(track) == 1:
        return f"The robot is {where}."
    cells = sum(a.position != b.position for a, b in pairwise(track))
    blocked = sum(step.blocked for step in track)
    met = {0: "", 1: " and was blocked once"}.get(blocked, f" and was blocked {blocked:,} times")
    who = "The robot" if len(track) != MAX_STEPS else f"In its last {MAX_STEPS:,} steps, the robot"
    return f"{who} drove {large_count_of(cells, 'cell')}{met}. It is {where}."
