"""Stands in for the system's lists of ports and drives, so that tests meet only their own."""

import os

import serial.tools.list_ports
from serial.tools.list_ports_common import ListPortInfo

from gridbot._flash import uf2
from gridbot._transports import drives

PICO = (0x2E8A, 0x0005)
CP210X = (0x10C4, 0xEA60)


class Usb:
    def __init__(self, monkeypatch, folder):
        self.media = folder / "media"
        self.media.mkdir()
        self._ports = []
        monkeypatch.setattr(serial.tools.list_ports, "comports", self._present)
        monkeypatch.setattr(drives, "MOUNTS", [f"{self.media}/*"])
        monkeypatch.setattr(uf2, "LABELS", folder / "by-label")

    def add(self, device, ids=PICO, serial_number=None, description="n/a"):
        """The port is listed whenever its path exists."""
        port = ListPortInfo(str(device), skip_link_detection=True)
        port.vid, port.pid = ids
        port.serial_number = serial_number
        port.description = description
        self._ports.append(port)

    def _present(self):
        return [port for port in self._ports if os.path.lexists(port.device)]
