"""The host's end of the link, with no I/O: bytes and the time go in, bytes and replies come out.

One request is open at a time, and is sent again until its reply comes. Times are milliseconds.
"""

from gridbot_core.protocol import frame, verbs

BUSY_LINE = b"gridbot: busy"  # from a board on a socket, which cannot be locked, to a second host

_FIRST_WAIT = 250
_LONGEST_WAIT = 500
_SLACK = 40  # two passes of the board's loop


class HostLink:
    def __init__(self, session: str) -> None:
        self.unanswered = 0  # sends in a row that timed out with not a byte heard
        self.chatter: list[bytes] = []  # the last lines since a reply that were no frames
        self.session = session
        self._sequence = -1
        self._frame = b""
        self._lines = frame.Lines()
        self._sends = 0
        self._sent_at = 0
        self._resend_at = 0
        self._heard = False
        self._echoes = False
        self._round_trip = 0
        self._wait = _FIRST_WAIT

    def request(self, body: str, now: int) -> None:
        """Open the next request. One that is still open is given up, done or not."""
        if len(body) > frame.MAX_REQUEST:
            raise ValueError("request too long: " + body)
        self._sequence += 1
        self._frame = frame.encode(frame.TO_BOARD, self.session, self._sequence, body)
        self._sends = self.unanswered = 0
        self._resend_at = now

    def out_of_turn(self, verb: str) -> bytes:
        """A frame for STOP or a notice, which leaves the open request as it is."""
        return frame.encode(frame.TO_BOARD, self.session, 0, verb)

    def outgoing(self, now: int) -> bytes:
        """What to send now, if anything."""
        if not self._frame or now < self._resend_at:
            return b""
        if self._sends and now - self._sent_at >= self._wait:
            self._wait = min(self._wait * 3 // 2, _LONGEST_WAIT)
            self.unanswered = 0 if self._heard else self.unanswered + 1
        self._sends += 1
        self._heard = False
        self._sent_at = now
        self._resend_at = now + self._wait
        return self._frame

    def receive(self, data: bytes, now: int) -> list[str] | None:
        """Take bytes from the board. Returns the open request's reply once it is there."""
        reply = None
        # On a line that echoes, only a whole line shows whose bytes these are.
        heard = bool(data) and not self._echoes
        for line in self._lines.feed(data):
            mark, found = frame.mark_of(line), frame.decode(line)
            if mark == frame.TO_BOARD and line.startswith(b"#"):
                self._echoes = True
                continue
            heard = True
            if mark != frame.TO_HOST:
                self.chatter = self.chatter[-15:] + [line]
            elif found is None or found[2] == verbs.AGAIN:
                self._resend_at = now
            elif self._frame and found[:2] == (self.session, self._sequence):
                reply = found[2].split()
                self._close(now)
        if heard:
            self._heard, self.unanswered = True, 0
        return reply

    def _close(self, now: int) -> None:
        self._frame, self.chatter = b"", []
        # After a resend, nobody knows which copy was answered, so it times nothing.
        if self._sends == 1:
            taken = now - self._sent_at
            self._round_trip = max(taken, (self._round_trip * 7 + taken) // 8)
            self._wait = min(3 * self._round_trip + _SLACK, _LONGEST_WAIT)
