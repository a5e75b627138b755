"""Trace the route of a known arrival: with the fewest commands or, if it is long, quickly."""

from functools import cache
from itertools import accumulate, islice

from gridbot._games.boat.model import BoatCommand
from gridbot._games.boat.planner.bits import (
    START,
    Cells,
    Edges,
    advance,
    edges_between,
    index,
    slide,
)
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.sweep import Sweep, Timetable
from gridbot_core.rules.grid import DIRECTIONS, OPPOSITE, STEP
from gridbot_core.rules.radar import SIZE, on_field

Level = dict[int, Cells]  # by second, the cells that take a given number of commands to reach

BLOCK = 40_000  # seconds of voyage that are held in memory at once

Approach = tuple[BoatCommand, list[tuple[Edges, Cells]]]


def fewest_commands(timetable: Timetable, arrival: int, budget: Budget) -> list[BoatCommand]:
    """A breadth-first search in which a move is a straight."""
    edges = list(islice(timetable.starting(0), arrival))
    # Only the cells from which the goal can still be reached on time are worth a visit.
    unvisited = list(accumulate(reversed(edges), advance, initial=timetable.goal))[::-1]
    levels = [{0: START}]
    while arrival not in levels[-1]:
        budget.check(f"the boat can arrive at {arrival:,} s; seeking the fewest commands")
        levels.append(_next_level(levels[-1], edges, unvisited))
    return _read_back(levels, edges, timetable.goal)


def _next_level(level: Level, edges: list[Edges], unvisited: list[Cells]) -> Level:
    """The cells one straight from `level`. They are taken out of `unvisited`."""
    following = {}
    north = east = south = west = 0  # the cells that a straight is passing, by its direction
    last_turn = max(level)
    for second in range(min(level), len(edges)):
        turning = level.get(second, 0)
        safe, wanted = edges[second], unvisited[second + 1]
        north = slide(north | turning, safe, "N") & wanted
        east = slide(east | turning, safe, "E") & wanted
        south = slide(south | turning, safe, "S") & wanted
        west = slide(west | turning, safe, "W") & wanted
        if reached := north | east | south | west:
            following[second + 1] = reached
            unvisited[second + 1] ^= reached
        elif second >= last_turn:
            break
    return following


def _read_back(levels: list[Level], edges: list[Edges], goal: Cells) -> list[BoatCommand]:
    def straight_from(level: Level, end: Cells, end_second: int) -> tuple[str, Cells, int]:
        for direction in DIRECTIONS:
            cell = end
            for second in reversed(range(max(0, end_second - SIZE), end_second)):
                cell = slide(cell, edges[second], OPPOSITE[direction])
                if cell & level.get(second, 0):
                    return direction, cell, second
        raise AssertionError("every cell of a level is one straight from the level before")

    commands = []
    cell, second = goal, len(edges)
    for level in reversed(levels[:-1]):
        y, x = divmod(cell.bit_length() - 1, SIZE)
        direction, cell, second = straight_from(level, cell, second)
        commands.append(BoatCommand(direction, x, y))
    return commands[::-1]


def long_straights(sweep: Sweep, budget: Budget) -> list[BoatCommand]:
    """Sweep again from the checkpoints, last block first, and walk back through each block."""
    backward: list[BoatCommand] = []
    cell, end = sweep.timetable.goal, sweep.second
    for checkpoint in reversed(range(0, len(sweep.checkpoints), BLOCK // sweep.stride + 1)):
        budget.check(
            f"the boat can arrive at {sweep.second:,} s; "
            f"{1 - end / sweep.second:.0%} of its route is written"
        )
        start = checkpoint * sweep.stride
        edges = list(islice(sweep.timetable.starting(start), end - start))
        reachable = list(accumulate(edges, advance, initial=sweep.checkpoints[checkpoint]))
        second = end - start
        while second:
            command, cell, second = _longest_straight(cell, second, edges, reachable)
            # A straight that crosses into the next block is one command.
            if not backward or backward[-1].direction != command.direction:
                backward.append(command)
        end = start
    backward.reverse()
    return backward


def _longest_straight(
    cell: Cells, second: int, edges: list[Edges], reachable: list[Cells]
) -> tuple[BoatCommand, Cells, int]:
    """The longest command that ends on `cell` at `second`, with where and when it begins."""
    earliest = second
    for command, steps in _approaches(cell.bit_length() - 1):
        began = second
        for edge, source in steps:
            if not (began and edges[began - 1] & edge and reachable[began - 1] & source):
                break
            began -= 1
        if began < earliest:
            earliest = began
            best = command, steps[second - began - 1][1], began
    return best


@cache
def _approaches(bit: int) -> list[Approach]:
    """Each command that ends on a cell, with its steps from the last one back to the shore."""
    y, x = divmod(bit, SIZE)
    return [(BoatCommand(way, x, y), _steps_back(x, y, way)) for way in DIRECTIONS]


@cache
def _steps_back(x: int, y: int, direction: str) -> list[tuple[Edges, Cells]]:
    dx, dy = STEP[direction]
    if not on_field(x - dx, y - dy):
        return []
    source = 1 << index(x - dx, y - dy)
    step = edges_between(source, 1 << index(x, y)), source
    return [step, *_steps_back(x - dx, y - dy, direction)]
