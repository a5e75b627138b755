"""What each fault of a drive means. The board sends only the name."""

from gridbot._text import hints
from gridbot_core.protocol import faults

_OF_A_WHEEL = {
    "stall": (
        "the {side} motor is on, but its encoder shows no movement. Free the wheel, switch the"
        " motors' battery on, and check the wires of the motor and the encoder."
    ),
    "encoder": (
        "the {side} encoder sends pulses but its count does not change, so one of its two channels"
        " is dead. Check both wires, and drive.{side}.encoder in the profile."
    ),
    "reversed": (
        "the {side} wheel counts the wrong way, so a motor or an encoder is reversed or swapped."
        f" {hints.CALIBRATE}"
    ),
    "slow": "the {side} wheel cannot keep up. Charge the battery and check for drag, or lower "
    "drive.speed_mm_s and drive.accel_mm_s2 in the profile.",
}

DRIVE_FAULTS: dict[str, str] = {
    f"{cause}-{side}": text.format(side=side)
    for cause, text in _OF_A_WHEEL.items()
    for side in ("left", "right")
} | {
    "pushed": (
        "a wheel was turned while the robot stood on its cell, so the robot may have moved. Put the"
        " robot back at the start."
    ),
    faults.BATTERY_FLAT: "the battery was flat, so the robot did not set out. Charge or change it.",
    faults.GYRO_FAILED: "the gyro stopped answering, or restarted. Check its wires and the "
    "battery.",
    faults.GYRO_DISAGREES: (
        "the gyro did not measure the turn that the wheels made. The robot was held, lifted or"
        " turned, or a wheel slips. If this happens at every turn, check gyro.reverse and"
        " drive.track_mm in the profile."
    ),
    faults.LINE_LOST: (
        "the floor sensors have lost the line. Look for tape that is missing or dirty, and check"
        " that the route stays on the grid. If the lighting has changed, calibrate the sensors"
        " again."
    ),
    faults.NO_CROSSING: (
        "the robot did not find the next crossing where it expected one. Look for tape that is"
        " missing or dirty, and check that the grid's cells are the size that the robot was given."
    ),
    faults.LIFTED: (
        "all the floor sensors read dark, so the robot was lifted, or is on a large dark patch."
    ),
}
