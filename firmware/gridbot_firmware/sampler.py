"""Reads a robot with motors into one sample, and leaves no garbage."""

from struct import pack_into

from gridbot_core.limits import MAX_FLOOR_READING, MAX_FLOOR_SENSORS
from gridbot_core.protocol.sample_lines import (
    FLOOR_AT,
    HEAD,
    MOTOR,
    MOTOR_BYTES,
    MOTORS_AT,
    NO_BYTE,
    NO_RATE,
    NO_WORD,
    POSE,
    POSE_AT,
    SENSORS,
    SENSORS_AT,
)
from gridbot_firmware.units import QUARTER_TURN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.motion.robot import Robot

_DUTY_PERCENT = 655


class Sampler:
    def __init__(self, robot: "Robot") -> None:
        self._robot, drivers = robot, robot.drivers
        self._gyro, self._battery = drivers.get("gyro"), drivers.get("battery")
        self._sonar = drivers.get("sonar")
        self._floor: Any = drivers.get("line")
        self._readings = bytearray([NO_BYTE] * MAX_FLOOR_SENSORS)
        self._sensors: int = self._floor.count if self._floor else 0
        self._sensor, self._unread = 0, self._sensors  # the next, and how many are due
        self._is_timed = self._floor and self._floor.kind == "timed"

    def read_floor(self, has_time: bool) -> bool:
        """Read the floor sensors for the next sample. True if this is to be called again.

        A timed one takes up to 1 ms, so a call reads only one. Short of time, they take turns.
        """
        while self._unread > (self._sensors - 1 if self._is_timed and not has_time else 0):
            self._readings[self._sensor] = self._floor.read(self._sensor, MAX_FLOOR_READING)
            self._sensor = (self._sensor + 1) % self._sensors
            self._unread -= 1
            if self._is_timed:
                return True
        return False

    def pack(self, samples: bytearray, at: int, now: int, run: int) -> None:
        drive: Any = self._robot.drive
        estimate, motors = drive.estimate, drive.motors
        pack_into(HEAD, samples, at, now & 0x3FFFFFFF, run & 255, drive.cell_mm)
        if estimate:
            pack_into(
                POSE,
                samples,
                at + POSE_AT,
                estimate.east() // 100,
                estimate.north() // 100,
                estimate.bearing() % (4 * QUARTER_TURN) * 512 // (QUARTER_TURN // 32),
                min(estimate.along_error // 100, NO_WORD - 1),
                min(estimate.aside_error // 100, NO_WORD - 1),
                min(estimate.heading_error >> 7, NO_BYTE),
                estimate.corrections & 255,
            )
        else:
            east, north = motors.travel[0] // 100, motors.travel[1] // 100
            pack_into(POSE, samples, at + POSE_AT, east, north, 0, NO_WORD, NO_WORD, 0, 0)
        for side in range(2):
            pack_into(
                MOTOR,
                samples,
                at + MOTORS_AT + side * MOTOR_BYTES,
                motors.target(side, drive.ramp) // 1000 & 0xFFFF,
                (NO_RATE if drive.estimated else motors.speeds[side] // 1000) & 0xFFFF,
                (motors.duties[side] + _DUTY_PERCENT // 2) // _DUTY_PERCENT,
            )
        pack_into(
            SENSORS,
            samples,
            at + SENSORS_AT,
            self._gyro.rate() if self._gyro and self._gyro.working else NO_RATE,
            min(self._sonar.range // 1000, NO_WORD) if self._sonar else NO_WORD,
            min(self._battery.millivolts(), NO_WORD) if self._battery else NO_WORD,
        )
        self._unread = self._sensors
        for index in range(MAX_FLOOR_SENSORS):
            samples[at + FLOOR_AT + index] = self._readings[index]
