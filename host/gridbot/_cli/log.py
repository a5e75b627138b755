"""host log"""

import sys
from dataclasses import asdict

import click

import gridbot
from gridbot._cli.link_options import baud, connect, link_options
from gridbot._cli.options import output_option, port_option
from gridbot._cli.output import deliver, json_option, result, say
from gridbot._games.sapper.formats import sapper_text
from gridbot_core.protocol import refusals


@click.command(epilog="Example: host log --port /dev/ttyACM0 -o input.txt")
@port_option
@link_options
@output_option
@json_option
def log(port: str, output: str | None) -> None:
    """Say how the stored program last ran.

    A sapper's reports are printed in the format of input.txt, which `host plan sapper` reads.
    For a script, it shows what the script printed, and its traceback if it failed.
    """
    entry, info = _read(port)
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
    if entry.warning:
        say(f"Warning: in that run, {entry.warning}")
    if entry.replaced:
        say("Note: that was an earlier program. The one that is stored now has not run.")
    if info.button_trouble:
        say(f"Note: the last press of the button started nothing, since {info.button_trouble}")
    result(reports=[str(report) for report in entry.reports])
    if entry.has_reports:
        result(deliver(sapper_text(entry.reports), output))
    elif not is_script and (output or not sys.stdout.isatty()):  # A terminal shows it already.
        result(deliver(f"{entry.result}\n", output))


def _read(port: str) -> tuple["gridbot.Log", "gridbot.BoardInfo"]:
    """As the robot's host, which holds a run that has lost its own, or else as an onlooker."""
    from gridbot._client.errors import RefusedError
    from gridbot._client.onlooker import look_at_log
    from gridbot._transports import open_transport

    try:
        with connect(port) as board:
            return board.log(), board.info
    except RefusedError as refusal:
        if refusal.reason != refusals.OWNED:
            raise
    return look_at_log(port, open_transport(port, baud()))
