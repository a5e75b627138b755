"""The last seconds of a robot's motion: sent to a host that records, and saved after a fault.

Only a board with motors loads this. Its work comes in short pieces, which wait for a pass that has
time to spare, and leave no garbage.
"""

from gridbot_core import versions
from gridbot_core.protocol import verbs
from gridbot_core.protocol.sample_lines import (
    SAMPLE_BYTES,
    encode_into,
    new_line,
)
from gridbot_firmware.sampler import Sampler
from gridbot_firmware.storage.files import Writer, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import BoardLink
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.transports import Transport

_EVERY_MS = 40
_KEPT = 80  # samples
_LATE_MS = 20  # by which a sample may wait for spare time
_SPARE_MS = 2  # that a piece of the work needs
_AFTER_MOTION_MS = 200  # for which the robot may coast, or is only between two moves
_LINES_A_DATAGRAM = 3


class Recorder:
    def __init__(
        self, supervisor: "Supervisor", link: "BoardLink", transport: "Transport", folder: str
    ) -> None:
        self._supervisor, self._link, self._transport = supervisor, link, transport
        self._folder = folder
        self._robot, self._sampler = supervisor.robot, Sampler(supervisor.robot)
        self._samples = bytearray(_KEPT * SAMPLE_BYTES)
        self._line = new_line()
        self._taken = self._sent = 0  # samples so far
        self.due = 0  # the next sample. While the robot moves, `step` may wait until then.
        self._until = 0
        self.session: str | None = None  # of the host that records
        self._fault, self._fault_at = "", -1  # the latest, and the number of its sample
        self._was_active = self._unsaved = False

    def answer(self, words: list[str]) -> str:
        """The request `record`. Its end is answered with the last sample, which may be lost."""
        if words[0] == "1":
            self.session, self._sent = self._link.session, self._taken
            return ""
        self.session = None
        return self._text(self._taken - 1) if self._taken else ""

    def step(self, is_free: bool) -> bool:
        """Do one piece of work, if any is due. `is_free` says that no request is waiting."""
        robot, activity = self._robot, self._supervisor.activity
        now = robot.clock.now()
        if activity.moving:
            self._until = now + _AFTER_MOTION_MS
        elif robot.fault and self._was_active:
            self._fault, self._fault_at, self._unsaved = robot.fault, self._taken, True
            self._was_active, self._until = False, 0
            self._take(now)
        elif self._unsaved and activity.over:  # A script has no stack to spare for it.
            self._save()
        if not robot.fault:
            self._was_active = not activity.over

        if self._sent < self._taken:
            if self.session != self._link.session:
                self._sent = self._taken
            elif not self._link.by_radio and (is_free or self._sent + 1 < self._taken):
                self._transport.write(self._next_line())
                self._transport.flush(False)  # Cutting it from a reply would leave garbage.
                return True
        if not self.due <= now < self._until:
            return False
        has_time = is_free and self._supervisor.spare_ms() >= _SPARE_MS
        if not has_time and now - self.due < _LATE_MS:
            return False
        if not self._sampler.read_floor(has_time):
            self._take(now)
            self.due = max(self.due + _EVERY_MS, now + _EVERY_MS // 2)
        return True

    def lines_for(self, request: bytes) -> bytes:
        """What follows the reply over the radio, which cannot send unasked."""
        lines = b""
        if self.session and request.startswith(b"#>" + self.session.encode() + b" "):
            for _ in range(min(_LINES_A_DATAGRAM, self._taken - self._sent)):
                lines += self._next_line()
        return lines

    def _take(self, now: int) -> None:
        at = self._taken % _KEPT * SAMPLE_BYTES
        self._sampler.pack(self._samples, at, now, self._supervisor.activity.number)
        self._taken += 1

    def _next_line(self) -> "bytes | bytearray":
        number = max(self._sent, self._taken - _KEPT)
        self._sent = number + 1
        if number == self._fault_at:
            return (self._text(number) + "\n").encode()
        encode_into(self._line, self._samples, number % _KEPT * SAMPLE_BYTES)
        return self._line

    def _text(self, number: int) -> str:
        encode_into(self._line, self._samples, number % _KEPT * SAMPLE_BYTES)
        return self._line[:-1].decode() + (self._fault if number == self._fault_at else "")

    def _save(self) -> None:
        self._unsaved = False
        remove(self._folder + "/" + verbs.FAULT)  # On a full flash it must not pass for this one.
        try:
            with Writer(self._folder, verbs.FAULT, versions.FAULT) as file:
                for number in range(max(0, self._taken - _KEPT), self._fault_at + 1):
                    file.line(self._text(number))
                file.finish()
        except (OSError, MemoryError):
            pass  # The run's result still names the fault.
