"""Has a robot done what its world asks: reached a goal, and painted just the marked cells?"""

from collections.abc import Iterable
from dataclasses import dataclass

from gridbot._games.arguments import cells_of
from gridbot._games.route import Cell
from gridbot._games.world.model import World, checked_world
from gridbot._games.world.track import TrackStep, checked_track
from gridbot._text.files import FilePath
from gridbot._text.wording import large_count_of, place_text
from gridbot_core.script.task import Tally


@dataclass(frozen=True)
class WorldVerdict:
    """`str` gives it in sentences. A goal counts once it is reached, wherever the robot ends."""

    passed: bool
    reached_goal: bool | None  # None in a world with no goal
    cells: int
    cells_to_goal: int | None  # until the robot first stood on a goal
    fewest_cells: int | None  # None if no way leads to a goal
    turns: int  # quarter turns
    bumps: int  # the moves that were blocked
    marks: int  # the cells that were to be painted
    unpainted: tuple[Cell, ...]
    wrongly_painted: tuple[Cell, ...]

    def __str__(self) -> str:
        cells, turns = large_count_of(self.cells, "cell"), large_count_of(self.turns, "turn")
        driven = f"It drove {cells}, with {turns} and {large_count_of(self.bumps, 'bump')}."
        return " ".join([*self._goal(), *self._paint(), driven])

    def _goal(self) -> list[str]:
        if self.reached_goal is None:
            return []
        if self.fewest_cells is None:
            fewest = "no way leads there"
        else:
            fewest = f"the shortest way has {large_count_of(self.fewest_cells, 'cell')}"
        if self.cells_to_goal is None:
            return [f"The robot did not reach the goal; {fewest}."]
        cells = large_count_of(self.cells_to_goal, "cell")
        return [f"The robot reached the goal after {cells}; {fewest}."]

    def _paint(self) -> list[str]:
        said = []
        if self.unpainted:
            said.append(f"It did not paint {_some(self.unpainted, 'marked cell')}.")
        elif self.marks:
            said.append("Every marked cell is painted.")
        if self.wrongly_painted:
            said.append(f"It painted {_some(self.wrongly_painted, 'unmarked cell')}.")
        return said


def verdict_of(world: World, tally: Tally, painted: Iterable[Cell] = ()) -> WorldVerdict:
    """Paint is judged only in a world with marks. Elsewhere it is the robot's own notebook."""
    fresh = set(painted) - world.painted
    unpainted = world.marks - world.painted - fresh
    wrongly_painted = fresh - world.marks if world.marks else set()
    reached_goal = tally.cells_to_goal is not None if world.goals else None
    path = world.shortest_path()
    return WorldVerdict(
        passed=reached_goal is not False and not unpainted and not wrongly_painted,
        reached_goal=reached_goal,
        cells=tally.cells,
        cells_to_goal=tally.cells_to_goal,
        fewest_cells=len(path) - 1 if path else None,
        turns=tally.turns,
        bumps=tally.bumps,
        marks=len(world.marks),
        unpainted=tuple(sorted(unpainted)),
        wrongly_painted=tuple(sorted(wrongly_painted)),
    )


def check_track(
    world: World | FilePath, track: Iterable[TrackStep], painted: Iterable[Cell] = ()
) -> WorldVerdict:
    """The verdict on a robot's `track` in a world, and on the cells that it has `painted`."""
    world = checked_world(world)
    first, *rest = checked_track(track)
    tally = Tally(world.goals, first.position, first.heading)
    for step in rest:
        tally.add(*step)
    return verdict_of(world, tally, cells_of(painted, "painted cell"))


def _some(cells: tuple[Cell, ...], noun: str) -> str:
    such_as = "at" if len(cells) == 1 else "such as"
    return f"{large_count_of(len(cells), noun)}, {such_as} {place_text(cells[0])}"
