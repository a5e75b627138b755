"""Runs on MicroPython: the supervised board's flash chip, and the least of a `machine`."""

import time

import ffi
import micropython
import vfs

BLOCK = 4096
SIGALRM = 14
_control = None


def connect(descriptor):
    global _control
    _control = open(descriptor, "wb")  # noqa: SIM115 - open for the board's whole life


def tell(message):
    _control.write(message + "\n")


class Flash:
    """A block device in a file. Each write is also noted in `journal`, if there is one."""

    def __init__(self, image, journal=None):
        self._file = open(image, "r+b")  # noqa: SIM115 - open for the board's whole life
        self._blocks = self._file.seek(0, 2) // BLOCK
        self._journal = journal and open(journal, "a")  # noqa: SIM115

    def file_system(self):
        try:
            return vfs.VfsLfs2(self, progsize=256)
        except OSError:
            vfs.VfsLfs2.mkfs(self, progsize=256)
            return vfs.VfsLfs2(self, progsize=256)

    def readblocks(self, block, buffer, offset=0):
        self._file.seek(block * BLOCK + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self._file.seek(block * BLOCK + offset)
        self._file.write(buffer)
        if self._journal:
            print(block * BLOCK + offset, bytes(buffer).hex(), file=self._journal)

    def ioctl(self, operation, _):
        return {4: self._blocks, 5: BLOCK}.get(operation, 0)


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    def __init__(self, name, mode=-1, pull=-1, *, value=None):
        self._level = int(pull == Pin.PULL_UP) if value is None else value

    def value(self, level=None):
        if level is None:
            return self._level
        self._level = int(level)


class Watchdog:
    """Kept by the supervisor, so that it outlives a soft reset as a real one does."""

    def __init__(self, timeout=5000):
        self._timeout = timeout
        self.feed()

    def feed(self):
        tell(f"watchdog {self._timeout}")


class Timer:
    """As on a chip, its callback is scheduled, and so runs between two bytecodes or in a sleep."""

    _libc = ffi.open(None)
    _alarm = _libc.func("i", "ualarm", "ii")
    _signal = _libc.func("p", "signal", "iC")

    def __init__(self, number):
        self._callback = None
        self._period_us = 0
        fire = self._fire
        self._handler = ffi.callback(
            "v", lambda _: micropython.schedule(fire, None), "i", lock=True
        )

    def init(self, *, freq, callback):
        self._callback, self._period_us = callback, 1_000_000 // freq
        Timer.latest = self  # which keeps its handler from being collected
        Timer._signal(SIGALRM, self._handler)
        Timer._alarm(self._period_us, 0)

    def deinit(self):
        if self._callback:
            self._callback = None
            Timer._alarm(0, 0)

    def _fire(self, _):
        if self._callback:
            Timer._alarm(self._period_us, 0)
            self._callback(self)


class Machine:
    Pin = Pin
    Timer = Timer

    def reset(self):
        """Wait to be killed. Exiting would run `finally` blocks, which a reset does not."""
        tell("reset")
        while True:
            time.sleep(1)

    def soft_reset(self):
        """The supervisor takes the end of the process for one."""
        ffi.open(None).func("v", "_exit", "i")(0)

    def unique_id(self):
        return b"\xe6\x61\x41\x04\x03\x2a\x5b\x2c"
