"""The one robot that every game sits on: a drive, sensors, a button and a light."""

from gridbot_core import versions
from gridbot_firmware.drivers import INSTRUMENTS, SENSORS, make_sensors
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.drivers.hardware import Hardware
from gridbot_firmware.drivers.panel import Panel
from gridbot_firmware.motion.drive import MOVED, MOVING, DriveError
from gridbot_firmware.motion.drives import make_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.motion.drive import Drive
    from gridbot_firmware.motion.kinematics import Leg

_SIDES = ("north", "east", "south", "west")

# What a board runs when it has been given no profile.
PICO = {
    "version": versions.PROFILE,
    "name": "pico",
    "chip": "pico",
    "led": "LED",
    "led_active_low": False,
    "button": "BOOTSEL",
    "drive": {"kind": "virtual"},
}


class Robot:
    """Built from a profile, with MicroPython's `machine` and `time` handed in.

    `bootsel` stands in for rp2.bootsel_button. Each pass of the loop calls `control`, and then
    `observe` after an update. If anything but a fault is raised, the caller must stop the robot.
    """

    in_a_world = False  # a simulated robot has been put among walls

    def __init__(
        self,
        profile: "dict[str, Any]",
        machine: "Any",
        time: "Any",
        bootsel: "Callable[[], int] | None" = None,
    ) -> None:
        # A crash or a soft reset may have left PWM running. Nothing below powers a motor.
        self.hardware = hardware = Hardware(profile, machine, time)
        hardware.make_safe()
        hardware.load_watchdog()
        if profile["version"] != versions.PROFILE:
            raise ValueError("the profile is for another version of gridbot")

        self.name: str = profile["name"]
        self.fingerprint: str = profile.get("fingerprint", "")
        self.cell_mm: int = profile.get("cell_mm", 0)
        travel = profile.get("travel_mm")
        # The room north, east, south and west of the start. Empty where there is no limit.
        self.travel_mm: list[int] = [travel[side] for side in _SIDES] if travel else []
        self.clock = Clock(time)
        self.drive: Drive = make_drive(profile["drive"], hardware)
        self.simulated = self.drive.simulated
        self.estimated = self.drive.estimated  # the position is reckoned from time alone

        self.panel = Panel(profile, hardware, bootsel)
        self.has_button = self.panel.has_button
        sensors = make_sensors(SENSORS, profile, hardware)
        self.sensors = list(sensors.values())
        # An unwired robot senses what there is to sense in its world, which may be empty.
        self.can_look = self.drive.simulated or "sonar" in profile
        self.finds_mines = self.drive.simulated or "mine" in profile
        self.senses_obstacles = "bumper" in profile or "sonar" in profile
        self.turning_circle_mm: int = profile.get("body", {}).get("turning_circle_mm", 0)
        self.heading = "N"
        self.motion = MOVED  # of the latest move, turn or look
        self.fault = ""  # that has stopped the robot and lost its position, until `prepare`
        self.chosen_light: bool | None = None  # what a script has set, in place of the blinking
        self.instruments = instruments = make_sensors(INSTRUMENTS, profile, hardware)
        sensors.update(instruments)
        self.drivers = sensors  # of both kinds, by the names of their tables
        self.drive.fit(profile, sensors)
        if "line" in instruments and instruments["line"].finds_mines:
            self.sensors.append(instruments["line"])
            self.finds_mines = True

    def prepare(self, cell_mm: int, beat_us: int) -> int:
        """See Drive.prepare. A `cell_mm` of 0 is the profile's own."""
        if self.travel_mm and cell_mm > max(self.travel_mm):
            raise ValueError
        self.stop()
        own_beat_us = self.drive.prepare(cell_mm or self.cell_mm, beat_us)
        self.heading, self.fault = "N", ""
        for sensor in self.sensors:
            sensor.prepare()
        return own_beat_us

    def follow_lines(self) -> int:
        """See Drive.follow_lines."""
        return self.drive.follow_lines()

    def prepare_test(self, motion: str) -> None:
        """One of calibration's motions begins. A simulated robot sets its floor up for it."""
        self.prepare(0, 0)

    def control(self) -> bool:
        """Go on with the move. Says whether the motors have had an update."""
        drive, now = self.drive, self.clock.now()
        try:
            is_update = drive.sense(now)
            if is_update and drive.is_slow:  # Steering cannot wait for the next.
                drive.watch()
                drive.locate()
                if self.motion == MOVING and not self.hardware.cut:
                    drive.plan(now)
                    drive.steer()
                    self.motion = drive.poll(now)
            elif self.motion == MOVING and not self.hardware.cut:
                if not drive.rolling:
                    drive.plan(now)
                self.motion = drive.poll(now)
                if drive.rolling:  # on its last ramp, so the motors have not had to wait for this
                    drive.plan(now)
        except DriveError as fault:
            self._give_up(fault)
            return False
        return is_update

    def observe(self, listen: "Callable[[], None]") -> None:
        """Read the sensors and steer by them. It takes long, so it `listen`s for a stop."""
        drive = self.drive
        if drive.is_slow:
            return  # `control` has done so.
        try:
            drive.watch()
            listen()
            drive.locate()
            listen()
            drive.steer()
        except DriveError as fault:
            self._give_up(fault)

    def begin(self, direction: str, onward: bool, now: int, due: int, paced: bool) -> None:
        self.heading, self.motion = direction, MOVING
        self.drive.begin(direction, onward, now, due, paced)

    def turn(self, direction: str, now: int) -> None:
        self.heading, self.motion = direction, MOVING
        self.drive.turn(direction, now)

    def begin_legs(self, legs: "list[Leg]", now: int, feedback: bool) -> None:
        """See MotorDrive.begin_legs."""
        drive: Any = self.drive
        self.motion = MOVING
        drive.begin_legs(legs, now, feedback)

    def begin_look(self) -> None:
        self.motion = self.drive.look(self.clock.now())

    def brake(self, now: int) -> None:
        self.drive.brake(now)

    def stop(self) -> None:
        """The one routine that stops every motor. It raises nothing but a Ctrl-C."""
        self.motion = MOVED
        try:
            self.drive.stop()
        except Exception:  # noqa: BLE001, S110 - the pins are made safe regardless
            pass
        finally:
            self.hardware.make_safe()

    def button_down(self) -> bool:
        return self.panel.button_down()

    def on_mine(self) -> bool:
        for sensor in self.sensors:  # noqa: SIM110 - a generator would take heap in each pass
            if sensor.on_mine():
                return True
        return False

    def light(self, on: bool) -> None:
        self.panel.light(on if self.chosen_light is None else self.chosen_light)

    def choose_light(self, on: bool | None) -> None:
        """Keep the light on or off. None gives it back to the firmware."""
        self.chosen_light = on
        self.light(False)

    def _give_up(self, fault: DriveError) -> None:
        self.stop()
        self.fault = self.fault or self.drive.cause_of(str(fault))
