"""The Board page, and what the other pages do on a board. These run in the board's own worker."""

from functools import partial

from gridbot._client.board import Board
from gridbot._client.onlooker import look_at
from gridbot._client.rescue import rescue
from gridbot._client.results import ScriptResult
from gridbot._errors import InputError
from gridbot._games.boat.model import BoatCommand
from gridbot._games.chips.game import ChipsGame
from gridbot._games.runs import Progress, RunResult
from gridbot._games.sapper.formats import sapper_text
from gridbot._games.sapper.plan import SapperPlan
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import scene_of
from gridbot._web.actions import boat, chips, sapper
from gridbot._web.actions.connection import follower, open_board
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.python import SCRIPT_NAME, ending
from gridbot._web.actions.request import Reply, Request, view_of

_chips_game: ChipsGame | None = None  # the one whose jury is on the board


def greet(request: Request) -> Reply:
    with open_board(request) as board:
        return Reply(summary=describe(board))


def describe(board: Board) -> str:
    info = board.info
    robot = "Its robot is simulated." if info.simulated else f"Its cells are {info.cell_mm} mm."
    return f"The board has gridbot {info.version}, with the profile {info.profile}. {robot}"


def stop(request: Request) -> Reply:
    look_at(PagePort.name, PagePort(request.page).open(), stop=True)
    return Reply()


def log(request: Request) -> Reply:
    with open_board(request) as board:
        entry, trouble = board.log(), board.info.button_trouble
    lines = [f"The stored {entry.game} run: {entry.result}"]
    if entry.battery_v is not None:
        lines.append(f"The battery measured {entry.battery_v:.1f} V at the start.")
    if entry.replaced:
        lines.append("That was an earlier program. The one that is stored now has not run.")
    if trouble:
        lines.append(f"The last press of the button started nothing, since {trouble}")
    if entry.output:
        lines.append(f"It printed:\n{entry.output.rstrip()}")
    if isinstance(entry.result, ScriptResult) and entry.result.traceback:
        lines.append(entry.result.traceback.rstrip())
    if entry.has_reports and entry.complete:
        lines.append(f"Its reports, for the Sapper page:\n{sapper_text(entry.reports)}")
    return Reply(summary="\n".join(lines))


def run_boat(request: Request) -> Reply:
    field, route = boat.field_of(request.work), _boat_route(request)
    request.page.tell("view", view_of(draw_boat(field, route, caption="On the board")))
    with open_board(request) as board:
        run = board.run_boat(route, field, watch=follower(request.page))
    return Reply(view=view_of(draw_boat(field, route, run=run)), then="end", notice=str(run))


def store_boat(request: Request) -> Reply:
    with open_board(request) as board:
        board.store_boat(_boat_route(request), boat.field_of(request.work))
        return stored(board)


def run_sapper(request: Request) -> Reply:
    """The first robot and, if it falls silent, the best rescue."""
    page, exercise = request.page, sapper.exercise_of(request.work)
    page.tell("view", view_of(exercise.draw(run=exercise.simulate(exercise.trail))))
    watch_rescue = follower(page)

    def planned(first: RunResult, plan: SapperPlan) -> None:
        nonlocal watch_rescue
        picture = exercise.draw(plan.commands, first, sapper.simulate(tuple(plan), ()))
        watch_rescue = follower(page, lead=scene_of(picture).end - plan.length)
        page.tell("view", view_of(picture))

    def watch_second(progress: Progress) -> None:
        watch_rescue(progress)

    with open_board(request) as board:
        story = rescue(
            board,
            exercise.trail,
            mines=exercise.mines,
            trail=exercise.reading,
            watch=follower(page),
            planned=planned,
            watch_rescue=watch_second,
        )
    picture = exercise.draw(story.plan.commands if story.plan else None, story.first, story.second)
    notice = "\n".join(str(run) for run in (story.first, story.second) if run)
    return Reply(view=view_of(picture), then="end", notice=notice)


def store_sapper(request: Request) -> Reply:
    exercise = sapper.exercise_of(request.work)
    with open_board(request) as board:
        board.store_sapper(exercise.trail, mines=exercise.mines)
        return stored(board)


def run_script(request: Request) -> Reply:
    page = request.page
    with open_board(request) as board:
        output = partial(page.tell, "output")
        text = request.work["script"]
        return ending(board.run_script(text, SCRIPT_NAME, output=output, watch=follower(page)))


def store_script(request: Request) -> Reply:
    with open_board(request) as board:
        board.store_script(request.work["script"], SCRIPT_NAME)
        return stored(board)


def stored(board: Board) -> Reply:
    if not board.info.has_button:
        return Reply(notice="Stored, but the board's profile has no button to start it with.")
    advice = "Put the robot at the start, facing north, and press the board's button."
    return Reply(notice=f"Stored. {advice}")


def new_chips(request: Request) -> Reply:
    return Reply(changes=chips.fresh(_start_chips(request).transcript, "board"))


def solve_chips(request: Request) -> Reply:
    return chips.solve_in(_start_chips(request), "board")


def move_chip(request: Request) -> Reply:
    return chips.move_in(_open_chips(), request)


def answer_chips(request: Request) -> Reply:
    return chips.answer_in(_open_chips(), request)


def _start_chips(request: Request) -> ChipsGame:
    global _chips_game
    _chips_game = ChipsGame(chips.size_of(request), board=open_board(request))
    return _chips_game


def _open_chips() -> ChipsGame:
    if _chips_game is None:
        raise InputError("the board's game has ended. Press Play against the board.")
    return _chips_game


def _boat_route(request: Request) -> list[BoatCommand]:
    route = boat.route_of(request.work)
    if route is None:
        raise InputError("there is no route to send. Draw one, type one, or press Plan.")
    return route
