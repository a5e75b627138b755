"""Drives a session over a transport, and does all of the waiting."""

import logging
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Protocol

from gridbot._client.errors import LinkError, Message, NoAnswerError, SilenceError, decode_reply
from gridbot._client.messages import RELEASED
from gridbot._client.session import Request, Session, State, StopToken
from gridbot._errors import BoardError, InputError
from gridbot._text.quoting import described
from gridbot._transports.base import Transport
from gridbot_core.protocol import frame, states, verbs
from gridbot_core.protocol.driving_messages import CLOSED
from gridbot_core.protocol.messages import Status

FRAME_LOG = logging.getLogger("gridbot.frames")

POLL_MS = 20
PRESENCE_MS = 250  # so often an idle host tells the board that it is still there

_BRAKING_MS = 30_000  # for a robot that another host left in the middle of a slow cell
_LOCK_WAIT_S = 0.005
_NOTICE_REPEATS = 3  # Nothing confirms a host's last words, and a line may lose some.
# The requests with which the board begins to write its files, or the work that leads there.
_WRITES = (
    f"{verbs.STORE} {verbs.NEW} ",
    f"{verbs.SCRIPT} {verbs.NEW} ",
    f"{verbs.TEST} ",
    f"{verbs.CALIBRATE} ",
    f"{verbs.LEARN} ",
)


class Listener(Protocol):
    """Follows all that a connection hears, as a recorder does."""

    def before_request(self) -> None: ...

    def take_data(self, data: bytes) -> None: ...

    def take_reply(self, request: str, words: list[str]) -> None: ...

    def close(self) -> None: ...


class Connection:
    """Any thread may make requests. Whichever is waiting moves the bytes for all of them.

    `reopen` opens the port again after `released`, and is told whether to wait for a robot that
    is starting. Without it the port is never released.
    """

    def __init__(
        self, port: str, transport: Transport, reopen: Callable[[bool], Transport] | None = None
    ) -> None:
        self.port = port
        self.session = Session(port)
        self.listeners: list[Listener] = []
        self._transport = transport
        self._reopen = reopen
        self._released = False
        # Reentrant, so that a lock which a Ctrl-C left held cannot block the stop after it.
        self._driving = threading.RLock()
        self._writing = threading.RLock()
        self._this_thread = threading.local()
        self._from_handlers: list[Request] = []  # which could not wait for their replies
        self._lines_read = frame.Lines()
        self._written_at = transport.now()
        self._closed = threading.Event()

    @property
    def transport(self) -> Transport:
        return self._transport

    def now(self) -> int:
        return self._transport.now()

    def press_button(self) -> None:
        """Press the button of a simulated board that no person can reach. Any other is left be."""
        if press := getattr(self._transport, "press_button", None):
            press()

    def request(
        self, text: str, *, report_due: int | None = None, token: StopToken | None = None
    ) -> list[str]:
        """The reply's words. With `report_due`, a time, silence after it raises SilenceError."""
        # Any other byte could be a Ctrl-C, or end the frame.
        is_plain = isinstance(text, str) and text.isascii() and text.isprintable()
        if not is_plain or len(text) > frame.MAX_REQUEST:
            raise InputError(
                f"a request is at most {frame.MAX_REQUEST} printable ASCII characters,"
                f" not {described(text)}."
            )
        if self._is_driving():
            raise BoardError("a signal handler may only hold, resume or stop the robot.")
        if text.startswith(_WRITES):
            self._require_ejected()
        for listener in self.listeners:
            listener.before_request()
        words = self._wait_for(self.session.submit(Request(text, report_due, token)))
        for listener in self.listeners:
            listener.take_reply(text, words)
        return words

    def _require_ejected(self) -> None:
        why_to_eject = getattr(self._transport, "why_to_eject", None)
        if why_to_eject and (reason := why_to_eject()):
            raise BoardError(f"{self.port}: {reason}")

    def ask(self, text: str, decode: Callable[[list[str]], Message]) -> Message:
        return decode_reply(decode, self.request(text))

    def send_words(self, verb: str, words: Sequence[str]) -> None:
        """Send them all, in as few requests as can be."""
        start = 0
        while start < len(words):
            request, count = pack(verb, words, start, len(words))
            self.request(request)
            start += count

    def status(self) -> Status:
        return self.ask(verbs.POLL, Status.decode)

    def wait_for_rest(self) -> Status:
        """A new handshake holds the last host's run, and the robot first finishes its cell."""
        deadline = self.now() + _BRAKING_MS
        while (status := self.status()).state == states.HOLDING and self.now() < deadline:
            self.wait(POLL_MS)
        return status

    def control(self, verb: str, *, may_be_silent: bool = False) -> list[str] | None:
        """Hold, resume or stop.

        None in a signal handler that has cut into its thread's request, and while the port is
        released, when no robot drives.
        """
        if self._released and self.session.state is not State.CLOSED:
            self.session.control(verb).cancelled = True
            return None
        if may_be_silent:
            # A board that a mine has silenced answers again once it has been greeted anew.
            with suppress(SilenceError):
                return self._control(verb, self.now())
        return self._control(verb, None)

    def send_stop(self) -> None:
        """Stop the robot out of turn, and wait for no reply."""
        self.session.note_stop()
        self.send_out_of_turn(verbs.STOP)

    def send_out_of_turn(self, verb: str) -> None:
        with suppress(OSError):  # The next request will meet it too, and report it.
            self._write(self.session.out_of_turn(verb))

    def stay_present(self) -> None:
        """Keep the robot for this host from now on, however long the caller makes no request."""
        if getattr(self._transport, "lockstep", False):
            return
        # Weakly, so that a connection which is dropped still frees its port.
        arguments = weakref.WeakMethod(self._show_presence), self._closed
        with suppress(RuntimeError):  # A browser has no threads.
            threading.Thread(target=_repeat, args=arguments, name="gridbot", daemon=True).start()

    def _show_presence(self) -> None:
        """It is no heartbeat, so a run that nobody follows still holds."""
        if not self._driving.acquire(blocking=False):
            return
        try:
            if not self._released and self.now() - self._written_at >= PRESENCE_MS:
                self.send_out_of_turn(verbs.HERE)
                with suppress(OSError):
                    self._read()  # Over Wi-Fi, the answer keeps the next datagram fresh.
        finally:
            self._driving.release()

    def supports(self, feature: str) -> bool:
        """Of the features that not every board has."""
        return feature in self.session.greeting.features

    def wait(self, ms: int) -> None:
        """Let time pass, during which other threads' requests are served."""
        until = self.now() + ms
        self._drive_until(lambda: self.now() >= until)

    def lapse(self) -> None:
        """Give up the session. The next request begins another, which holds the board's run."""
        with self._driving:
            self.session.lapse(LinkError(f"{self.port}: the link to the board was lost."))

    @contextmanager
    def released(self) -> Iterator[None]:
        """Close the port for a while, so that the board may be unplugged. The robot stays ours."""
        with self._driving, self._writing:
            self.lapse()
            if self._reopen:
                self._leave(verbs.AWAY)
        yield
        if self._reopen and self.session.state is not State.CLOSED:
            self._transport, self._released = self._reopen(True), False

    def close(self) -> None:
        with ExitStack() as closing:
            closing.callback(self._close_port)
            for listener in self.listeners:
                closing.callback(listener.close)

    def _close_port(self) -> None:
        self.session.close()  # first, which ends a request that another thread is waiting for
        with self._driving, self._writing:
            self.session.close()
            was_away = self._released and not self._closed.is_set()
            self._closed.set()
            if was_away and self._reopen:
                with suppress(BoardError):  # It may still be unplugged.
                    self._transport, self._released = self._reopen(False), False
            if not self._released:
                self._leave(verbs.BYE)

    def _leave(self, notice: str) -> None:
        try:
            if self.session.greeting.boot_id:
                for _ in range(_NOTICE_REPEATS):
                    self.send_out_of_turn(notice)
        finally:
            self._released = True
            self._transport.close()

    def _control(self, verb: str, report_due: int | None) -> list[str] | None:
        request = self.session.control(verb, report_due)
        if verb == verbs.STOP:
            self.send_out_of_turn(verb)
        if self._is_driving():
            unanswered = [each for each in self._from_handlers if each.outcome is None]
            self._from_handlers = [*unanswered, request]
            return None
        return self._wait_for(request)

    def _wait_for(self, request: Request) -> list[str]:
        try:
            self._drive_until(lambda: request.outcome is not None)
        finally:
            request.cancelled = True
        if isinstance(request.outcome, BoardError):
            raise request.outcome
        return request.outcome or []

    def _is_driving(self) -> bool:
        """Only a signal handler can find that its own thread is."""
        return getattr(self._this_thread, "driving", False)

    def _drive_until(self, done: Callable[[], bool]) -> None:
        while not done() or any(request.outcome is None for request in self._from_handlers):
            if self.session.state is State.CLOSED:
                raise LinkError(f"{self.port}: {CLOSED}")
            if self._released:
                raise LinkError(f"{self.port}: {RELEASED}")
            try:
                self._this_thread.driving = True
                # With a timeout, since the thread that has the lock may finish this request too.
                if self._driving.acquire(timeout=_LOCK_WAIT_S):
                    try:
                        self._send_and_read()
                    finally:
                        self._driving.release()
            finally:
                self._this_thread.driving = False

    def _send_and_read(self) -> None:
        if self._released:
            return
        try:
            self._write(self.session.outgoing(self.now()))
            self._read()
        except OSError as cause:
            error = NoAnswerError(
                f"{self.port}: the port has gone away ({cause}). Check the cable."
            )
            self.session.lapse(error)
            raise error from None

    def _read(self) -> None:
        data = self._transport.read()
        if FRAME_LOG.isEnabledFor(logging.DEBUG):
            self._log("read", self._lines_read.feed(data))
        for listener in self.listeners:
            listener.take_data(data)
        self.session.receive(data, self.now())

    def _write(self, data: bytes) -> None:
        with self._writing:
            if data and not self._released:
                self._transport.write(data)
                self._written_at = self.now()
                if FRAME_LOG.isEnabledFor(logging.DEBUG):
                    self._log("sent", data.splitlines())

    def _log(self, action: str, lines: list[bytes]) -> None:
        for line in lines:
            text = line.decode("latin-1").encode("unicode_escape").decode()
            FRAME_LOG.debug("%s %s %s", self.port, action, text)


def pack(verb: str, words: Sequence[str], start: int, most: int) -> tuple[str, int]:
    """A request with as many words from `start` on as fit, `most` at most, and their number."""
    request, count = verb, 0
    for word in words[start : start + min(most, frame.MAX_REQUEST // 2)]:
        if len(request) + 1 + len(word) > frame.MAX_REQUEST:
            break
        request += " " + word
        count += 1
    return request, count


def _repeat(method: "weakref.WeakMethod[Callable[[], None]]", until: threading.Event) -> None:
    while not until.wait(PRESENCE_MS / 1000) and (call := method()):
        call()
        del call
