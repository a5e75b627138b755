"""An activity is whatever holds the robot: a run, a countdown, a test motion or a script."""

from gridbot_core.protocol import refusals, states
from gridbot_core.protocol.messages import RunInfo, Status
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities import transitions
from gridbot_firmware.motion.drive import MOVING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_firmware.motion.robot import Robot


class Activity:
    """`number` is that of the latest run. `state` changes only as the table of transitions says.

    It has no properties, which on MicroPython would slow every store to it.
    """

    hosted = True  # a host directs it. If not, a host may only hold, resume or stop it.
    is_due = False  # it is a script, whose code is to be run now
    attached = False  # it is a script, whose output a host fetches
    is_to_be_measured = False  # it is a calibration's motion, which the next host may ask about
    stop_reason = ""  # it is a script that has been stopped, and whose code may still run

    def __init__(self, robot: "Robot", number: int) -> None:
        self.number = number
        self.state = states.READY
        self.outcome = ""
        self.over = False
        self.moving = False  # it is between two cells, or turns or looks on one
        self.about_to_move = False  # as its last `tick` found
        self.looks_ahead = False  # it has work for `look_ahead`
        self._detail: Sequence[str] = ()
        self._report = ""  # to be cleared by whatever changes the status within a step
        self._robot = robot

    def is_busy(self) -> bool:
        """May the robot move without another request? Then nothing else may take it."""
        if self.hosted:
            return self.state in (states.RUNNING, states.HOLDING)
        return not self.over

    def is_behind(self, robot_now: int) -> bool:
        """Is something due already, so that the loop should not sleep?"""
        return False

    def start(self) -> None:
        self._handle(transitions.START)

    def hold(self) -> None:
        self._handle(transitions.HOLD)
        self._finish_hold()

    def resume(self) -> None:
        self._handle(transitions.RESUME)

    def host_changed(self) -> None:
        """The last host is gone, so what it left behind must not go on by itself."""
        if self.hosted:
            self.hold()

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        """Stop the motors, and be over. Only the first call counts."""
        if not self.over:
            if self._robot.hardware.powered or self._robot.motion == MOVING:
                self._robot.stop()
            else:
                self._robot.hardware.make_safe()  # which takes less of a script's stack
            self._robot.light(False)
            if self._robot.hardware.servo:
                self._robot.hardware.servo.release()
            self.moving = self.about_to_move = self.looks_ahead = False
            self.outcome, self._detail = outcome, detail
            self._handle(transitions.END)

    def tick(self, now: int, host_alive: bool) -> None:
        """Take note of what the robot has done. `now` is on the loop's clock, not the robot's."""

    def begin_step(self) -> None:
        """Give the robot its next order. A pass calls this if it is `about_to_move`."""

    def look_ahead(self) -> None:
        """Do a little of the next step's work, in a pass that has time to spare."""

    def successor(self) -> "Activity":
        """What holds the robot from now on."""
        return self

    def add(self, words: list[str]) -> None:
        """Put things on the field."""

    def take(self, words: list[str]) -> None:
        """Queue commands."""

    def status(self) -> Status:
        return Status(self.number, self._reported_state(), 0, 0, False, 0, 0, 0, self._detail)

    def report(self) -> str:
        """The status as text. Within a step it is made only once, which spares the heap."""
        if not (self._report and (self.moving or self.over)):
            self._report = self.status().encode()
        return self._report

    def info(self) -> RunInfo:
        """What a host needs to resume it. No program has this label."""
        return RunInfo("none", "none", 0, 0)

    def _reported_state(self) -> str:
        if self.state == transitions.READY_HELD:
            return states.READY
        return self.outcome or self.state

    def _finish_hold(self) -> None:
        if self.state == states.HOLDING and not self.moving:
            self._handle(transitions.HALTED)

    def _handle(self, event: str) -> None:
        allowed = transitions.TRANSITIONS[self.state]
        if event not in allowed:
            raise Refusal(refusals.STATE)
        self.state, self._report = allowed[event], ""
        self.over = self.state == transitions.OVER


class Idle(Activity):
    """What a board has until its first activity."""

    def __init__(self, robot: "Robot") -> None:
        super().__init__(robot, 0)
        self.outcome = states.IDLE
        if robot.hardware.watchdog and robot.hardware.watchdog.fired:
            self._detail = (states.AFTER_WATCHDOG,)
        self._handle(transitions.END)

    def add(self, words: list[str]) -> None:
        raise Refusal(refusals.IDLE)

    def take(self, words: list[str]) -> None:
        raise Refusal(refusals.IDLE)

    def start(self) -> None:
        raise Refusal(refusals.IDLE)

    def info(self) -> RunInfo:
        raise Refusal(refusals.IDLE)


class Ended(Activity):
    """Answers for an activity that is over, without holding on to its code."""

    def __init__(self, robot: "Robot", activity: Activity) -> None:
        super().__init__(robot, activity.number)
        self.outcome, self._status, self._info = (
            activity.outcome,
            activity.status(),
            activity.info(),
        )
        self._handle(transitions.END)

    def status(self) -> Status:
        return self._status

    def info(self) -> RunInfo:
        return self._info
