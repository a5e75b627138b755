"""The requests for what the sensors say now, and for the samples before the last fault."""

from gridbot_core import versions
from gridbot_core.limits import MAX_FLOOR_READING
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.readings import NO_ECHO, SensorValues
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.storage.files import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor

_LISTENS = 13  # of 10 ms each: for the sonar's last ping to die away, and then for this one
_FURTHEST_MM = 10_000


class ReadingRequests:
    def __init__(self, supervisor: "Supervisor", folder: str) -> None:
        self._supervisor, self._folder = supervisor, folder
        self._robot = supervisor.robot
        self._fault: Reader | None = None
        self._first_line = 0
        self.verbs: Verbs = {verbs.READINGS: self._readings, verbs.FAULT: self._fault_line}

    def _readings(self, words: list[str]) -> str:
        robot = self._robot
        if self._supervisor.activity.moving:
            raise Refusal(refusals.BUSY)
        drive: Any = robot.drive
        gyro, floor, battery, sonar, bumper, mine = map(
            robot.drivers.get, ("gyro", "line", "battery", "sonar", "bumper", "mine")
        )
        if gyro and not gyro.working and self._supervisor.activity.over:
            gyro.prepare()  # It may have been plugged in since.
        if gyro:
            gyro.stand()
        return SensorValues(
            drive.motors.readings()[:2] if drive.calibrates else [],
            gyro.rate() if gyro and gyro.working else None,
            self._range_mm(sonar) if sonar else None,
            [floor.read(index, MAX_FLOOR_READING) for index in range(floor.count)] if floor else [],
            bumper.pressed() if bumper else [],
            mine.on_mine() if mine else None,
            robot.button_down() if robot.has_button else None,
            battery.millivolts() if battery else None,
            bool(gyro and not gyro.working),
        ).encode()

    def _range_mm(self, sonar: "Any") -> int:
        """Of one ping, which the drive hears nothing of."""
        sonar.forget()
        for _ in range(_LISTENS):
            sonar.listen(0, 0, self._robot.clock.now())
            mm: int = sonar.range // 1000
            if sonar.silent or mm < _FURTHEST_MM:
                break
            self._robot.hardware.time.sleep_ms(10)
        sonar.forget()
        return mm if mm < _FURTHEST_MM else NO_ECHO

    def _fault_line(self, words: list[str]) -> str:
        """The line that begins so many bytes after the first. There is nothing after the last."""
        self._supervisor.require_rest()
        offset = int(words[0])
        if self._fault is None or not offset:
            self._fault = Reader(self._folder, verbs.FAULT, versions.FAULT)
            self._first_line = self._fault.offset
        self._fault.offset = min(self._first_line + max(offset, 0), self._fault.size)
        return self._fault.line() or ""


def make(supervisor: "Supervisor", folder: str) -> "Verbs":
    return ReadingRequests(supervisor, folder).verbs
