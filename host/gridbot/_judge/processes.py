"""A judged program and every process that it starts: what they use, and how to end them all."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from gridbot._judge.launch import Launch

# psutil gives the processor time of finished children as 0 on Windows and macOS.
SEES_FINISHED_CHILDREN = sys.platform not in ("win32", "darwin")
_KILL_SECONDS = 5.0


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    processes: int
    # A process has started since the last sample, on a system that may never show its time.
    hidden_work: bool


class ProcessTree:
    """On Linux the launcher adopts orphans, and on Windows the job keeps them, so all are seen.

    On macOS an orphan drops out of the tree, so each process that was seen is remembered for as
    long as it runs.
    """

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._cpu_seconds: dict[psutil.Process, float] = {}
        self._finished_cpu_seconds = 0.0
        self._roots: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._roots.add(psutil.Process(launch.process.pid))

    def sample(self) -> Usage:
        known = set(self._cpu_seconds)
        living = self._living()
        memory = 0
        for process in living:
            with suppress(psutil.Error):
                # The first four are its own time and that of the children it has waited for.
                self._cpu_seconds[process] = sum(process.cpu_times()[:4])
                info = process.memory_info()
                memory += getattr(info, "peak_wset", info.rss)  # only Windows gives a peak
        cpu_seconds = self._finished_cpu_seconds + sum(self._cpu_seconds.values())
        hidden_work = not SEES_FINISHED_CHILDREN and not living <= known
        return Usage(cpu_seconds, memory, len(living), hidden_work)

    def kill(self) -> None:
        if sys.platform != "win32" and self._launch.group:
            with suppress(OSError):
                os.killpg(self._launch.group, signal.SIGKILL)
        if sys.platform == "linux" and self._launch.launcher:
            # The launcher exits with 0 when it has no descendant left, which saves the search.
            with suppress(subprocess.TimeoutExpired):
                if self._launch.process.wait(0.05) == 0:
                    return
        deadline = time.monotonic() + _KILL_SECONDS
        while (living := self._living()) and time.monotonic() < deadline:
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.01)

    def _living(self) -> set[psutil.Process]:
        found: set[psutil.Process] = set()
        if sys.platform == "win32":
            for pid in self._launch.job.pids():
                with suppress(psutil.Error):
                    found.add(psutil.Process(pid))
        for process in (*self._roots, *self._cpu_seconds):
            if process not in found and process.is_running():
                found.add(process)
                with suppress(psutil.Error):
                    found.update(process.children(recursive=True))
        living = {process for process in found if process != self._launch.launcher}
        for process in self._cpu_seconds.keys() - living:
            self._finished_cpu_seconds += self._cpu_seconds.pop(process)
        for process in living:
            self._cpu_seconds.setdefault(process, 0.0)
        return living
