"""The robot, for the calls of a script that runs on the board."""

from collections import namedtuple

from gridbot_core.protocol import faults, states
from gridbot_core.protocol.driving_messages import CLOSED
from gridbot_core.protocol.fields import encode_command
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.script.errors import BoardError, RunError
from gridbot_core.script.stops import STOPS, stop_text
from gridbot_core.script.task import BLINK_MS
from gridbot_firmware.activities import parts
from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_core.rules.grid import Cell
    from gridbot_core.script.task import Task
    from gridbot_firmware.scripts.guard import Guard

RunResult = namedtuple("RunResult", ("outcome", "position", "position_known", "steps"))


class GuardedRobot:
    """See gridbot_core.script.robot. Each `connect` makes one."""

    def __init__(self, guard: "Guard") -> None:
        self._guard = guard
        self._script = guard.script
        self._robot = guard.robot
        guard.connections += 1

    def position(self) -> "Cell | None":
        status = self._script.status()
        return status.cell if status.knows_its_cell() else None

    def heading(self) -> str:
        return self._robot.heading if self._script.run else "N"

    def ready(self) -> "tuple[Cell, str]":
        self._guard.keep_up()
        if self._script.over:
            raise BoardError(CLOSED)
        self._require_not_stopped()
        return self._script.status().cell, self.heading()

    def limits(self) -> "tuple[int, Sequence[int]]":
        text, robot = self._script.text, self._robot
        return text.head.cell_mm or robot.cell_mm, () if text.force else robot.travel_mm

    def has(self, part: str) -> bool:
        return part in parts.names(self._robot)

    def do(self, command: str, cells: int) -> bool:
        self._guard.require_stack()
        run = self._script.run
        if run is None:
            # Starting the script was the word that the robot stands at its start.
            try:
                with self._guard.undisturbed:
                    self._require_battery()
                    run = self._script.begin_run()
            except Refusal as refusal:
                raise BoardError(f"the robot has not moved, since it cannot set out ({refusal}).")
            self._warn()
        word = encode_command(command, [cells]) if cells else command
        loop = self._guard.loop
        with self._guard:  # as `wait_for`, which would take one more call from the script's stack
            run.take([word])
            while not self._script.stop_reason:
                loop.tick()
                if run.over or run.room > 0:
                    break
                loop.sleep()
        self._require_not_stopped()
        status = run.status()
        self.task().tally.add(status.cell, self._robot.heading, status.was_blocked() and cells > 0)
        return not status.was_blocked()

    def read(self, part: str) -> list[int]:
        with self._guard.undisturbed:
            return parts.read(self._robot, part)

    def servo(self, angle: int) -> None:
        clock = self._robot.clock
        self._guard.require_stack()
        with self._guard.undisturbed:
            self._require_not_stopped()
            until = parts.turn_servo(self._robot, angle) + clock.now()
        self._guard.wait_for(lambda: clock.now() >= until)
        self._require_not_stopped()

    def light(self, on: bool) -> None:
        self._robot.choose_light(on)

    def blink(self) -> None:
        robot = self._robot
        chosen, until = robot.chosen_light, robot.clock.now() + BLINK_MS
        robot.choose_light(not chosen)
        try:
            self._guard.wait_for(lambda: robot.clock.now() >= until)
        finally:
            robot.choose_light(chosen)
        self._require_not_stopped()

    def task(self) -> "Task":
        return self._script.text.task

    def wait_for_button(self) -> None:
        supervisor = self._guard.loop.supervisor
        self._guard.require_stack()
        with self._guard.undisturbed:
            wait = load("activities.button_wait").ButtonWait(self._robot, supervisor.stop)
            supervisor.button_wait = wait
        self._guard.wait_for(lambda: wait.pressed)
        self._require_not_stopped()

    def stop(self) -> None:
        """Between two calls the motors are off already, and the robot keeps its place."""
        if self._script.moving:
            self._guard.loop.stop(states.BY_HOST)

    def close(self) -> None:
        self._guard.connections -= 1

    def _require_battery(self) -> None:
        battery = self._robot.instruments.get("battery")
        trouble = battery.trouble() if battery and not self._script.text.force else ""
        if trouble not in ("", faults.BATTERY_HIDDEN):  # On its cable, the cable drives it.
            raise Refusal(trouble)

    def _warn(self) -> None:
        if self._robot.drive.warning and not self._script.attached:  # A host has said so.
            print(f"Warning: the robot steers by its wheels alone ({self._robot.drive.warning}).")

    def _require_not_stopped(self) -> None:
        script, run = self._script, self._script.run
        if script.stop_reason or (run and run.over):
            status = run.status() if run else script.status()
            why = STOPS.get(status.detail[0], " ".join(status.detail))
            result = RunResult(states.STOPPED, status.cell, status.knows_its_cell(), status.steps)
            raise RunError(f"The robot {stop_text(status, why)}.", result)
