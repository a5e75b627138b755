"""Flashing and pairing from a PC, over a serial port, with mpremote and mpy-cross."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gridbot._errors import BoardError
from gridbot._flash import causes, with_mpremote
from gridbot._flash.compiler import compile_modules
from gridbot._flash.errors import CodeFailedError, FlashError, LinkLostError, NoReplError
from gridbot._flash.finding import (
    UsbPort,
    install_micropython,
    missing_port_error,
    require_ejected,
    usb_port_name,
)
from gridbot._flash.install import Installer
from gridbot._flash.line import Line, Patience
from gridbot._flash.repl import Repl
from gridbot._flash.slots import Slots
from gridbot._flash.target import identify
from gridbot._flash.uf2 import read_image
from gridbot._flash.wifi import BoardWifi, checked_change, see_it_join
from gridbot._games.arguments import require_callback
from gridbot._profiles import load_profile
from gridbot._text.files import FilePath
from gridbot._transports import pairings
from gridbot._transports.base import WIFI_SCHEME, PortMissingError
from gridbot_core import __version__


class FlashResult(NamedTuple):
    """`port` is where the board is now. `sent` names the files that had to cross the wire."""

    port: str
    version: str
    profile: str
    compiled: bool
    sent: tuple[str, ...]


def flash(
    port: str = "auto",
    *,
    board: FilePath | None = None,
    uf2: FilePath | None = None,
    progress: Callable[[str], None] | None = None,
    wifi: str | Literal[False] | None = None,
    name: str | None = None,
    password: str | None = None,
    access_point: bool = False,
) -> FlashResult:
    """Install the firmware on a MicroPython board, restart it, and check that it runs.

    `board` is a profile's name or file; without it, the board keeps the profile that it has.
    `uf2` is MicroPython for a Pico that has none. `progress` is given each step and warning.

    `wifi` is a network for the robot to join or, with `access_point`, to make. Either pairs it with
    this PC as wifi://`name`. Without `password`, that is taken from GRIDBOT_WIFI_PASSWORD. A `wifi`
    of None keeps the board's settings, and False removes them.
    """
    require_callback(progress, "progress")
    port = usb_port_name(port, "flashing")
    change = checked_change(wifi, name, password, bool(access_point))
    profile = None if board is None else load_profile(board)
    patience = Patience()
    if uf2 is not None:
        port = install_micropython(read_image(uf2), port, patience, progress or (lambda _: None))
    try:
        found = UsbPort(port)
        installer = Installer(
            found.open,
            compile_modules,
            progress,
            execute=with_mpremote.execute,
            check_target=require_ejected,
            patience=patience,
            wifi=change,
        )
        done = installer.install(profile)
    except PortMissingError as error:
        raise missing_port_error(error) from None
    except FlashError as error:
        raise BoardError(f"{found.device}: {error}") from None
    return FlashResult(found.device, __version__, done.profile["name"], done.compiled, done.sent)


def pair(
    port: str = "auto", *, revoke: bool = False, progress: Callable[[str], None] | None = None
) -> str:
    """Copy the key of the robot on a USB port to this PC, and return its port, as in wifi://ada.

    `revoke` gives the robot a new key first, so that every other PC must pair again. The board
    restarts. `progress` is told whether it has joined its network.
    """
    require_callback(progress, "progress")
    say = progress or (lambda _: None)
    usb, patience = UsbPort(usb_port_name(port, "pairing")), Patience()
    try:
        with Repl(Line(usb.open()), with_mpremote.execute, patience) as repl:
            target, slots = identify(repl), Slots(repl, say)
            wifi = BoardWifi(repl, slots)
            settings = wifi.require_settings()
            pairings.require_free(wifi.pairing())
            if revoke:
                require_ejected(target)
                wifi.new_key()
            pairing = wifi.save_and_pair()
            answers_on_usb = b'"uart"' not in (slots.stored_profile() or b"")
            repl.restart()
    except NoReplError as error:
        raise BoardError(f"{usb.device}: {causes.no_repl(error.heard)}") from None
    except CodeFailedError as error:
        raise BoardError(f"{usb.device}: {causes.refused_step(error)}") from None
    except LinkLostError as error:
        raise BoardError(
            f"{usb.device}: lost the board while pairing ({error}). Check the cable, and retry."
        ) from None
    except FlashError as error:
        raise BoardError(f"{usb.device}: {error}") from None
    if answers_on_usb:
        try:
            say(see_it_join(lambda: patience.retry(usb.open), settings, pairing))
        except BoardError as error:  # Pairing needs no network, and may be done far from it.
            say(f"Warning: {error}")
    return WIFI_SCHEME + pairing.name
