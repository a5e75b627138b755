"""host flash and host pair"""

import os
import sys
from typing import Any

import click

import gridbot
from gridbot._cli.options import refuse_with_all
from gridbot._cli.output import json_option, result, say
from gridbot._cli.paths import FILE
from gridbot._text.typed import typed_line

_usb_option = click.option(
    "--port",
    default="auto",
    show_default=True,
    metavar="PORT",
    help="A device (/dev/ttyACM0, COM3), auto, id:SERIAL or a pyserial URL.",
)


@click.command(epilog="Example: host flash --port /dev/ttyACM0 --board xrp")
@_usb_option
@click.option(
    "--board",
    type=FILE,
    metavar="NAME|FILE",
    help="The robot's profile, from `host boards` or a file. Without it, the board keeps the"
    " profile that it has.",
)
@click.option(
    "--uf2",
    type=FILE,
    metavar="FILE",
    help="First install MicroPython from this file, on a new Pico.",
)
@click.option(
    "--wifi",
    metavar="NETWORK",
    help="Join this network, and pair with this PC. The password is asked for, or taken from"
    " GRIDBOT_WIFI_PASSWORD.",
)
@click.option("--name", metavar="NAME", help="The robot's name, for the port wifi://NAME.")
@click.option(
    "--access-point",
    is_flag=True,
    help="Have the robot make its own network instead of joining one.",
)
@click.option("--no-wifi", is_flag=True, help="Remove the board's Wi-Fi settings and its key.")
@click.option(
    "--all",
    "everyone",
    is_flag=True,
    help="Flash every board that is plugged in by USB, after asking.",
)
@click.option("--yes", is_flag=True, help="With --all: do not ask.")
@json_option
def flash(
    port: str, wifi: str | None, no_wifi: bool, everyone: bool, yes: bool, **settings: Any
) -> None:
    """Install the firmware on a board.

    It copies what has changed, restarts the board and checks that the firmware answers.
    Calibration, stored programs, Wi-Fi settings and your own files stay.
    """
    if no_wifi and (wifi is not None or settings["access_point"] or settings["name"] is not None):
        raise click.UsageError("--no-wifi cannot be used with --wifi, --access-point or --name.")
    if everyone:
        refuse_with_all("port", "uf2", "name")
    else:
        from gridbot._flash.finding import usb_port_name

        usb_port_name(port, "flashing")  # before the password is asked for
    boards = _boards_to_flash(yes) if everyone else []
    settings["wifi"] = False if no_wifi else wifi
    if wifi is not None or settings["access_point"]:
        settings["password"] = _password(wifi, settings["access_point"])
    if everyone:
        _flash_each(boards, settings)
    else:
        result(**_flash(port, settings)._asdict())


@click.command(epilog="Example: host pair --port /dev/ttyACM0")
@_usb_option
@click.option("--revoke", is_flag=True, help="Give the robot a new key, which only this PC has.")
@json_option
def pair(port: str, revoke: bool) -> None:
    """Let this PC drive a robot over Wi-Fi.

    Plug the robot in by USB. It must already have been set up with `host flash --wifi`.
    Pairing restarts it.
    """
    wifi_port = gridbot.pair(port, revoke=revoke, progress=say)
    others = " The old key is revoked, so every other PC must pair again." if revoke else ""
    say(f"This PC is paired with {wifi_port}.{others}")
    result(port=wifi_port, revoked=revoke)


def _flash(port: str, settings: dict[str, Any]) -> "gridbot.FlashResult":
    done = gridbot.flash(port, progress=say, **settings)
    if not done.sent:
        say("The board already had every file.")
    say(f"gridbot {done.version} runs on {done.port}, with profile {done.profile}.")
    return done


def _password(network: str | None, access_point: bool) -> str:
    from gridbot._flash.wifi import PASSWORD_VARIABLE, checked_network, checked_password
    from gridbot._text.quoting import quoted

    name = "" if network is None else quoted(checked_network(network))
    if PASSWORD_VARIABLE in os.environ:
        return checked_password(None, access_point)
    question = "Choose a password for the network" if access_point else f"Password for {name}"
    if not sys.stdin.isatty():
        say(f"{question}:")
        line = typed_line()
        return checked_password(line and line.rstrip("\r\n"), access_point)
    password: str = click.prompt(
        question,
        default="",
        show_default=False,
        hide_input=True,
        confirmation_prompt=access_point,
        err=True,
    )
    return checked_password(password, access_point)


def _boards_to_flash(yes: bool) -> list[str]:
    """Names that stay true while the boards restart, and their devices change."""
    from gridbot._client.prompts import ask_on_terminal
    from gridbot._transports.ports import lasting_name

    boards = [port for port in gridbot.list_ports() if port.is_board]
    if not boards:
        raise gridbot.BoardError("no board found. Plug them in with cables that carry data.")
    names = [lasting_name(board.device) for board in boards]
    say("\n".join(map(str, boards)))
    question = "Flash these boards?" if len(boards) > 1 else "Flash this board?"
    try:
        agreed = yes or ask_on_terminal(question, typed_line)
    except gridbot.InputError:
        raise gridbot.InputError("nobody answered, so nothing was flashed. Add --yes.") from None
    if not agreed:
        raise gridbot.InputError("nothing was flashed.")
    return names


def _flash_each(ports: list[str], settings: dict[str, Any]) -> None:
    """One board's failure does not keep the next from being flashed."""
    boards: list[dict[str, object]] = []
    errors = []
    result(boards=boards)
    for number, port in enumerate(ports, 1):
        say(f"[{number}/{len(ports)}] {port}")
        try:
            boards.append(_flash(port, settings)._asdict())
        except gridbot.GridbotError as error:
            say(f"Failed: {error}")
            boards.append({"port": port, "error": str(error)})
            errors.append(error)
    if errors:
        failed = ", ".join(str(board["port"]) for board in boards if "error" in board)
        is_input = all(isinstance(error, gridbot.InputError) for error in errors)
        kind = gridbot.InputError if is_input else gridbot.BoardError
        raise kind(f"{len(errors)} of {len(ports)} boards failed, for the reasons above: {failed}")
