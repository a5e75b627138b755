"""A rehearsal: a robot with a seeded robot's flaws, which a host takes for a physical one."""

import math
from collections.abc import Callable
from typing import Any

from gridbot._errors import InputError
from gridbot._sim.rig import seeded_flaws
from gridbot._sim.robots import RiggedRobot
from gridbot._text import hints
from gridbot_core.protocol import calibration_messages as motions

_SLIP = 0.01
_PACE = 10  # times as fast as the robot itself would be
_COASTING_MS = 300
_SETTING_DOWN_MS = 1000
_A_MOTOR_ALONE = (motions.FIRST_MOTOR, motions.SECOND_MOTOR)


class RehearsalRobot(RiggedRobot):
    """Before each run or test motion it is carried to the start. `tell` gets where each ended."""

    def __init__(self, profile: dict[str, Any], seed: int, tell: Callable[[str], None]) -> None:
        if not profile.get("motor_pins"):
            raise InputError(
                f"the profile {profile['name']} has no motors, so there is nothing to rehearse."
                f" {hints.LIST_PROFILES}"
            )
        gyro_kind = profile.get("gyro", {}).get("kind", "lsm6dso")
        super().__init__(profile, seeded_flaws(seed, _SLIP, gyro_kind))
        self._tell = tell
        self._motion = ""  # of calibration
        self._rested_ms: float | None = None  # since a motion that has not been told of
        self._turned_mm = [0.0, 0.0]  # by each motor

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        self._tell_truth()
        if self.rig.body.lifted:
            self.rig.body.lifted = False
            self.rig.advance(_SETTING_DOWN_MS)
        own_beat_us = super().prepare(cell_mm, beat_us)
        self._pace, self._motion, self._turned_mm = _PACE, "", [0.0, 0.0]
        return own_beat_us

    def follow_lines(self) -> int:
        own_beat_us = super().follow_lines()
        self._pace = _PACE
        return own_beat_us

    def prepare_test(self, motion: str) -> None:
        super().prepare_test(motion)
        self._motion = motion
        self.rig.body.lifted = motion in _A_MOTOR_ALONE and self.rig.body.faces_forward

    def pass_time(self, moving: bool) -> None:
        before_us = self.rig.chip.now_us
        super().pass_time(moving)
        ms = (self.rig.chip.now_us - before_us) / 1000
        for index, motor in enumerate(self.rig.motors):
            self._turned_mm[index] += motor.speed * ms / 1000
        if moving:
            self._rested_ms = 0
        elif self._rested_ms is not None:
            self._rested_ms += ms
            if self._rested_ms >= _COASTING_MS:
                self._tell_truth()

    def _tell_truth(self) -> None:
        if self._rested_ms is not None:
            self._rested_ms = None
            self._tell(self._truth())

    def _truth(self) -> str:
        east, north, heading = self.rig.pose
        if self.rig.body.lifted:
            side, mm = max(zip(("left", "right"), self._turned_mm, strict=True), key=_size)
            return f"The {side} wheel turned {'forward' if mm > 0 else 'backward'}."
        if self.rig.body.faces_forward:
            text = (
                f"It is truly {round(north)} mm ahead of the start and {round(east)} mm to the"
                f" right, and has turned {round(math.degrees(heading), 1):zg} degrees."
            )
        else:
            text = f"It is truly {round(east)} mm east of the start and {round(north)} mm north."
        if self._motion:
            return text
        x, y = east / self.drive.cell_mm, north / self.drive.cell_mm
        return f"{text} In cells, that is {x:z.2f} {y:z.2f}."


def _size(wheel: tuple[str, float]) -> float:
    return abs(wheel[1])
