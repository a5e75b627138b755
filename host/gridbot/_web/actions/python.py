"""The Python page, but for running a script. Its work is a `script` and a `world`, as text."""

from gridbot._client.results import ScriptResult
from gridbot._client.scripts.source import read_script
from gridbot._errors import InputError
from gridbot._games.world.model import World, read_world
from gridbot._render.pictures.world import draw_world
from gridbot._text.reader import Text
from gridbot._web.actions.request import Reply, Request, Work, view_of

SCRIPT_NAME = "script.py"

_KINDS = ("walls", "obstacles", "mines")


def view(request: Request) -> Reply:
    return Reply(view=view_of(draw_world(world_of(request.work), request.track)))


def point(request: Request) -> Reply:
    """A click puts the chosen thing on a cell, or takes it off again."""
    kind, (x, y) = request.work["tool"], request.start
    if kind not in _KINDS:
        return Reply()
    world = world_of(request.work)
    if (x, y) == (0, 0):
        raise InputError("the robot starts on that cell. To move the start, move the map's S.")
    cells = {name: getattr(world, name) - {(x, y)} for name in _KINDS}
    if (x, y) not in getattr(world, kind):
        cells[kind] |= {(x, y)}
    return Reply(changes={"world": str(World(world.low, world.high, **cells))})


def open_file(request: Request) -> Reply:
    """A map keeps its comments, and a script with a slip in it is opened to be mended."""
    if request.value == "script":
        return Reply(changes={"script": _lines(read_script(request.file))})
    read_world(request.file)
    return Reply(changes={"world": _lines(Text.read(request.file))})


def save_file(request: Request) -> Reply:
    if request.value == "script":
        return Reply(download=(SCRIPT_NAME, request.work["script"]))
    return Reply(download=("map.world", request.work["world"]))


def world_of(work: Work) -> World:
    return World.parse(work["world"], "World")


def ending(result: ScriptResult) -> Reply:
    return Reply(summary=str(result), traceback=result.traceback)


def _lines(text: Text) -> str:
    return text.content.replace("\r\n", "\n").replace("\r", "\n")
