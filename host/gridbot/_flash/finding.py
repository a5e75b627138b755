"""Getting hold of the board to flash: its port may come and go, or its files be open as a drive."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from gridbot._errors import BoardError, InputError
from gridbot._flash.errors import FlashError
from gridbot._flash.line import Patience
from gridbot._flash.target import Target
from gridbot._flash.uf2 import BOOTSEL, Image, copy_image, find_drive, pages
from gridbot._text import hints
from gridbot._transports import port_name
from gridbot._transports.base import BAUD, PortMissingError, is_wifi
from gridbot._transports.drives import why_to_eject
from gridbot._transports.ports import (
    close_serial,
    lasting_name,
    list_ports,
    open_serial,
    resolve,
)
from gridbot._transports.serial_port import SerialTransport

PATIENCE = 20.0  # seconds for a new port; ModemManager may hold it for ten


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


def require_ejected(target: Target) -> None:
    if reason := why_to_eject(lambda folder: _shows_files_of(target, folder)):
        raise FlashError(reason)


def _shows_files_of(target: Target, folder: Path) -> bool:
    if os.path.ismount(folder) and shutil.disk_usage(folder).total == target.flash_bytes:
        return True
    # Pololu's own image has this label and this folder.
    return target.is_pololu and (
        folder.name.lower().startswith("micropython") or (folder / "pololu_3pi_2040_robot").is_dir()
    )
