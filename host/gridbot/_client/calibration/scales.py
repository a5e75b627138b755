"""From what a test motion really did to the scales that make it come out right."""

import math
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot_core.limits import MAX_SCALE, MIN_SCALE


class Scales(NamedTuple):
    """What the left wheel's (or X's), the right's (or Y's) and a turn's travel is multiplied by."""

    first: float = 1.0
    second: float = 1.0
    turn: float = 1.0

    def after_axes(self, asked_mm: float, first_mm: float, second_mm: float) -> "Scales":
        return self._replace(
            first=_corrected(self.first, asked_mm, first_mm),
            second=_corrected(self.second, asked_mm, second_mm),
        )

    def after_straight(self, asked_mm: float, ahead: float, right: float, track: float) -> "Scales":
        """Unequal wheels drive an arc, and its end point gives each wheel's true travel."""
        if ahead <= 0:
            raise InputError("the distance ahead must be above 0. If it is not, check the wiring.")
        half_turn = math.atan2(right, ahead)
        arc = math.hypot(ahead, right) * (half_turn / math.sin(half_turn) if right else 1)
        spread = half_turn * track * self.turn
        return self.after_axes(asked_mm, arc + spread, arc - spread)

    def after_spin(self, degrees: float) -> "Scales":
        return self._replace(turn=_corrected(self.turn, 360, degrees))


def _corrected(scale: float, asked: float, measured: float) -> float:
    if not (measured > 0 and MIN_SCALE <= scale * asked / measured <= MAX_SCALE):
        raise InputError(
            "that measurement is too far out to correct, so nothing was changed. It should be"
            f" near {asked:g}. Measure in millimetres and degrees, and check the profile's sizes."
        )
    return scale * asked / measured
