"""One run of a program: in a fresh folder, within limits, and with nothing left behind."""

import queue
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

import psutil

from gridbot._errors import InputError
from gridbot._games.verdicts import (
    IDLENESS,
    MEMORY_LIMIT,
    PRESENTATION_ERROR,
    RUNTIME_ERROR,
    TIME_LIMIT,
    RejectedError,
)
from gridbot._judge.crash import describe_crash, ran_out_of_memory
from gridbot._judge.folder import TooManyFilesError, bytes_in
from gridbot._judge.launch import Exit, Launch, Setting
from gridbot._judge.limits import MAX_OUTPUT_BYTES, MAX_PROCESSES, MIB, Limits
from gridbot._judge.processes import ProcessTree, Usage
from gridbot._text.quoting import quoted
from gridbot._text.reader import MAX_LINE

_KEPT_ERROR_BYTES = 2**18  # enough for the whole trace of a stack overflow in Java
_SAMPLE_SECONDS = 0.05
# A waiting Java or Go program still uses a little processor time.
_BUSY_SHARE = 0.05
_HOW_TO_FLUSH = (
    "After each line, add flush(output) in Pascal, fflush(stdout) in C, cout.flush() in C++, "
    "flush() on Java's writer, or sys.stdout.flush() in Python"
)


@contextmanager
def running(
    command: list[str],
    folder: Path,
    limits: Limits,
    input_file: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> Iterator["Program"]:
    """Start `command` with `input_file` as its stdin or, with none, for a dialogue."""
    with ExitStack() as stack:
        stdin = stack.enter_context(open(input_file, "rb")) if input_file else subprocess.PIPE
        try:
            setting = Setting(folder, stdin, environment or {}, limits.stack_mib * MIB)
            program = Program(command, setting, limits)
            stack.callback(program.stop)
            program.start()
        except OSError as error:
            raise InputError(
                f"{command[0]}: cannot run it: {error.strerror}. "
                "For a script, name its interpreter first, as in: -- python3 entry.py"
            ) from None
        yield program


class Program:
    """Its methods that wait raise RejectedError if it crashes or breaks a limit."""

    def __init__(self, command: list[str], setting: Setting, limits: Limits) -> None:
        self.folder = setting.folder
        self.output = bytearray()  # what has not been read as lines
        self.errors = bytearray()  # the end of what it wrote to stderr
        self.seconds = 0.0  # that the judge has waited for it
        self.peak_bytes = 0
        self.exit: Exit | None = None
        self.limits = limits
        self.on_sample: Callable[[], object] = lambda: None  # may raise, to end any wait
        self._sampled_at = 0.0
        self._unsent: queue.SimpleQueue[str] = queue.SimpleQueue()  # "" closes its input
        self._sends_by_thread = self._stopped = False
        self._changed = threading.Event()
        self._threads: list[threading.Thread] = []
        self._launch = Launch(command, setting)
        self._stdin = self._launch.process.stdin
        self._tree = ProcessTree(self._launch)

    def start(self) -> None:
        self._launch.begin()
        # Threads, because Windows cannot poll a pipe.
        for job in (self._feed_input, self._collect_output, self._collect_errors, self._await_exit):
            thread = threading.Thread(target=job, daemon=True)
            thread.start()
            self._threads.append(thread)

    def send(self, line: str) -> None:
        """It never waits, even for a program that does not read."""
        if self._has_room():
            with suppress(OSError):
                cast(IO[bytes], self._stdin).write(f"{line}\n".encode())
        else:
            self._sends_by_thread = True
            self._unsent.put(f"{line}\n")

    def _has_room(self) -> bool:
        """Is it known that a short line can be written at once? That saves waking a thread."""
        if sys.platform == "win32" or self._sends_by_thread or not self._stdin:
            return False
        pipe = select.poll()
        pipe.register(self._stdin, select.POLLOUT)
        return bool(pipe.poll(0))

    def check_usage(self) -> None:
        """For a dialogue so quick that no wait is long enough to do that."""
        if not self._stopped and time.monotonic() - self._sampled_at >= _SAMPLE_SECONDS:
            self._sample()

    def read_line(self) -> str | None:
        """Its next line, or None if it has ended well with nothing more to say."""
        window = MAX_LINE + len("\r\n")
        self._wait(lambda: b"\n" in self.output[:window] or len(self.output) >= window)
        end = self.output.find(b"\n", 0, window) + 1
        line = self.output[: end or window]
        if len(line.rstrip(b"\r\n")) > MAX_LINE:
            raise RejectedError(PRESENTATION_ERROR, f"a line of over {MAX_LINE} characters")
        if not end:
            self._check_exit()
        del self.output[: len(line)]
        return readable(line) if line else None

    def finish(self) -> None:
        """Close its input, and wait for it to end well."""
        self._close_input()
        self._wait(lambda: False)
        self._check_output_size()
        self._check_exit()

    def stop(self) -> None:
        """Kill it and all that it started, and collect the rest of its output."""
        if not self._stopped:
            self._tree.kill()
            self._close_input()
            for thread in self._threads:
                thread.join(timeout=2)
            self._launch.close()
            self._stopped = True

    def _wait(self, ready: Callable[[], bool]) -> None:
        """Until `ready`, or until it has ended and all of its output is in."""
        started = sampled = busy_at = time.monotonic()
        seconds_before = self.seconds
        cpu_then, written_then = None, len(self.output)
        idle_seconds = self.limits.idle_seconds
        while not (ready() or self._stopped):
            self._changed.wait(_SAMPLE_SECONDS)
            self._changed.clear()
            now = time.monotonic()
            self.seconds = seconds_before + now - started
            if self.exit:
                self.stop()
            elif now - sampled >= _SAMPLE_SECONDS and not ready():
                sampled = now
                usage = self._sample()
                computed = cpu_then is None or (
                    usage.cpu_seconds - cpu_then > idle_seconds * _BUSY_SHARE
                )
                wrote = len(self.output) > written_then
                # Only a program in a dialogue can be idle.
                if computed or wrote or usage.hidden_work or not self._stdin:
                    busy_at, cpu_then, written_then = now, usage.cpu_seconds, len(self.output)
                elif now - busy_at > idle_seconds and not ready():
                    raise RejectedError(IDLENESS, self._why_idle())
                # Time since it last computed is not charged yet, as it may prove to be idleness.
                self._check_time(seconds_before + busy_at - started)
        self._check_time(self.seconds)
        self._check_memory()

    def _why_idle(self) -> str:
        seconds = self.limits.idle_seconds
        if self._stdin and self._stdin.closed:
            return f"it had not exited {seconds:g} s after its answer"
        if self.output:
            return f"it left the line {quoted(readable(self.output))} unended, with no newline"
        return (
            f"it and the jury both waited for {seconds:g} s, so perhaps a line is not flushed. "
            + _HOW_TO_FLUSH
        )

    def _sample(self) -> Usage:
        self.on_sample()
        usage, self._sampled_at = self._tree.sample(), time.monotonic()
        self.peak_bytes = max(self.peak_bytes, usage.memory_bytes)
        self._check_memory()
        if self.limits.memory_mib is None and self.peak_bytes > psutil.virtual_memory().total / 2:
            raise RejectedError(RUNTIME_ERROR, "it took over half of this computer's memory")
        if usage.processes > MAX_PROCESSES:
            raise RejectedError(RUNTIME_ERROR, f"it ran more than {MAX_PROCESSES} processes")
        self._check_output_size()
        return usage

    def _check_time(self, seconds: float) -> None:
        if seconds > self.limits.seconds:
            raise RejectedError(TIME_LIMIT, f"it ran for more than {self.limits.seconds:g} s")

    def _check_memory(self) -> None:
        limit = self.limits.memory_mib
        if limit is not None and self.peak_bytes > limit * MIB:
            raise RejectedError(MEMORY_LIMIT, f"it used more than {limit:g} MiB")

    def _check_output_size(self) -> None:
        try:
            size = len(self.output) + bytes_in(self.folder)
        except TooManyFilesError as error:
            raise RejectedError(PRESENTATION_ERROR, str(error)) from None
        if size > MAX_OUTPUT_BYTES:
            reason = f"it wrote more than {MAX_OUTPUT_BYTES // MIB} MiB"
            raise RejectedError(PRESENTATION_ERROR, reason)

    def _check_exit(self) -> None:
        if self.exit and self.exit.code:
            stderr = readable(self.errors)
            limited = self.limits.memory_mib is not None
            verdict = MEMORY_LIMIT if limited and ran_out_of_memory(stderr) else RUNTIME_ERROR
            raise RejectedError(verdict, describe_crash(self.exit.code, stderr))

    def _close_input(self) -> None:
        self._sends_by_thread = True
        self._unsent.put("")

    def _feed_input(self) -> None:
        if self._stdin:
            # If it has gone, the next read tells how it ended.
            with suppress(OSError), self._stdin:
                for line in iter(self._unsent.get, ""):
                    self._stdin.write(line.encode())

    def _collect_output(self) -> None:
        for chunk in _chunks(self._launch.process.stdout):
            if len(self.output) <= MAX_OUTPUT_BYTES:
                self.output += chunk
            self._changed.set()

    def _collect_errors(self) -> None:
        for chunk in _chunks(self._launch.process.stderr):
            self.errors += chunk
            del self.errors[:-_KEPT_ERROR_BYTES]

    def _await_exit(self) -> None:
        ended = self._launch.wait()
        self.peak_bytes = max(self.peak_bytes, ended.peak_bytes)
        self.exit = ended
        self._changed.set()


def readable(printed: bytes | bytearray) -> str:
    """What a program has printed, as text."""
    return printed.decode("utf-8-sig", errors="replace")


def _chunks(pipe: IO[bytes] | None) -> Iterator[bytes]:
    with cast(IO[bytes], pipe) as stream:
        yield from iter(lambda: stream.read(2**16), b"")
