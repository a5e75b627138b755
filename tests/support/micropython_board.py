"""A board without hardware: real MicroPython behind a pseudo-terminal, kept alive by a thread.

The unix port ends where a board would restart, and takes Ctrl-C as a signal only. The
supervisor makes up for both, so that pyserial and the unmodified mpremote see a board.
"""

import json
import os
import queue
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from gridbot._client.onlooker import look_at
from gridbot._transports import open_transport
from gridbot._transports.base import BAUD
from support.installing import needs_posix, unavailable
from support.micropython import HEAP, PACKAGES, interpreter

BOARD_SIDE = Path(__file__).with_name("micropython_side")
FLASH_BYTES = 352 * 4096  # a Pico's file system
RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"


def wait_until(condition, what, timeout=30):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.005)


class MicroPythonBoard:
    """Lives in `folder`, and starts from a copy of `image` or with an empty file system.

    `setup` is source that runs at each boot, while the PC's folders in `path` can still be
    imported from. It may add to `machine`, or put another in sys.modules.
    """

    def __init__(self, folder, *, image=None, setup="", path=(), heap=HEAP):
        needs_posix("a pseudo-terminal")
        if sys.platform != "linux":
            unavailable("the supervised board needs Linux's pseudo-terminals and /proc")
        self._command = [interpreter(), "-X", f"heapsize={heap}", "-i", BOARD_SIDE / "boot.py"]
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.image = self.folder / "flash.img"
        if image:
            shutil.copyfile(image, self.image)
        else:
            self.image.write_bytes(b"\xff" * FLASH_BYTES)
        self.port = str(self.folder / "port")  # a symlink, the same after a replug
        self.setup = setup
        self.to_board = self.to_host = bytes  # filters of the bytes on the wire
        self.on_reset = None  # called at a hard reset, between power off and on
        self.journal = None  # from the next boot, a file that gets "offset hex" for each write
        self.output = bytearray()  # all that the board has printed, before the filter
        self.boots = 0  # soft resets included
        self._path = [str(each) for each in (BOARD_SIDE, *path, *PACKAGES)]
        self._child = self._wire = self._watchdog = None
        self._calls = queue.SimpleQueue()
        self._wake_read, self._wake_write = os.pipe()
        self._open = True
        self._thread = threading.Thread(target=self._supervise, daemon=True)
        self._thread.start()
        self.replug()
        self.power_on()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def powered(self):
        return self._child is not None

    def power_on(self):
        self._call(self._spawn)

    def power_off(self):
        """The port stays, and is silent."""
        self._call(self._kill)

    def power_cycle(self):
        self.power_off()
        self.power_on()

    def unplug(self):
        """The port vanishes; the board lives on."""
        self._call(self._unplug)

    def replug(self):
        self._call(self._plug)

    def interrupt(self):
        """A Ctrl-C that no host sent."""
        self.inject(b"\x03")

    def inject(self, data):
        """Put bytes into the board's input, past the filter."""
        self._call(lambda: self._deliver(data))

    def print(self, data):
        """Send bytes as if something on the board had printed them."""
        self._call(lambda: self._emit(data))

    def wait_for(self, text, since=0):
        wait_until(lambda: text in self.output[since:], f"{text!r} from the board")

    def mpremote(self, *args, cwd=None, polled=False):
        """Run the unmodified mpremote on this board, and return what it prints.

        It looks at a real port, and at the symlink, only every 10 ms. `polled` asks for that.
        """
        port = self.port if polled else os.path.realpath(self.port)
        done = subprocess.run(
            [sys.executable, "-m", "mpremote", "connect", port, *map(str, args)],
            cwd=cwd,
            timeout=90,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def close(self):
        if self._open:
            self.power_off()
            self.unplug()
            self._call(lambda: setattr(self, "_open", False))
            self._thread.join(10)
            os.close(self._wake_read)
            os.close(self._wake_write)

    def _call(self, action):
        """Only the supervisor's thread touches the child and the terminals."""
        if threading.current_thread() is self._thread:  # from a filter or from on_reset
            return action()
        outcome = Future()
        self._calls.put((action, outcome))
        os.write(self._wake_write, b".")
        return outcome.result(30)

    def _supervise(self):
        while self._open:
            sources = {self._wake_read: self._obey}
            if self._child:
                sources[self._control] = self._hear_control
                sources[self._console] = self._hear_board
            if self._wire:
                sources[self._wire[0]] = self._hear_host
            ready = select.select(list(sources), [], [], 0.02)[0]
            if ready:
                sources[ready[0]]()  # just one, as it may close the others
            if self._watchdog and time.monotonic() > self._watchdog:
                self._hard_reset()

    def _obey(self):
        os.read(self._wake_read, 1)
        action, outcome = self._calls.get()
        try:
            outcome.set_result(action())
        except Exception as error:  # noqa: BLE001 - raised again in the caller
            outcome.set_exception(error)

    def _hear_host(self):
        self._deliver(self.to_board(os.read(self._wire[0], 4096)))

    def _hear_board(self):
        with suppress(OSError):  # the child has ended, which _hear_control sees too
            self._emit(os.read(self._console, 4096))

    def _hear_control(self):
        messages = os.read(self._control, 4096).decode()
        if not messages or "reset" in messages:
            while select.select([self._console], [], [], 0)[0] and self._drain():
                pass
        if not messages:
            self._soft_reset()
        for message in messages.splitlines():
            if message == "reset":
                self._hard_reset()
            else:
                self._watchdog = time.monotonic() + int(message.split()[1]) / 1000

    def _drain(self):
        before = len(self.output)
        self._hear_board()
        return len(self.output) > before

    def _emit(self, data):
        self.output += data
        data = self.to_host(data)
        if self._wire:
            _write_or_drop(self._wire[0], data)

    def _deliver(self, data):
        for index, piece in enumerate(data.split(b"\x03")):
            if self._child:
                unheeded = index > 0 and not _interrupt(self._child.pid)
                _write_or_drop(self._console, b"\x03" * unheeded + piece)

    def _plug(self):
        self._unplug()
        self._wire = _raw_terminal()  # the far end stays open here, or each client would end it
        os.symlink(os.ttyname(self._wire[1]), self.port)

    def _unplug(self):
        if self._wire:
            os.unlink(self.port)
            for end in self._wire:
                os.close(end)
            self._wire = None

    def _hard_reset(self):
        self._kill()
        if self.on_reset:
            self.on_reset()
        self._spawn()

    def _soft_reset(self):
        raw = self.output.rstrip().endswith(b"OK")
        watchdog = self._watchdog
        self._kill()
        self._watchdog = watchdog
        self._emit(b"MPY: soft reboot\r\n")
        self._spawn(raw)

    def _spawn(self, raw=False):
        self._console, terminal = _raw_terminal()
        self._control, control = os.pipe()
        settings = {
            "image": str(self.image),
            "control": control,
            "path": self._path,
            "setup": self.setup,
            "journal": self.journal and str(self.journal),
            "scripts": ["boot.py"] if raw else ["boot.py", "main.py"],
        }
        self._child = subprocess.Popen(
            self._command,
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            pass_fds=[control],
            env={"MICROPYPATH": ".frozen", "BOARD": json.dumps(settings)},
            process_group=0,
        )
        os.close(terminal)
        os.close(control)
        self.boots += 1
        if not select.select([self._control], [], [], 20)[0] or not os.read(self._control, 3):
            report = _read_until(self._console, b">>> ")
            self._kill()
            raise AssertionError(f"the board did not boot:\n{report.decode(errors='replace')}")
        if raw:
            printed_by_boot = _read_until(self._console, b">>> ").partition(b"MicroPython ")[0]
            self._emit(printed_by_boot)
            os.write(self._console, b"\x01")
            _read_until(self._console, RAW_PROMPT)
            self._emit(RAW_PROMPT)

    def _kill(self):
        if self._child:
            self._child.kill()
            self._child.wait()
            os.close(self._console)
            os.close(self._control)
            self._child = self._watchdog = None


def _raw_terminal():
    import tty

    near, far = os.openpty()
    tty.setraw(far)
    os.set_blocking(near, False)
    return near, far


def _write_or_drop(descriptor, data):
    """A side that stops reading loses bytes, as on a real line; it never holds up the other."""
    with suppress(OSError):
        while data and select.select([], [descriptor], [], 0.2)[1]:
            data = data[os.write(descriptor, data) :]


def _read_until(descriptor, ending):
    data = b""
    with suppress(OSError):
        while not data.endswith(ending) and select.select([descriptor], [], [], 10)[0]:
            data += os.read(descriptor, 4096)
    return data


def _status(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def _interrupt(pid):
    """Raise KeyboardInterrupt in the child, if it is running code that takes one."""
    # The unix port jumps straight out of its signal handler, even from inside the allocator,
    # where a board never would. So prefer a moment when it sleeps.
    deadline = time.monotonic() + 0.3
    while _status(pid)["State"][0] == "R" and time.monotonic() < deadline:
        time.sleep(0.0002)
    # Frozen, it cannot drop the handler between the look and the signal, and die of it.
    os.kill(pid, signal.SIGSTOP)
    os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    heeded = int(_status(pid)["SigCgt"], 16) >> (signal.SIGINT - 1) & 1
    if heeded:
        os.kill(pid, signal.SIGINT)
    os.kill(pid, signal.SIGCONT)
    return heeded


def state_at(port):
    """As `host status` gives it, which leaves the robot to its button."""
    return look_at(port, open_transport(port, BAUD), stop=False).progress.state
