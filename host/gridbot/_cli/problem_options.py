"""Options that describe a problem, and that several commands share."""

import re

import click

from gridbot._games.arguments import field_size
from gridbot_core.rules.sapper import READINGS

trail_option = click.option(
    "--trail",
    type=click.Choice(READINGS),
    default="edges",
    show_default=True,
    help="What is safe: only the steps that were driven (edges), or any step between two visited"
    " cells (cells).",
)


def parse_size(text: str) -> tuple[int, int]:
    """The size of a boat's field."""
    return field_size(parse_sides(text))


def parse_sides(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([0-9]{1,9})\s*[x\u00d7\u0445,]\s*([0-9]{1,9})\s*", text.lower())
    if sides is None:
        raise ValueError(f"{text!r} is not a width and a height, as in 6x6.")
    return int(sides[1]), int(sides[2])
