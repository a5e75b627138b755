"""host judge boat, sapper, chips, script and all."""

import signal
from collections.abc import Callable
from typing import cast

import click

from gridbot._cli.chips import GameSettings, game_options
from gridbot._cli.judge_class import run_class, run_contest
from gridbot._cli.judge_options import (
    ClassOptions,
    JudgeOptions,
    contest_options,
    judge_command,
    script_options,
)
from gridbot._cli.judge_program import CaseFlags, flags_by_name, run_program
from gridbot._cli.options import max_moves_option, positive_number
from gridbot._cli.output import say
from gridbot._games.chips.transcript import Transcript
from gridbot._judge.case_files import cases_by_problem
from gridbot._judge.classroom.roster import Roster
from gridbot._judge.judging import CaseResult, Judgement
from gridbot._judge.limits import Limits
from gridbot._judge.problems import PROBLEMS
from gridbot._judge.problems.boat import boat_suite
from gridbot._judge.problems.chips import chips_suite, one_game, with_jury
from gridbot._judge.problems.sapper import TRAILS, SapperCase, sapper_suite
from gridbot._judge.problems.script import script_suite
from gridbot._judge.suite import Suite
from gridbot_core.rules.chips import move_limit

_trail_option = click.option(
    "--trail",
    type=click.Choice(TRAILS),
    default="edges",
    show_default=True,
    help="What is safe: only the steps that were driven (edges), any step between two visited "
    "cells (cells), or whichever of these rules the program follows in every case (either).",
)
_idle_option = click.option(
    "--idle-limit",
    type=positive_number,
    default=Limits.idle_seconds,
    show_default=True,
    metavar="S",
    help="Seconds for which the program may be idle, neither computing nor writing.",
)


@judge_command("host judge boat -- python3 entry.py")
def boat(options: JudgeOptions) -> None:
    """Judge a program that reads BOAT.DAT or stdin, and writes BOAT.SOL or stdout."""
    _run(options, options.chosen(boat_suite(options.cases)), flags_by_name)


@judge_command("host judge sapper -- ./entry")
@_trail_option
def sapper(options: JudgeOptions, trail: str) -> None:
    """Judge a program that reads input.txt or stdin, and writes output.txt or stdout."""

    def same_case(options: JudgeOptions, failure: CaseResult) -> list[str]:
        # Under "either", a case by itself would be judged without the reading that came before.
        reading = cast(SapperCase, failure.case).trail
        flags = flags_by_name(options, failure)
        return flags if trail == "edges" else [*flags, "--trail", reading]

    _run(options, options.chosen(sapper_suite(options.cases, trail=trail)), same_case)


@judge_command("host judge chips -- python3 player.py")
@game_options
@_idle_option
def chips(options: JudgeOptions, settings: GameSettings, idle_limit: float) -> None:
    """Judge a program that plays chips on stdin and stdout.

    -n, --chips or --seed sets up one game in place of the suite. The transcript and the picture
    are of the last game played, which is the failed one if there is one.
    """
    if options.submissions and (settings.transcript or settings.picture):
        raise click.UsageError(
            "--transcript and --picture are for one game. For a class, use --report."
        )
    if not settings.sets_up_a_game:
        suite = options.chosen(chips_suite(options.cases))
    elif options.cases is None and options.case is None:
        suite = one_game(*settings.game())
    else:
        raise click.UsageError(
            "Give --cases, --case or the flags that set up one game, but only one of them."
        )

    def same_game(_: JudgeOptions, failure: CaseResult) -> list[str]:
        played = cast(Transcript, failure.record)
        cells = (f"{x},{y}" for x, y in played.chips or ())
        return ["-n", str(played.n), "--chips", ",".join(cells)]

    def keep(judgement: Judgement) -> None:
        games = [cast(Transcript, result.record) for result in judgement.results]
        settings.keep(
            cast(Transcript, judgement.failure.record) if judgement.failure else games[-1]
        )
        if judgement.accepted:
            tightest = max(games, key=lambda game: len(game.moves) / game.n)
            moves, n = len(tightest.moves), tightest.n
            say(f"The game closest to the limit took {moves} moves of {move_limit(n)}, at n = {n}.")

    with settings.jury_board() as board:
        _run(options, with_jury(suite, board), same_game, idle_limit=idle_limit, keep=keep)


@click.command(epilog="Example: host judge script flood_fill.py --worlds mazes")
@script_options
@max_moves_option
@_idle_option
def script(options: JudgeOptions, max_moves: int | None, idle_limit: float) -> None:
    """Judge a gridbot script, or a program for mms, on the task of each world."""
    suite = options.chosen(script_suite(options.cases, max_moves=max_moves))
    _run(options, suite, flags_by_name, idle_limit=idle_limit)


@click.command(epilog="Example: host judge all --submissions class --report pages")
@contest_options
@click.option(
    "--problem",
    "chosen",
    type=click.Choice(list(PROBLEMS)),
    multiple=True,
    help="A problem that was set; give each. By default, all that any program may be for.",
)
@click.option("--rejudge", is_flag=True, help="Run even the programs that have not changed.")
@_trail_option
@max_moves_option
@_idle_option
def contest(
    options: ClassOptions,
    chosen: tuple[str, ...],
    rejudge: bool,
    idle_limit: float,
    **settings: object,
) -> None:
    """Judge a class on all the problems, and give one table with totals and places."""
    roster = Roster(cast(str, options.submissions), options.coachs_files)
    cases = {} if options.cases is None else cases_by_problem(options.cases, PROBLEMS)
    problems = [PROBLEMS[name] for name in dict.fromkeys(chosen) or roster.problems or PROBLEMS]
    suites = [
        problem.suite(cases.get(problem.name), **{key: settings[key] for key in problem.settings})
        for problem in problems
    ]
    _clean_up_on_signals()
    limits = Limits(options.time_limit, idle_limit, options.memory_limit)
    if not run_contest(options, suites, roster, limits, rejudge=rejudge):
        raise click.exceptions.Exit(1)


def _run(
    options: JudgeOptions,
    suite: Suite,
    case_flags: CaseFlags,
    *,
    idle_limit: float = Limits.idle_seconds,
    keep: Callable[[Judgement], None] | None = None,
) -> None:
    """Judge and show the result. `keep` gets the judgement of a single program afterwards."""
    _clean_up_on_signals()
    limits = Limits(options.time_limit, idle_limit, options.memory_limit)
    if options.submissions is not None:
        accepted = run_class(options, suite, options.submissions, limits)
    else:
        judgement = run_program(options, suite, limits, case_flags)
        if keep:
            keep(judgement)
        accepted = judgement.accepted
    if not accepted:
        raise click.exceptions.Exit(1)


def _clean_up_on_signals() -> None:
    """A judge that is told to end must still kill the program and remove its folder."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
