"""Reading single keys from the terminal, on each system."""

import os
import re
import sys
import time
from contextlib import suppress

if sys.platform == "win32":
    import ctypes
    import msvcrt
    import struct

    # Not msvcrt.getwch, which gives an arrow as two characters, and the first is a French letter.
    # Of an INPUT_RECORD: its kind and, if that is a key, whether it went down and its character.
    _RECORD = struct.Struct("<H2xi6xH4x")
    _KEY_EVENT = 1

    class Keyboard:
        def take(self) -> None:
            """The console gives single keys as it is."""

        def release(self) -> None:
            pass

        def read(self, seconds: float) -> str:
            time.sleep(seconds)
            kernel, console = ctypes.windll.kernel32, ctypes.c_void_p(msvcrt.get_osfhandle(0))
            record, count = ctypes.create_string_buffer(_RECORD.size), ctypes.c_ulong()
            one_record = console, record, 1, ctypes.byref(count)
            keys = ""
            while kernel.PeekConsoleInputW(*one_record) and count.value:
                kernel.ReadConsoleInputW(*one_record)
                kind, is_down, character = _RECORD.unpack(record.raw)
                if kind == _KEY_EVENT and is_down and character:
                    keys += chr(character)
            return keys

else:
    import select
    import termios
    import tty

    def _in_foreground() -> bool:
        # A job in the background would be suspended for touching the terminal.
        with suppress(OSError):
            return os.tcgetpgrp(0) == os.getpgrp()
        return os.isatty(0)

    class Keyboard:
        def __init__(self) -> None:
            self._settings: list[object] | None = None  # to put back, once it has been taken

        def take(self) -> None:
            """Have keys come at once, without echo. Those typed before are kept."""
            with suppress(termios.error):
                if _in_foreground():
                    settings = termios.tcgetattr(0)
                    if self._settings is None or settings[tty.LFLAG] & termios.ICANON:
                        self._settings = self._settings or settings
                        tty.setcbreak(0, termios.TCSANOW)

        def release(self) -> None:
            settings, self._settings = self._settings, None
            with suppress(termios.error):
                if settings and _in_foreground():
                    termios.tcsetattr(0, termios.TCSANOW, settings)  # type: ignore[arg-type]

        def read(self, seconds: float) -> str:
            if self._settings is None or not _in_foreground():
                time.sleep(seconds)
                return ""
            if not select.select([0], [], [], seconds)[0]:
                return ""
            keys = os.read(0, 4096).decode(errors="ignore")
            if not keys:
                time.sleep(seconds)
            # Arrows and function keys begin with Esc too, and must not stop the robot.
            return re.sub(r"\x1b(\[[0-9;]*.|O.)", "", keys)
