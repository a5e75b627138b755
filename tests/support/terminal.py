"""Run a command on a pseudo-terminal, and read its screen as a person would see it."""

import os
import select
import signal
import subprocess
import sys
import time

import pyte

from support.installing import needs_posix

_INHERITED = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "PYTHONIOENCODING")
_TAKE_CONTROL = """
import fcntl, os, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY)
os.execvp(sys.argv[1], sys.argv[1:])
"""


class Terminal:
    """`screen` is an emulator's. `written` is every byte that the command has sent to it.

    Only a `controlling` terminal makes signals of Ctrl-C and Ctrl-Z.
    """

    def __init__(
        self, command, *, columns=80, rows=24, stdout=None, controlling=False, **environment
    ):
        needs_posix("a pseudo-terminal")
        if controlling:
            command = [sys.executable, "-S", "-c", _TAKE_CONTROL, *command]
        self.screen = pyte.Screen(columns, rows)
        self.written = b""
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = os.openpty()
        self._set_size(columns, rows)
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=stdout or slave,
            stderr=slave,
            env=inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | environment,
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait(30)
        os.close(self._master)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    @property
    def echoes(self):
        import termios

        return bool(termios.tcgetattr(self._master)[3] & termios.ECHO)

    def press(self, keys):
        os.write(self._master, keys.encode())

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def wait_for(self, *texts, timeout=30):
        """The screen, once it shows all of the texts."""
        deadline = time.monotonic() + timeout
        while not all(text in self.text for text in texts):
            assert time.monotonic() < deadline and self._read(), f"no {texts} in:\n{self.text}"
        return self.text

    def finish(self, timeout=30):
        """The exit code."""
        deadline = time.monotonic() + timeout
        while self._read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.process.wait(timeout)

    def _read(self):
        """False once the command has closed the terminal."""
        if not select.select([self._master], [], [], 0.1)[0]:
            return True
        try:
            data = os.read(self._master, 65536)
        except OSError:
            return False
        self.written += data
        self._stream.feed(data)
        return bool(data)

    def _set_size(self, columns, rows):
        import termios

        termios.tcsetwinsize(self._master, (rows, columns))
