"""A script's traceback, without the firmware's own lines, and short enough for a small heap."""

import io
import sys

from gridbot_core.protocol.script_messages import LINES_BEFORE_MAIN, MAIN_FILE, MAIN_MODULE
from gridbot_firmware.activities.script_output import NO_MEMORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.storage.script import ScriptText

_LINES_AT_EACH_END = 6
_LONGEST_LINE = 240
_OWN_FILES = (b"gridbot_firmware", b"gridbot_core", b"/.gb/", b"_gridbot.py")


class _Lines(io.IOBase):
    """A stream that keeps the first and the last lines that are written to it."""

    def __init__(self) -> None:
        self.kept: list[bytes] = []
        self._unfinished = b""

    def write(self, data: bytes) -> int:
        lines = (self._unfinished + bytes(data[:_LONGEST_LINE])).split(b"\n")
        self._unfinished = lines.pop()[:_LONGEST_LINE]
        for line in lines:
            if not (line.startswith(b'  File "') and any(name in line for name in _OWN_FILES)):
                self._keep(line + b"\n")
        return len(data)

    def _keep(self, line: bytes) -> None:
        self.kept.append(line)
        if len(self.kept) > 2 * _LINES_AT_EACH_END + 1:
            self.kept[_LINES_AT_EACH_END : _LINES_AT_EACH_END + 2] = [b"  ...\n"]


def users_traceback(error: BaseException, text: "ScriptText") -> bytes:
    """It calls the script's files what they are called on the PC."""
    lines = _Lines()
    getattr(sys, "print_exception")(error, lines)  # noqa: B009 - CPython has none
    if isinstance(error, MemoryError):
        lines.kept[-1:] = [NO_MEMORY]  # MicroPython may have had no room for its own words.
    return b"".join([_as_on_the_pc(line, text) for line in lines.kept])


def _as_on_the_pc(line: bytes, text: "ScriptText") -> bytes:
    name, main = text.name.encode(), MAIN_MODULE.encode()
    line = line.replace(text.folder.encode() + b"/", b"").replace(MAIN_FILE.encode(), name)
    if not line.startswith(b'  File "' + main):
        return line
    place = line.split()[3:]  # such as 7, in explore
    place[0] = str(int(place[0].rstrip(b",")) - LINES_BEFORE_MAIN).encode() + b","
    return b'  File "' + name + b'", line ' + b" ".join(place).replace(main, b"<module>") + b"\n"
