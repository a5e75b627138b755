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
