"""host calibrate: one step, or the guide through all of them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

import gridbot
from gridbot._cli.keys import control_keys, stop_pressed
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import port_option
from gridbot._cli.output import json_option, result, say
from gridbot._cli.signals import signals_stop_the_robot
from gridbot._client.calibration.guide import Guide, calibration_text, named_scales
from gridbot._client.calibration.wiring import Reading
from gridbot._text.typed import any_number, typed_line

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
        guide, ready = _TerminalGuide(robot), at_start or board.info.simulated
        result(simulated=board.info.simulated)
        if checking:
            guide.check_wiring(saw, ready)
        elif move:
            guide.make_motion(move, ready)
        elif correcting:
            guide.correct(measured)
        elif reset:
            robot.reset()
        elif not show:
            guide.lead()
        learnt = robot.learnt()
    result(f"{calibration_text(robot, learnt)}\n", state=robot.state, scales=named_scales(robot))
    if learnt:
        result(sensors=learnt)


class _TerminalGuide(Guide):
    def agrees(self, move: str) -> bool:
        # Lines are optional, so a list of answers that ends there has still done its work.
        return _agrees(self.preparation(move), at_end="n" if move == "floor" else None)

    def choose(self, question: str, choices: Sequence[str]) -> str:
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        menu = ", ".join(f"{number} {choice}" for number, choice in numbered.items())
        return _ask(f"{question} [{menu}]", _one_of(numbered | {name: name for name in choices}))

    def ask(self, question: str) -> str:
        return _ask(question, str)

    def tell(self, text: str) -> None:
        say(text)

    def report_wiring(self, readings: Sequence[Reading], saw: Sequence[str] | None) -> None:
        mistakes = self.robot.wiring_mistakes(readings, saw)
        result("".join(f"{mistake}\n" for mistake in mistakes), mistakes=mistakes)
        if mistakes:
            say(
                "Fix that, and check again. If you change the profile, run `host flash --board"
                " FILE` first."
            )
            raise click.exceptions.Exit(1)
        if saw:
            result("The wiring is right.\n")
        else:
            agreed = "The encoders agree with the motors. " if readings[0].counts else ""
            result(f"{agreed}To check the motors, say what you saw with --saw.\n")

    def move(self, motion: Callable[[], Answer]) -> Answer:
        with control_keys(self.robot.board):
            if stop_pressed().is_set():
                raise gridbot.GridbotError("a stop key was pressed, so the robot moves no more.")
            return motion()

    def check_wiring(self, saw: str | None, ready: bool) -> None:
        robot = self.robot
        sights = None if saw is None else saw.lower().replace(",", " ").split()
        robot.require_sights(sights)
        self._confirm(ready, "wheels")
        readings = [self.move(lambda: robot.run_motor(0)), self.move(lambda: robot.run_motor(1))]
        self.report_wiring(readings, sights)

    def make_motion(self, move: str, ready: bool) -> None:
        robot = self.robot
        if self.has_step(move):  # Otherwise it is refused, and there is nothing to prepare.
            self._confirm(ready, move)
        if move == "floor":
            self.move(robot.learn_floor)
            return
        if move == "spin":
            self.move(robot.spin)
            measurements = "--turned DEGREES"
        else:
            self.move(robot.drive_straight)
            measurements = "--ahead MM --right MM" if robot.wheeled else "--east MM --north MM"
        say(f"Done. Measure the result, and run `host calibrate` again with {measurements}.")

    def _confirm(self, ready: bool, move: str) -> None:
        if ready:
            say(self.preparation(move))
        elif not _agrees(self.preparation(move)):
            raise gridbot.InputError("the robot has not moved.")


def _agrees(preparation: str, at_end: str | None = None) -> bool:
    yes_or_no = _one_of({"y": "y", "yes": "y", "n": "n", "no": "n"})
    return _ask(f"{preparation} Go? [y/n]", yes_or_no, at_end) == "y"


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
