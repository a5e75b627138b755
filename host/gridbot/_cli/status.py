"""host status, stop and ports: the commands that take no robot from its host."""

import math
import time
from contextlib import suppress
from dataclasses import asdict
from typing import NoReturn

import click

import gridbot
from gridbot._cli.command_name import as_typed
from gridbot._cli.link_options import baud, onlooker_options, open_port
from gridbot._cli.options import port_option, refuse_with_all
from gridbot._cli.output import json_option, result, say, wants_json
from gridbot._client.errors import RefusedError
from gridbot._client.onlooker import RobotStatus, look_at, looking_on
from gridbot._client.readings import Readings, sensor_rows
from gridbot._games.runs import Progress
from gridbot._render.live import on_terminal
from gridbot._text.wording import count_of
from gridbot_core.protocol import refusals, states, wifi_messages

_TERMINAL_S = 0.1  # between two readings of the sensors
_PIPE_S = 0.5

_STATES = {
    states.IDLE: "no run since the board started",
    states.COUNTDOWN: "about to run its stored program",
    states.READY: "a run was loaded and never started",
    states.HOLDING: "slowing down to pause; --resume continues the run",
    states.HELD: "held; --resume continues the run",
}
_WIFI_STATES: dict[str | None, str] = {
    wifi_messages.JOINING: "is joining its network",
    wifi_messages.WRONG_PASSWORD: "has the wrong password for its network",
    wifi_messages.NO_NETWORK: "does not find its network",
    wifi_messages.NO_RADIO: "has no working Wi-Fi radio",
}

_all_option = click.option(
    "--all",
    "everyone",
    is_flag=True,
    help="Do this for every board on USB, and every paired robot.",
)


@click.command(epilog="Example: host status --port /dev/ttyACM0")
@port_option
@_all_option
@click.option("--watch", is_flag=True, help="Show the sensors live, to find a wrong wire.")
@onlooker_options
@json_option
def status(port: str, everyone: bool, watch: bool) -> None:
    """Show a board's firmware, its profile and where its robot is.

    It disturbs no run.
    """
    if everyone:
        refuse_with_all("port", "watch")
        _show_all(gridbot.status_all(baud=baud()), "could not be reached")
        return
    if watch:
        with looking_on(port, open_port(port)) as board:
            _watch_sensors(board)
        return
    robot = look_at(port, open_port(port), stop=False)
    info, progress = robot.info, robot.progress
    assert info and progress
    kind = "simulated" if info.simulated else "physical"
    driving = ", driving by time" if info.estimated else ""
    lines = [
        f"Firmware: gridbot {info.version}, boot {info.boot_id}",
        f"Profile:  {info.profile}, a {kind} robot{driving}",
        f"State:    {_STATES.get(progress.state, progress.state)}",
        f"Position: {_position(progress)}",
    ]
    if info.button_trouble:
        lines.append(f"Button:   {as_typed(info.button_trouble)}")
    if robot.name:
        trouble = _WIFI_STATES.get(robot.wifi, "could not join its network")
        state = f"is at {robot.address}" if robot.address else trouble
        lines.append(f"Wi-Fi:    {robot.name} {state}")
    result("\n".join(lines) + "\n", **_all_facts(robot))


def _watch_sensors(board: gridbot.Board) -> None:
    """Until Ctrl-C: a table on a terminal, and elsewhere a line each time. --json reads once."""
    if wants_json():
        readings = _read_sensors(board)
        result(sensors=readings and {k: _finite(v) for k, v in asdict(readings).items()})
        return
    say("Turn each wheel forward, and try each sensor. Ctrl-C ends this.")
    with suppress(KeyboardInterrupt):
        if on_terminal():
            _redraw_sensors(board)
        while True:
            rows = sensor_rows(_read_sensors(board))
            click.echo("; ".join(f"{name}: {value}" for name, value, _ in rows))
            time.sleep(_PIPE_S)


def _redraw_sensors(board: gridbot.Board) -> NoReturn:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False) as live:
        while True:
            lines = (
                Text.assemble((f"{name + ':':10}", "bold"), f"{value:30} ", (hint, "dim"))
                for name, value, hint in sensor_rows(_read_sensors(board))
            )
            live.update(Text("\n").join(lines), refresh=True)
            time.sleep(_TERMINAL_S)


def _read_sensors(board: gridbot.Board) -> Readings | None:
    try:
        return board.readings()
    except RefusedError as refusal:
        if refusal.reason == refusals.BUSY:
            return None
        raise


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


@click.command(epilog="Example: host stop --port /dev/ttyACM0")
@port_option
@_all_option
@onlooker_options
@json_option
def stop(port: str, everyone: bool) -> None:
    """Cut the motors and end the run.

    It cannot open a USB port that another gridbot command is using. In that case, press s or
    Ctrl-C in that command's terminal, or stop the robot over Wi-Fi.
    """
    if everyone:
        refuse_with_all("port")
        _show_all(gridbot.stop_all(baud=baud()), "did not confirm the stop")
        return
    robot = look_at(port, open_port(port), stop=True)
    if robot.info and robot.progress:
        say(f"The motors are off. Position: {_position(robot.progress)}.")
        result(simulated=robot.info.simulated, **_facts(robot.progress))
    else:
        say(f"The motors are off.\n{robot.error}")
        result(state=states.STOPPED, position_known=False)


def _show_all(robots: list[RobotStatus], failed: str) -> None:
    rows = [_row(robot) for robot in robots]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    result(table, robots=[{"port": robot.port} | _all_facts(robot) for robot in robots])
    if not robots:
        raise gridbot.BoardError("no board is plugged in, and no robot is paired with this PC.")
    for robot in robots:
        if robot.error and robot.progress:
            say(robot.error)
    if errors := [robot.error for robot in robots if robot.error and not robot.progress]:
        raise gridbot.BoardError("\n".join([f"{len(errors)} of {len(robots)} {failed}:", *errors]))


def _row(robot: RobotStatus) -> tuple[str, str, str, str]:
    if not (robot.info and robot.progress):
        return robot.port, "", robot.progress.state if robot.progress else "not reached", ""
    return robot.port, robot.info.profile, robot.progress.state, _position(robot.progress)


def _position(progress: Progress) -> str:
    x, y = progress.position
    steps = count_of(progress.steps, "step")
    if progress.on_cell:
        return f"{x} {y}, after {steps}"
    if progress.state in (states.IDLE, states.COUNTDOWN):
        return "unknown"
    if progress.state in (states.RUNNING, states.HOLDING):
        return f"on its way from {x} {y}, after {steps}"
    return f"unknown; the last cell that it counted was {x} {y}, after {steps}"


def _facts(progress: Progress) -> dict[str, object]:
    facts = progress._asdict()
    facts["position_known"] = facts.pop("on_cell")
    return facts


def _all_facts(robot: RobotStatus) -> dict[str, object]:
    if not (robot.info and robot.progress):
        return {"error": robot.error}
    wifi = {"name": robot.name, "wifi": robot.wifi, "address": robot.address} if robot.name else {}
    return asdict(robot.info) | _facts(robot.progress) | wifi


@click.command(epilog="Example: host ports")
@json_option
def ports() -> None:
    """List serial ports and Wi-Fi robots.

    The ports that look like boards come first. Either the device or the id:SERIAL can be given
    to --port. No port is opened, and no run is disturbed.
    """
    from gridbot._transports.search import robots_and_trouble

    robots, trouble = robots_and_trouble()
    found = gridbot.list_ports() + robots
    result("".join(f"{port}\n" for port in found), ports=[port._asdict() for port in found])
    if trouble:
        say(f"Warning: a paired robot may be missing from this list.\n{trouble}")
    if not any(port.is_board for port in found):
        say(
            "No board found. Check that its cable carries data."
            " A new Pico has no port until `host flash` has put MicroPython on it."
        )
