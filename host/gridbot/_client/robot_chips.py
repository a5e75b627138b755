"""A game of chips that two robots play out. A reply is whether one got to the next cell."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol, Self, runtime_checkable

from gridbot._client.board import Board, are_one_robot, internals
from gridbot._client.results import run_error
from gridbot._errors import BoardError, InputError, RunError
from gridbot._games.arguments import require_kind
from gridbot._games.chips.game import ChipsGame
from gridbot._games.chips.knowledge import Knowledge, Placement
from gridbot._games.runs import Progress
from gridbot._games.world.model import World
from gridbot_core.limits import CLEARANCE_MM
from gridbot_core.protocol import verbs
from gridbot_core.protocol.driving_messages import Senses
from gridbot_core.rules import chips as rules
from gridbot_core.rules.chips_solver import explains

_COMPASS = {"U": "N", "D": "S", "R": "E", "L": "W"}


class RobotChipsGame(ChipsGame):
    """The robots of two boards stand on any two cells of a walled n x n arena, facing north.

    Making the game checks them and asks whether they are ready, through the first board's `ask`.
    `chips` or `seed` says where they stand, and then the answer is judged. Two robots on "sim"
    are put there. A stop or a fault on either board stops both, and raises a BoardError.
    """

    def __init__(
        self,
        n: int,
        first: Board,
        second: Board,
        *,
        chips: Placement | None = None,
        seed: int | None = None,
    ) -> None:
        require_kind(first, Board, "the first robot")
        require_kind(second, Board, "the second robot")
        if are_one_robot(first, second):
            raise InputError("each chip needs a robot of its own, and these are one board.")
        self._boards = first, second
        self._robots = RobotJury(self._boards)
        super().__init__(n, chips=chips, seed=seed, board=self._robots)

    def hold(self) -> None:
        """Let no further move begin, until `resume`."""
        for board in self._boards:
            board.hold()

    def resume(self) -> None:
        for board in self._boards:
            board.resume()

    def stop(self) -> None:
        """Cut both robots' motors now, from any thread. The game cannot go on."""
        self._robots.stop()


@runtime_checkable
class _Placeable(Protocol):
    """The transport of a robot that is simulated in this process."""

    def share_world(self, other: Self, world: World, starts: Placement) -> None: ...


class _BlamedError(Exception):
    """What ended the game, and the number of the robot that it came from."""


class RobotJury:
    """It knows where the robots started only if it is told, or if it has placed them itself."""

    def __init__(self, boards: tuple[Board, Board]) -> None:
        self._boards = boards
        self._runners = [internals(board) for board in boards]
        self._tokens = [board.stop_token() for board in boards]
        self._replies: list[tuple[int, str, bool]] = []
        self._stopped = False
        self._cut_short = False

    def _chips_jury(self, n: int, chips: Placement | None) -> "RobotJury":
        """Check both robots, ask whether they stand ready, and begin their runs.

        Those stay open, so that a robot's button is a stop even while it waits.
        """
        self._knowledge = Knowledge(n)
        self._chips = self._place_simulated(n, chips)
        for board in self._boards:
            require_fit(board)
        self._confirm(n)
        with self._stopping_both():
            for number, runner in enumerate(self._runners, 1):
                with _blaming(number):
                    runner.end_plain_driving()
                    with runner.preflight.confirmed():
                        runner.drive("N", 0)
        return self

    def move(self, chip: int, direction: str) -> bool | None:
        if self._cut_short:
            raise BoardError("this game was cut short. Place the robots, and start a new one.")
        if len(self._replies) == rules.move_limit(self._knowledge.n):
            return None
        waiting = 3 - chip

        def watch_the_other(_: Progress) -> None:
            self._require_not_stopped(waiting)

        with self._stopping_both():
            self._require_not_stopped(chip)
            self._require_not_stopped(waiting)
            with _blaming(chip):
                moved = self._runners[chip - 1].drive(_COMPASS[direction], 1, watch_the_other)
            self._require_not_stopped(waiting)
            self._learn(chip, direction, moved)
        return moved

    def answer(self, chips: Placement) -> str | None:
        if self._chips:
            return rules.ACCEPTED if chips == self._chips else rules.WRONG_ANSWER
        return None if self._fits(chips) else rules.WRONG_ANSWER

    def reveal(self) -> Placement | None:
        """The game is over. Chips that the replies contradict are not where it started."""
        self.stop()
        return self._chips if self._chips and self._fits(self._chips) else None

    def stop(self) -> None:
        self._stopped = True
        # The moving robot must not wait behind a board that is slow to answer.
        for runner in self._runners:
            runner.link.send_stop()
        for board in self._boards:
            with suppress(BoardError):  # Out of touch, a robot holds by itself.
                board.stop()

    def _place_simulated(self, n: int, chips: Placement | None) -> Placement | None:
        first, second = (runner.link.transport for runner in self._runners)
        if not (isinstance(first, _Placeable) or isinstance(second, _Placeable)):
            return chips
        if not (isinstance(first, _Placeable) and isinstance(second, _Placeable)):
            raise InputError('a robot on "sim" can play only with another robot on "sim".')
        chips = chips or rules.seeded_placement(n, random.getrandbits(32))
        first.share_world(second, World((1, 1), (n, n)), chips)
        return chips

    def _confirm(self, n: int) -> None:
        first, second = self._runners
        cell_mm, other_mm = (runner.info.cell_mm and runner.cell_mm for runner in self._runners)
        if cell_mm != other_mm:
            raise InputError(
                f"the robots' cells differ: {cell_mm} mm and {other_mm} mm. Give both the same"
                " cell size."
            )
        if first.info.simulated and second.info.simulated:
            return
        first.preflight.tell(
            f"The arena has {n} x {n} cells of {cell_mm} mm, so its walls are {n * cell_mm} mm"
            f" apart. Robot 1 is on {first.link.port}, and robot 2 on {second.link.port}.\n"
            "The cell 1 1 is in the south-west corner."
        )
        place = "on a crossing" if first.preflight.lines else "in the middle of a cell"
        question = f"Does each robot stand {place}, facing north?"
        said = first.preflight.at_start and second.preflight.at_start
        if not (said or first.preflight.ask(question)):
            raise InputError("no robot has moved. Put both in the arena, and run this again.")

    def _require_not_stopped(self, number: int) -> None:
        """Ask the board. It raises after a stop, a fault or the loss of the link."""
        runner = self._runners[number - 1]
        with _blaming(number):
            runner.require_not_stopped()
            if ended := runner.last_result():
                raise run_error(ended)
            if self._tokens[number - 1].stopped:
                raise BoardError("It was told to stop.")

    def _learn(self, chip: int, direction: str, moved: bool) -> None:
        self._replies.append((chip, direction, moved))
        self._knowledge.learn(chip, direction, moved)
        if not self._knowledge.count():
            n, reply = self._knowledge.n, "got through" if moved else "was blocked"
            raise BoardError(
                f"the replies fit no placement on {n} x {n} cells: in move {len(self._replies)},"
                f" robot {chip} {reply} toward {direction}, which is impossible after the earlier"
                " moves. Both robots are stopped. Check the size of the arena and of its cells."
                " Check that nothing else stands in it, and that each robot starts facing north"
                " and can sense the walls."
            )

    def _fits(self, chips: Placement) -> bool:
        return explains(self._knowledge.n, chips, self._replies)

    @contextmanager
    def _stopping_both(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._cut_short = True
            told_to_stop = self._stopped
            self.stop()
            if not isinstance(error, _BlamedError):
                raise
            if told_to_stop:
                raise BoardError("both robots are stopped, since they were told to stop.") from None
            number, cause = error.args
            message = f"both robots are stopped, because of robot {number}.\n{cause}"
            if isinstance(cause, RunError):
                raise RunError(
                    f"{message} Its cells are counted from where it started.", cause.result
                ) from None
            raise BoardError(message) from None


@contextmanager
def _blaming(number: int) -> Iterator[None]:
    try:
        yield
    except BoardError as error:
        raise _BlamedError(number, error) from None


def require_fit(board: Board) -> None:
    """Refuse a robot that would not notice a wall, or could not turn beside one."""
    runner, info = internals(board), board.info
    senses = runner.link.ask(verbs.SENSE, Senses.decode)
    if not senses.senses_obstacles:
        raise InputError(
            f"{board.port}: the profile {info.profile} has nothing to sense a wall or the other"
            " robot with, so no robot has moved. Add a [bumper] or a [sonar] table to the"
            " profile, and flash the board again."
        )
    if not info.cell_mm:
        return
    if not senses.turning_circle_mm:
        raise InputError(
            f"{board.port}: the profile {info.profile} does not give the robot's size, so no"
            " robot has moved. Add a [body] table with turning_circle_mm to the profile, and"
            " flash the board again."
        )
    if runner.cell_mm < (smallest := senses.turning_circle_mm + CLEARANCE_MM):
        raise InputError(
            f"{board.port}: cells of {runner.cell_mm} mm are too small for this robot, whose"
            f" turning circle is {senses.turning_circle_mm} mm, so no robot has moved. Use a"
            f" cell size of at least {smallest} mm."
        )
