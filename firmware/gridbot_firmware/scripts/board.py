"""The robot as a script on the board sees it. The PC's Board explains each call."""

from gridbot_core.limits import MAX_NUMBER
from gridbot_core.protocol import driving_messages as messages
from gridbot_core.protocol import faults, states
from gridbot_core.protocol.fields import encode_command
from gridbot_core.protocol.refusals import Refusal
from gridbot_core.rules.grid import direction_named, moved, within_travel
from gridbot_firmware.activities.button_wait import ButtonWait
from gridbot_firmware.scripts.errors import BoardError, InputError, stopped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

    from gridbot_core.rules.grid import Cell
    from gridbot_firmware.activities.run import Run
    from gridbot_firmware.scripts.guard import Guard


class Board:
    def __init__(self, guard: "Guard") -> None:
        self._guard = guard
        self._script = guard.script
        self._robot = guard.robot
        self._closed = False
        guard.connections += 1

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """The motors are off already, as they are between any two calls."""
        if not self._closed:
            self._closed = True
            self._guard.connections -= 1

    @property
    def position(self) -> "Cell | None":
        status = self._script.status()
        return status.cell if status.on_cell else None

    @property
    def heading(self) -> str | None:
        if self.position is None:
            return None
        return self._robot.heading if self._script.run else "N"

    def go(self, direction: str, cells: int = 1) -> bool:
        direction, cells = compass(direction), whole_number(cells, "a move's length", 1, MAX_NUMBER)
        run = self._run()
        if not self._may_go(direction, cells):
            raise InputError(
                f"{cells} more to the {direction} is past the travel that the profile allows,"
                " so the robot has not moved. Use smaller cells, or force=True if there is room."
            )
        self._guard.wait_for(*self._order(run, encode_command(direction, [cells])))
        return self._was_free(run)

    def face(self, direction: str) -> None:
        direction, run = compass(direction), self._run()
        self._guard.wait_for(*self._order(run, direction))
        self._was_free(run)

    def way_is_free(self) -> bool:
        if not self._robot.can_look:
            raise BoardError(messages.NO_SONAR)
        run = self._run()
        self._guard.wait_for(*self._order(run, messages.LOOK))
        return self._was_free(run) and self._may_go(self._robot.heading, 1)

    def on_mine(self) -> bool:
        self._begin_call()
        if not self._robot.finds_mines:
            raise BoardError(messages.NO_MINE_INPUT)
        return self._robot.on_mine()

    def light(self, on: bool) -> None:
        self._begin_call()
        self._robot.choose_light(bool(on))

    def wait_for_button(self) -> None:
        self._begin_call()
        if not self._robot.has_button:
            raise BoardError(messages.NO_BUTTON)
        supervisor = self._guard.loop.supervisor
        wait = supervisor.button_wait = ButtonWait(self._robot, supervisor.stop)
        self._guard.wait_for(lambda: wait.pressed)
        self._require_not_stopped()

    def stop(self) -> None:
        """End the run. The script goes on."""
        self._robot.stop()
        if self._script.run:
            self._script.run.end(states.STOPPED, (states.BY_HOST,))

    def _begin_call(self) -> None:
        self._guard.keep_up()
        if self._closed or self._script.over:
            raise BoardError(messages.CLOSED)
        self._require_not_stopped()

    def _require_not_stopped(self) -> None:
        if self._script.stop_reason:
            raise stopped(self._script.status())

    def _run(self) -> "Run":
        """Starting the script was the word that the robot stands at its start, for one run."""
        self._begin_call()
        script = self._script
        if script.run and not script.run.over:
            return script.run
        if script.run and not self._robot.simulated:
            raise InputError(
                "the robot has stopped, and nobody said that it stands at the start again,"
                " so it has not moved. Put it there, and run the script again."
            )
        try:
            return self._guard.undisturbed(self._begin_run)
        except Refusal as refusal:
            raise BoardError(f"the robot has not moved, since it cannot set out ({refusal}).")

    def _begin_run(self) -> "Run":
        battery = self._robot.instruments.get("battery")
        trouble = battery.trouble() if battery and not self._script.text.force else ""
        if trouble not in ("", faults.BATTERY_HIDDEN):  # On its cable, the cable drives it.
            raise Refusal(trouble)
        run = self._script.begin_run()
        if self._robot.drive.warning and not self._script.attached:  # A host has said so.
            print(f"Warning: the robot steers by its wheels alone ({self._robot.drive.warning}).")
        return run

    def _may_go(self, direction: str, cells: int) -> bool:
        text, robot = self._script.text, self._robot
        goal = moved(self._script.status().cell, direction, cells)
        cell_mm = text.head.cell_mm or robot.cell_mm
        return text.force or within_travel(goal, cell_mm, robot.travel_mm)

    def _order(self, run: "Run", command: str) -> "tuple[Callable[[], bool], Callable[[], Any]]":
        """What `wait_for` needs. The caller does the waiting, to leave the script more stack."""
        return lambda: run.over or run.room > 0, lambda: run.take([command])

    def _was_free(self, run: "Run") -> bool:
        """After a command: raises if it was stopped, and is False if the way was blocked."""
        self._require_not_stopped()
        if run.over:
            raise stopped(run.status())
        return not run.status().was_blocked()


def compass(direction: object) -> str:
    letter = direction_named(direction)
    if not letter:
        raise InputError(f"{direction!r} is not a direction: use N, E, S or W.")
    return letter


def whole_number(value: "Any", what: str, least: int, most: int) -> int:
    """3.0 passes too, and so does True, which only on the PC is an int."""
    if not (
        isinstance(value, (int, float, bool)) and least <= value <= most and value == int(value)
    ):
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)
