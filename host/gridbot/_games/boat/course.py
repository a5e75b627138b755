"""Trace where a program takes the boat, with no regard to radars."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.route import Cell, Leg, Route
from gridbot._games.world.track import TrackStep
from gridbot_core.rules import boat
from gridbot_core.rules.grid import moved
from gridbot_core.rules.radar import on_field


def boat_route(program: Iterable[BoatCommand], field: Field | None = None) -> Route:
    return Route(list(boat_legs(program, field or Field())))


def program_of(track: Sequence[TrackStep], wrecked: bool) -> list[BoatCommand]:
    """A command for each cell that a robot drove and, if it was `wrecked`, for its last try."""
    steps = [step for last, step in pairwise(track) if step.position != last.position]
    program = [BoatCommand(step.heading, *step.position) for step in steps]
    last = track[-1]
    if wrecked and last.blocked:
        program.append(BoatCommand(last.heading, *moved(last.position, last.heading)))
    return program


def boat_legs(program: Iterable[BoatCommand], field: Field) -> Iterator[Leg]:
    """One leg for each command.

    The course ends at the field's edge, or at a command that aims at the boat's own cell.
    Any legs after that have no length.
    """

    @cache
    def follow(cell: Cell, command: BoatCommand) -> tuple[Leg, Cell]:
        direction, x, y = command
        cells = wanted = boat.leg_length(cell, direction, (x, y))
        while not on_field(*moved(cell, direction, cells), field.size):
            cells -= 1
        leg = Leg(f"{direction} {x} {y}", cell, direction, cells, leaves_field=cells < wanted)
        return leg, leg.end

    cell = boat.START
    commands = iter(program)
    for command in commands:
        leg, cell = follow(cell, command)
        yield leg
        if leg.leaves_field or leg.cells == 0:
            break
    for direction, x, y in commands:
        yield Leg(f"{direction} {x} {y}", cell, direction, 0)
