"""The robot's one owner. It lets one activity hold the robot at a time."""

from gridbot_core.protocol import refusals, states
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities.activity import Activity, Ended, Idle
from gridbot_firmware.motion.drive import MOVING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.activities.button_wait import ButtonWait
    from gridbot_firmware.motion.robot import Robot

# For so long after an activity, a press of the button is one more try to stop it, not a start.
_START_LOCKOUT_MS = 2000
_AMPLE_MS = 1000


class Supervisor:
    def __init__(self, robot: "Robot") -> None:
        self.robot = robot
        self.activity: Activity = Idle(robot)  # the latest, over or not
        self.button_wait: ButtonWait | None = None  # the latest, unless a stop has ended it
        self.host_alive = False
        self._locked_until = 0
        self._was_active = False  # at the end of the last pass

    def require_rest(self) -> None:
        """Call this before anything slow, such as loading code or writing to flash.

        It is refused while the robot may move.
        """
        if self.activity.is_busy():
            raise Refusal(refusals.BUSY)
        self.let_go()

    def end_held_run(self) -> None:
        """A held run cannot go on once the drive has other figures, or has been reset for another.

        It is refused while the robot may move.
        """
        self.require_rest()
        self.stop(states.BY_HOST)

    def let_go(self) -> None:
        """Unpower motors that only hold their place, as a gantry's do, and so the watchdog."""
        if self.robot.hardware.powered:
            self.robot.stop()

    def require_host_in_charge(self) -> Activity:
        """The latest activity. It is refused while one that no host directs has the robot."""
        activity = self.activity
        if not (activity.hosted or activity.over):
            raise Refusal(refusals.BUSY)
        return activity

    def button_may_start(self, now: int) -> bool:
        return self.activity.over and now >= self._locked_until

    def begin(self, activity: Activity) -> None:
        """Hand the robot over. A run that was ready or held is forgotten."""
        self.require_rest()
        self.activity = activity
        if not activity.hosted:
            self._forget_script()

    def keep_only_the_outcome(self) -> None:
        """Of an activity that is over. If it kept its code, unloading would lead to two copies."""
        self.robot.drive.forget_run()
        if not (self.activity.attached or isinstance(self.activity, Idle)):
            self.activity = Ended(self.robot, self.activity)

    def spare_ms(self) -> int:
        """How long it is until the motors need their next update."""
        robot = self.robot
        if robot.simulated or not robot.hardware.powered:
            return _AMPLE_MS
        if robot.drive.rolling:
            return 0  # from one cell into the next, which has yet to be planned
        return robot.drive.idle_ms(robot.clock.now()) if robot.motion == MOVING else _AMPLE_MS

    def end_pass(self, now: int) -> None:
        """After the activity's steps: see to what follows it, and to what it has left undone."""
        if self._was_active:
            self._locked_until = now + _START_LOCKOUT_MS
        activity = self.activity = self.activity.successor()
        self._was_active = not activity.over
        if not activity.moving and self.robot.drive.rolling:
            self.robot.stop()  # the move that was to follow never came

    def stop(self, reason: str) -> None:
        self.button_wait = None
        try:
            self.robot.stop()
        finally:
            self.activity.end(states.STOPPED, (reason,))
            if self.robot.hardware.servo:
                self.robot.hardware.servo.release()
        self.activity = self.activity.successor()

    def new_host(self) -> None:
        self.activity.host_changed()
        if self.activity.hosted or self.activity.over:
            self._forget_script()

    def _forget_script(self) -> None:
        """Take back the button, the light and the servo from whatever script last used them."""
        self.button_wait = None
        self.robot.choose_light(None)
        if self.robot.hardware.servo:
            self.robot.hardware.servo.release()
