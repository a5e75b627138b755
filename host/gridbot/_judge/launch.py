"""Starting a program apart from the judge's terminal, and learning how it ended."""

import os
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

_LAUNCHER = str(Path(__file__).with_name("launcher.py"))
# Windows' CREATE_NEW_PROCESS_GROUP and CREATE_SUSPENDED.
_CREATION_FLAGS = 0x200 | 0x4 if sys.platform == "win32" else 0


class Exit(NamedTuple):
    code: int  # below 0 for a signal
    peak_bytes: int  # 0 if the system does not tell


class Setting(NamedTuple):
    """What a program starts with."""

    folder: Path
    stdin: IO[bytes] | int
    environment: Mapping[str, str]  # besides the judge's own
    stack_bytes: int


def _popen(
    command: list[str], setting: Setting, shared: tuple[int, ...] = ()
) -> subprocess.Popen[bytes]:
    # A shell's OLDPWD would show where the coach has been, which may be among the cases.
    places = dict.fromkeys(("PWD", "OLDPWD", "TMPDIR", "TEMP", "TMP"), str(setting.folder))
    # What it prints is read as UTF-8, and on Windows Python would use the code page.
    variables = {"ONLINE_JUDGE": "1", "PYTHONIOENCODING": "utf-8", **setting.environment}
    # A session of its own keeps our terminal and our Ctrl-C from the program. Windows ignores
    # start_new_session; there, a new process group is what does not get Ctrl-C.
    return subprocess.Popen(
        command,
        cwd=setting.folder,
        env=os.environ | places | variables,
        stdin=setting.stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        pass_fds=shared,
        start_new_session=True,
        creationflags=_CREATION_FLAGS,
    )


if sys.platform == "win32":
    from gridbot._judge.windows_job import Job

    class DirectLaunch:
        """`process` is the program itself, in a job that none of its children can leave.

        The size of its stack is set by its file.
        """

        def __init__(self, command: list[str], setting: Setting) -> None:
            self.job = Job()
            self.process = _popen(command, setting)
            self.launcher: psutil.Process | None = None

        def begin(self) -> None:
            self.job.add(self.process.pid)
            psutil.Process(self.process.pid).resume()

        def wait(self) -> Exit:
            return Exit(self.process.wait(), 0)

        def close(self) -> None:
            self.job.close()
            self.process.kill()
            self.process.wait()


class IndirectLaunch:
    """For Linux and macOS: `process` is launcher.py, whose streams the program takes over."""

    def __init__(self, command: list[str], setting: Setting) -> None:
        self._socket, theirs = socket.socketpair()
        self._reports = self._socket.makefile("r", encoding="ascii")
        with theirs:
            launcher = [
                sys.executable,
                "-I",
                "-S",
                _LAUNCHER,
                str(theirs.fileno()),
                str(setting.stack_bytes),
            ]
            self.process = _popen([*launcher, *command], setting, (theirs.fileno(),))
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


if sys.platform == "win32":
    Launch = DirectLaunch
else:
    Launch = IndirectLaunch
