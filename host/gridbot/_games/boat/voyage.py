"""Sail a program on the PC: where it takes the boat, and how it ends."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.route import Cell, Leg, Point, Route
from gridbot._games.world.track import TrackStep
from gridbot._text.wording import count_of, decimal_text, place_text
from gridbot_core.protocol import states
from gridbot_core.rules import boat
from gridbot_core.rules.grid import STEP, moved
from gridbot_core.rules.radar import Radar, on_field

# A period, the radars near one step that have it, and the phases at which they are known to miss.
# A long voyage takes the same steps again and again, and the rule is asked once about each.
_Group = tuple[int, list[Radar], bytearray]


def boat_route(program: Iterable[BoatCommand], field: Field | None = None) -> Route:
    return Route(list(boat_legs(program, field or Field())))


@dataclass(frozen=True)
class Voyage:
    """How a program ends: "arrived", "short", "hit", "lost" or "stopped"."""

    outcome: str
    seconds: float
    place: tuple[float, float]  # where the boat is at that instant
    steps: int  # whole cells driven
    command: int  # the last one begun, counted from 1
    radar: int | None  # the one that hit it, counted from 1
    reason: str


def sail(field: Field, program: Iterable[BoatCommand]) -> Voyage:
    @cache
    def step_from(cell: tuple[int, int], direction: str) -> tuple[tuple[int, int], list[_Group]]:
        x, y = cell
        # There is always one group, so that the field's edge is checked even with no radar near.
        near: dict[int, list[Radar]] = {1: []}
        for radar in field.radars:
            if max(abs(radar.x - x), abs(radar.y - y)) <= radar.radius + 1:
                near.setdefault(radar.period, []).append(radar)
        groups = [(period, radars, bytearray(period)) for period, radars in near.items()]
        return moved(cell, direction), groups

    cell, second, number = boat.START, 0, 0
    for number, leg in enumerate(boat_legs(program, field), 1):
        direction = leg.direction
        steps = leg.cells + 1 if leg.leaves_field else leg.cells
        if steps == 0:
            reason = (
                f"command {number} ({leg.text}) aims at the cell that the boat is on "
                f"at {second} s, and the boat cannot stand still"
            )
            return Voyage(states.STOPPED, second, cell, second, number, None, reason)
        for _ in range(steps):
            following, groups = step_from(cell, direction)
            for period, radars, safe in groups:
                if safe[second % period]:
                    continue
                # Only the whole field can tell which beam comes first.
                if boat.wreck_on_step(radars, second, cell, direction, field.size) and (
                    wreck := boat.wreck_on_step(field.radars, second, cell, direction, field.size)
                ):
                    return _wrecked(field, wreck, second, cell, number, leg)
                safe[second % period] = True
            cell = following
            second += 1

    outcome = boat.final_outcome(cell, field.size)
    if outcome == states.ARRIVED:
        reason = f"arrives in {second} s with {count_of(number, 'command')}"
    else:
        goal = place_text(field.goal)
        reason = f"ends after command {number} at {place_text(cell)} at {second} s, not at {goal}"
    return Voyage(outcome, second, cell, second, number, None, reason)


def _wrecked(
    field: Field,
    wreck: boat.Wreck,
    second: int,
    cell: tuple[int, int],
    number: int,
    leg: Leg,
) -> Voyage:
    part = wreck.instant / boat.SECOND
    dx, dy = STEP[leg.direction]
    place = round(cell[0] + dx * part, 6), round(cell[1] + dy * part, 6)
    seconds = round(second + part, 6)
    when = f"command {number} ({leg.text}): at {decimal_text(seconds)} s the boat"
    radar = None
    if wreck.radar is None:
        reason = (
            f"{when} leaves the field at {place_text(place)}, without reaching the command's cell"
        )
    else:
        radar = field.radars.index(wreck.radar) + 1
        numbers = " ".join(map(str, wreck.radar.numbers()))
        reason = f"{when} is hit at {place_text(place)} by radar {radar} ({numbers})"
    return Voyage(wreck.outcome, seconds, place, int(seconds), number, radar, reason)


def tip_at(radar: Radar, seconds: float) -> Point:
    """Where a beam ends, between whole seconds too."""
    second, part = divmod(seconds, 1)
    (x, y), (next_x, next_y) = radar.tip(int(second)), radar.tip(int(second) + 1)
    return x + (next_x - x) * part, y + (next_y - y) * part


def program_of(track: Sequence[TrackStep], wrecked: bool) -> list[BoatCommand]:
    """A command for each cell that a robot drove and, if it was `wrecked`, for its last try."""
    steps = [step for last, step in pairwise(track) if step.position != last.position]
    program = [BoatCommand(step.heading, *step.position) for step in steps]
    last = track[-1]
    if wrecked and last.blocked:
        program.append(BoatCommand(last.heading, *moved(last.position, last.heading)))
    return program


def boat_legs(program: Iterable[BoatCommand], field: Field) -> Iterator[Leg]:
    """One leg for each command, with no regard to radars.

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
