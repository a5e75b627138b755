"""host log"""

import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import TypeVar

import click

import gridbot
from gridbot._cli.link_options import connect, link_options, open_port
from gridbot._cli.options import output_option, port_option
from gridbot._cli.output import deliver, json_option, result, say
from gridbot._cli.recording import record_option, saved
from gridbot._client.errors import RefusedError
from gridbot._client.log import notes
from gridbot._client.onlooker import looking_on
from gridbot_core.protocol import refusals

Read = TypeVar("Read")


@click.command(epilog="Example: host log --port /dev/ttyACM0 -o input.txt")
@port_option
@link_options
@output_option
@record_option("Save the last seconds before the robot's last fault, in any run, and no more.")
@json_option
def log(port: str, output: str | None, record: str | None) -> None:
    """Say how the stored program last ran.

    A sapper's reports are printed in the format of input.txt, which `host plan sapper` reads.
    For a script, it shows what the script printed, and its traceback if it failed.
    """
    if record:
        if output:
            raise click.UsageError("--record and -o cannot be used together.")
        _save_last_fault(port, record)
        return
    entry, info = _read(port, lambda board: (board.log(), board.info))
    result(
        game=entry.game, replaced=entry.replaced, battery_v=entry.battery_v, **asdict(entry.result)
    )
    is_script = False
    if isinstance(entry.result, gridbot.ScriptResult):
        is_script, text = True, entry.output + entry.result.traceback
        result(deliver(text, output).expandtabs(), output=entry.output)
    if entry.battery_v is not None:
        say(f"The battery measured {entry.battery_v:.1f} V at the start.")
    if not entry.complete:
        nothing = "" if is_script else ", so nothing was written"
        raise gridbot.BoardError(
            f"the log does not say how the stored {entry.game} run ended{nothing}.\n{entry.result}"
        )
    say(f"Stored {entry.game} run: {entry.result}")
    if "drive fault" in entry.result.reason:
        say("`host log --record FILE.csv` saves the last seconds before the robot's last fault.")
    for note in notes(entry, info):
        say(note)
    result(reports=[str(report) for report in entry.reports])
    if entry.has_reports:
        result(deliver(entry.reports_text, output))
    elif not is_script and (output or not sys.stdout.isatty()):  # A terminal shows it already.
        result(deliver(f"{entry.result}\n", output))


def _save_last_fault(port: str, path: str) -> None:
    recording = _read(port, lambda board: board.last_fault())
    if recording is None:
        raise gridbot.BoardError(f"{port}: the board has kept no fault, so nothing was written.")
    recording.save(path)
    say(f"The last fault was {recording.fault}.\n{saved(path, recording)}")
    result(fault=recording.fault, seconds=recording.seconds)


def _read(port: str, read: Callable[["gridbot.Board"], Read]) -> Read:
    """As the robot's host, which holds a run that has lost its own, or else as an onlooker."""
    try:
        with connect(port) as board:
            return read(board)
    except RefusedError as refusal:
        if refusal.reason != refusals.OWNED:
            raise
    with looking_on(port, open_port(port)) as board:
        return read(board)
