"""Follow every cell that the boat can be on, along the edges that are safe in each second."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import cycle, islice
from math import inf, lcm
from operator import and_

from gridbot._games.boat.planner.bits import (
    START,
    Cells,
    Edges,
    advance,
    all_edges,
    cut_edges,
    goal_of,
)
from gridbot_core.rules.radar import FULL_SIZE, Radar

Table = list[Edges]  # the safe edges in each second of one period

LONGEST_MERGE = 6000  # seconds; a longer table saves a step but falls out of the CPU's cache

LONGEST_STRIDE = 2048  # seconds of voyage between two looks at the clock


class Timetable:
    """One table for each period among the radars. An edge is safe if all of them have it."""

    def __init__(self, tables: Iterable[Table], size: tuple[int, int]) -> None:
        self.size = size
        self.goal = goal_of(size)
        self.tables = sorted(tables, key=len, reverse=True)
        self.period = lcm(*map(len, self.tables))
        self._groups = _grouped(self.tables)

    @classmethod
    def of(cls, radars: Iterable[Radar], size: tuple[int, int] = FULL_SIZE) -> "Timetable":
        return cls([[all_edges(size)]], size).plus(radars)

    def plus(self, radars: Iterable[Radar]) -> "Timetable":
        tables = {len(table): table for table in self.tables}
        for radar in radars:
            table = tables.get(radar.period, [all_edges(self.size)] * radar.period)
            cuts = zip(table, cut_edges(radar), strict=True)
            tables[radar.period] = [safe ^ (safe & cut) for safe, cut in cuts]
        return Timetable(tables.values(), self.size)

    def repeating_in(self, period: int) -> "Timetable":
        """The timetable of only those radars that are back where they began after `period`."""
        tables = [table for table in self.tables if period % len(table) == 0]
        return Timetable(tables, self.size)

    def starting(self, second: int) -> Iterator[Edges]:
        """The safe edges of each second from `second` on, for ever."""

        def repeated(table: Table) -> Iterator[Edges]:
            phase = second % len(table)
            return cycle(table[phase:] + table[:phase])

        # `cycle` remembers its first pass, so a group is merged once, and only as far as needed.
        return _common(
            cycle(islice(_common(map(repeated, group)), period)) for period, group in self._groups
        )


def _grouped(tables: list[Table]) -> list[tuple[int, list[Table]]]:
    """The tables in a few groups, each with its short combined period."""
    groups: list[tuple[int, list[Table]]] = []
    for table in tables:
        fits = [
            (merged // period, number)
            for number, (period, _) in enumerate(groups)
            if (merged := lcm(period, len(table))) <= LONGEST_MERGE
        ]
        if fits:
            growth, number = min(fits)
            period, group = groups[number]
            groups[number] = period * growth, [*group, table]
        else:
            groups.append((len(table), [table]))
    return groups


def _common(streams: Iterable[Iterator[Edges]]) -> Iterator[Edges]:
    return reduce(partial(map, and_), streams)


def spread(cells: Cells, edges: Iterator[Edges], seconds: int, goal: Cells) -> tuple[Cells, int]:
    """The cells after `seconds`, and the seconds taken: fewer if the boat arrives or is sunk."""
    for second, safe in enumerate(islice(edges, seconds), 1):
        cells = advance(cells, safe)
        if not 0 < cells < goal:
            return cells, second
    return cells, seconds


class History:
    """The cells reached so far at every `stride` seconds, a divisor of the beams' period."""

    def __init__(self, period: int, longest_stride: int) -> None:
        self.stride = next(n for n in range(min(period, longest_stride), 0, -1) if period % n == 0)
        self._period = period
        self._seen = {0: START}

    def add(self, second: int, cells: Cells) -> bool:
        """Is any cell new? Those reached before, with the beams just as now, lead nowhere new."""
        phase = second % self._period
        seen = self._seen.get(phase, 0)
        self._seen[phase] = seen | cells
        return seen | cells != seen


class Sweep:
    """A breadth-first search over cell and time, run one stride at a time.

    It ends `arrived`, with `second` the earliest arrival, or `closed`: there is no route.
    """

    def __init__(self, timetable: Timetable) -> None:
        self.timetable = timetable
        self._edges = timetable.starting(0)
        self._history = History(timetable.period, LONGEST_STRIDE)
        self._cells = START
        self.stride = self._history.stride
        self.checkpoints: list[Cells] = []  # the cells at the start of each stride
        self.second = 0
        self.arrived = False
        self.closed = False

    @property
    def done(self) -> bool:
        return self.arrived or self.closed

    def run_stride(self) -> int:
        """Returns the seconds swept."""
        self.checkpoints.append(self._cells)
        goal = self.timetable.goal
        self._cells, seconds = spread(self._cells, self._edges, self.stride, goal)
        self.second += seconds
        self.arrived = self._cells >= goal
        self.closed = not self._history.add(self.second, self._cells)
        return seconds


def swept(timetable: Timetable, horizon: float = inf) -> Sweep:
    """A sweep that has ended, or has come as far as the `horizon`."""
    sweep = Sweep(timetable)
    while not sweep.done and sweep.second < horizon:
        sweep.run_stride()
    return sweep
