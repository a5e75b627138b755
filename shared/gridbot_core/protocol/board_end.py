"""The board's end of the link, with no I/O: a frame goes in, and its answer comes out.

Each request takes effect exactly once, however often its frame arrives. The host of the present
session owns the robot until it leaves or falls silent.
"""

from gridbot_core.protocol import frame, refusals, verbs
from gridbot_core.protocol.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Verbs = dict[str, Callable[[list[str]], str]]

HEARTBEAT_MS = 1000  # a robot that has had no new request for this long holds
ABSENT_MS = 2000  # a host that has sent nothing at all for this long has gone
AWAY_MS = 900_000  # unless it has said that it closes its port for a while

# A `hello` may end with this field, which names the session that is to give way to it.
REPLACES = " replaces="
ANY_SESSION = "any"
# The last field of a request from a host that only looks on, or stops the robot. Such a request
# belongs to no session, is no heartbeat, and is harmless to repeat.
ONLOOKER = " onlooker=1"

# The answer to a damaged frame. It saves the host a timeout, and shows that the board lives.
AGAIN = frame.encode(frame.TO_HOST, "0", 0, verbs.AGAIN)


def _refused(reason: str) -> str:
    return verbs.NO + " " + reason


_OK = verbs.OK + " "
_NOTICES = {verbs.HERE: ABSENT_MS, verbs.AWAY: AWAY_MS, verbs.BYE: 0}  # how long the host then owns
_INTERRUPTED = _refused(refusals.INTERRUPTED)


class BoardLink:
    """`handlers` maps a request's first word to a function from the other words to the reply.

    `for_onlookers` is another such table. A function must not change its words.
    """

    def __init__(self, boot_id: str, handlers: "Verbs", for_onlookers: "Verbs") -> None:
        self.muted = False  # answer nothing until the next handshake
        self.lacked_memory = False  # for any request so far
        self._boot_id = boot_id
        self._handlers, self._for_onlookers = handlers, for_onlookers
        self.session = ""
        self._sequence = -1
        self._reply = ""
        self._heard = -HEARTBEAT_MS
        self._owned_until = 0
        self.by_radio = False  # how the session began
        self._waited_for_since = -ABSENT_MS  # by another host
        self._result, self._ok = "", _OK  # the latest of a handler, and the reply that it makes
        # The latest request. Once it has come twice, its next frame is made ready to compare.
        self._body = ""
        self._verb = ""
        self._words: list[str] = []
        self._answered: frame.Series | None = None
        self._expected: frame.Series | None = None
        self._replies: frame.Series | None = None

    def alive(self, now: int) -> bool:
        # A resend is no heartbeat: it means that the host cannot hear the board.
        return now - self._heard < HEARTBEAT_MS

    def has_owner(self, now: int) -> bool:
        return now < self._owned_until

    def answer(self, line: bytes, now: int, by_radio: bool = False) -> bytes:
        """What to send for a line that is marked as a frame to the board."""
        request = frame.decode(line)
        if request is None:
            return b"" if self.muted else AGAIN
        session, sequence, body = request
        if body.endswith(ONLOOKER):
            verb, words = _split(body)
            reply = self._perform(self._for_onlookers, verb, words)
            return frame.encode(frame.TO_HOST, session, sequence, reply)
        if session != self.session and body.startswith(verbs.HELLO):
            if not self._gives_way(body, now, by_radio):
                return self._turn_away(session, sequence, now)
            self.muted, self.by_radio = False, by_radio
            self.session, self._sequence = session, -1
        if session == self.session:
            self._owned_until = now + _NOTICES.get(body, ABSENT_MS)
        if self.muted or body in _NOTICES:
            return b""

        if session == self.session and sequence > self._sequence:
            # Noted first, so that a request that Ctrl-C cuts short is not carried out again.
            self._sequence, self._reply, self._heard = sequence, _INTERRUPTED, now
            self._answered = self._expected = self._replies = None
            if body != self._body:
                self._body, (self._verb, self._words) = body, _split(body)
            else:
                this = frame.encode(frame.TO_BOARD, session, sequence, body)
                self._answered = frame.Series(this)
            self._reply = self._perform(self._handlers, self._verb, self._words)
        elif body == verbs.STOP:
            # A stop is harmless to repeat, so it need not wait for its turn.
            self._perform(self._handlers, body, [])

        if session != self.session:
            reply = verbs.STRANGER + " " + self._boot_id
            return frame.encode(frame.TO_HOST, session, sequence, reply)
        if sequence == self._sequence:
            return frame.encode(frame.TO_HOST, session, sequence, self._reply)
        return b""

    def expects(self, data: "bytes | bytearray") -> bool:
        """Is this just the next frame of a request that the host keeps making?"""
        return self._expected is not None and data == self._expected.frame and not self.muted

    def answer_expected(self, now: int) -> "bytes | bytearray":
        """As `answer`, in less time and with next to no garbage. It is valid until the next."""
        last_reply, self._reply = self._reply, _INTERRUPTED
        replies, self._replies = self._replies, None
        self._sequence += 1
        self._heard, self._owned_until = now, now + ABSENT_MS
        self._answered, self._expected = self._expected, None
        self._reply = self._perform(self._handlers, self._verb, self._words)
        if not (replies and self._reply == last_reply and replies.advance()):
            first = frame.encode(frame.TO_HOST, self.session, self._sequence, self._reply)
            replies = frame.Series(first)
        self._replies = replies
        return replies.frame

    def expect_next(self) -> None:
        """Call this once an answer is on its way, since it takes time."""
        requests, self._answered = self._answered, None
        if requests and requests.advance():
            self._expected = requests

    def _gives_way(self, hello: str, now: int, by_radio: bool) -> bool:
        # One program at a time can open a serial port, so a new host there means the last has gone.
        if not (self.has_owner(now) and (by_radio or self.by_radio)):
            return True
        return hello.split(REPLACES)[-1] in (self.session, ANY_SESSION)

    def _turn_away(self, session: str, sequence: int, now: int) -> bytes:
        """The owner may just have been killed, so there is no answer until it is heard again."""
        if now - self._waited_for_since >= ABSENT_MS:
            self._waited_for_since = now
        if self._owned_until - ABSENT_MS <= self._waited_for_since:
            return b""
        self._waited_for_since = -ABSENT_MS
        return frame.encode(frame.TO_HOST, session, sequence, _refused(refusals.OWNED))

    def _perform(self, handlers: "Verbs", verb: str, words: list[str]) -> str:
        if verb not in handlers:
            return _refused(refusals.UNKNOWN)
        try:
            result = handlers[verb](words)
            if result != self._result:
                self._result, self._ok = result, _OK + result
            return self._ok
        except Refusal as refusal:
            return _refused(str(refusal))
        except (ValueError, IndexError, KeyError):
            return _refused(refusals.SENSELESS)
        except OSError:
            return _refused(refusals.STORAGE)
        except MemoryError:
            self.lacked_memory = True
            return _refused(refusals.MEMORY)


def _split(body: str) -> tuple[str, list[str]]:
    words = body.split()
    return words.pop(0) if words else "", words
