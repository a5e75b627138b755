"""The protocol of mms, the micromouse simulator: a program's line goes in, and a reply comes out.

It is described at github.com/mackorone/mms. Cells are counted from the start, where a program
believes that the south-west corner is.
"""

import re
from dataclasses import dataclass

from gridbot._games.route import Cell, Point
from gridbot._games.verdicts import PRESENTATION_ERROR, RejectedError
from gridbot._games.world.layout import Edge, edge
from gridbot._games.world.model import as_maze
from gridbot._games.world.trip import COLOUR, TEXT, WALL, Trip
from gridbot_core.rules.grid import DIRECTIONS, OPPOSITE, STEP, moved
from gridbot_core.script.board import Board

# mms's letters. Its own shades are for a black floor.
_BRIGHT = ("black", "white", "silver", "dodgerblue", "cyan", "lime", "orange", "red", "yellow")
_DARK = ("purple", "dimgray", "navy", "teal", "green", "sienna", "maroon", "olive")
COLOURS = dict(zip("kwabcgoryVABCGORY", _BRIGHT + _DARK, strict=True))
_SIDES = {"wallFront": 0, "wallRight": 1, "wallBack": 2, "wallLeft": 3}  # in quarter turns
_CORNERS = ("wallFrontLeft", "wallFrontRight", "wallBackLeft", "wallBackRight")
_TURNS = {"turnRight": 1, "turnRight90": 1, "turnLeft": 3, "turnLeft90": 3}
_DRAWING = re.compile(r"(set|clear)(Wall|Color|Text) +([-+]?\d{1,9}) +([-+]?\d{1,9})(?: (.*))?")
_KINDS = {"Wall": WALL, "Color": COLOUR, "Text": TEXT}
_LONGEST_TEXT = 10
_RESET_PENALTY = 15
_UNSOLVED_SCORE = 2000
_ACK, _CRASH = "ack", "crash"


@dataclass
class _Sums:
    distance: int = 0
    turns: int = 0
    effective_distance: float = 0

    @property
    def cost(self) -> float:
        return self.turns + self.effective_distance


class _Stats:
    """For getStat. A run leads from the start to a goal."""

    def __init__(self) -> None:
        self._total, self._current = _Sums(), _Sums()
        self._best: _Sums | None = None
        self._counting = [self._total]
        self._penalty = 0

    def begin_run(self) -> None:
        self._current = _Sums(effective_distance=self._penalty)
        self._total.effective_distance += self._penalty
        self._counting, self._penalty = [self._total, self._current], 0

    def add(self, cells: int = 0, turns: int = 0) -> None:
        for sums in self._counting:
            sums.distance += cells
            sums.turns += turns
            sums.effective_distance += min(cells, cells / 2 + 1)

    def end_run(self, *, at_goal: bool = False, by_reset: bool = False) -> None:
        if at_goal and (self._best is None or self._current.cost < self._best.cost):
            self._best = self._current
        if by_reset:
            self._penalty = _RESET_PENALTY
        self._counting = [self._total]

    def get(self, name: str) -> str | None:
        best = self._best
        values = {"score": best.cost + self._total.cost / 10 if best else _UNSOLVED_SCORE}
        groups = {"total": self._total, "current-run": self._current, "best-run": best}
        for group, sums in groups.items():
            for key, value in vars(sums or _Sums(-1, -1, -1)).items():
                values[f"{group}-{key.replace('_', '-')}"] = value
        return f"{values[name]:.10g}" if name in values else None


class Mouse:
    """It drives the `board`, if there is one, and adds each step to the trip.

    With `looks`, the board's sonar finds the walls. Otherwise they are those of the map.
    """

    def __init__(self, trip: Trip, board: Board | None = None, *, looks: bool = False) -> None:
        self._was_reset = False
        self.ignored = ""  # the first line that was no command
        self._trip = trip
        self._board = board
        self._sonar = board if looks else None
        self._maze = as_maze(trip.world)
        self._seen: dict[Edge, bool] = {}  # whether each is a wall
        self._way_home: dict[Cell, str] = {}
        self._stats = _Stats()

    def press_reset(self) -> None:
        self._was_reset = True

    def answer(self, line: str) -> str | None:
        """None if there is no reply. What no robot can do raises RejectedError."""
        line = line.strip()
        if self._draw(line):
            return None
        reply = self._reply(line.split())
        if reply is None:
            self.ignored = self.ignored or line
        return reply

    def _reply(self, words: list[str]) -> str | None:
        (west, south), (east, north) = self._maze.low, self._maze.high
        match words:
            case ["mazeWidth"]:
                return str(east - west + 1)
            case ["mazeHeight"]:
                return str(north - south + 1)
            case [name, *count] if name in _SIDES and len(count) <= 1:
                return str(self._wall_within(self._side(_SIDES[name]), _number(count))).lower()
            case [name, *count] if name in _CORNERS and len(count) <= 1:
                return "true"  # From the middle of a cell, that is a post.
            case ["moveForward", *count] if len(count) <= 1:
                return self._forward(_number(count))
            case ["moveForwardHalf", *count] if len(count) <= 1:
                if _number(count) > 0 and _number(count) % 2:
                    raise _refusal(words, "stops only in the middle of a cell")
                return self._forward(_number(count) // 2)
            case ["turnLeft45" | "turnRight45"]:
                raise _refusal(words, "drives no diagonals")
            case [name] if name in _TURNS:
                self._face(self._side(_TURNS[name]))
                self._stats.add(turns=1)
                return _ACK
            case ["wasReset"]:
                return str(self._was_reset).lower()
            case ["ackReset"]:
                self._return_to_the_start()
                return _ACK
            case ["getStat", name]:
                return self._stats.get(name)
        return None

    def _side(self, quarter_turns: int) -> str:
        return DIRECTIONS[(DIRECTIONS.index(self._trip.heading) + quarter_turns) % 4]

    def _wall_within(self, direction: str, half_steps: int) -> bool:
        for cells in range(max(half_steps + 1, 2) // 2):
            cell = moved(self._trip.cell, direction, cells)
            wall = self._known_wall(cell, direction)
            if wall is None and self._sonar:
                if cells:
                    reason = (
                        "it asked for a wall beyond the next cell, which the sonar has not seen"
                    )
                    raise RejectedError(PRESENTATION_ERROR, reason)
                self._sonar.face(direction)  # The next move or turn brings it round again.
                wall = self._seen[edge(cell, direction)] = not self._sonar.way_is_free()
            if wall:
                return True
        return False

    def _known_wall(self, cell: Cell, direction: str) -> bool | None:
        if self._sonar and self._maze.holds(moved(cell, direction)):
            return self._seen.get(edge(cell, direction))
        return not self._maze.is_open(cell, direction)

    def _forward(self, cells: int) -> str:
        """As in mms, a crash leaves the robot on the last cell before the wall."""
        trip = self._trip
        start = trip.cell
        if cells < 1:
            return _CRASH
        driven = self._drive(trip.heading, cells)
        if driven and start == (0, 0):
            self._stats.begin_run()
        self._stats.add(cells=driven)
        if trip.cell in trip.world.goals or trip.cell == (0, 0):
            self._stats.end_run(at_goal=trip.cell in trip.world.goals)
        return _ACK if driven == cells else _CRASH

    def _drive(self, direction: str, cells: int) -> int:
        """Returns how many of them it drove."""
        trip, free = self._trip, 0
        trip.require_moves_left()
        start = trip.cell
        while free < cells and not self._known_wall(moved(start, direction, free), direction):
            free += 1
        if self._board and free and not self._board.go(direction, free):
            x, y = self._board.position or start
            free = abs(x - start[0]) + abs(y - start[1])
        for _ in range(free):
            self._seen[edge(trip.cell, direction)] = False
            trip.move(direction)
            self._way_home.setdefault(trip.cell, OPPOSITE[direction])
        if free < cells:
            self._seen[edge(trip.cell, direction)] = True
            trip.move(direction, blocked=True)
        return free

    def _face(self, heading: str) -> None:
        if self._board:
            self._board.face(heading)
        self._trip.turn(heading)

    def _return_to_the_start(self) -> None:
        """mms lifts its mouse there. A robot drives, by the way that it first came."""
        while (cell := self._trip.cell) != (0, 0):
            if not self._drive(self._way_home[cell], 1):
                raise RejectedError(PRESENTATION_ERROR, "the way back to the start is blocked")
        self._face("N")
        self._seen.clear()
        self._stats.end_run(by_reset=True)
        self._was_reset = False

    def _draw(self, line: str) -> bool:
        """False if that is no command that draws."""
        if line in ("clearAllColor", "clearAllText"):
            self._trip.wipe(_KINDS[line.removeprefix("clearAll")])
            return True
        if not (found := _DRAWING.fullmatch(line)):
            return False
        verb, kind, cell = found[1], _KINDS[found[2]], (int(found[3]), int(found[4]))
        place: Point = cell
        value = (found[5] or "").strip()
        if kind == WALL:
            if value not in ("n", "e", "s", "w"):
                return False
            east, north = STEP[value.upper()]
            place, value = (cell[0] + east / 2, cell[1] + north / 2), "|" if east else "-"
        elif kind == TEXT:
            value = re.sub(r"[^ -~]", "?", value[:_LONGEST_TEXT])
        elif verb == "set":
            if value not in COLOURS:
                return False
            value = COLOURS[value]
        if self._maze.holds(cell):
            self._trip.draw(kind, place, value if verb == "set" else "")
        return True


def _number(words: list[str]) -> int:
    """A command's optional count. mms reads anything but a number as 0."""
    word = words[0] if words else "1"
    return int(word) if re.fullmatch(r"[-+]?[0-9]{1,9}", word) else 0


def _refusal(words: list[str], why: str) -> RejectedError:
    return RejectedError(
        PRESENTATION_ERROR, f"it sent {' '.join(words)}, but a gridbot robot {why}"
    )
