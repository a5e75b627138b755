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

    from gridbot_core.protocol.fields import Command
    from gridbot_core.protocol.messages import NewRun
    from gridbot_core.rules.boat import Wreck
    from gridbot_firmware.motion.robot import Robot


class Run(Activity):
    """Making one takes the robot to be at its start, facing north."""

    def __init__(self, robot: "Robot", number: int, request: "NewRun") -> None:
        super().__init__(robot, number)
        self._request = request
        self._game = make_game(request)
        try:
            self.beat_us = robot.prepare(request.cell_mm, request.beat_us)
        except ValueError:
            raise Refusal(refusals.CELL)
        if request.lines and not robot.drive.simulated:
            self.beat_us = robot.follow_lines()
        self._warning = robot.drive.warning
        self._seen = False  # once it is over
        self._total = request.commands
        self._taken = 0  # commands received
        self._done = 0  # commands finished
        self._queue: list[Command] = []  # the first is the one under way
        self._cell = (0, 0)
        self._steps = 0
        self._left = 0  # cells to go in the command under way

        # The schedule. Each step is due one beat after the one before it was due.
        self._paused = True
        self._due = 0
        self._spare_us = 0

        # The step under way, or what the robot is doing on the spot.
        self._action = ""
        self._between_cells = False
        self._onward = False
        self._motion = MOVING
        self._wreck: Wreck | None = None
        self._wreck_due = 0

    @property
    def started(self) -> bool:
        return self.state not in (states.READY, transitions.READY_HELD)

    @property
    def moving(self) -> bool:
        return (self._between_cells or bool(self._action)) and not self.outcome

    @property
    def behind(self) -> bool:
        return self.moving and not self._action and self._robot.clock.now() >= self._due

    @property
    def room(self) -> int:
        return 0 if self.outcome else self._game.window - len(self._queue)

    def status(self) -> Status:
        return self.status_as(self._reported_state(), self._detail, self.room)

    def status_as(self, state: str, detail: "Sequence[str]", room: int) -> Status:
        run, (x, y), on_cell = self.number, self._cell, not self._between_cells
        steps, done = self._steps, self._done
        if not (self.outcome or detail):
            return Status(run, state, x, y, on_cell, steps, done, room)  # the quickest to encode
        warning = self._warning if self.outcome else ""
        return Status(run, state, x, y, on_cell, steps, done, room, detail, self._seen, warning)

    def info(self) -> RunInfo:
        return RunInfo(self._request.game, self._request.label, self._taken, self.beat_us)

    def add(self, words: list[str]) -> None:
        if self.over:
            return  # It ended while they were on their way, as the status will say.
        if self.started:
            raise ValueError
        for word in words:
            self._game.add(word)

    def take(self, words: list[str]) -> None:
        """Queue all of these commands, or none."""
        commands = [self._game.command(word) for word in words]
        if self.over:
            return
        total, taken = self._total, self._taken + len(commands)
        if len(commands) > self.room or (total != ENDLESS and taken > total):
            raise Refusal(refusals.FULL)
        self._queue += commands
        self._taken = taken

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        if not self.over:
            # At speed the robot coasts off its cell, and half a turn leaves it facing no cell.
            if self._robot.rolling or self._action == TURNING:
                self._between_cells = True
            self._seen = self._robot.drive.seen and not self._between_cells
        super().end(outcome, detail)

    def tick(self, now: int, host_alive: bool) -> None:
        """Without its host, the robot halts as it does for a hold, until the host is back."""
        if not self.started:
            return
        robot_now = self._robot.clock.now()
        may_go = host_alive and self.state == states.RUNNING
        try:
            if self._robot.drive.fault:
                raise DriveError(self._robot.drive.fault)
            if self._between_cells:
                self._follow_step(robot_now, may_go)
            elif self._action:
                self._follow_action(robot_now)
            if not (self._between_cells or self._action or self.outcome):
                self._next_step(robot_now, may_go)
        except DriveError as fault:
            self._between_cells = True
            self.end(states.STOPPED, (states.BY_FAULT, str(fault)))
        self._finish_hold()

    def _next_step(self, now: int, may_go: bool) -> None:
        if self._done == self._total:
            self.end(self._game.outcome(self._cell))
            return
        # A robot that could not brake in time has to take one more cell to do so.
        if not (self._queue and (may_go or self._robot.rolling)):
            self._paused = True
            return

        direction = self._queue[0][0]
        if not self._left:
            self._detail = ()
            self._action = self._game.action(self._queue[0])
            if self._action:
                self._begin_action(direction, now)
                return
            self._left = self._game.length(self._cell, self._queue[0])
            if not self._left:
                self.end(states.STOPPED, (states.BY_STANDSTILL,))
                return
        wreck = self._wreck = self._game.wreck(self._steps, self._cell, direction)
        if wreck and wreck.instant == 0:
            self._end_in_wreck(wreck)
            return

        start = now if self._paused else self._due
        beat_ms, self._spare_us = divmod(self._spare_us + self.beat_us, 1000)
        self._paused, self._due = False, start + beat_ms
        if wreck:
            self._wreck_due = start + beat_ms * wreck.instant // WHOLE_STEP
        self._onward = (
            may_go and self._left > 1 and self._game.has_cell(moved(self._cell, direction, 2))
        )
        self._between_cells, self._motion = True, MOVING
        self._robot.begin(direction, self._onward, now, self._due, self._game.paced)
        self._robot.light(self._steps % 2 == 0)

    def _follow_step(self, now: int, may_go: bool) -> None:
        robot, wreck = self._robot, self._wreck
        if self._motion == MOVING:
            if self._onward and not may_go:
                self._onward = False
                robot.brake(now)
            self._motion = robot.poll(now)
            if self._left > 1 and self.beat_us:  # at full speed there is no time to spread it over
                direction = self._queue[0][0]
                self._game.look_ahead(self._steps + 1, moved(self._cell, direction), direction)

        if self._game.has_mines and robot.on_mine():
            self.end(states.SILENT)
        elif self._motion == BLOCKED:
            self._blocked()
        elif wreck and wreck.instant < WHOLE_STEP:
            if now >= self._wreck_due or (self._motion != MOVING and robot.rolling):
                self._end_in_wreck(wreck)
        elif self._motion != MOVING and (now >= self._due or robot.rolling or not self._game.paced):
            self._arrive()

    def _begin_action(self, direction: str, now: int) -> None:
        self._paused = True
        if self._action == TURNING:
            self._robot.turn(direction, now)
        else:
            self._robot.begin_look()
        self._follow_action(now)

    def _follow_action(self, now: int) -> None:
        turning = self._action == TURNING
        motion = self._robot.poll(now) if turning else self._robot.look(now)
        if motion != MOVING:
            self._action = ""
            self._detail = (states.BLOCKED,) if motion == BLOCKED and not turning else ()
            self._finish_command()

    def _arrive(self) -> None:
        cell = moved(self._cell, self._queue[0][0])
        self._cell, self._steps, self._between_cells = cell, self._steps + 1, False
        self._left -= 1
        if self._wreck:
            self._end_in_wreck(self._wreck)
        elif self._game.is_mined(cell):
            self.end(states.SILENT)
        elif not self._left:
            self._finish_command()

    def _blocked(self) -> None:
        self._between_cells = False
        if self._game.ends_when_blocked:
            self.end(states.BLOCKED)
        else:
            self._left, self._detail = 0, (states.BLOCKED,)
            self._finish_command()

    def _finish_command(self) -> None:
        self._queue.pop(0)
        self._done += 1

    def _end_in_wreck(self, wreck: "Wreck") -> None:
        self.end(wreck.outcome, self._game.wreck_detail(wreck))
