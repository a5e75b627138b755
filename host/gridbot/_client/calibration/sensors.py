"""The part of calibration that concerns a gyro and floor sensors."""

from functools import cached_property
from typing import Any

from gridbot._client.calibration.survey import read_survey
from gridbot._client.connection import Connection
from gridbot._client.errors import decode_reply
from gridbot._client.prompts import Tell
from gridbot_core.protocol import lanes, verbs
from gridbot_core.protocol.messages import SENSORS
from gridbot_core.protocol.sensor_messages import GyroCalibration, LineCalibration
from gridbot_core.protocol.sensor_report import SensorReport

_MOST_GYRO_ERROR = 0.1  # the makers allow 1% and 3%
_NO_SPIN = "Note: the gyro did not measure that spin, so its scale is unchanged."
_NO_LINES = (
    f"Warning: these sensors cannot follow lines. Two of them must be at least {lanes.LEAST_GAP_MM}"
    " mm apart. They must also be ahead of the axle by half the tape's width plus"
    f" {lanes.LEAST_PAST_TAPE_MM} mm."
)


class Sensors:
    def __init__(self, link: Connection, tell: Tell) -> None:
        self._link = link
        self._tell = tell

    @cached_property
    def names(self) -> list[str]:
        """Of the robot's sensors that can be calibrated."""
        if not self._link.supports(SENSORS):
            return []
        report = self._link.ask(verbs.SENSORS, SensorReport.decode)
        return [name for name in report.names if name in _FIGURES]

    def learnt(self) -> dict[str, Any]:
        replies = {name: self._link.request(f"{verbs.SENSORS} {name}") for name in self.names}
        return {
            name: decode_reply(_FIGURES[name], words) if words else None
            for name, words in replies.items()
        }

    def forget(self) -> None:
        for name in self.names:
            self._link.request(f"{verbs.LEARN} {name}")

    def correct_gyro(self, turned: float, felt: float | None) -> None:
        """The degrees of the last spin, as a person measured them and as the gyro did."""
        if "gyro" not in self.names:
            return
        if felt is None:
            self._tell(_NO_SPIN)
        elif abs(felt / turned - 1) < _MOST_GYRO_ERROR:
            self._link.request(f"{verbs.LEARN} gyro {GyroCalibration(turned / felt).encode()}")
        else:
            remedy = (
                "It is upside down: change gyro.reverse in the profile."
                if felt < -turned / 2
                else "Check the measurement, and that the gyro lies flat."
            )
            self._tell(
                f"Warning: the gyro measured {felt:.0f} degrees and you measured {turned:g}, so"
                f" its scale is unchanged. {remedy}"
            )

    def learn_floor(self, survey_mm: int) -> None:
        """From what the survey has just recorded."""
        samples = b""
        while reply := self._link.request(f"{verbs.SAMPLES} {len(samples)}"):
            samples += decode_reply(lambda words: bytes.fromhex(words[0]), reply)
        learnt = read_survey(samples, survey_mm)
        self._link.request(f"{verbs.LEARN} line {learnt.encode()}")
        if len(learnt.sensors) > 1 and not lanes.lanes(learnt):
            self._tell(_NO_LINES)


def _gyro_figures(words: list[str]) -> dict[str, Any]:
    return {"scale": GyroCalibration.decode(words).scale}


def _line_figures(words: list[str]) -> dict[str, Any]:
    learnt = LineCalibration.decode(words)
    usable = lanes.lanes(learnt)
    return {
        "tape_mm": learnt.tape_mm,
        "ahead_mm": [sensor.ahead_mm for sensor in learnt.sensors],
        "right_mm": [sensor.right_mm for sensor in learnt.sensors],
        "light": [sensor.light for sensor in learnt.sensors],
        "dark": [sensor.dark for sensor in learnt.sensors],
        "smallest_cell_mm": lanes.smallest_cell_mm(learnt, usable) if usable else None,
    }


_FIGURES = {"gyro": _gyro_figures, "line": _line_figures}
