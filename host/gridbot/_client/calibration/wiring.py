"""The wheels-up check: from each motor's run alone to the mistakes in the wiring."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridbot._text import hints

NOTHING = "nothing"
# What a person may see: which of the two moved, and whether forward.
WHEEL_SIGHTS = {
    "left-forward": (0, True),
    "left-backward": (0, False),
    "right-forward": (1, True),
    "right-backward": (1, False),
}
AXIS_SIGHTS = {"east": (0, True), "west": (0, False), "north": (1, True), "south": (1, False)}

_SIDES = ("left", "right")
_FEW = 5  # counts that a jolt can cause


class Reading(NamedTuple):
    """How both encoders changed while one motor ran. Empty if there are none."""

    counts: Sequence[int]
    edges: Sequence[int]


def mistakes(readings: Sequence[Reading], saw: Sequence[str] | None, wheeled: bool) -> list[str]:
    """Each with its remedy. Without what a person `saw`, only the encoders are judged."""
    if saw is None:
        found = [
            (f"{mistake} The fault may be in the motor instead. {hints.SAY_WHAT_MOVED}")
            for motor, reading in enumerate(readings)
            for mistake in _of_encoder(reading, motor, True)
        ]
    else:
        found = list(_seen(readings, saw, wheeled))
    return list(dict.fromkeys(found))


def _seen(readings: Sequence[Reading], saw: Sequence[str], wheeled: bool) -> Iterator[str]:
    names, sights = (_SIDES, WHEEL_SIGHTS) if wheeled else (("x", "y"), AXIS_SIGHTS)
    for motor, (reading, sight) in enumerate(zip(readings, saw, strict=True)):
        name = names[motor]
        if sight == NOTHING:
            yield (
                f"The {name} motor does not turn. Check its power and its pins in [drive.{name}]."
                " A DC motor that only hums needs a higher drive.min_duty."
            )
            continue
        moved, forward = sights[sight]
        if moved != motor:
            yield (
                f"The motors are swapped. Exchange their plugs, or their pins in"
                f" [drive.{names[0]}] and [drive.{names[1]}]."
            )
        elif not forward:
            yield f"The {name} motor is reversed. {_flip(f'drive.{name}.reverse')}"
        yield from _of_encoder(reading, moved, forward)


def _of_encoder(reading: Reading, wheel: int, forward: bool) -> Iterator[str]:
    if not reading.counts:
        return
    side, count = _SIDES[wheel], reading.counts[wheel]
    if reading.edges[wheel] <= _FEW < reading.edges[1 - wheel]:
        yield (
            "The encoders are swapped. Exchange their plugs, or drive.left.encoder and"
            " drive.right.encoder."
        )
    elif reading.edges[wheel] <= _FEW:
        yield f"The {side} encoder is dead. Check its power, and drive.{side}.encoder."
    elif abs(count) < reading.edges[wheel] / 4:
        yield f"One channel of the {side} encoder is dead. Check both pins of drive.{side}.encoder."
    elif (count > 0) != forward:
        yield f"The {side} encoder is reversed. {_flip(f'drive.{side}.encoder_reverse')}"


def _flip(key: str) -> str:
    return f"Set {key} to true in the profile, or to false if it is true now."
