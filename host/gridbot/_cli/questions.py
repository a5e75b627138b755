"""Asking on the terminal, again and again until the answer makes sense."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

import click

import gridbot
from gridbot._cli.output import say
from gridbot._text.typed import typed_line

Answer = TypeVar("Answer")


def number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace("\u2212", "-"))):
            return number
    raise ValueError(f"{text!r} is not a plain number, such as 987 or -12.5.")


def agrees(preparation: str, at_end: str | None = None) -> bool:
    yes_or_no = _one_of({"y": "y", "yes": "y", "n": "n", "no": "n"})
    return ask(f"{preparation} Go? [y/n]", yes_or_no, at_end) == "y"


def choose(question: str, choices: Sequence[str]) -> str:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    menu = ", ".join(f"{number} {choice}" for number, choice in numbered.items())
    return ask(f"{question} [{menu}]", _one_of(numbered | {name: name for name in choices}))


def _one_of(meanings: dict[str, str]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text.lower() not in meanings:
            raise ValueError("Type one of the answers in the brackets.")
        return meanings[text.lower()]

    return convert


def ask(question: str, convert: Callable[[str], Answer], at_end: Answer | None = None) -> Answer:
    """`at_end` is the answer if the input has ended. Without it, that is an error."""
    while True:
        click.echo(f"{question} ", nl=False, err=True)
        line = typed_line()
        if line is None:
            say("")
            if at_end is not None:
                return at_end
            raise gridbot.InputError(
                "the input ended with no answer. To calibrate without questions, use --at-start"
                " and the options for each step."
            )
        try:
            return convert(line.strip())
        except ValueError as error:
            say(str(error))
