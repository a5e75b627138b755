"""The host's session with a board, as a state machine with no I/O.

Requests are submitted, and are served one at a time in that order. A driver sends what `outgoing`
gives, and hands `receive` what it has read, until its request is done. Times are milliseconds.

`submit` and `control` may be called from any thread, and from a signal handler. The driver keeps
the other methods to one caller at a time.
"""

import os
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from gridbot._client.errors import (
    InvalidReplyError,
    LinkError,
    RefusedError,
    RestartError,
    decode_reply,
)
from gridbot._client.exchange import Exchange
from gridbot._client.messages import REFUSALS
from gridbot._errors import BoardError
from gridbot._text import hints
from gridbot_core import __version__
from gridbot_core.protocol import verbs
from gridbot_core.protocol.board_end import ONLOOKER, REPLACES
from gridbot_core.protocol.host_end import HostLink
from gridbot_core.protocol.messages import Greeting
from gridbot_core.versions import PROTOCOL

_REPEAT_STOP_MS = 50


class State(Enum):
    NEW = auto()  # the next request must wait for a greeting, which holds the board's run
    GREETING = auto()
    IDLE = auto()
    WAITING = auto()  # for the reply to the first request in the queue
    CLOSED = auto()


class Event(Enum):
    SEND = auto()
    REPLY = auto()
    GIVE_UP = auto()  # the caller no longer wants the reply
    LAPSE = auto()  # a timeout, a silence, a restart or a lost port
    CLOSE = auto()


# An event that a state does not list leaves it as it is.
TRANSITIONS: dict[State, dict[Event, State]] = {
    State.NEW: {Event.SEND: State.GREETING, Event.CLOSE: State.CLOSED},
    State.GREETING: {
        Event.REPLY: State.IDLE,
        Event.GIVE_UP: State.NEW,
        Event.LAPSE: State.NEW,
        Event.CLOSE: State.CLOSED,
    },
    State.IDLE: {Event.SEND: State.WAITING, Event.LAPSE: State.NEW, Event.CLOSE: State.CLOSED},
    State.WAITING: {
        Event.REPLY: State.IDLE,
        Event.GIVE_UP: State.IDLE,
        Event.LAPSE: State.NEW,
        Event.CLOSE: State.CLOSED,
    },
    State.CLOSED: {},
}


@dataclass
class StopToken:
    """Taken before a piece of work begins. It tells whether a stop has been asked for since."""

    stopped: bool = False


@dataclass
class Request:
    """A request that may set the robot going has a `token`, and a stop then takes its place."""

    text: str
    report_due: int | None = None
    token: StopToken | None = None
    cancelled: bool = False
    outcome: list[str] | BoardError | None = None  # the reply's words, or why there are none


class Session:
    def __init__(self, port: str) -> None:
        self.port = port
        self.state = State.NEW
        self.greeting = Greeting(PROTOCOL, "", "")  # the latest
        self.stop_token = StopToken()
        self.holding = False  # a hold was asked for, perhaps before the board had a run
        self.onlooker = False  # it leaves the robot to whoever has it
        self._queue: deque[Request] = deque()
        self._end = HostLink("0")
        self._exchange: Exchange | None = None
        self.replaces = ""  # the session that the next greeting may take the robot from
        self._greeted = self._end  # the latest that the board has accepted
        self._repeat_stop_at = 0

    def out_of_turn(self, verb: str) -> bytes:
        """A frame for STOP, HERE or BYE, which may be sent at any moment. Nothing confirms it."""
        return self._greeted.out_of_turn(verb)

    def submit(self, request: Request) -> Request:
        self._queue.append(request)
        return request

    def control(self, verb: str, report_due: int | None = None) -> Request:
        """Submit a hold, a resume or a stop, and remember it for the requests that follow."""
        if verb == verbs.STOP:
            self.note_stop()
        else:
            self.holding = verb == verbs.HOLD
        return self.submit(Request(verb, report_due))

    def note_stop(self) -> None:
        """From now on, no work that has already begun can set the robot going."""
        self.stop_token.stopped = True
        self.stop_token = StopToken()

    def outgoing(self, now: int) -> bytes:
        """What to send now, if anything."""
        while self._queue and self._queue[0].cancelled:
            self._handle(Event.GIVE_UP)
            self._queue.popleft()
        if self._queue and self.state in (State.NEW, State.IDLE):
            self._begin(self._queue[0], now)
        if self._exchange is None:
            return b""
        return self._repeated_stop(now) + self._exchange.outgoing(now)

    def receive(self, data: bytes, now: int) -> None:
        """Take what has been read, which may be nothing."""
        reply = self._end.receive(data, now)
        if self._exchange is None:
            return
        if all(request.text != verbs.STOP for request in list(self._queue)):
            self._exchange.wait_longer(now)
        if reply is not None:
            self._take_reply(reply)
        elif failure := self._exchange.failure(now):
            self.lapse(failure)

    def lapse(self, error: BoardError) -> None:
        """Give up the session. A request that is under way fails with `error`."""
        under_way = self._exchange is not None
        self._handle(Event.LAPSE)
        if under_way:
            self._queue.popleft().outcome = error
        for request in list(self._queue):
            if request.text == verbs.RESUME:  # it would wake a run that nobody watches
                request.outcome, request.cancelled = error, True

    def close(self) -> None:
        self._handle(Event.CLOSE)

    def _handle(self, event: Event) -> None:
        self.state, self._exchange = TRANSITIONS[self.state].get(event, self.state), None

    def _begin(self, request: Request, now: int) -> None:
        if self.state is State.NEW:
            self._end = HostLink(os.urandom(3).hex())
            hello = f"{verbs.HELLO} {PROTOCOL}"
            if self.onlooker:
                hello += ONLOOKER
            elif self.replaces:
                hello += REPLACES + self.replaces
            self._end.request(hello, now)
            exchange = Exchange(self.port, self._end, now, greeting=True)
        else:
            self._end.request(self._text_to_send(request), now)
            due = request.report_due
            exchange = Exchange(self.port, self._end, now, greeting=False, report_due=due)
        self.state, self._exchange = TRANSITIONS[self.state][Event.SEND], exchange

    def _text_to_send(self, request: Request) -> str:
        if self.onlooker:
            return request.text + ONLOOKER
        if request.token and request.token.stopped:
            return verbs.STOP
        if request.token and request.text == verbs.RESUME and self.holding:
            return verbs.HOLD
        return request.text

    def _repeated_stop(self, now: int) -> bytes:
        """A stop that waits behind another request is sent out of turn, again and again."""
        waiting = list(self._queue)[1:]
        if all(request.text != verbs.STOP for request in waiting):
            self._repeat_stop_at = now + _REPEAT_STOP_MS
        elif now >= self._repeat_stop_at:
            self._repeat_stop_at = now + _REPEAT_STOP_MS
            return self.out_of_turn(verbs.STOP)
        return b""

    def _take_reply(self, reply: list[str]) -> None:
        outcome = self._outcome_of(reply)
        if self.state is State.GREETING:
            self._take_greeting(outcome)
        elif isinstance(outcome, RestartError):
            self.lapse(outcome)
        else:
            self._handle(Event.REPLY)
            self._queue.popleft().outcome = outcome

    def _outcome_of(self, reply: list[str]) -> list[str] | BoardError:
        match reply:
            case [verbs.OK, *words]:
                return words
            case [verbs.NO, reason]:
                cause = REFUSALS.get(reason, f"the board refused a request ({reason}).")
                return RefusedError(f"{self.port}: {cause}", reason)
            case [verbs.STRANGER, self.greeting.boot_id]:
                return LinkError(f"{self.port}: another program has taken over the board.")
            case [verbs.STRANGER, _]:
                return RestartError(self.port)
        return InvalidReplyError()

    def _take_greeting(self, outcome: list[str] | BoardError) -> None:
        try:
            if isinstance(outcome, BoardError):
                raise outcome
            greeting = decode_reply(Greeting.decode, outcome[:3])
            if not (mismatch := other_release(self.port, greeting)):
                greeting = decode_reply(Greeting.decode, outcome)
            elif self._queue[0].text != verbs.STOP:  # which is the same in every protocol
                raise mismatch
        except BoardError as error:
            self.lapse(error)
            return
        # Not sooner: the reply to a stop could be taken for the reply to the greeting.
        self.greeting, self._greeted, self.replaces = greeting, self._end, self._end.session
        self._handle(Event.REPLY)


def other_release(port: str, greeting: Greeting) -> BoardError | None:
    if (greeting.version, greeting.protocol) == (__version__, PROTOCOL):
        return None
    return BoardError(
        f"{port}: the board has gridbot {greeting.version} with protocol {greeting.protocol}, and"
        f" this is gridbot {__version__} with protocol {PROTOCOL}. {hints.FLASH}"
    )
