"""What a package holds for each problem, whatever the judge's format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._games.sapper.model import check_reading, other_reading
from gridbot._judge.export.programs import boat, chips, sapper
from gridbot._judge.problems.boat import boat_suite
from gridbot._judge.problems.chips import ChipsCase, chips_suite
from gridbot._judge.problems.sapper import sapper_suite
from gridbot._judge.suite import Case
from gridbot_core.rules import chips as chips_rules
from gridbot_core.rules.chips_solver import solve

_SAFE_STEPS = {
    "edges": "A step is safe if the first robot drove it, in either direction. Trails join "
    "where they cross or touch, but two lanes side by side do not join.",
    "cells": "A step is safe if the first robot visited both of its cells.",
}


class Test(NamedTuple):
    name: str
    input: str
    answer: str


@dataclass(frozen=True)
class Problem:
    """Its programs are functions of the module `programs.NAME`, each given as an expression."""

    name: str
    statement: str  # in Markdown, with nothing but headings, paragraphs and `code`
    tests: list[Test]  # the first is the sample
    wrong: dict[str, str] = field(default_factory=dict)
    right: str = "problem.right"
    check: str = "problem.check"
    dialogue: str = ""  # on the sample of an interactive problem: "<" is the jury, ">" the player


def boat_problem(trail: str | None) -> Problem:
    _refuse_trail(trail)
    tests = _tests(boat_suite().cases, boat.answer_to)
    wrong = _functions(boat.gives_up_early, boat.ignores_the_radars)
    return Problem("boat", _statement("boat"), tests, wrong)


def sapper_problem(trail: str | None) -> Problem:
    trail = "edges" if trail is None else trail
    check_reading(trail)
    return Problem(
        "sapper",
        _statement("sapper").format(safe_steps=_SAFE_STEPS[trail]),
        _tests(sapper_suite(trail=trail).cases, partial(sapper.answer_to, trail=trail)),
        {
            **_functions(sapper.repeats_the_program),
            "takes_the_other_reading": f"(lambda: problem.right({other_reading(trail)!r}))",
        },
        right=f"(lambda: problem.right({trail!r}))",
        check=f"lambda *files: problem.check(*files, {trail!r})",
    )


def chips_problem(trail: str | None) -> Problem:
    _refuse_trail(trail)
    n, placement = 3, ((2, 2), (3, 1))
    game = chips_rules.Game(n, placement)
    lines = [f"<{game.n}"]

    def ask(chip: int, direction: str) -> bool | None:
        moved = game.move(chip, direction)
        lines.extend([f">{chips_rules.move_line(chip, direction)}", f"<{moved:d}"])
        return moved

    answer = chips_rules.answer_line(solve(game.n, ask))
    return Problem(
        "chips",
        _statement("chips"),
        _tests([ChipsCase("example", n, placement), *chips_suite().cases], chips.answer_to),
        _functions(chips.forgets_the_other_chip, chips.never_answers),
        dialogue="\n".join([*lines, f">{answer}", ""]),
    )


PROBLEMS: dict[str, Callable[[str | None], Problem]] = {
    "boat": boat_problem,
    "sapper": sapper_problem,
    "chips": chips_problem,
}


def _refuse_trail(trail: str | None) -> None:
    if trail is not None:
        raise InputError("Only the sapper has a trail.")


def _tests(cases: Iterable[Case], answer_to: Callable[[bytes], str]) -> list[Test]:
    return [Test(case.name, str(case), answer_to(str(case).encode())) for case in cases]


def _functions(*functions: Callable[[], None]) -> dict[str, str]:
    return {function.__name__: f"problem.{function.__name__}" for function in functions}


def _statement(name: str) -> str:
    return (files(__package__) / "statements" / f"{name}.md").read_text(encoding="utf-8")
