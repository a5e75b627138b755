"""The link on a UART, for a serial radio module."""

from gridbot_firmware.transports.stream import StreamTransport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.transports import Data, Transport


class UartTransport(StreamTransport):
    """What comes over USB is read and dropped: a full input buffer would hide a Ctrl-C."""

    def __init__(self, uart: "Any", usb: "Transport") -> None:
        super().__init__(uart, uart, getattr(uart, "txdone", None))
        self._usb = usb

    def read(self) -> "Data":
        self._usb.read()
        return StreamTransport.read(self)


def make(settings: dict[str, int], machine: "Any", usb: "Transport") -> "Transport":
    tx, rx = machine.Pin(settings["tx"]), machine.Pin(settings["rx"])
    return UartTransport(machine.UART(settings["id"], baudrate=settings["baud"], tx=tx, rx=rx), usb)
