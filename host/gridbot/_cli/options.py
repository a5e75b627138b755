"""Options that several commands share."""

import functools
import math
import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any

import click

from gridbot._cli.output import say
from gridbot._cli.paths import FILE, OUTPUT
from gridbot._games.arguments import field_size

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def positive_number(text: str) -> float:
    """An option's type. click's own FloatRange lets "nan" through."""
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ValueError(f"{text!r} is not a number above 0.")


def numbers(shape: str) -> Callable[[str], tuple[int, ...]]:
    """An option's type: whole numbers with commas between them, in a shape such as "X,Y"."""

    def convert(text: str) -> tuple[int, ...]:
        with suppress(ValueError):
            if text.count(",") == shape.count(","):
                return tuple(map(int, text.split(",")))
        raise ValueError(f"{text!r} is not whole numbers of the form {shape}.")

    return convert


def parse_size(text: str) -> tuple[int, int]:
    """The size of a boat's field."""
    return field_size(parse_sides(text))


def parse_sides(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([0-9]{1,9})\s*[x\u00d7\u0445,]\s*([0-9]{1,9})\s*", text.lower())
    if sides is None:
        raise ValueError(f"{text!r} is not a width and a height, as in 6x6.")
    return int(sides[1]), int(sides[2])


def bundled(settings_class: type[Any], *options: Decorator, keyword: str = "settings") -> Decorator:
    """Add options to a command, which gets them as one dataclass, under that keyword."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def packed(**given: Any) -> None:
            names = [field.name for field in fields(settings_class) if field.name in given]
            settings = settings_class(**{name: given.pop(name) for name in names})
            command(**{keyword: settings}, **given)

        decorated: Command = packed
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def refuse_with_all(*names: str) -> None:
    """These options are for one board."""
    ctx = click.get_current_context()
    for name in names:
        if ctx.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--all and --{name} cannot be used together.")


PORT_HELP = "A device (/dev/ttyACM0, COM3), auto, id:SERIAL, wifi://NAME, a pyserial URL, or sim."

output_option = click.option(
    "-o", "--output", type=OUTPUT, metavar="FILE", help="Write the result to FILE."
)
world_option = click.option(
    "--world",
    type=FILE,
    metavar="FILE",
    help="A map of walls and mines for a simulated robot, and of a script's goals.",
)
port_option = click.option(
    "--port", default="auto", show_default=True, metavar="PORT", help=PORT_HELP
)
max_moves_option = click.option(
    "--max-moves",
    type=click.IntRange(1),
    metavar="N",
    help="The cells and bumps that a robot may take in a world.  [default: 10 for each of its"
    " cells, and at least 1000]",
)
seed_option = click.option(
    "--seed", type=int, metavar="S", help="The same seed gives the same exercise."
)


def chosen_seed(seed: int | None) -> int:
    if seed is None:
        seed = random.randrange(1_000_000)
        say(f"--seed {seed} makes the same exercise again.")
    return seed
