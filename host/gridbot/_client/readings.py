"""What a robot's sensors say while it stands, to find a wrong wire."""

import math
from dataclasses import dataclass

from gridbot._client.connection import Connection
from gridbot._client.recording import RATE_MDEG_S
from gridbot._text import hints
from gridbot_core.protocol import verbs
from gridbot_core.protocol.readings import NO_ECHO, SensorValues


@dataclass(frozen=True)
class Readings:
    """What a robot's sensors say now. One that it lacks is None or empty.

    Lists go from the left, as the profile's pins do. `encoders` count up as a wheel goes forward.
    `gyro_deg_s` is clockwise, and NaN if the gyro does not answer. `range_mm` is infinite if
    nothing echoes. `floor` goes from 0 to 99.
    """

    encoders: tuple[int, ...]
    gyro_deg_s: float | None
    range_mm: float | None
    floor: tuple[int, ...]
    bumpers: tuple[bool, ...]
    on_mine: bool | None
    button: bool | None
    battery_v: float | None


def read_sensors(link: Connection) -> Readings:
    values = link.ask(verbs.READINGS, SensorValues.decode)
    rate = None if values.turn_rate is None else round(values.turn_rate * RATE_MDEG_S / 1000, 1)
    return Readings(
        tuple(values.counts),
        math.nan if values.gyro_missing else rate,
        math.inf if values.range_mm == NO_ECHO else values.range_mm,
        tuple(values.floor),
        tuple(values.bumpers),
        values.on_mine,
        values.button,
        None if values.battery_mv is None else values.battery_mv / 1000,
    )


def sensor_rows(now: Readings | None) -> list[tuple[str, str, str]]:
    """Each sensor's name, its value, and what it should do if it is wired rightly."""
    if now is None:
        return [("Waiting", f"a run has the robot. {hints.FREE_SENSORS}", "")]
    rows = []
    if now.encoders:
        left, right = now.encoders
        rows.append(("Encoders", f"left {left}, right {right}", "forward counts up"))
    if now.gyro_deg_s is not None:
        rate = "does not answer" if math.isnan(now.gyro_deg_s) else f"{now.gyro_deg_s:z} degrees/s"
        rows.append(("Gyro", rate, "a turn to the right is above 0"))
    if now.range_mm is not None:
        rows.append(("Range", "no echo" if math.isinf(now.range_mm) else f"{now.range_mm} mm", ""))
    if now.floor:
        rows.append(
            ("Floor", " ".join(f"{each:2}" for each in now.floor), "from the left, 0 to 99")
        )
    if now.bumpers:
        rows.append(("Bumpers", ", ".join(map(_pressed, now.bumpers)), "in the profile's order"))
    if now.on_mine is not None:
        rows.append(("Mine", "yes" if now.on_mine else "no", ""))
    if now.button is not None:
        rows.append(("Button", _pressed(now.button), ""))
    if now.battery_v is not None:
        rows.append(("Battery", f"{now.battery_v:.1f} V", ""))
    return rows or [("Sensors", "the profile has none", "")]


def _pressed(is_pressed: bool) -> str:
    return "pressed" if is_pressed else "free"
