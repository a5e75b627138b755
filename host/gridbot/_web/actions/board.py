"""The Board page, and what the other pages do on a board. These run in the board's own worker."""

from functools import partial
from tempfile import TemporaryDirectory

from gridbot._client.board import Board, internals
from gridbot._client.log import notes
from gridbot._client.rescue import rescue
from gridbot._client.results import ScriptResult
from gridbot._errors import InputError, RunError
from gridbot._games.boat.model import BoatCommand
from gridbot._games.chips.game import ChipsGame
from gridbot._games.runs import RunResult
from gridbot._games.sapper.plan import SapperPlan
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import Picture, revised, scene_of
from gridbot._web.actions import boat, chips, sapper
from gridbot._web.actions.connection import Follower, connected, open_board
from gridbot._web.actions.python import SCRIPT_NAME, world_of, write_files
from gridbot._web.actions.recording import taken_up
from gridbot._web.actions.request import Reply, Request, View, view_of
from gridbot._web.actions.state import show_progress
from gridbot._web.actions.wording import in_the_pages_words
from gridbot_core.protocol import states

_chips_game: ChipsGame | None = None  # the one whose jury is on the board


def greet(request: Request) -> Reply:
    with connected(request) as board:
        reply = Reply(summary=describe(board))
        if board.status().state in (states.HOLDING, states.HELD):
            reply["notice"] = "An earlier run was left unfinished. Stop, or a new run, ends it."
        return reply


def describe(board: Board) -> str:
    info = board.info
    robot = "Its robot is simulated." if info.simulated else f"Its cells are {info.cell_mm} mm."
    return f"The board has gridbot {info.version}, with the profile {info.profile}. {robot}"


def log(request: Request) -> Reply:
    with connected(request) as board:
        entry = board.log()
    lines = [f"The stored {entry.game} run: {entry.result}"]
    if entry.battery_v is not None:
        lines.append(f"The battery measured {entry.battery_v:.1f} V at the start.")
    lines += notes(entry, board.info)
    if entry.output:
        lines.append(f"It printed:\n{entry.output.rstrip()}")
    if isinstance(entry.result, ScriptResult) and entry.result.traceback:
        lines.append(entry.result.traceback.rstrip())
    if entry.has_reports and entry.complete:
        lines.append(f"Its reports, for the Sapper page:\n{entry.reports_text}")
    return Reply(summary="\n".join(lines))


def last_fault(request: Request) -> Reply:
    with connected(request) as board:
        recording = board.last_fault()
    if recording is None:
        return Reply(notice="The board has no recording of a fault.")
    return taken_up(recording, "The last fault")


def run_boat(request: Request) -> Reply:
    field, route = boat.field_of(request.work), _boat_route(request)
    draw = partial(draw_boat, field, route, title="Boat, on the board")
    watch = Follower(request.page, _under_way(draw()))
    try:
        with connected(request) as board:
            run = board.run_boat(route, field, watch=watch)
    except RunError as error:
        return _failed(draw(run=error.result), error)
    return Reply(view=view_of(draw(run=run)), then="end", notice=str(run))


def store_boat(request: Request) -> Reply:
    with connected(request) as board:
        board.store_boat(_boat_route(request), boat.field_of(request.work))
        return _stored(request, board)


def run_sapper(request: Request) -> Reply:
    """The first robot and, if it falls silent, the best rescue."""
    page, exercise = request.page, sapper.exercise_of(request.work)
    draw = partial(exercise.draw, "Sapper, on the board")
    watch, draw_run = Follower(page, _under_way(draw())), partial(draw, None)

    def planned(first: RunResult, plan: SapperPlan) -> None:
        nonlocal draw_run
        draw_run = partial(draw, plan.commands, first)
        picture = draw_run(sapper.simulate(tuple(plan), ()))
        lead = scene_of(picture).end - plan.length
        watch.expect(_under_way(picture), lead)
        page.tell("view", view_of(draw_run()))
        page.tell("time", lead)

    try:
        with connected(request) as board:
            story = rescue(
                board,
                exercise.trail,
                mines=exercise.mines,
                trail=exercise.reading,
                watch=watch,
                planned=planned,
                watch_rescue=watch,
            )
    except RunError as error:
        return _failed(draw_run(error.result), error)
    picture = draw(story.plan.commands if story.plan else None, story.first, story.second)
    notice = "\n".join(str(run) for run in (story.first, story.second) if run)
    return Reply(view=view_of(picture), then="end", notice=notice)


def store_sapper(request: Request) -> Reply:
    exercise = sapper.exercise_of(request.work)
    with connected(request) as board:
        board.store_sapper(exercise.trail, mines=exercise.mines)
        return _stored(request, board)


def store_script(request: Request) -> Reply:
    with TemporaryDirectory() as folder, connected(request) as board:
        write_files(request.work, folder)
        if board.info.cell_mm:
            internals(board).bring(world_of(request.work))
        else:
            request.told.append("Note: a bare board stores no world, so its robot meets no walls.")
        board.store_script(request.work["script"], SCRIPT_NAME, folder=folder)
        return _stored(request, board)


def new_chips(request: Request) -> Reply:
    game = _start_chips(request).transcript
    return chips.document(request, "Against the board", game, jury="board", seed="")


def solve_chips(request: Request) -> Reply:
    return chips.solve_in(_start_chips(request), request, jury="board")


def move_chip(request: Request) -> Reply:
    return Reply(changes=chips.moved(_open_chips(request), request))


def answer_chips(request: Request) -> Reply:
    return Reply(changes=chips.answered(_open_chips(request), request))


def _under_way(picture: Picture) -> View:
    """The program that was sent, with no word of how a simulation of it ends."""
    caption = "The robot is shown as far as the board has reported."
    return view_of(revised(picture, caption=caption, failed=False, remarks=[]))


def _failed(picture: Picture, error: RunError) -> Reply:
    shown = revised(picture, caption=str(error.result), failed=True, remarks=[])
    return Reply(view=view_of(shown), then="end", error=in_the_pages_words(str(error)))


def _stored(request: Request, board: Board) -> Reply:
    show_progress(request.page, board.status())
    if not board.info.has_button:
        return Reply(notice="Stored, but the board's profile has no button to start it with.")
    return Reply(
        notice="Stored. Pull the cable, or press Disconnect on the Board page. Then put the robot"
        " at the start, facing north, and press the board's button."
    )


def _start_chips(request: Request) -> ChipsGame:
    global _chips_game
    _chips_game = ChipsGame(chips.next_size(request), board=open_board(request))
    return _chips_game


def _open_chips(request: Request) -> ChipsGame:
    if _chips_game is None or _chips_game.transcript != chips.transcript_of(request):
        raise InputError("the board's game has ended. Press Play against the board.")
    return _chips_game


def _boat_route(request: Request) -> list[BoatCommand]:
    route = boat.route_of(request.work)
    if route is None:
        raise InputError("there is no route to send. Draw one, or type one.")
    return route
