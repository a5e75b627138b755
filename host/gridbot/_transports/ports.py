"""Finding and opening serial ports. Nothing here sends a byte."""

import errno
import os
import re
import sys
from contextlib import suppress
from typing import NamedTuple

import serial
import serial.tools.list_ports

from gridbot._errors import BoardError, InputError
from gridbot._text import hints
from gridbot._transports.base import BAUD, BUSY, PortMissingError

SILICON_LABS = 0x10C4

# Windows' error numbers, from winerror.h.
_WINDOWS_MISSING = (2, 3, 433, 1167)  # no such file, path or device; device not connected
_WINDOWS_CAUSES = {
    5: BUSY,
    31: (
        "the port's driver has failed (Windows error 31). Unplug the board and plug it in again."
        " If it has a CH340 bridge, install an older CH340 driver: recent ones refuse some chips."
    ),
    87: "the port's driver refuses these settings (Windows error 87). Check the speed.",
    121: (
        "the device does not answer (Windows error 121). If this is a Bluetooth port, switch the"
        " robot on and bring it near. Otherwise, unplug the board and plug it in again."
    ),
}

# USB vendor and product ids of what may be a board; a product of None is any of that vendor's.
# A bridge says nothing of the chip behind it.
_BOARDS: dict[tuple[int | None, int | None], str] = {
    (0x2E8A, 0x0005): "MicroPython on an RP2040 or RP2350",
    (0x1B4F, 0x0046): "MicroPython on an XRP Controller",
    (0x1FFB, 0x2043): "MicroPython on a Pololu 3pi+ 2040",
    (0x303A, 0x4001): "MicroPython on an ESP32",
    (0xF055, None): "MicroPython",
    (0x303A, 0x1001): "ESP32",
    (0x2E8A, 0x000B): "CircuitPython on a Pico",
    (0x2E8A, 0x1000): "CircuitPython on a Maker Pi RP2040",
    (0x239A, None): "Adafruit board, or CircuitPython",
    (SILICON_LABS, 0xEA60): "CP210x serial bridge",
    (0x1A86, 0x7523): "CH340 serial bridge",
    (0x1A86, 0x55D3): "CH343 serial bridge",
    (0x1A86, 0x55D4): "CH9102 serial bridge",
    (0x0403, 0x6001): "FT232 serial bridge",
    (0x0403, 0x6010): "FT2232 serial bridge",
    (0x0403, 0x6015): "FT231X serial bridge",
    (0x067B, 0x2303): "PL2303 serial bridge",
}


class PortInfo(NamedTuple):
    """A serial port. `is_board` says that its USB ids are those of a board or of a bridge."""

    device: str
    serial_number: str | None
    description: str
    is_board: bool

    def __str__(self) -> str:
        name = f"id:{self.serial_number}" if self.serial_number else ""
        return "  ".join(filter(None, (self.device, name, self.description)))


def list_ports() -> list[PortInfo]:
    """This computer's serial ports, the likely boards first. None of them is opened."""
    found = []
    for port in sorted(serial.tools.list_ports.comports()):
        board = _BOARDS.get((port.vid, port.pid)) or _BOARDS.get((port.vid, None))
        description = board or ("" if port.description == "n/a" else port.description)
        found.append(PortInfo(port.device, port.serial_number, description, board is not None))
    return sorted(found, key=lambda port: not port.is_board)


def resolve(name: str) -> str:
    """The device that "auto" or "id:SERIAL" stands for. Any other name stands for itself."""
    if not name.strip():
        raise InputError("the port's name is empty. Name a port, or auto.")
    if name == "auto":
        matches = [port for port in list_ports() if port.is_board]
        missing = "no board found. Plug it in with a cable that carries data, or name its port."
    elif name.startswith("id:"):
        # Windows reports serial numbers in capitals.
        wanted = name[3:].lower()
        matches = [p for p in list_ports() if p.serial_number and p.serial_number.lower() == wanted]
        missing = f"{name}: no port has that serial number. Check the number and the cable."
    else:
        return name
    if not matches:
        raise PortMissingError(f"{missing}\n{_present()}")
    if len(matches) > 1:
        raise BoardError(f"{name}: several ports match. {hints.CHOOSE_PORT}{_lines(matches)}")
    return matches[0].device


def lasting_name(device: str) -> str:
    """A name that finds the same board after a restart, when ttyACM0 may be ttyACM1."""
    ports = list_ports()
    numbers = [port.serial_number for port in ports]
    for port in ports:
        unique = port.serial_number and numbers.count(port.serial_number) == 1
        if unique and _canonical(port.device) == _canonical(device):
            return f"id:{port.serial_number}"
    return device


def same_port(first: str, second: str) -> bool:
    return _canonical(resolve(first)) == _canonical(resolve(second))


def open_serial(name: str, baud: int = BAUD) -> serial.Serial:
    """Open a port for this program alone. Reads give up after 1 s, and writes after 2 s."""
    device = resolve(name)
    try:
        port = serial.serial_for_url(device, baud, timeout=1, exclusive=True, do_not_open=True)
        if not device.lower().startswith("rfc2217:"):  # which has no write timeout
            port.write_timeout = 2
        _open_without_reset(port)
    except Exception as error:  # noqa: BLE001 - pyserial lets termios.error and more through
        raise _explain(device, error) from None
    return port


def close_serial(port: serial.Serial) -> None:
    """Close a port, even one that has vanished, without disturbing an ESP32.

    On its usual circuit, RTS without DTR resets it, and DTR without RTS pulls IO0 low, which is
    its button. Linux and macOS drop both lines together, so there they are left alone.
    """
    if sys.platform == "win32":
        # Windows drops one line at a time, and by itself would drop DTR first.
        with suppress(OSError):
            port.rts = False
            port.dtr = False
    elif getattr(port, "fd", None) is not None:
        import fcntl

        # A child that was forked meanwhile shares the lock, and would keep it past the close.
        with suppress(OSError):
            fcntl.flock(port.fileno(), fcntl.LOCK_UN)
    with suppress(OSError):
        port.close()


def _open_without_reset(port: serial.Serial) -> None:
    """Leave DTR and RTS both on. A Pico needs DTR, and RTS without DTR resets an ESP32."""
    # Windows' CP210x driver raises the two at different times, unless they start low.
    staggered = sys.platform == "win32" and any(
        other.vid == SILICON_LABS and _canonical(other.device) == _canonical(port.name or "")
        for other in serial.tools.list_ports.comports()
    )
    port.dtr = port.rts = not staggered
    port.open()
    if staggered:
        port.dtr = True
        port.rts = True


def _explain(device: str, error: Exception) -> BoardError:
    text = str(error)
    code = getattr(error, "errno", None)
    # On Windows pyserial keeps only the repr of the cause, which ends with Windows' own number.
    # Its class says little: Python makes a PermissionError of some two dozen different errors.
    found = re.search(r", None, (\d+)\)$", text)
    windows_code = int(found[1]) if found else 0
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or windows_code in _WINDOWS_MISSING:
        return PortMissingError(
            f"{device}: no such port. Check the cable and the name.\n{_present()}"
        )
    if code in (errno.EAGAIN, errno.EBUSY):
        cause = BUSY
    elif windows_code in _WINDOWS_CAUSES:
        cause = _WINDOWS_CAUSES[windows_code]
    elif "baud" in text.lower().replace(device.lower(), ""):
        cause = f"the port does not support this speed ({text}). Choose another."
    elif code in (errno.EACCES, errno.EPERM):
        cause = (
            "permission denied. Join the port's group, usually dialout"
            " (sudo usermod -aG dialout $USER), then log out and in again."
        )
    elif code == errno.EISDIR or "Could not configure port" in text:
        cause = "not a serial port. Check the name."
    else:
        cause = f"cannot open the port ({text}). Check the name and the connection."
    return BoardError(f"{device}: {cause}\n{_present()}")


def _canonical(device: str) -> str:
    return device.upper() if sys.platform == "win32" else os.path.realpath(device)


def _present() -> str:
    ports = list_ports()
    return f"Ports here:{_lines(ports)}" if ports else "This computer has no serial ports now."


def _lines(ports: list[PortInfo]) -> str:
    return "".join(f"\n  {port}" for port in ports)
