"""host calibrate"""

from typing import Any

import click

import gridbot
from gridbot._cli.calibration_steps import check_wiring, correct, guide, make_motion
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import port_option
from gridbot._cli.output import json_option, result
from gridbot._cli.questions import number
from gridbot._cli.signals import signals_stop_the_robot

_NOT_APPLIED = {
    "missing": "this robot has not been calibrated",
    "foreign": "the stored one was made for another profile, or another [drive] table",
    "damaged": "the stored one is damaged",
    "newer": "the stored one comes from a newer gridbot",
}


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
    type=number,
    metavar="MM",
    help="How far ahead the robot really went in the straight test.",
)
@click.option(
    "--right", type=number, metavar="MM", help="How far to the right it ended. Left is negative."
)
@click.option(
    "--turned", type=number, metavar="DEGREES", help="How far the robot really turned in the spin."
)
@click.option("--east", type=number, metavar="MM", help="How far a gantry really went east.")
@click.option("--north", type=number, metavar="MM", help="How far a gantry really went north.")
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
            check_wiring(robot, saw, ready)
        elif move:
            make_motion(robot, move, ready)
        elif correcting:
            correct(robot, measured)
        elif reset:
            robot.reset()
        elif not show:
            guide(robot)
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
