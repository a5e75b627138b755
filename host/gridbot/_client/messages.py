"""The board's one-word reasons, in full: the cause, then the remedy."""

from gridbot._text import hints
from gridbot_core.protocol import faults, refusals, states

# The host's own reasons, for a stored run whose log does not tell its end.
UNFINISHED = "unfinished"
UNLOGGED = "unlogged"
OUT_OF_TOUCH = "out-of-touch"  # the same, for a script whose board no longer answers

RELEASED = (
    "the port was closed for the robot to be carried back. It opens again once carry_back() has"
    " succeeded."
)

RESTARTED_BY_WATCHDOG = (
    "the firmware hung while a motor was powered, so the board's watchdog cut the motors and"
    " restarted it."
)

REFUSALS = {
    refusals.BUSY: f"the robot is running a program. {hints.STOP}",
    refusals.CELL: "this robot cannot drive cells of that size. Choose another cell size.",
    refusals.CHANGED: "the log changed while it was being read. Read it again.",
    refusals.DAMAGED: (
        "the stored file is damaged: its checksum is wrong. Store the program and run it again."
    ),
    refusals.FOREIGN: (
        "the program was stored when the board had another profile. Store it again."
    ),
    refusals.FULL: "the board has no room for more of this field or program. Make it smaller.",
    refusals.IDLE: "the board has had no run since it started.",
    refusals.INTERRUPTED: "a Ctrl-C reached the board in the middle of a request. Try again.",
    refusals.MEMORY: (
        "the board ran out of memory. It restarts once this program has disconnected, so try"
        " again, or use a smaller field."
    ),
    refusals.MISSING: (
        "no stored program has run on the board yet. If one is stored, press the board's button"
        f" to run it. {hints.STORE}"
    ),
    refusals.NEWER: (
        "the stored file comes from a newer gridbot. Upgrade gridbot on this computer."
        f" {hints.FLASH}"
    ),
    refusals.NO_GAME: "the board has no game of chips in progress. Start a new one.",
    refusals.OWNED: (
        f"the robot is busy: another program is connected to it. {hints.STOP} {hints.TAKE_OVER}"
    ),
    refusals.SENSELESS: f"the board did not understand a request. {hints.FLASH}",
    refusals.STATE: "the run has been started already.",
    refusals.STORAGE: (
        "the board could not use its flash memory, which may be full. Delete some files from the"
        " board."
    ),
    refusals.TRAVEL: (
        "the stored program goes further than travel_mm in the board's present profile allows."
        " Store it again."
    ),
    refusals.UNKNOWN: f"the board's firmware does not know this request. {hints.FLASH}",
    refusals.USB_ONLY: "the board does this only over USB. Plug it in, and use its USB port.",
    faults.NO_LINE_SENSORS: (
        "this robot cannot follow lines, since its profile has no [line] table with two floor"
        " sensors. Add one and flash the board again, or run without following lines."
    ),
    faults.LINE_UNCALIBRATED: (
        f"the floor sensors have not been calibrated for lines. {hints.CALIBRATE_FLOOR}"
    ),
    faults.LINE_CELL: (
        f"the cells are too small for this robot to follow lines. {hints.SHOW_SMALLEST_CELL}"
    ),
    faults.BATTERY_OFF: "the motors' battery is switched off, or missing. Switch it on.",
    faults.BATTERY_FLAT: "the motors' battery is flat. Charge or change it.",
    faults.BATTERY_HIDDEN: (
        "the USB cable hides the battery, which may be flat. Unplug it, and press the button again."
    ),
}

# What a robot sets out in spite of.
WARNINGS = {
    faults.BATTERY_HIDDEN: (
        "the battery gives no more than the USB cable, so it cannot be measured, and may be flat."
        " The robot checks it when it starts a run without the cable."
    ),
    faults.GYRO_MISSING: (
        "the gyro does not answer, so the robot steers by its wheels alone. Check its wires and the"
        " profile's [gyro] table, or set gyro = false in the profile."
    ),
    faults.GYRO_UNSETTLED: (
        "the robot has not stood still since it started, so its gyro cannot be used, and it steers"
        " by its wheels alone. Leave it untouched for a second before a run."
    ),
    faults.MINES_UNCALIBRATED: (
        "the floor sensors have not been calibrated, so they can only guess what a mine looks like."
        f" {hints.CALIBRATE_FLOOR}"
    ),
}

# Stops that nobody asked for.
FAULTS = {
    states.BY_CRASH: (
        "the firmware crashed, and has started again. To see the details, watch `mpremote repl`"
        " while it happens"
    ),
    states.BY_INTERRUPT: (
        "a Ctrl-C (byte 0x03) reached the board, and the firmware has started again. Look for noise"
        " on the line, or another program on the port"
    ),
    states.BY_RADIO: (
        "its Wi-Fi radio blocked the board for too long, so the motors were cut. Move it nearer to"
        " the access point, or use a quieter network"
    ),
    states.BY_STORAGE: "the board could not use its flash memory. Store the program again",
    OUT_OF_TOUCH: "the board did not say how its script ended",
    UNFINISHED: "its log is unfinished, so it lost power or was restarted during the run",
    UNLOGGED: "the board could not write its log, since its flash memory is full or faulty",
}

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

# A status names one of these after BY_FAULT.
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
        "the robot felt a lift, or all its floor sensors read dark. If nobody lifted it, look for a"
        " step in the floor or a large dark patch."
    ),
    faults.SKID: (
        "the robot did not move as its wheels did. It was held or pushed, or ran into something"
        " that it did not sense. If only an uneven floor shook it, set gyro.ignore_jolts = true"
        " in the profile."
    ),
    faults.UNSURE: (
        "the robot has gone too far among walls without meeting one to be sure of its cell."
        " Calibrating it helps, and so do larger cells, a gyro, or a grid of tape."
    ),
    faults.WALL_TOO_NEAR: (
        "the robot met something inside its own cell, so it was moved, or something stands there."
        " Check that the cells are the size that it was given, and set it down in the middle of"
        " the first one, square to the walls."
    ),
}
