"""host run mouse"""

import time
from collections.abc import Callable
from dataclasses import asdict, replace

import click

import gridbot
from gridbot._cli.keys import control_keys
from gridbot._cli.options import max_moves_option, positive_number
from gridbot._cli.output import json_option, result, say
from gridbot._cli.paths import FILE
from gridbot._cli.picture import picture_option, save_picture, title_of
from gridbot._cli.running import RunSettings, mouse_options, open_board, report
from gridbot._client.board import internals
from gridbot._client.driving import ScriptRobot
from gridbot._errors import RunError
from gridbot._games.verdicts import PRESENTATION_ERROR, TIME_LIMIT, RejectedError
from gridbot._games.world.mouse import Mouse
from gridbot._games.world.trip import TooManyMovesError, Trip
from gridbot._judge.command import with_absolute_paths
from gridbot._judge.folder import fresh_folder
from gridbot._judge.limits import Limits
from gridbot._judge.program import Program, readable, running
from gridbot._render.live.watch import watching
from gridbot._render.live.world import WorldView
from gridbot._render.pictures.world import draw_trip
from gridbot._text.quoting import quoted
from gridbot_core.script.board import Board

_RESET_KEY = "0"
_MAX_QUEUED_MOVES = 1000  # that a program may send without waiting for a reply
_SEARCHED_BYTES = 2**18


@click.command(
    epilog="Example: host run mouse --world maze.num --port sim -- python3 Main.py",
    context_settings={"allow_interspersed_args": False},
)
@mouse_options
@max_moves_option
@click.option(
    "--time-limit",
    type=positive_number,
    default=Limits.seconds,
    show_default=True,
    metavar="S",
    help="Seconds for which the program may leave the robot standing.",
)
@picture_option
@json_option
@click.argument("command", nargs=-1, required=True, type=FILE, metavar="-- COMMAND...")
def run(
    command: tuple[str, ...],
    settings: RunSettings,
    max_moves: int | None,
    time_limit: float,
    picture: str | None,
) -> None:
    """Let a program for mms, the micromouse simulator, drive the robot.

    A robot with a sonar finds the walls itself. For any other, they are those of --world. The
    key 0 is mms's reset button.
    """
    if settings.map is None:
        raise click.UsageError("Add --world FILE, which gives the maze's size and its goal.")
    words = with_absolute_paths(command)
    trip = Trip(settings.map, max_moves)
    with open_board(replace(settings, world=None)) as board:
        ending = _drive(board, trip, words, time_limit)
    if isinstance(ending, RejectedError):
        say(f"The program did not finish: {ending}.")
        result(reason=str(ending))
    say(str(trip.verdict))
    result(verdict=asdict(trip.verdict))
    # Most mms programs never end, so the limit on moves is no failure once the goal is reached.
    failed = not (trip.verdict.passed and isinstance(ending, TooManyMovesError | None))
    if picture:
        save_picture(picture, draw_trip(trip, title_of("Mouse", settings.world), failed=failed))
    if failed:
        raise click.exceptions.Exit(1)


def _drive(
    board: "gridbot.Board", trip: Trip, words: list[str], seconds: float
) -> RejectedError | RunError | None:
    """Run the program, and return what ended it early."""
    board.face("N")  # Any question comes now, before the program and the keys begin.
    limits = Limits(seconds, idle_seconds=seconds * 0.9)  # so that it is told about flushing
    with fresh_folder() as folder, running(words, folder, limits) as program:
        robot = ScriptRobot(internals(board), lambda _: _require_in_control(program))
        program.on_sample = robot.ready  # which raises after a stop
        looks = bool(board.info.cell_mm) and robot.has("sonar")
        if board.info.cell_mm and not looks:
            say("Note: this robot has no sonar, so the program is told of the map's walls.")
        mouse = Mouse(trip, Board(robot), looks=looks)
        try:
            with (
                control_keys(board, {_RESET_KEY: mouse.press_reset}),
                watching(WorldView(trip.world)) as show,
            ):
                _serve(program, mouse, trip, lambda: show(tuple(trip.steps)))
        except (RejectedError, RunError) as ending:
            if stopped := ending.result if isinstance(ending, RunError) else board.last_result:
                report(stopped)
            return ending
        finally:
            program.stop()
            if log := readable(program.errors).rstrip():
                say(log.expandtabs())
            if mouse.ignored:
                say(f"Note: lines such as {quoted(mouse.ignored)} are no commands of mms.")
    return None


def _require_in_control(program: Program) -> None:
    """It watches each move, where an error stops the robot."""
    if program.exit and program.exit.code:
        program.finish()
    queued = program.output[:_SEARCHED_BYTES]
    if queued.count(b"\nmove") + queued.count(b"\nturn") > _MAX_QUEUED_MOVES:
        reason = "it sends moves without waiting for the replies"
        raise RejectedError(PRESENTATION_ERROR, reason)


def _serve(program: Program, mouse: Mouse, trip: Trip, show: Callable[[], None]) -> None:
    seconds, moved_at = program.limits.seconds, time.monotonic()
    while (line := program.read_line()) is not None:
        program.check_usage()
        steps, asked_at = len(trip.steps), time.monotonic()
        if (reply := mouse.answer(line)) is not None:
            program.send(reply)
        moved_at += time.monotonic() - asked_at  # A look or a hold is not the program's time.
        if len(trip.steps) > steps:
            moved_at, program.seconds = time.monotonic(), 0
            show()
        elif time.monotonic() > moved_at + seconds:
            raise RejectedError(TIME_LIMIT, f"it left the robot standing for {seconds:g} s")
