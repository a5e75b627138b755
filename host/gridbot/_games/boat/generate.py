"""Make boat exercises.

Radars thrown at random nearly always leave a shore free. So each exercise has a wall of small
radars across one corner. In a solvable one the wall has a gap that must be timed.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from gridbot._errors import InputError
from gridbot._games.arguments import field_size, whole_number
from gridbot._games.boat.model import Field
from gridbot._games.boat.planner.bits import START, advance
from gridbot._games.boat.planner.sweep import Timetable, spread, swept
from gridbot._games.seeded_random import SeededRandom
from gridbot._text.quoting import described
from gridbot._text.wording import count_of
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules.radar import FULL_SIZE, SIZE, Radar

Size = tuple[int, int]

DEFAULT_RADARS = 12
LARGEST_WALL = 14
WALL_RADII = (0, 1, 1, 1, 2, 2, 3)
WALL_PERIOD = 48  # seconds after which all those radii repeat, so a wall is quick to test
WALL_TRIALS = 1000
GAP_TRIALS = 150
MAX_TRIALS = 5000  # for one radar or one gap; after so many the field is taken to be full
OTHER_RADII = (*range(1, 9), *range(1, SIZE // 2))
LATEST_ARRIVAL = 300
ROOM = 3  # cells of one colour, on each side of a closed wall


def generate_boat(
    seed: int,
    *,
    radars: int | None = None,
    solvable: bool | None = None,
    size: tuple[int, int] = FULL_SIZE,
) -> Field:
    """A legal field, the same for the same arguments. With `solvable` None, the seed decides.

    With `radars` None there are 12, or fewer on a small field.
    """
    size = field_size(size)
    count = _default_count(size) if radars is None else whole_number(radars, "the count of radars")
    if not 0 <= count <= MAX_RADARS:
        raise InputError(f"a field has 0 to {MAX_RADARS} radars, not {count}.")
    if solvable not in (None, True, False):
        raise InputError(f"solvable must be True, False or None, not {described(solvable)}.")
    random = SeededRandom("boat", seed)
    if count == 0:
        if solvable is False:
            raise InputError("a field with no radars always has a route. Ask for at least one.")
        return Field(size=size)

    usually = random.pick([True, True, True, False])
    solvable = usually if solvable is None else solvable
    corner = _Corner(random, size, min(count, max(4, count * 3 // 4), LARGEST_WALL))
    wall = corner.closed_wall()
    chosen = corner.with_gap(wall) if solvable else wall
    if chosen:
        chosen = _filled(random, size, chosen, count, solvable)
    if len(chosen) < count:
        raise InputError(
            f"found no room for {count_of(count, 'radar')} on a {size[0]} x {size[1]} field. "
            "Ask for fewer radars, or for a larger field."
        )
    return Field(random.shuffled(chosen), size)


def _default_count(size: Size) -> int:
    return min(sum(size) // 3, DEFAULT_RADARS)


def _filled(
    random: SeededRandom, size: Size, wall: list[Radar], count: int, solvable: bool
) -> list[Radar]:
    """The wall, and up to `count` radars in all that do not spoil it."""
    chosen = wall.copy()
    timetable = Timetable.of(chosen, size)
    room = _room(timetable)
    failures = 0
    while len(chosen) < count and failures < MAX_TRIALS:
        # A rock takes less room than a beam, so it is the last resort on a crowded field.
        radii = OTHER_RADII if failures < MAX_TRIALS // 2 else (0,)
        radar = _random_radar(random, size, radii, range(SIZE), range(SIZE))
        fuller = timetable.plus([radar])
        harmless = _arrival(fuller) > 0 if solvable else _room(fuller) >= room
        if harmless and radar not in chosen:
            chosen.append(radar)
            timetable, failures = fuller, 0
        else:
            failures += 1
    return chosen


def _random_radar(
    random: SeededRandom, size: Size, radii: Sequence[int], xs: range, ys: range
) -> Radar:
    """A radar with its column in `xs` and its row in `ys`, or as near as its square allows."""
    r = random.pick([radius for radius in radii if 2 * radius < min(size)] or [0])

    def place(wanted: range, side: int) -> int:
        fitting = range(max(r, wanted.start), min(side - r, wanted.stop))
        return random.pick(fitting or range(r, side - r))

    x, y = place(xs, size[0]), place(ys, size[1])
    pointing_north = Radar(x, y, x, y + r)
    return Radar(x, y, *pointing_north.tip(random.pick(range(pointing_north.period))))


class _Corner:
    """The corner of the start or of the goal, and walls of `count` radars across it."""

    def __init__(self, random: SeededRandom, size: Size, count: int) -> None:
        self._random = random
        self._size = size
        self._count = count
        self._rocks = min(count, max(4, count // 2), *size)
        self._origin = random.pick([(0, 0), (size[0] - self._rocks, size[1] - self._rocks)])

    def closed_wall(self) -> list[Radar]:
        """Begin with a diagonal of rocks, and trade as many as can be for turning beams."""
        west, south = self._origin
        cells = [(west + n, south + self._rocks - 1 - n) for n in range(self._rocks)]
        wall = [Radar(x, y, x, y) for x, y in cells]
        wall += wall[:1] * (self._count - self._rocks)  # places for the trials to fill
        best = _room(Timetable.of(wall, self._size)), 0
        for _ in range(WALL_TRIALS):
            trial = self._changed(wall)
            timetable = Timetable.of(trial, self._size)
            merit = _room(timetable), sum(radar.radius > 0 for radar in trial)
            if merit >= best and swept(timetable).closed:
                wall, best = trial, merit
        return list(dict.fromkeys(wall))

    def with_gap(self, wall: list[Radar]) -> list[Radar]:
        """Change one radar at a time, toward the latest arrival. Empty if none opens the wall."""
        direct = _direct_arrival(self._size)
        latest = 0
        for trials in range(1, MAX_TRIALS + 1):
            trial = self._changed(wall)
            arrival = _arrival(Timetable.of(trial, self._size))
            # A gap that needs no waiting is rarely narrowed again, so it is a last resort.
            if arrival >= latest and (arrival != direct or trials > 10 * GAP_TRIALS):
                wall, latest = trial, arrival
            if latest and trials >= GAP_TRIALS:
                return wall
        return []

    def _changed(self, wall: list[Radar]) -> list[Radar]:
        changed = wall.copy()
        xs, ys = (range(first - 2, first + self._rocks + 2) for first in self._origin)
        radar = _random_radar(self._random, self._size, WALL_RADII, xs, ys)
        if radar not in wall:
            changed[self._random.pick(range(len(wall)))] = radar
        return changed


def _direct_arrival(size: Size) -> int:
    """The arrival of a boat that never waits."""
    return sum(size) - 2


def _arrival(timetable: Timetable) -> int:
    """The earliest arrival, or 0 if there is none, or it is too late for an exercise."""
    latest = min(LATEST_ARRIVAL, 4 * _direct_arrival(timetable.size))
    cells, second = spread(START, timetable.starting(0), latest, timetable.goal)
    return second if cells >= timetable.goal else 0


def _room(timetable: Timetable) -> int:
    """How freely, up to ROOM, the boat can sail for a while from the start and toward the goal."""
    # The boat is on the goal only at seconds of one parity, which the field's size decides.
    seconds = WALL_PERIOD + _direct_arrival(timetable.size) % 2
    edges = list(islice(timetable.starting(0), seconds))
    sides = reduce(advance, edges, START), reduce(advance, reversed(edges), timetable.goal)
    return min(ROOM, *(cells.bit_count() for cells in sides))
