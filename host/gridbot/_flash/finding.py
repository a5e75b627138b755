"""Getting hold of the board to flash, whose port may not exist yet, or may come and go."""

import os
from collections.abc import Callable

from gridbot._errors import BoardError
from gridbot._flash.patience import Patience
from gridbot._flash.uf2 import BOOTSEL, Image, copy_image, find_drive, pages
from gridbot._text import hints
from gridbot._transports.base import PortMissingError
from gridbot._transports.ports import (
    close_serial,
    list_ports,
    open_serial,
    resolve,
)

PATIENCE = 20.0  # seconds for a new port; ModemManager may hold it for ten


def _usable(name: str) -> str:
    """The device that `name` stands for, once it is known to open."""
    device = resolve(name)
    if "://" not in device:  # a server may take a close for the end
        close_serial(open_serial(device))
    return device


def missing_port_error(error: PortMissingError) -> BoardError:
    """A Pico with no MicroPython has no port. If that is the cause, say so instead."""
    drive = find_drive()
    if drive is None:
        return BoardError(
            f"{error}\nFor a Pico with no MicroPython, hold {BOOTSEL} as you plug it in."
        )
    return BoardError(
        f"the {drive.chip.name} board at {drive.path} has no MicroPython yet. Download its .uf2"
        f" file. {hints.COPY_UF2}{pages(drive.chip)}"
    )


def install_micropython(
    image: Image, port: str, patience: Patience, say: Callable[[str], None]
) -> str:
    """Copy `image` to the boot drive, and return the port to go on with."""
    drive = find_drive()
    if drive is None:
        say(
            f"Warning: no boot drive was found, so {image.name} was not copied. To get one, hold"
            f" {BOOTSEL} as you plug the board in."
        )
        return port
    # Another board may be plugged in already. The new one's is the port that appears.
    before = {each.device for each in list_ports()}
    say(f"Copying {image.name} to {drive.path} ...")
    copy_image(image, drive)

    def new_port() -> str:
        if port != "auto":
            return _usable(port)
        new = [each.device for each in list_ports() if each.is_board and each.device not in before]
        if len(new) != 1:
            raise PortMissingError(f"no new port appeared. {hints.LIST_PORTS}")
        return _usable(new[0])

    try:
        return patience.retry(new_port, PATIENCE)
    except BoardError as error:
        name = os.path.basename(image.name)
        raise BoardError(f"{name} was copied. Is it MicroPython for this board? {error}") from None
