"""The tests' ordeal, over as many seeds as it takes to drive a million commands."""

from collections import Counter
from collections.abc import Callable

from benchmarks.report import row
from support.cable import Cable
from support.ordeal import ordeal

COMMANDS = 1_000_000


def million_commands(folder: str, conditions: str, make_cable: Callable[..., Cable]) -> None:
    endings: Counter[str] = Counter()
    seed = commands = resumes = 0
    while commands <= COMMANDS:
        outcome = ordeal(seed, folder, 400, make_cable)
        endings[outcome.ending] += 1
        commands += outcome.commands
        resumes += outcome.resumes
        seed += 1
    row(
        f"{commands:,} commands in {endings.total():,} runs, {conditions}, simulated",
        ", ".join(f"{number:,} {ending}" for ending, number in endings.most_common()),
        "",
        f"no wrong move, {resumes:,} reconnections",
        "no wrong move, no hang",
        True,
    )
