"""Leading a person through a calibration, on a terminal or in the page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from gridbot._client.calibration.calibrator import Calibrator
from gridbot._client.calibration.wiring import Reading
from gridbot._errors import InputError
from gridbot._text import hints
from gridbot._text.typed import any_number

Value = TypeVar("Value")

_LARGE_CORRECTION = 0.2  # A larger one more often comes from a typing mistake than from the robot.
_NOT_APPLIED = {
    "missing": "this robot has not been calibrated",
    "foreign": "the stored one was made for another profile, or another [drive] table",
    "damaged": "the stored one is damaged",
    "newer": "the stored one comes from a newer gridbot",
}


class Guide(ABC):
    """A subclass speaks with the person. Any of its methods may raise, to end the calibration."""

    def __init__(self, robot: Calibrator) -> None:
        self.robot = robot

    def has_step(self, move: str) -> bool:
        return {"spin": self.robot.wheeled, "floor": self.robot.has_floor_sensors}.get(move, True)

    @abstractmethod
    def agrees(self, move: str) -> bool:
        """Show the `preparation` for a step. False skips it."""

    @abstractmethod
    def choose(self, question: str, choices: Sequence[str]) -> str: ...

    @abstractmethod
    def ask(self, question: str) -> str: ...

    @abstractmethod
    def tell(self, text: str) -> None: ...

    @abstractmethod
    def report_wiring(self, readings: Sequence[Reading], saw: Sequence[str]) -> None: ...

    @abstractmethod
    def move(self, motion: Callable[[], Value]) -> Value:
        """Make a test motion, unless the person has asked for a stop."""

    def lead(self) -> None:
        robot = self.robot
        if self.agrees("wheels"):
            readings = [self.move(partial(robot.run_motor, 0))]
            saw = [self.choose("What moved?", robot.sights)]
            readings.append(self.move(partial(robot.run_motor, 1)))
            saw.append(self.choose("And now?", robot.sights))
            self.report_wiring(readings, saw)
        if self.agrees("straight"):
            self.move(robot.drive_straight)
            if robot.wheeled:
                self._measure(
                    ahead="How far along the line is the middle of its axle, in mm?",
                    right="How far to the right of the line, in mm? (left is negative)",
                )
            else:
                self._measure(east="How far east did it go, in mm?", north="And north?")
        if self.has_step("spin") and self.agrees("spin"):
            self.move(robot.spin)
            self._measure(turned="How many degrees did it really turn? (a whole turn is 360)")
        if self.has_step("floor") and self.agrees("floor"):
            self.move(robot.learn_floor)

    def preparation(self, move: str) -> str:
        robot = self.robot
        if not robot.wheeled:
            if move == "wheels":
                return f"Leave {robot.alone_mm} mm free on every side. X will run, and then Y."
            return (
                f"Mark the carriage's place. It will go {robot.length} mm east, and as far north."
            )
        return {
            "wheels": (
                "Lift the wheels off the floor. Each motor will run alone, the left one first."
            ),
            "straight": (
                "Stand the robot on the floor, facing along a line, and mark where the middle of"
                f" its axle is. It will go {robot.length} mm."
            ),
            "spin": "Mark the way that the robot faces. It will turn once on the spot, clockwise.",
            "floor": (
                "To calibrate the floor sensors for lines and mines, stick one strip of the tape on"
                " bare floor, and stand the robot with both wheels on it. It will reverse"
                f" {robot.survey_mm} mm and return, then turn round and do the same again."
            ),
        }[move]

    def correct(self, measured: Mapping[str, float | None]) -> None:
        before = self.robot.scales
        self.robot.correct(**measured)
        change = max(abs(new / old - 1) for new, old in zip(self.robot.scales, before, strict=True))
        if change > _LARGE_CORRECTION:
            self.tell(
                f"Warning: that changed the calibration by {change:.0%}, which is unusually much."
                f" {hints.RESET_CALIBRATION} Otherwise check the sizes in the profile."
            )

    def _measure(self, **questions: str) -> None:
        """A slip in a number must not cost the motion, so it asks again."""
        while True:
            measured = {name: self._number(question) for name, question in questions.items()}
            try:
                return self.correct(measured)
            except InputError as error:
                self.tell(str(error))

    def _number(self, question: str) -> float:
        while True:
            typed = self.ask(question)
            try:
                return any_number(typed)
            except ValueError as error:
                self.tell(str(error))


def named_scales(robot: Calibrator) -> dict[str, float]:
    names = ("left", "right", "turn") if robot.wheeled else ("x", "y")
    return dict(zip(names, robot.scales, strict=False))


def calibration_text(robot: Calibrator, learnt: Mapping[str, Any]) -> str:
    """A line for the scales, and one for each sensor in `learnt`."""
    scales = ", ".join(f"{name} {scale:.5f}" for name, scale in named_scales(robot).items())
    if robot.state != "applied":
        scales = f"none in use, since {_NOT_APPLIED.get(robot.state, 'it cannot be read')}"
    lines = [f"Calibration: {scales}."]
    if "gyro" in learnt:
        gyro = learnt["gyro"]
        lines.append(f"Gyro: scale {gyro['scale']:.5f}." if gyro else "Gyro: not calibrated.")
    if "line" in learnt:
        lines.append(f"Floor sensors: {_floor_text(learnt['line'])}.")
    return "\n".join(lines)


def _floor_text(line: dict[str, Any] | None) -> str:
    if line is None:
        return "not calibrated"
    ahead = ", ".join(map(str, line["ahead_mm"]))
    right = ", ".join(map(str, line["right_mm"]))
    text = (
        f"from the left, they are {ahead} mm ahead of the axle and {right} mm to the right of"
        f" its middle. The tape is {line['tape_mm']} mm wide"
    )
    if line["smallest_cell_mm"]:
        return f"{text}. Lines need cells of {line['smallest_cell_mm']} mm or more"
    return f"{text}. They can find mines, but cannot follow lines"
