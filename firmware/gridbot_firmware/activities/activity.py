"""An activity is whatever holds the robot: a run, a countdown, a test motion or a script."""

from gridbot_core.protocol import refusals, states
from gridbot_core.protocol.messages import RunInfo, Status
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities import transitions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_firmware.motion.robot import Robot


class Activity:
    """`number` is that of the latest run. `state` changes only as the table of transitions says."""

    hosted = True  # a host directs it. If not, a host may only hold, resume or stop it.
    is_due = False  # it is a script, whose code is to be run now
    final_status = ""  # once it is over, every poll has this same reply

    def __init__(self, robot: "Robot", number: int) -> None:
        self.number = number
        self.state = states.READY
        self.outcome = ""
        self._detail: Sequence[str] = ()
        self._robot = robot

    @property
    def over(self) -> bool:
        return self.state == transitions.OVER

    @property
    def busy(self) -> bool:
        """May the robot move without another request? Then nothing else may take it."""
        if self.hosted:
            return self.state in (states.RUNNING, states.HOLDING)
        return not self.over

    @property
    def moving(self) -> bool:
        return False

    @property
    def behind(self) -> bool:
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
            self._robot.stop()
            self._robot.light(False)
            self.outcome, self._detail = outcome, detail
            self._handle(transitions.END)

    def tick(self, now: int, host_alive: bool) -> None:
        """One pass of the loop. `now` is on the loop's clock, and the robot has its own."""

    def successor(self) -> "Activity":
        """What holds the robot from now on."""
        return self

    def add(self, words: list[str]) -> None:
        """Put things on the field."""

    def take(self, words: list[str]) -> None:
        """Queue commands."""

    def status(self) -> Status:
        return Status(self.number, self._reported_state(), 0, 0, False, 0, 0, 0, self._detail)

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
        self.state = allowed[event]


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
