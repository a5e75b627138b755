"""host ports"""

import click

import gridbot
from gridbot._cli.output import json_option, result, say


@click.command(epilog="Example: host ports")
@json_option
def ports() -> None:
    """List serial ports and Wi-Fi robots.

    The ports that look like boards come first. Either the device or the id:SERIAL can be given
    to --port. No port is opened, and no run is disturbed.
    """
    found = gridbot.list_ports() + gridbot.list_robots()
    result("".join(f"{port}\n" for port in found), ports=[port._asdict() for port in found])
    if not any(port.is_board for port in found):
        say(
            "No board found. Check that its cable carries data."
            " A new Pico has no port until `host flash` has put MicroPython on it."
        )
