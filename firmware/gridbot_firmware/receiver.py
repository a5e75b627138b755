"""What comes over the link: a stop is obeyed as it is read, and all else at the pass's end."""

from gridbot_core.protocol import frame, states, verbs
from gridbot_core.protocol.board_end import ONLOOKER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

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


class Receiver:
    def __init__(
        self,
        transport: "Transport",
        link: "BoardLink",
        requests: "RequestHandler",
        supervisor: "Supervisor",
        clock: "Clock",
    ) -> None:
        self._transport, self._link, self._clock = transport, link, clock
        self._requests, self._supervisor = requests, supervisor
        self.inbox = bytearray()  # It keeps its memory when it is emptied.
        self.has_taken = False  # anything from the inbox, in the last pass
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

    def take_expected(self, now: int, may_wait: bool) -> bool:
        """Has the poll come that the link expects, and is it time to answer it?

        One that `may_wait` does so if the motors' update is due.
        """
        inbox = self.inbox
        self.has_taken = self._is_time_to_answer(now) if inbox else False
        if not (self.has_taken and self._link.expects(inbox)) or self._lines.pending:
            return False
        if may_wait and not self._supervisor.spare_ms():
            self.has_taken = False
        else:
            inbox[:] = b""
        return self.has_taken

    def take_frames(self, now: int) -> "Sequence[bytes]":
        """Failing that, the frames to answer. Any other text is for the terminal."""
        frames: Sequence[bytes] = ()
        if self.has_taken:
            data, self.inbox[:] = bytes(self.inbox), b""
            lines = self._lines.feed(data)
            frames = [line for line in lines if frame.mark_of(line) == frame.TO_BOARD]
            for line in lines:
                if terminal := self._terminal_for(line):
                    self._transport.write(terminal.line(line))
        pending = self._lines.pending
        if pending and not self.inbox and (terminal := self._terminal_for(pending)):
            self._transport.write(terminal.typing(pending, now - self._last_input))
        return frames

    def _is_time_to_answer(self, now: int) -> bool:
        inbox = self.inbox
        is_whole = inbox[-1] == _END_OF_LINE or now - self._last_input >= _REST_OF_LINE_MS
        # A robot that rolls from one cell into the next has that to plan first.
        is_rolling = self._supervisor.robot.drive.rolling
        return (is_whole and not is_rolling) or len(inbox) > frame.MAX_LINE

    def _terminal_for(self, text: bytes) -> "Terminal | None":
        """Text is for a person's game, which must not take time from a moving robot."""
        activity = self._supervisor.activity
        if self._link.muted or activity.moving or b"#" in text or len(text) > _LONGEST_TYPED_LINE:
            return None
        if not activity.busy:
            self._supervisor.let_go()  # the game's code may have to be loaded
        return self._requests.terminal()
