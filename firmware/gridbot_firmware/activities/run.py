"""One run of one program: a queue of commands, driven cell by cell on a fixed schedule."""

from gridbot_core.protocol import refusals, states
from gridbot_core.protocol.messages import ENDLESS, RunInfo, Status
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.rules.grid import WHOLE_STEP, moved
from gridbot_firmware.activities import transitions
from gridbot_firmware.activities.activity import Activity
from gridbot_firmware.games import make_game
from gridbot_firmware.games.base import TURNING
from gridbot_firmware.motion.drive import BLOCKED, MOVING, DriveError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from gridbot_core.protocol.fields import Command
    from gridbot_core.protocol.messages import NewRun
    from gridbot_core.rules.boat import Wreck
    from gridbot_firmware.motion.robot import Robot


class Run(Activity):
    """Making one takes the robot to be at its start, facing north."""

    def __init__(self, robot: "Robot", number: int, request: "NewRun") -> None:
        Activity.__init__(self, robot, number)  # super() takes more of a script's stack
        self._request = request
        self._game = make_game(request)
        try:
            self.beat_us = robot.prepare(request.cell_mm, request.beat_us)
        except ValueError:
            raise Refusal(refusals.CELL)
        if request.lines and not robot.drive.simulated:
            self.beat_us = robot.follow_lines()
        self._warning = robot.drive.warning
        self.ending: tuple[Any, ...] = ()  # the last fields of its status, once it is over
        self.room = self._game.window  # commands that it can take now
        self._total = request.commands
        self._taken = 0  # commands received
        self._done = 0  # commands finished
        self._queue: list[Command] = []  # the first is the one under way
        self._cell = (0, 0)
        self._steps = 0
        self._left = 0  # cells to go in the command under way
        self._may_go = False

        # The schedule. Each step is due one beat after the one before it was due.
        self._paused = True
        self._due = 0
        self._spare_us = 0

        # The step under way, or what the robot is doing on the spot.
        self._action = ""
        self._between_cells = False
        self._next_cell = self._cell
        self._onward = False
        self._rolling = False  # it has reached a cell at speed
        self._wreck: Wreck | None = None
        self._wreck_due = 0

    def has_started(self) -> bool:
        return self.state not in (states.READY, transitions.READY_HELD)

    def is_behind(self, robot_now: int) -> bool:
        return self.moving and not self._action and robot_now >= self._due

    def progress(self) -> tuple[int, int, bool, int, int]:
        """The fields of its status from `x` to `done`."""
        return self._cell[0], self._cell[1], not self._between_cells, self._steps, self._done

    def status(self) -> Status:
        state = self._reported_state()
        return Status(self.number, state, *self.progress(), self.room, self._detail, *self.ending)

    def info(self) -> RunInfo:
        return RunInfo(self._request.game, self._request.label, self._taken, self.beat_us)

    def add(self, words: list[str]) -> None:
        if self.over:
            return  # It ended while they were on their way, as the status will say.
        if self.has_started():
            raise ValueError
        self._game.add(words)

    def take(self, words: list[str]) -> None:
        """Queue all of these commands, or none."""
        commands = list(map(self._game.command, words))
        if self.over:
            return
        total, taken = self._total, self._taken + len(commands)
        if len(commands) > self.room or (total != ENDLESS and taken > total):
            raise Refusal(refusals.FULL)
        self._queue += commands
        self._taken, self.room, self._report = taken, self.room - len(commands), ""

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        if not self.over:
            # At speed the robot coasts off its cell, and half a turn leaves it facing no cell.
            if self._rolling or self._action == TURNING:
                self._between_cells = True
            drive = self._robot.drive
            seen, error_mm, unsure = drive.seen and not self._between_cells, 0, False
            if drive.estimate and not (drive.exact or self._between_cells):
                error_mm, unsure = drive.estimate.error_mm(), not drive.estimate.sure()
            self.room, self.ending = 0, (seen, self._warning, error_mm, unsure)
        Activity.end(self, outcome, detail)

    def tick(self, now: int, host_alive: bool) -> None:
        """Without its host, the robot halts as it does for a hold, until the host is back."""
        if self.state == states.READY or self.state == transitions.READY_HELD:
            return
        robot = self._robot
        self._may_go = may_go = host_alive and self.state == states.RUNNING
        if robot.fault:
            self._lose_place(robot.fault)
        elif self._between_cells:
            if self._onward and not may_go and robot.motion == MOVING:
                self._onward = False
                robot.brake(robot.clock.now())
            self._follow_step()
        elif self._action and robot.motion != MOVING:
            blocked = robot.motion == BLOCKED and self._action != TURNING
            self._detail = (states.BLOCKED,) if blocked else ()
            self._action, self.moving = "", False
            self._finish_command()
        if not (self.moving or self.over):
            # A robot that could not brake in time has to take one more cell to do so.
            self.about_to_move = bool(self._queue) and (may_go or self._rolling)
            if self._done == self._total:
                self.end(self._game.outcome(self._cell))
            elif not self.about_to_move:
                self._paused = True
                self._finish_hold()

    def begin_step(self) -> None:
        self.about_to_move, self._report = False, ""
        robot, command = self._robot, self._queue[0]
        if not self._left:
            self._detail = ()
            self._action = self._game.action(command)
        try:
            if self._action:
                self._paused = self.moving = True
                if self._action == TURNING:
                    robot.turn(command[0], robot.clock.now())
                else:
                    robot.begin_look()
            elif self._check_step(command):
                now = robot.clock.now()
                self._plan_step(command[0], now)
                self._between_cells = self.moving = True
                self._rolling = False
                robot.begin(command[0], self._onward, now, self._due, self._game.paced)
                robot.light(self._steps % 2 == 0)
        except DriveError as fault:
            self._lose_place(str(fault))

    def look_ahead(self) -> None:
        direction = self._queue[0][0]
        self.looks_ahead = self._game.look_ahead(self._steps + 1, self._next_cell, direction)

    def _check_step(self, command: "Command") -> bool:
        """False if the run ends before it."""
        self._left = self._left or self._game.length(self._cell, command)
        if not self._left:
            self.end(states.STOPPED, (states.BY_STANDSTILL,))
            return False
        wreck = self._wreck = self._game.wreck(self._steps, self._cell, command[0])
        if wreck and wreck.instant == 0:
            self._end_in_wreck(wreck)
            return False
        return True

    def _plan_step(self, direction: str, now: int) -> None:
        start = now if self._paused else self._due
        beat_ms, self._spare_us = divmod(self._spare_us + self.beat_us, 1000)
        self._paused, self._due = False, start + beat_ms
        if self._wreck:
            self._wreck_due = start + beat_ms * self._wreck.instant // WHOLE_STEP
        self._next_cell = moved(self._cell, direction)
        # At full speed there is no time to spread the work over.
        self.looks_ahead = self._left > 1 and self.beat_us > 0
        goes_on = self._may_go and self._left > 1
        self._onward = goes_on and self._game.has_cell(moved(self._next_cell, direction))

    def _follow_step(self) -> None:
        robot, wreck = self._robot, self._wreck
        if self._game.has_mines and robot.on_mine():
            self.end(states.SILENT)
        elif robot.motion == BLOCKED:
            self._blocked()
        elif wreck and wreck.instant < WHOLE_STEP:
            if robot.clock.now() >= self._wreck_due or (
                robot.motion != MOVING and robot.drive.rolling
            ):
                self._end_in_wreck(wreck)
        elif robot.motion != MOVING:
            self._rolling = robot.drive.rolling
            if self._rolling or not self._game.paced or robot.clock.now() >= self._due:
                self._arrive()

    def _arrive(self) -> None:
        self._cell, self._steps = self._next_cell, self._steps + 1
        self._between_cells = self.moving = self.looks_ahead = False
        self._left -= 1
        if self._wreck:
            self._end_in_wreck(self._wreck)
        elif self._game.is_mined(self._cell):
            self.end(states.SILENT)
        elif not self._left:
            self._finish_command()

    def _lose_place(self, fault: str) -> None:
        self._between_cells = True
        self.end(states.STOPPED, (states.BY_FAULT, fault))

    def _blocked(self) -> None:
        self._between_cells = self.moving = self.looks_ahead = False
        if self._game.ends_when_blocked:
            self.end(states.BLOCKED)
        else:
            self._left, self._detail = 0, (states.BLOCKED,)
            self._finish_command()

    def _finish_command(self) -> None:
        self._queue.pop(0)
        self._done += 1
        self.room += 1

    def _end_in_wreck(self, wreck: "Wreck") -> None:
        self.end(wreck.outcome, self._game.wreck_detail(wreck))
