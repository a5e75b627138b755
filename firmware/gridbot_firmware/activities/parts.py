"""The parts of the robot that a script reads or sets, whether it runs here or on the PC.

An unwired robot has them all, as a model.
"""

from gridbot_core.limits import MAX_FLOOR_READING, MAX_RANGE_MM
from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.motion.robot import Robot

_MODEL_FLOOR = 40
_MODEL_MINE = 90
_MODEL_BATTERY_MV = 6000


def names(robot: "Robot") -> list[str]:
    unwired = robot.drive.simulated
    has = (
        ("sonar", robot.can_look),
        ("mine", robot.finds_mines),
        ("button", robot.has_button),
        ("line", unwired or "line" in robot.instruments),
        ("battery", unwired or "battery" in robot.instruments),
        ("servo", unwired or robot.hardware.servo_settings),
    )
    return [name for name, present in has if present]


def read(robot: "Robot", part: str) -> list[int]:
    """The sonar gives what it heard at the last look, in mm, and the battery its millivolts."""
    if part not in names(robot):
        raise ValueError
    instrument = robot.instruments.get(part)
    if part == "sonar":
        range_mm = robot.drive.range_mm
        return [MAX_RANGE_MM if range_mm is None else min(range_mm, MAX_RANGE_MM)]
    if part == "mine":
        return [int(robot.on_mine())]
    if part == "battery":
        return [round(1000 * instrument.volts()) if instrument else _MODEL_BATTERY_MV]
    if part != "line":
        raise ValueError
    if instrument:
        return [instrument.read(index, MAX_FLOOR_READING) for index in range(instrument.count)]
    return [_MODEL_MINE if robot.on_mine() else _MODEL_FLOOR] * 2


def turn_servo(robot: "Robot", angle: int) -> int:
    """Returns the milliseconds to wait for it."""
    hardware = robot.hardware
    if not hardware.servo_settings:
        return 0
    servo = hardware.servo or load("drivers.servo").Servo(hardware.servo_settings, hardware)
    hardware.servo = servo
    ms: int = servo.turn(angle)
    return 0 if robot.simulated else ms
