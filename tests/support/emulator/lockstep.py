"""Runs the host in the emulator's time, so that no timeout depends on the speed of the PC.

It replaces the clocks and `sleep` of `time`, and gives pyserial the URL emu://. The host's own
computing takes no emulated time.
"""

import contextlib
import time
from unittest import mock

import serial

from gridbot._transports.serial_port import SerialTransport
from support.emulator.process import PORT

_LONGEST_READ_S = 60


class EmulatedSerial(serial.SerialBase):
    emu = None

    def open(self):
        self.is_open = True

    def close(self):
        self.is_open = False

    def _ignore(self, *args, **kwargs):
        pass

    _reconfigure_port = _update_dtr_state = _update_rts_state = _ignore
    flush = reset_output_buffer = _ignore

    def reset_input_buffer(self):
        self.emu.inbox.clear()

    @property
    def in_waiting(self):
        if not self.emu.inbox:
            self.emu.run(0.05)  # a caller that only ever asks must see time pass too
        return len(self.emu.inbox)

    def read(self, size=1):
        emu = self.emu
        end = emu.now + 1000 * (_LONGEST_READ_S if self.timeout is None else self.timeout)
        while len(emu.inbox) < size and emu.now < end:
            emu.run(max(end - emu.now, 0.001), until_output=True)
        data = bytes(emu.inbox[:size])
        del emu.inbox[:size]
        return data

    def write(self, data):
        self.emu.run(0, bytes(data))
        return len(data)


@contextlib.contextmanager
def in_lockstep(emu):
    real_serial_for_url = serial.serial_for_url

    def serial_for_url(url, *args, do_not_open=False, **kwargs):
        if url != PORT:
            return real_serial_for_url(url, *args, do_not_open=do_not_open, **kwargs)
        port = EmulatedSerial(None, *args, **kwargs)
        port.emu, port.port = emu, url
        port.is_open = not do_not_open
        return port

    clocks = mock.patch.multiple(
        time,
        time=lambda: emu.now / 1000,
        monotonic=lambda: emu.now / 1000,
        monotonic_ns=lambda: int(emu.now * 1e6),
        sleep=lambda seconds: emu.run(seconds * 1000),
    )
    no_thread = mock.patch.object(SerialTransport, "lockstep", True, create=True)
    with clocks, no_thread, mock.patch.object(serial, "serial_for_url", serial_for_url):
        yield
