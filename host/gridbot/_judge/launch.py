"""Starting a program apart from the judge's terminal, and learning how it ended."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

_LAUNCHER = str(Path(__file__).with_name("launcher.py"))


class Exit(NamedTuple):
    code: int  # below 0 for a signal
    peak_bytes: int  # 0 if the system does not tell


def _popen(
    command: list[str], folder: Path, stdin: IO[bytes] | int, shared: tuple[int, ...] = ()
) -> subprocess.Popen[bytes]:
    # A session of its own keeps our terminal and our Ctrl-C from the program. Windows ignores
    # start_new_session; there, a new process group is what does not get Ctrl-C.
    return subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PWD": str(folder), "TMPDIR": str(folder), "ONLINE_JUDGE": "1"},
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        pass_fds=shared,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class DirectLaunch:
    """For Windows: `process` is the program itself, whose file sets the size of its stack."""

    def __init__(
        self, command: list[str], folder: Path, stdin: IO[bytes] | int, stack_bytes: int
    ) -> None:
        self.process = _popen(command, folder, stdin)
        self.launcher: psutil.Process | None = None
        self.group: int | None = None

    def begin(self) -> None:
        """The program is running already."""

    def wait(self) -> Exit:
        return Exit(self.process.wait(), 0)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class IndirectLaunch:
    """For Linux and macOS: `process` is launcher.py, whose streams the program takes over."""

    def __init__(
        self, command: list[str], folder: Path, stdin: IO[bytes] | int, stack_bytes: int
    ) -> None:
        self._socket, theirs = socket.socketpair()
        self._reports = self._socket.makefile("r", encoding="ascii")
        with theirs:
            launcher = [
                sys.executable,
                "-I",
                "-S",
                _LAUNCHER,
                str(theirs.fileno()),
                str(stack_bytes),
            ]
            self.process = _popen([*launcher, *command], folder, stdin, (theirs.fileno(),))
        self.launcher: psutil.Process | None = psutil.Process(self.process.pid)
        self.group: int | None = None

    def begin(self) -> None:
        """Let the program start. Until this call, an interrupt leaves nothing running."""
        self._socket.sendall(b"\n")
        match self._reports.readline().split():
            case ["started", pid]:
                self.group = int(pid)
            case ["failed", number]:
                raise OSError(int(number), os.strerror(int(number)))

    def wait(self) -> Exit:
        with suppress(OSError, ValueError):
            _, code, peak_bytes = self._reports.readline().split()
            return Exit(int(code), int(peak_bytes))
        # The launcher was killed before it could report.
        return Exit(self.process.wait(), 0)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._reports.close()
        self._socket.close()


Launch = DirectLaunch | IndirectLaunch


def launch(command: list[str], folder: Path, stdin: IO[bytes] | int, stack_bytes: int) -> Launch:
    kind = DirectLaunch if sys.platform == "win32" else IndirectLaunch
    return kind(command, folder, stdin, stack_bytes)
