"""The steps of host calibrate, and the guide that leads a person through all of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeVar

import click

import gridbot
from gridbot._cli.keys import control_keys, stop_pressed
from gridbot._cli.output import result, say
from gridbot._cli.questions import agrees, ask, choose, number
from gridbot._client.calibration.wiring import Reading

Answer = TypeVar("Answer")

_LARGE_CORRECTION = 0.2  # A larger one more often comes from a typing mistake than from the robot.


def check_wiring(robot: "gridbot.Calibrator", saw: str | None, ready: bool) -> None:
    sights = None if saw is None else saw.lower().replace(",", " ").split()
    robot.require_sights(sights)
    _confirm(ready, _preparation(robot, "wheels"))
    _report_wiring(robot, [_run_motor(robot, 0), _run_motor(robot, 1)], sights)


def make_motion(robot: "gridbot.Calibrator", move: str, ready: bool) -> None:
    if move == "floor":
        if robot.has_floor_sensors:  # Otherwise it is refused, and there is nothing to prepare.
            _confirm(ready, _preparation(robot, move))
        _move(robot, robot.learn_floor)
        return
    _confirm(ready, _preparation(robot, move))
    if move == "spin":
        _move(robot, robot.spin)
        measurements = "--turned DEGREES"
    else:
        _move(robot, robot.drive_straight)
        measurements = "--ahead MM --right MM" if robot.wheeled else "--east MM --north MM"
    say(f"Done. Measure the result, and run `host calibrate` again with {measurements}.")


def correct(robot: "gridbot.Calibrator", measured: Mapping[str, float | None]) -> None:
    before = robot.scales
    robot.correct(**measured)
    change = max(abs(new / old - 1) for new, old in zip(robot.scales, before, strict=True))
    if change > _LARGE_CORRECTION:
        say(
            f"Warning: that changed the calibration by {change:.0%}, which is unusually much. If"
            " you mistyped a measurement, run `host calibrate --reset` and start again. Otherwise"
            " check the sizes in the profile."
        )


def guide(robot: "gridbot.Calibrator") -> None:
    if agrees(_preparation(robot, "wheels")):
        readings = [_run_motor(robot, 0)]
        saw = [choose("What moved?", robot.sights)]
        readings.append(_run_motor(robot, 1))
        saw.append(choose("And now?", robot.sights))
        _report_wiring(robot, readings, saw)
    if agrees(_preparation(robot, "straight")):
        _move(robot, robot.drive_straight)
        if robot.wheeled:
            _measure(
                robot,
                ahead="How far along the line is the middle of its axle, in mm?",
                right="How far to the right of the line, in mm? (left is negative)",
            )
        else:
            _measure(robot, east="How far east did it go, in mm?", north="And north?")
    if robot.wheeled and agrees(_preparation(robot, "spin")):
        _move(robot, robot.spin)
        _measure(robot, turned="How many degrees did it really turn? (a whole turn is 360)")
    # Lines are optional, so a list of answers that ends here has still done its work.
    if robot.has_floor_sensors and agrees(_preparation(robot, "floor"), at_end="n"):
        _move(robot, robot.learn_floor)


def _move(robot: "gridbot.Calibrator", motion: Callable[[], Answer]) -> Answer:
    """Make a test motion, which the stop keys end."""
    with control_keys(robot.board):
        if stop_pressed().is_set():
            raise gridbot.GridbotError("a stop key was pressed, so the robot moves no more.")
        return motion()


def _run_motor(robot: "gridbot.Calibrator", motor: Literal[0, 1]) -> Reading:
    return _move(robot, lambda: robot.run_motor(motor))


def _preparation(robot: "gridbot.Calibrator", move: str) -> str:
    if not robot.wheeled:
        if move == "wheels":
            return f"Leave {robot.alone_mm} mm free on every side. X will run, and then Y."
        return f"Mark the carriage's place. It will go {robot.length} mm east, and as far north."
    return {
        "wheels": "Lift the wheels off the floor. Each motor will run alone, the left one first.",
        "straight": (
            "Stand the robot on the floor, facing along a line, and mark where the middle of its"
            f" axle is. It will go {robot.length} mm."
        ),
        "spin": "Mark the way that the robot faces. It will turn once on the spot, clockwise.",
        "floor": (
            "To calibrate the floor sensors for lines and mines, stick one strip of the tape on"
            " bare floor, and stand the robot with both wheels on it. It will reverse"
            f" {robot.survey_mm} mm and return, then turn round and do the same again."
        ),
    }[move]


def _report_wiring(
    robot: "gridbot.Calibrator", readings: Sequence[Reading], saw: Sequence[str] | None
) -> None:
    mistakes = robot.wiring_mistakes(readings, saw)
    result("".join(f"{mistake}\n" for mistake in mistakes), mistakes=mistakes)
    if mistakes:
        say(
            "Fix that, and check again. If you change the profile, run `host flash --board FILE`"
            " first."
        )
        raise click.exceptions.Exit(1)
    if saw:
        result("The wiring is right.\n")
    else:
        agreed = "The encoders agree with the motors. " if readings[0].counts else ""
        result(f"{agreed}To check the motors, say what you saw with --saw.\n")


def _measure(robot: "gridbot.Calibrator", **questions: str) -> None:
    """A slip in a number must not cost the motion, so it asks again."""
    while True:
        measured = {name: ask(question, number) for name, question in questions.items()}
        try:
            return correct(robot, measured)
        except gridbot.InputError as error:
            say(str(error))


def _confirm(ready: bool, preparation: str) -> None:
    if ready:
        say(preparation)
    elif not agrees(preparation):
        raise gridbot.InputError("the robot has not moved.")
