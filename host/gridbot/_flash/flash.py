"""Flashing from a PC: find the board's port, and install over it with mpremote and mpy-cross."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gridbot._errors import BoardError, InputError
from gridbot._flash import with_mpremote
from gridbot._flash.compiler import compile_modules
from gridbot._flash.errors import FlashError
from gridbot._flash.finding import install_micropython, missing_port_error
from gridbot._flash.install import Installer
from gridbot._flash.patience import Patience
from gridbot._flash.uf2 import read_image
from gridbot._flash.usb_drive import require_ejected
from gridbot._flash.wifi_change import checked_change
from gridbot._games.arguments import require_callback
from gridbot._profiles import load_profile
from gridbot._text import hints
from gridbot._text.files import FilePath
from gridbot._transports import port_name
from gridbot._transports.base import BAUD, PortMissingError, is_wifi
from gridbot._transports.ports import lasting_name, resolve
from gridbot._transports.serial_port import SerialTransport
from gridbot_core import __version__


class FlashResult(NamedTuple):
    """`port` is where the board is now. `sent` names the files that had to cross the wire."""

    port: str
    version: str
    profile: str
    compiled: bool
    sent: tuple[str, ...]


class UsbPort:
    """Follows one board through its restarts, after which its device may have another name."""

    def __init__(self, port: str) -> None:
        self.device = resolve(port)
        lasting = lasting_name(self.device)
        # With no serial number to go by, what the user said, such as "auto", is the best way back.
        self._name = port if lasting == self.device else lasting

    def open(self) -> SerialTransport:
        self.device = resolve(self._name)
        return SerialTransport(self.device, BAUD)


def usb_port_name(port: object, work: str) -> str:
    """The port's name, unless it is one on which this work cannot be done."""
    name = port_name(port)
    if name == "sim":
        raise InputError(f"the simulated board needs no {work}. {hints.TRY_PROFILE}")
    if is_wifi(name):
        raise InputError(f"{name}: {work} needs USB. Plug the robot in, and use its USB port.")
    return name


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
