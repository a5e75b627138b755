"""One module for each kind of part that is wired to the board."""

from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.drivers.hardware import Hardware

# Each is the name of a profile's table, and of a module here with a function `make`.
SENSORS = ("bumper", "sonar", "mine")
# Likewise, but these measure the robot and its floor, and are not asked what lies in its way.
INSTRUMENTS = ("gyro", "line", "battery")


def make_sensors(
    names: "tuple[str, ...]", profile: "dict[str, Any]", hardware: "Hardware"
) -> "dict[str, Any]":
    """A board loads only the sensors that its profile has."""
    sensors = {}
    for name in names:
        if name in profile:
            sensors[name] = load("drivers." + name).make(profile[name], hardware)
    return sensors
