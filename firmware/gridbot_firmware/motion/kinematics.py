"""How a robot's two motors make its moves: as the axes of a gantry, or as a pair of wheels."""

from math import pi

from gridbot_core.rules.grid import STEP
from gridbot_firmware.units import ONE


class Leg:
    """Both motors run together for their own distances. `length` is the longer of them.

    `forward` is how far that takes the robot toward whatever its sensors face. The attributes are
    in the units of units.py.
    """

    turn = 0  # what its place is scaled by, to give the angle that it turns the robot on the spot

    def __init__(self, first_mm: float, second_mm: float, forward_mm: float = 0) -> None:
        mm = max(abs(first_mm), abs(second_mm))
        self.length, self.forward = round(1000 * mm), round(1000 * forward_mm)
        self.shares = (first_mm / mm, second_mm / mm)


class Kinematics:
    track_mm = 0.0  # between the wheels, if there are wheels
    # Calibration: what the first motor's, the second motor's and a turn's distances are
    # multiplied by.
    scales = (1.0, 1.0, 1.0)

    def spin(self, quarters: float) -> Leg | None:
        """Turn clockwise on the spot."""
        return None

    def travel(self, direction: str, mm: float) -> Leg:
        raise NotImplementedError

    def shift(self, mm: float) -> Leg:
        """A little way forward or back within a cell, with no watch for obstacles."""
        return Leg(mm * self.scales[0], mm * self.scales[1])


class Axes(Kinematics):
    def travel(self, direction: str, mm: float) -> Leg:
        east, north = STEP[direction]
        return Leg(east * mm * self.scales[0], north * mm * self.scales[1], mm)


class Wheels(Kinematics):
    """It always drives forward, since that is where its sensors look."""

    def __init__(self, track_mm: float) -> None:
        self.track_mm = track_mm

    def spin(self, quarters: float) -> Leg:
        left, right, turn = self.scales
        arc = quarters * pi * self.track_mm / 4 * turn
        leg = Leg(arc * left, -arc * right)
        leg.turn = round(quarters * pi / 2 * ONE / leg.length * ONE)
        return leg

    def travel(self, direction: str, mm: float) -> Leg:
        return Leg(mm * self.scales[0], mm * self.scales[1], mm)
