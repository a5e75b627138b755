"""host calibrate: its steps, and the guide that leads a person through all of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import click

import gridbot
from gridbot._cli.keys import control_keys, stop_pressed
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import any_number, port_option
from gridbot._cli.output import json_option, result, say
from gridbot._cli.signals import signals_stop_the_robot
from gridbot._client.calibration.wiring import Reading
from gridbot._text.typed import typed_line

_NOT_APPLIED = {
    "missing": "this robot has not been calibrated",
    "foreign": "the stored one was made for another profile, or another [drive] table",
    "damaged": "the stored one is damaged",
    "newer": "the stored one comes from a newer gridbot",
}

_LARGE_CORRECTION = 0.2  # A larger one more often comes from a typing mistake than from the robot.

Answer = TypeVar("Answer")


@click.command(epilog="Example: host calibrate --port /dev/ttyACM0")
@port_option
@link_options
@click.option(
    "--move",
    type=click.Choice(["wheels", "straight", "spin", "floor"]),
    help="Make one test motion. `floor` calibrates the floor sensors.",
)
@click.option(
    "--length",
    type=int,
    metavar="MM",
    help="The length of the straight test. The default is 1000, or 100 on a gantry.",
)
@click.option("--at-start", is_flag=True, help="Do not ask whether the robot is ready to move.")
@click.option(
    "--saw",
    metavar="A,B",
    help="Check the wiring. Say what moved in each motor's test, such as"
    " left-forward,right-backward.",
)
@click.option(
    "--ahead",
    type=any_number,
    metavar="MM",
    help="How far ahead the robot really went in the straight test.",
)
@click.option(
    "--right",
    type=any_number,
    metavar="MM",
    help="How far to the right it ended. Left is negative.",
)
@click.option(
    "--turned",
    type=any_number,
    metavar="DEGREES",
    help="How far the robot really turned in the spin.",
)
@click.option("--east", type=any_number, metavar="MM", help="How far a gantry really went east.")
@click.option("--north", type=any_number, metavar="MM", help="How far a gantry really went north.")
@click.option(
    "--reset", is_flag=True, help="Discard the calibration, and use the profile's values."
)
@click.option("--show", is_flag=True, help="Only show the calibration.")
@json_option
def calibrate(
    port: str,
    move: str | None,
    length: int | None,
    at_start: bool,
    saw: str | None,
    reset: bool,
    show: bool,
    **measured: float | None,
) -> None:
    """Check a robot's wiring, and calibrate it.

    With only --port, it leads you through every step: the wiring, distances, turns and floor
    sensors. Each of the other options does one step.

    The calibration is shown as the factors by which each motor's travel, and a turn, are
    multiplied.
    """
    correcting = any(value is not None for value in measured.values())
    checking = saw is not None or move == "wheels"
    if sum([checking, move in ("straight", "spin", "floor"), correcting, reset, show]) > 1:
        raise click.UsageError("Do one step at a time: a motion, a measurement, --reset or --show.")
    if port == "sim":
        raise gridbot.InputError(
            "sim has no motors, so there is nothing to calibrate. To practise, run `host sim"
            " --board xrp --rehearse 7` in another terminal, and use the port that it prints."
        )
    with signals_stop_the_robot(), connect(port) as board:
        robot = gridbot.Calibrator(board, length)
        ready = at_start or board.info.simulated
        result(simulated=board.info.simulated)
        if checking:
            _check_wiring(robot, saw, ready)
        elif move:
            _make_motion(robot, move, ready)
        elif correcting:
            _correct(robot, measured)
        elif reset:
            robot.reset()
        elif not show:
            _guide(robot)
        learnt = robot.learnt()
    _show(robot)
    _show_sensors(learnt)


def _show(robot: "gridbot.Calibrator") -> None:
    names = ("left", "right", "turn") if robot.wheeled else ("x", "y")
    scales = dict(zip(names, robot.scales, strict=False))
    text = ", ".join(f"{name} {scale:.5f}" for name, scale in scales.items())
    if robot.state != "applied":
        text = f"none in use, since {_NOT_APPLIED.get(robot.state, 'it cannot be read')}"
    result(f"Calibration: {text}.\n", state=robot.state, scales=scales)


def _show_sensors(learnt: dict[str, Any]) -> None:
    lines = []
    if "gyro" in learnt:
        gyro = learnt["gyro"]
        lines.append(f"Gyro: scale {gyro['scale']:.5f}." if gyro else "Gyro: not calibrated.")
    if "line" in learnt:
        lines.append(f"Floor sensors: {_floor_text(learnt['line'])}.")
    if lines:
        result("".join(f"{line}\n" for line in lines), sensors=learnt)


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


def _check_wiring(robot: "gridbot.Calibrator", saw: str | None, ready: bool) -> None:
    sights = None if saw is None else saw.lower().replace(",", " ").split()
    robot.require_sights(sights)
    _confirm(ready, _preparation(robot, "wheels"))
    _report_wiring(robot, [_run_motor(robot, 0), _run_motor(robot, 1)], sights)


def _make_motion(robot: "gridbot.Calibrator", move: str, ready: bool) -> None:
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


def _correct(robot: "gridbot.Calibrator", measured: Mapping[str, float | None]) -> None:
    before = robot.scales
    robot.correct(**measured)
    change = max(abs(new / old - 1) for new, old in zip(robot.scales, before, strict=True))
    if change > _LARGE_CORRECTION:
        say(
            f"Warning: that changed the calibration by {change:.0%}, which is unusually much. If"
            " you mistyped a measurement, run `host calibrate --reset` and start again. Otherwise"
            " check the sizes in the profile."
        )


def _guide(robot: "gridbot.Calibrator") -> None:
    if _agrees(_preparation(robot, "wheels")):
        readings = [_run_motor(robot, 0)]
        saw = [_choose("What moved?", robot.sights)]
        readings.append(_run_motor(robot, 1))
        saw.append(_choose("And now?", robot.sights))
        _report_wiring(robot, readings, saw)
    if _agrees(_preparation(robot, "straight")):
        _move(robot, robot.drive_straight)
        if robot.wheeled:
            _measure(
                robot,
                ahead="How far along the line is the middle of its axle, in mm?",
                right="How far to the right of the line, in mm? (left is negative)",
            )
        else:
            _measure(robot, east="How far east did it go, in mm?", north="And north?")
    if robot.wheeled and _agrees(_preparation(robot, "spin")):
        _move(robot, robot.spin)
        _measure(robot, turned="How many degrees did it really turn? (a whole turn is 360)")
    # Lines are optional, so a list of answers that ends here has still done its work.
    if robot.has_floor_sensors and _agrees(_preparation(robot, "floor"), at_end="n"):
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
        measured = {name: _ask(question, any_number) for name, question in questions.items()}
        try:
            return _correct(robot, measured)
        except gridbot.InputError as error:
            say(str(error))


def _confirm(ready: bool, preparation: str) -> None:
    if ready:
        say(preparation)
    elif not _agrees(preparation):
        raise gridbot.InputError("the robot has not moved.")


def _agrees(preparation: str, at_end: str | None = None) -> bool:
    yes_or_no = _one_of({"y": "y", "yes": "y", "n": "n", "no": "n"})
    return _ask(f"{preparation} Go? [y/n]", yes_or_no, at_end) == "y"


def _choose(question: str, choices: Sequence[str]) -> str:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    menu = ", ".join(f"{number} {choice}" for number, choice in numbered.items())
    return _ask(f"{question} [{menu}]", _one_of(numbered | {name: name for name in choices}))


def _one_of(meanings: dict[str, str]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text.lower() not in meanings:
            raise ValueError("Type one of the answers in the brackets.")
        return meanings[text.lower()]

    return convert


def _ask(question: str, convert: Callable[[str], Answer], at_end: Answer | None = None) -> Answer:
    """`at_end` is the answer if the input has ended. Without it, that is an error."""
    while True:
        click.echo(f"{question} ", nl=False, err=True)
        line = typed_line()
        if line is None:
            say("")
            if at_end is not None:
                return at_end
            raise gridbot.InputError(
                "the input ended with no answer. To calibrate without questions, use --at-start"
                " and the options for each step."
            )
        try:
            return convert(line.strip())
        except ValueError as error:
            say(str(error))
