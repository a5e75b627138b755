"""host log"""

import sys
from dataclasses import asdict

import click

import gridbot
from gridbot._cli.link_options import connect, link_options
from gridbot._cli.options import output_option, port_option
from gridbot._cli.output import deliver, json_option, result, say
from gridbot._games.sapper.formats import sapper_text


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
    with connect(port) as board:
        entry, trouble = board.log(), board.info.button_trouble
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
    if trouble:
        say(f"Note: the last press of the button started nothing, since {trouble}")
    result(reports=[str(report) for report in entry.reports])
    if entry.has_reports:
        result(deliver(sapper_text(entry.reports), output))
    elif not is_script and (output or not sys.stdout.isatty()):  # A terminal shows it already.
        result(deliver(f"{entry.result}\n", output))
