"""What comes over the link: a stop is obeyed as it is read, and all else is answered later."""

from gridbot_core.protocol import frame, states, verbs
from gridbot_core.protocol.board_end import ONLOOKER
from gridbot_firmware.transports import ALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import BoardLink
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.drivers.clock import Clock
    from gridbot_firmware.requests.handler import RequestHandler
    from gridbot_firmware.requests.terminal import Terminal
    from gridbot_firmware.transports import Data, Transport

STOP = (" " + verbs.STOP + "*").encode()
ONLOOKERS_STOP = (" " + verbs.STOP + ONLOOKER + "*").encode()

_LONGEST_TYPED_LINE = 80
_END_OF_LINE = 10
_REST_OF_LINE_MS = 3  # for which a line that has come in part is waited for
_MS_TO_ANSWER = 2
_MS_A_REQUEST_MAY_WAIT = 15  # for a pass that has so much time to spare


class Receiver:
    def __init__(
        self,
        transport: "Transport",
        link: "BoardLink",
        handler: "RequestHandler",
        supervisor: "Supervisor",
        clock: "Clock",
    ) -> None:
        self._transport, self._link, self._clock = transport, link, clock
        self._handler, self._supervisor = handler, supervisor
        self.inbox = bytearray()  # It keeps its memory when it is emptied.
        self.had_request = False  # in the last pass, so that the next may have work to do
        self.polls = self.requests = 0  # which the heap has yet to count. Polls come on the way.
        self._lines = frame.Lines()
        self._last_input = 0

    def listen(self) -> None:
        data = self._transport.read()
        if data:
            self._last_input = self._clock.now()
            self.inbox += data
            self.notice_stop(self.inbox)

    def notice_stop(self, data: "Data") -> None:
        """Cut the power. Checking the frame, and answering it, can come later."""
        if (STOP in data or ONLOOKERS_STOP in data) and not self._supervisor.activity.over:
            self._supervisor.robot.hardware.cut_power(states.BY_HOST)

    def answer_poll(self, now: int) -> None:
        """If what has come is just the request that the link expects, answer it the quick way."""
        if not (self._is_expected() and self._may_answer(now)):
            return
        self.inbox[ALL] = b""
        self._transport.write(self._link.answer_expected(now))
        activity = self._supervisor.activity
        self._transport.flush(activity.over)
        if activity.moving:
            self.polls += 1
        else:
            self.requests += 1
            self.had_request = True
        self._link.expect_next()
        self.listen()

    def answer(self, now: int) -> None:
        """Answer any other frames. Text outside them is for the terminal."""
        inbox, transport = self.inbox, self._transport
        is_due = self._is_due(now) if inbox else False
        if is_due:
            data, inbox[:] = bytes(inbox), b""
            for line in self._lines.feed(data):
                if frame.mark_of(line) == frame.TO_BOARD:
                    transport.write(self._link.answer(line, now))
                elif terminal := self._terminal_for(line):
                    transport.write(terminal.line(line))
        pending = self._lines.pending
        if pending and not inbox and (terminal := self._terminal_for(pending)):
            transport.write(terminal.typing(pending, now - self._last_input))
        transport.flush(self._supervisor.activity.over)
        if is_due:
            self.requests += 1
            self.had_request = True
            self._link.expect_next()
            self.listen()

    def _is_expected(self) -> bool:
        return self._link.expects(self.inbox) and not self._lines.pending

    def _is_due(self, now: int) -> bool:
        if len(self.inbox) > frame.MAX_LINE:
            return True
        is_whole = self.inbox[-1] == _END_OF_LINE or now - self._last_input >= _REST_OF_LINE_MS
        return is_whole and not self._is_expected() and self._may_answer(now)

    def _may_answer(self, now: int) -> bool:
        """A robot that rolls from one cell into the next has that to plan first.

        After a cut the activity is ended first, which takes less stack from the top of a pass.
        """
        supervisor = self._supervisor
        if supervisor.robot.drive.rolling or supervisor.robot.hardware.cut:
            return False
        has_time = supervisor.spare_ms() >= _MS_TO_ANSWER
        return has_time or now - self._last_input >= _MS_A_REQUEST_MAY_WAIT

    def _terminal_for(self, text: bytes) -> "Terminal | None":
        """Text is for a person's game, which must not take time from a moving robot."""
        activity = self._supervisor.activity
        if self._link.muted or activity.moving or b"#" in text or len(text) > _LONGEST_TYPED_LINE:
            return None
        if not activity.is_busy():
            self._supervisor.let_go()  # the game's code may have to be loaded
        return self._handler.terminal()
