"""host run script"""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from types import FrameType
from typing import NoReturn

import click

import gridbot
from gridbot._cli.main import INTERRUPTED
from gridbot._cli.output import json_option, result, say, wants_json
from gridbot._cli.paths import FILE
from gridbot._cli.picture import check_track_picture, picture_option, save_picture
from gridbot._cli.running import (
    RunSettings,
    attended,
    open_board,
    report,
    report_stored,
    script_options,
    world_view,
)
from gridbot._render.live import on_terminal
from gridbot_core.protocol import states
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST

_KEPT_OUTPUT = 10_000_000  # characters, so that an endless loop cannot fill the memory
_SECONDS_TO_END = 4.0


@click.command(epilog="Example: host run script find_wall.py --port sim --world room.world")
@click.argument("file", type=FILE)
@click.option("--on-board", is_flag=True, help="Run it on the board's MicroPython, over USB.")
@script_options
@picture_option
@json_option
def run(file: str, on_board: bool, settings: RunSettings, picture: str | None) -> None:
    """Run a Python script that drives the robot, and show what it prints.

    The script runs on the PC, and its gridbot.connect() is the robot at --port.
    """
    from gridbot._client.scripts.source import Source, read_script

    check_track_picture(picture, settings.world)
    text = read_script(file)
    source = Source.check(text.content, Path(text.name).name)
    with open_board(settings) as board:
        if settings.store:
            board.store_script(source.text, source.name)
            report_stored(board, settings)
            return
        sys.path.append(str(Path(file).resolve().parent))  # for the script's own modules
        view_has_screen = board.world is not None and on_terminal() and sys.stdout.isatty()
        on_board = on_board and not board.supports(SCRIPTS_ON_HOST)
        with (
            nullcontext() if on_board else _ctrl_c_ends_it(board),
            _shown_output(at_the_end=view_has_screen or wants_json()) as output,
            attended(board, world_view(board)) as watch,
        ):
            outcome = board.run_script(
                source.text, source.name, output=output, watch=watch, on_board=on_board
            )
    report(outcome)
    if verdict := board.verdict:
        say(str(verdict))
        result(verdict=asdict(verdict))
    if picture and board.world:
        save_picture(
            picture,
            gridbot.draw_world(board.world, board.track, title=source.name, painted=board.painted),
        )
    if outcome.outcome != states.FINISHED or (verdict and not verdict.passed):
        raise click.exceptions.Exit(1)


@contextmanager
def _shown_output(*, at_the_end: bool) -> Iterator[Callable[[str], None]]:
    """Takes the script's output, and shows it as it comes or `at_the_end`."""
    stdout, kept, printed = sys.stdout, io.StringIO(), 0

    def output(text: str) -> None:
        nonlocal kept, printed
        if not at_the_end:
            stdout.write(text)
            stdout.flush()
            return
        printed += kept.write(text)
        if kept.tell() > 2 * _KEPT_OUTPUT:
            last, kept = kept.getvalue()[-_KEPT_OUTPUT:], io.StringIO()
            kept.write(last)

    try:
        yield output
    finally:
        shown = kept.getvalue()[-_KEPT_OUTPUT:]
        if omitted := printed - len(shown):
            say(f"The first {omitted:,} characters of the output are left out.")
        result(shown.expandtabs(), output=shown, output_omitted=omitted)


@contextmanager
def _ctrl_c_ends_it(board: "gridbot.Board") -> Iterator[None]:
    """A script on the PC may catch KeyboardInterrupt. Then this whole program ends without it."""

    def give_up() -> NoReturn:
        say("Error: the script did not end when it was interrupted. The robot has stopped.")
        os._exit(INTERRUPTED)

    timer = threading.Timer(_SECONDS_TO_END, give_up)
    timer.daemon = True
    handlers = {int(number): signal.getsignal(number) for number in signal.valid_signals()}
    earlier = {number: handler for number, handler in handlers.items() if callable(handler)}

    def interrupt(number: int, frame: FrameType | None) -> None:
        if not timer.ident:
            timer.start()
        with suppress(gridbot.BoardError):
            board.stop()
        earlier[number](number, frame)

    for number in earlier:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        timer.cancel()
        for number, handler in earlier.items():
            signal.signal(number, handler)
