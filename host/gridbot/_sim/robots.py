"""The robots that a simulated board can have: none wired, or a profile's on simulated pins."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gridbot._clock import monotonic_ms
from gridbot._games.route import Cell
from gridbot._games.world.model import THIN_WALL_MM, World
from gridbot._games.world.track import START, Track, TrackStep
from gridbot._sim.grid_drive import GridDrive
from gridbot_core.limits import CLEARANCE_MM, MAX_FLOOR_READING
from gridbot_core.protocol.calibration_messages import SURVEY
from gridbot_core.protocol.sensor_messages import FloorSensor, LineCalibration
from gridbot_core.rules.grid import DIRECTIONS
from gridbot_firmware.motion.drive import BLOCKED, MOVING
from gridbot_firmware.motion.drives.walled import WorldsMines
from gridbot_firmware.motion.robot import PICO, Robot

if TYPE_CHECKING:
    from gridbot._sim.rig import Flaws

UNWIRED = {"version": PICO["version"], "name": "sim", "button": "BOOTSEL", "drive": PICO["drive"]}

_WRAP = 2**30
_LONGEST_PASS_MS = 20
_PRESS_MS = 300
_ROUND_MM = 50


class Ticks:
    """MicroPython's `time`, as far as the firmware's clock uses it. It wraps as a Pico's does."""

    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now

    def ticks_ms(self) -> int:
        return self._now() % _WRAP

    def ticks_diff(self, later: int, earlier: int) -> int:
        return (later - earlier + _WRAP // 2) % _WRAP - _WRAP // 2


class UnwiredRobot(Robot):
    behind = False

    def __init__(self) -> None:
        super().__init__(UNWIRED, None, Ticks(monotonic_ms), self._is_pressed)
        self.world: World | None = None
        self.track = Track()
        self._last = monotonic_ms()
        self._press_waits = False
        self._pressed = False
        self._unchanged_ms = 0

    def enter(self, world: World, start: Cell = START.position) -> GridDrive:
        """Stand in a world, and go back to `start` for each run."""
        self.world, self.track.goals = world, world.goals
        self.drive = drive = GridDrive(world, self.track, start)
        self.sensors, self.senses_obstacles = [WorldsMines(drive)], True
        return drive

    def press_button(self) -> None:
        self._press_waits = True

    def pass_time(self, moving: bool) -> None:
        """Its clock is the PC's. The button's stands still while a busy PC keeps the loop waiting.

        A press, and the rest before it, would otherwise be over before the firmware had looked.
        """
        now = monotonic_ms()
        self._unchanged_ms += min(now - self._last, _LONGEST_PASS_MS)
        self._last = now
        if self._unchanged_ms >= _PRESS_MS and (self._pressed or self._press_waits):
            self._pressed, self._unchanged_ms = not self._pressed, 0
            if self._pressed:
                self._press_waits = False

    def _is_pressed(self) -> bool:
        return self._pressed


class RiggedRobot(Robot):
    """The profile's own drive. Its time runs faster or slower, to give the speed wished for."""

    def __init__(self, profile: dict[str, Any], flaws: "Flaws | None" = None) -> None:
        """With `flaws` it passes for a physical robot, and has to be calibrated as one."""
        from gridbot._sim.rig import Rig

        self.rig = Rig(profile, flaws)
        super().__init__(profile, self.rig.machine, self.rig.time, self.rig.bootsel)
        self.world: World | None = None
        self.track = Track()
        self.simulated = self.drive.exact = flaws is None
        if self.simulated:
            self.rig.flaws.gyro_noise = 0  # A bias learnt from noise leads a long script astray.
        self.behind = False  # time is still owed to it, so the loop should not sleep
        self._pace: float | None = None  # its milliseconds to one of the PC's; None is max
        self._owed_ms = 0.0
        self._last = monotonic_ms()
        self._wished_beat_us = 0
        self._looks = False
        self._has_sonar = "sonar" in profile
        if self.simulated and "line" in self.instruments:
            self._know_floor_sensors()

    def enter(self, world: World) -> None:
        """Stand at a world's start. If the profile's cells are too small there, they grow."""
        self.world, self.track.goals, self.in_a_world = world, world.goals, True
        if self.cell_mm < self.roomy_cell_mm():
            self.cell_mm = math.ceil(self.roomy_cell_mm() / _ROUND_MM) * _ROUND_MM
        self._lay_out(world, self.cell_mm)

    def roomy_cell_mm(self) -> int:
        """The smallest cell of its world in which it can turn, and its sonar hears the walls."""
        from gridbot._sim.rig.sensors import BLIND_MM

        return math.ceil(self._smallest_cell_mm() + (2 * BLIND_MM if self._has_sonar else 0))

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        if self.world and 0 < cell_mm < self._smallest_cell_mm():
            raise ValueError
        own_beat_us = super().prepare(cell_mm, beat_us)
        self.rig.put_at_start()
        floor = self.rig.world.floor
        floor.lay_grid(0)
        floor.only_a_strip = False
        self._wished_beat_us = beat_us
        self._set_pace(own_beat_us)
        if self.world:
            self._lay_out(self.world, self.drive.cell_mm)
            self.track.begin(START)
        return own_beat_us

    def follow_lines(self) -> int:
        own_beat_us = super().follow_lines()
        self.rig.world.floor.lay_grid(self.drive.cell_mm)
        self._set_pace(own_beat_us)
        return own_beat_us

    def prepare_test(self, motion: str) -> None:
        super().prepare_test(motion)
        self.rig.world.boxes = []  # It is calibrated on open floor, and a run lays its world anew.
        self.rig.world.floor.only_a_strip = motion == SURVEY

    def begin_look(self) -> None:
        super().begin_look()
        self._looks = self.motion == MOVING

    def control(self) -> bool:
        was_moving = self.motion == MOVING
        is_update = super().control()
        if was_moving and self.motion != MOVING:
            if self.world and not self._looks:
                self._add_to_track(self.motion == BLOCKED)
            self._looks = False
        return is_update

    def stop(self) -> None:
        super().stop()
        self._looks = False
        if self.world and self.drive.cell_mm:
            self._add_to_track(False)

    def press_button(self) -> None:
        self.rig.press_button(_PRESS_MS)

    def pass_time(self, moving: bool) -> None:
        now = monotonic_ms()
        elapsed, self._last = now - self._last, now
        if not moving:
            self._owed_ms = min(elapsed, _LONGEST_PASS_MS)
        elif self._pace is None:
            self._owed_ms = 2 * _LONGEST_PASS_MS
        else:
            self._owed_ms += elapsed * self._pace
        ms = min(int(self._owed_ms), _LONGEST_PASS_MS)
        self._owed_ms -= ms
        self.behind = self._owed_ms >= 1
        if ms:
            self.rig.advance(ms)

    def _set_pace(self, own_beat_us: int) -> None:
        self._pace = own_beat_us / self._wished_beat_us if self._wished_beat_us else None

    def _know_floor_sensors(self) -> None:
        """A robot with no flaws needs no calibration."""
        from gridbot._sim.rig.floor import TAPE_MM

        driver, floor = self.instruments["line"], self.rig.world.floor
        light = driver.read(0, MAX_FLOOR_READING)
        floor.patches = [(-math.inf, -math.inf, math.inf, math.inf)]
        dark = driver.read(0, MAX_FLOOR_READING)
        floor.patches = []
        sensors = [
            FloorSensor(max(round(sensor.ahead_mm), 1), round(sensor.right_mm), light, dark)
            for sensor in self.rig.floor_sensors
        ]
        driver.learn(LineCalibration(TAPE_MM, sensors).encode().split())

    def _smallest_cell_mm(self) -> float:
        walls_mm = THIN_WALL_MM if self.world and self.world.thin_walls else 0
        return 2 * self.rig.body.radius_mm + CLEARANCE_MM + walls_mm

    def _lay_out(self, world: World, cell_mm: int) -> None:
        from gridbot._sim.layout import lay_out

        lay_out(self.rig.world, world, cell_mm)

    def _add_to_track(self, blocked: bool) -> None:
        """Where the body truly is, whatever the firmware believes."""
        east, north, turned = self.rig.pose
        cell = round(east / self.drive.cell_mm), round(north / self.drive.cell_mm)
        heading = DIRECTIONS[round(turned / (math.pi / 2)) % 4]
        if not self.rig.body.faces_forward:
            heading = self.heading
        last = self.track.last
        if blocked or (cell, heading) != (last.position, last.heading):
            self.track.add(TrackStep(cell, heading, blocked))
