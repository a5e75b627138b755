"""Which profile a board gets, and which do not fit it."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gridbot._errors import InputError
from gridbot._flash.errors import FlashError
from gridbot._flash.repl import Repl
from gridbot._flash.target import Target, how_to_install
from gridbot._profiles import Profile, load_profile
from gridbot._profiles.microcontrollers import CHIPS
from gridbot._text import hints
from gridbot_core import versions

OLDEST_WITH_PULSE_COUNTERS = (1, 26)  # on an ESP32
_STEPPING = "__import__('machine').mem32[0x40000000] >> 28 & 15"  # in an RP2350's CHIP_ID
_LAST_LEAKY_STEPPING = 2  # A2
_XRP_BATTERIES = ((46, 4.03), (28, 4.03))  # the pin and the divider

# The profiles of the robots that have a MicroPython of their own, by its name for the board.
_ROBOTS = {
    "SparkFun XRP Controller": "xrp",
    "SparkFun XRP Controller (Beta)": "xrp-beta",
    "Pololu 3pi+ 2040 Robot": "3pi-2040",
}
_PINS_IN_USE = {"xrp": {47: "PSRAM", **dict.fromkeys(range(26, 30), "radio")}}


def profile_for(
    target: Target, wanted: Profile | None, stored: bytes | None, say: Callable[[str], None]
) -> dict[str, Any]:
    """The profile asked for, or else the board's own, or else the bare chip's."""
    if target.processor is None:
        say(
            f"Warning: the chip is not recognised ({target.machine}), so gridbot cannot drive"
            " motors on it."
        )
    if wanted is None and stored is not None:
        profile = _kept(stored)
    else:
        wanted = wanted or load_profile("esp32" if target.processor == "ESP32" else "pico")
        _require_free_pins(target, wanted)
        profile = wanted.for_board()

    robot = _ROBOTS.get(target.board)
    if "motor_pins" in profile:
        # An unknown chip's own profile was put there by hand, and is its owner's to judge.
        if (wanted or target.processor) and (misfit := _misfit(target, profile)):
            advice = f"Its own profile is {robot}." if robot else hints.LIST_PROFILES
            raise InputError(f"{misfit} {hints.CHOOSE_PROFILE} {advice}")
    elif robot:
        say(
            f"Profile {profile['name']} only simulates a robot. To drive this {target.board},"
            f" install profile {robot}. {hints.CHOOSE_PROFILE}"
        )
    elif target.processor and (misfit := _misfit(target, profile)):
        say(f"Warning: {misfit}")
    _require_pulse_counters(target, profile)
    return profile


def _misfit(target: Target, profile: dict[str, Any]) -> str | None:
    name, chip, robot = profile["name"], profile.get("chip"), _ROBOTS.get(target.board)
    if robot and name != robot and name in _ROBOTS.values():
        return f"profile {name} is for another robot's pins. The board is: {target.machine}."
    if chip not in CHIPS or chip in _chips_of(target):
        return None
    title, processors = CHIPS[chip].title, CHIPS[chip].processors
    kind = f"the {title}" if target.processor in processors else f"an {' or '.join(processors)}"
    return f"profile {name} is for the pins of {kind}, but the board is: {target.machine}."


def _chips_of(target: Target) -> set[str]:
    """The values of a profile's `chip` that can describe this board."""
    if _ROBOTS.get(target.board) == "xrp":
        return {"rp2350b"}
    chips = {name for name, chip in CHIPS.items() if target.processor in chip.processors}
    return chips if target.has_48_pins else chips - {"rp2350b"}


def _require_free_pins(target: Target, profile: Profile) -> None:
    in_use = _PINS_IN_USE.get(_ROBOTS.get(target.board, ""), {})
    for wire in profile.wires():
        if wire.pin in in_use and profile.chip in _chips_of(target):
            raise InputError(
                f"profile {profile.name} has {wire.key} on pin {wire.pin}, which the"
                f" {target.board} needs for its {in_use[wire.pin]}. Use another pin."
            )


def _require_pulse_counters(target: Target, profile: dict[str, Any]) -> None:
    """An ESP32 only queues its interrupts, so without its counters it would lose encoder edges."""
    has_encoders = "encoder" in profile["drive"].get("left", ())
    if has_encoders and target.processor == "ESP32" and target.version < OLDEST_WITH_PULSE_COUNTERS:
        need = ".".join(map(str, OLDEST_WITH_PULSE_COUNTERS))
        raise FlashError(
            f"profile {profile['name']} has encoders, which an ESP32 can count only with"
            f" MicroPython {need} or later. {how_to_install(target.machine)}"
        )


def require_tight_inputs(repl: Repl, target: Target, profile: dict[str, Any]) -> None:
    """Erratum E9: an early RP2350's input leaks more current than a timed sensor drains."""
    timed = profile.get("line", {}).get("kind") == "timed" or "emitter" in profile.get("bumper", ())
    if timed and target.processor == "RP2350" and repl.value(_STEPPING) <= _LAST_LEAKY_STEPPING:
        raise FlashError(
            f"profile {profile['name']} has sensors that are read by timing a discharge, which this"
            " RP2350 cannot do (erratum E9). Use analog or digital floor sensors and bumper"
            " switches, or an RP2040, or an RP2350 of stepping A3 or later."
        )


def _kept(stored: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        match profile := json.loads(stored):
            case {"version": versions.PROFILE, "name": str(), "drive": {"kind": str()}}:
                # An XRP's profile from release 1.1.0 does not say that USB feeds its motors.
                battery = profile.get("battery", {})
                if (battery.get("pin"), battery.get("divider")) in _XRP_BATTERIES:
                    battery.setdefault("shares_usb", True)
                return dict(profile)
    raise FlashError(
        "the board's profile is damaged, or is from another version of gridbot."
        f" {hints.CHOOSE_PROFILE}"
    )
