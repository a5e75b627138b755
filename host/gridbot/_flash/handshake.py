"""Asking a board that has just been restarted which firmware it runs."""

import os
import time
from typing import NamedTuple

from gridbot._flash.line import Line
from gridbot_core import versions
from gridbot_core.protocol import frame, verbs
from gridbot_core.protocol.board_end import ONLOOKER
from gridbot_core.protocol.messages import About, Greeting
from gridbot_core.protocol.wifi_messages import WIFI, WifiStatus

_PROMPT = b">>> "
_LONGEST_PAUSE = 3.0


class Running(NamedTuple):
    version: str
    profile: str


def ask_what_runs(line: Line, deadline: float) -> Running | None:
    """None if the board comes to MicroPython's prompt instead, or the deadline passes.

    Unlike `connect`, it types nothing at that prompt: the firmware must start by itself.
    """
    hello = f"{verbs.HELLO} {versions.PROTOCOL}"
    greeting = _request(line, hello, deadline)
    about = greeting and _request(line, verbs.ABOUT, deadline)
    if not (greeting and about):
        return None
    return Running(Greeting.decode(greeting).version, About.decode(about).profile)


def ask_about_wifi(line: Line, deadline: float) -> WifiStatus | None:
    """None if the board gives no such answer."""
    try:
        return WifiStatus.decode(_request(line, WIFI, deadline))
    except ValueError:
        return None


def _request(line: Line, body: str, deadline: float) -> list[str]:
    """The words of the reply to an onlooker, or none."""
    session = os.urandom(3).hex()
    lines = frame.Lines()
    pause, resend_at = 0.2, 0.0
    while (now := time.monotonic()) < deadline:
        if now >= resend_at:
            line.write(frame.encode(frame.TO_BOARD, session, 0, body + ONLOOKER))
            # A board that is busy in boot.py reads nothing, and with its input full it would
            # not even see a Ctrl-C. So the resends become rare.
            pause = min(2 * pause, _LONGEST_PAUSE)
            resend_at = now + pause
        for text in lines.feed(line.listen(0.005)):
            reply = frame.decode(text) if frame.mark_of(text) == frame.TO_HOST else None
            if reply and reply[0] == session:
                return reply[2].split()[1:]
        if lines.pending == _PROMPT:
            break
    return []
