"""One request on the wire: when to send it again, and when to give up. It does no I/O."""

from gridbot._client.errors import LinkError, NoAnswerError, SilenceError
from gridbot._client.recovery import Recovery
from gridbot._errors import BoardError
from gridbot._text import hints
from gridbot._transports.base import BUSY, is_wifi
from gridbot_core.protocol.host_end import BUSY_LINE, HostLink
from gridbot_core.protocol.script_messages import TOO_DEEP

GREETING_MS = 8000  # opening the port may have reset the board
TIMEOUT_MS = 5000
SILENT_POLLS = 8
# A board answers polls while it drives, so a report that is due later than this excuses nothing.
# The polls that follow take 4 s at most.
LONGEST_EXCUSE_MS = 3000
_SUSPENDED_MS = 1000  # a gap this long between two reads is the PC's doing

_NO_GREETING = (
    f"no gridbot firmware answers. Check that this is the board's port. {hints.FLASH}"
    f" {hints.SET_BAUD} Saving a main.py from Thonny or XRPCode disables gridbot until the next"
    " flash."
)
_NO_REPLY = f"no valid reply has come for {TIMEOUT_MS // 1000} s. Check the cable and the power."
_OUT_OF_RANGE = (
    "the robot has stopped answering. Check that it is in range, and that its battery is charged."
)


class Exchange:
    """With `report_due`, a time, the board may fall silent after it, which is no timeout."""

    def __init__(
        self, port: str, end: HostLink, now: int, *, greeting: bool, report_due: int | None = None
    ) -> None:
        self._port = port
        self._end = end
        self._greeting = greeting
        self._report_due = None if report_due is None else min(report_due, now + LONGEST_EXCUSE_MS)
        self._deadline = now + (GREETING_MS if greeting else TIMEOUT_MS)
        self._recovery = Recovery(now, greeting=greeting)
        self._last_read = now
        self._excused = 0  # polls that went unanswered before the report was due

    def outgoing(self, now: int) -> bytes:
        if self._end.chatter and self._report_due is not None:
            # It may be a boot log, and a board that is starting is not a silent one.
            self._report_due = max(self._report_due, now + GREETING_MS)
        return self._recovery.keys(self._end.chatter, now) + self._end.outgoing(now)

    def wait_longer(self, now: int) -> None:
        """If the board has just said that a script is too deep in its calls to let it answer."""
        if not self._greeting and any(TOO_DEEP.encode() in line for line in self._end.chatter):
            self._deadline = now + TIMEOUT_MS

    def failure(self, now: int) -> BoardError | None:
        """Why to give up, after a read that brought no reply."""
        gap, self._last_read = now - self._last_read, now
        if gap > _SUSPENDED_MS:
            self._deadline += gap
        if BUSY_LINE in self._end.chatter:
            return LinkError(f"{self._port}: {BUSY}")

        unanswered = self._end.unanswered
        if self._report_due is not None:
            self._excused = unanswered if now < self._report_due else min(self._excused, unanswered)
            if unanswered - self._excused >= SILENT_POLLS:
                return SilenceError(f"{self._port}: the board has gone silent.")
        # A silence is waited out to its end. Only a line that carries something times out.
        may_be_silence = self._report_due is not None and unanswered > 0
        if self._recovery.hopeless or (now > self._deadline and not may_be_silence):
            if diagnosis := self._recovery.diagnosis():
                return LinkError(f"{self._port}: {diagnosis}")
            if is_wifi(self._port):
                return NoAnswerError(f"{self._port}: {_OUT_OF_RANGE}")
            return NoAnswerError(f"{self._port}: {_NO_GREETING if self._greeting else _NO_REPLY}")
        return None
