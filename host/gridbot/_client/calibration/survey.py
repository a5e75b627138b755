"""From what the floor sensors read over one strip of tape to where they are on the robot.

The robot starts with its axle over the strip. It backs away and returns, turns about, and does the
same again. A sensor meets the strip when the robot has backed by that sensor's distance ahead,
and an error in setting it down lengthens one of the two distances as much as it shortens the
other. In the turns, a sensor meets the strip sooner the further to the right it is.
"""

import cmath
import math
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

from gridbot._client.errors import InvalidReplyError
from gridbot._errors import GridbotError
from gridbot_core.protocol.calibration_messages import SURVEY_LEGS, SURVEY_SAMPLES
from gridbot_core.protocol.sensor_messages import FloorSensor, LineCalibration, thresholds

_BACKWARD, _FORWARD, _TURNS = (0, 3), (1, 4), (2, 5)
_LEAST_CONTRAST = 12
_LEAST_TAPE_MM = 6  # anything narrower is a speck


class _Seen(NamedTuple):
    """What one sensor has shown. `angle` is the turn at which it is over the strip, doubled."""

    light: int
    dark: int
    ahead_mm: float
    tape_mm: float
    angle: complex


def read_survey(samples: bytes, length_mm: int) -> LineCalibration:
    """Raises GridbotError unless every sensor has crossed one strip on every straight leg."""
    count, odd = divmod(len(samples), SURVEY_LEGS * SURVEY_SAMPLES)
    if odd or not count:
        raise InvalidReplyError
    seen = [_read_sensor(samples[index::count], index + 1, length_mm) for index in range(count)]
    # The row is taken to be symmetrical. That cancels the error of a robot that stood askew.
    middle = seen[(count - 1) // 2].angle + seen[count // 2].angle
    try:
        sensors = []
        for one, mirrored in zip(seen, reversed(seen), strict=True):
            ahead_mm = (one.ahead_mm + mirrored.ahead_mm) / 2
            angle = (cmath.phase(middle / one.angle) - cmath.phase(middle / mirrored.angle)) / 4
            right_mm = ahead_mm * math.tan(angle)
            sensors.append(FloorSensor(round(ahead_mm), round(right_mm), one.light, one.dark))
        learnt = LineCalibration(round(fmean(one.tape_mm for one in seen)), sensors)
        return LineCalibration.decode(learnt.encode().split())
    except (ValueError, ZeroDivisionError):
        raise GridbotError(
            "the floor sensors' readings do not match a row of sensors ahead of the axle, so"
            " nothing was changed. Stand the robot with both wheels on one long strip of tape, and"
            " try again."
        ) from None


def _read_sensor(readings: bytes, number: int, length_mm: int) -> _Seen:
    legs = [readings[at : at + SURVEY_SAMPLES] for at in range(0, len(readings), SURVEY_SAMPLES)]
    straight = sorted(reading for leg in _BACKWARD + _FORWARD for reading in legs[leg])
    # Most of the way is bare floor. The tape reads higher or lower, as the sensor is made.
    light = round(median(straight))
    few = len(straight) // 25
    dark = max(straight[few], straight[-few], key=lambda reading: abs(reading - light))
    if abs(dark - light) < _LEAST_CONTRAST:
        raise GridbotError(
            f"floor sensor {number} from the left saw no difference between the floor and the"
            " tape, so nothing was changed. Use matt black tape on a light floor, with both wheels"
            " on it. Check the sensor's wires and its height. If it has a sensitivity screw,"
            " adjust that."
        )
    limit = fmean(thresholds(light, dark))
    on_tape = [[(reading > limit) == (dark > light) for reading in leg] for leg in legs]

    step_mm = length_mm / SURVEY_SAMPLES
    backed_mm, widths_mm = [], []
    for leg in _BACKWARD + _FORWARD:
        middle, width = _strip(on_tape[leg], _LEAST_TAPE_MM / step_mm, number)
        backed_mm.append(middle * step_mm if leg in _BACKWARD else length_mm - middle * step_mm)
        widths_mm.append(width * step_mm)
    angle = sum(
        cmath.exp(2j * math.pi * index / SURVEY_SAMPLES)
        for leg in _TURNS
        for index, is_dark in enumerate(on_tape[leg])
        if is_dark
    )
    return _Seen(light, dark, fmean(backed_mm), fmean(widths_mm), angle / (abs(angle) or 1))


def _strip(on_tape: list[bool], least: float, number: int) -> tuple[float, int]:
    """The middle and the width of the one dark stretch on a leg, in samples."""
    found, start = [], 0
    for is_dark, stretch in groupby(on_tape):
        width = len(list(stretch))
        if is_dark and width >= least:
            found.append((start + width / 2, width))
        start += width
    if len(found) != 1 or on_tape[0] or on_tape[-1]:
        raise GridbotError(
            f"floor sensor {number} from the left did not cross exactly one strip of tape each"
            " way, so nothing was changed. Use one strip on bare floor, away from the grid, and"
            " stand the robot with the middle of both wheels on it."
        )
    return found[0]
