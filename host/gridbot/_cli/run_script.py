"""host run script"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

import gridbot
from gridbot._cli.output import json_option, result, say, wants_json
from gridbot._cli.paths import FILE, SCRIPT
from gridbot._cli.picture import picture_option, save_picture
from gridbot._cli.running import (
    RunSettings,
    open_board,
    report,
    report_stored,
    script_options,
    world_view,
)
from gridbot._cli.script_terminal import ScriptTerminal
from gridbot._games.runs import Watch
from gridbot._render.live import on_terminal
from gridbot_core.protocol import states
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST


@click.command(epilog="Example: host run script find_wall.py --port sim --world room.world")
@click.argument("file", type=SCRIPT)
@click.option("--on-board", is_flag=True, help="Run it on the board's MicroPython, over USB.")
@click.option("--field", type=FILE, metavar="FIELD", help="Sail among the radars of this field.")
@script_options
@picture_option
@json_option
def run(
    file: str, on_board: bool, field: str | None, settings: RunSettings, picture: str | None
) -> None:
    """Run a Python script that drives the robot, and show what it prints.

    The script runs on the PC, and its gridbot.connect() is the robot at --port.
    """
    from gridbot._client.scripts.source import Source, read_script

    if (on_board or settings.store) and (field or picture):
        raise click.UsageError(
            "--field and --picture are for a script that runs on the PC, so leave out --on-board"
            " and --store."
        )
    radars = gridbot.read_field(field) if field else None
    text = read_script(file)
    source = Source.check(text.content, Path(text.name).name, Path(file).resolve().parent)
    with open_board(settings) as board:
        if settings.store:
            board.store_script(source.text, source.name, folder=source.folder)
            report_stored(board, settings)
            return
        if on_board and board.supports(SCRIPTS_ON_HOST):
            say("Note: this board is simulated on the PC, so the script runs on the PC's Python.")
            on_board = False
        has_view = bool(radars or board.world) and not on_board
        view_has_screen = has_view and on_terminal() and sys.stdout.isatty()
        view = partial(_voyage_view, board, radars) if radars else partial(world_view, board)
        terminal = ScriptTerminal(
            board, view if has_view else nullcontext, keeps_output=view_has_screen or wants_json()
        )
        with nullcontext() if on_board else terminal.ended_by_signals(), terminal.opened():
            outcome = board.run_script(
                source.text,
                source.name,
                output=terminal.output,
                watch=terminal.watch,
                on_board=on_board,
                field=radars,
                folder=source.folder,
            )
    report(outcome)
    if verdict := board.verdict:
        say(str(verdict))
        result(verdict=asdict(verdict))
    if picture:
        save_picture(picture, _draw(board, radars, outcome, source.name))
    if outcome.outcome not in (states.FINISHED, states.ARRIVED) or (verdict and not verdict.passed):
        raise click.exceptions.Exit(1)


def _track(board: "gridbot.Board") -> Sequence["gridbot.TrackStep"]:
    """By the robot's own word, which it gives in a world or without one."""
    from gridbot._client.board import internals

    return internals(board).track.steps()


@contextmanager
def _voyage_view(board: "gridbot.Board", field: "gridbot.Field") -> Iterator[Watch]:
    from gridbot._client.board import internals
    from gridbot._client.results import progress_of
    from gridbot._render.live.boat import VoyageView
    from gridbot._render.live.watch import watching

    with watching(VoyageView(field, board.world)) as show:
        try:
            yield lambda progress: show((progress, _track(board)))
        finally:
            status = internals(board).last_status()
            if status.state in (states.HIT, states.LOST):
                show((progress_of(status), _track(board)))


def _draw(
    board: "gridbot.Board", field: "gridbot.Field | None", run: "gridbot.RunResult", title: str
) -> "gridbot.Picture":
    from gridbot._games.boat.voyage import program_of

    track = board.track or _track(board)
    program = program_of(_track(board), wrecked=run.outcome in (states.HIT, states.LOST))
    if field and len(program) >= run.steps:  # The start of a very long track is forgotten.
        return gridbot.draw_boat(field, program, title=title, world=board.world)
    xs, ys = zip((0, 0), *(step.position for step in track), strict=True)
    world = board.world or gridbot.World((min(xs) - 1, min(ys) - 1), (max(xs) + 1, max(ys) + 1))
    return gridbot.draw_world(world, track, title=title, painted=board.painted)
