"""A job object of Windows: a process, and every process that it or they start."""

import ctypes
import sys
from ctypes import wintypes

from gridbot._judge.limits import MAX_PROCESSES

assert sys.platform == "win32"

# The numbers and the structures are those of winnt.h.
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101
_BASIC_PROCESS_ID_LIST = 3
_EXTENDED_LIMIT_INFORMATION = 9
_DIE_ON_UNHANDLED_EXCEPTION = 0x0400  # and open no window about the crash
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _ProcessIds(ctypes.Structure):
    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("ids", ctypes.c_size_t * (2 * MAX_PROCESSES)),
    )


class Job:
    """Windows kills what is left of it when it is closed, or when this program ends in any way."""

    def __init__(self) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        setting = _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._handle, *setting))

    def add(self, pid: int) -> None:
        opened = _checked(_kernel.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid))
        process = wintypes.HANDLE(opened)
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel.CloseHandle(process)

    def pids(self) -> list[int]:
        found = _ProcessIds()
        # If there are too many, it fails but lists as many as fit.
        _kernel.QueryInformationJobObject(
            self._handle, _BASIC_PROCESS_ID_LIST, ctypes.byref(found), ctypes.sizeof(found), None
        )
        return list(found.ids[: found.listed])

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
