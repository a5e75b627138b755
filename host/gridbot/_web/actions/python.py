"""The Python page, but for running a script. Its work is a `script` and a `world`, as text."""

import re
from contextlib import suppress

from gridbot._client.results import ScriptResult
from gridbot._client.scripts.source import read_script
from gridbot._errors import InputError
from gridbot._games.world import edit
from gridbot._games.world.formats import world_file_text
from gridbot._games.world.model import KINDS, World, read_world
from gridbot._render.pictures.world import draw_world
from gridbot._web.actions.request import Reply, Request, Work, file_text, lines_of, opened, view_of

SCRIPT_NAME = "script.py"

# A line with a letter that is not one of a map's signs, and with no wall of a maze.
_TITLE = re.compile(r"(?!\W*version\W)[^|]*[^\W\d_gmosx][^|]*", re.IGNORECASE)


def view(request: Request) -> Reply:
    picture = draw_world(world_of(request.work), request.track, painted=request.painted)
    return Reply(view=view_of(picture))


def point(request: Request) -> Reply:
    """A click puts the chosen thing on a cell, or takes it off again."""
    tool, (x, y) = request.work["tool"], request.start
    if not request.work["editing"]:
        return Reply()
    world = world_of(request.work)
    if tool in KINDS:
        changed = edit.toggled(world, tool, (x, y))
    elif tool == "start":
        changed = edit.with_start(world, (x, y))
    else:
        changed = edit.toggled_thin_wall(world, (x, y), request.side)
    if changed == world:
        return Reply()
    return Reply(changes={"world": _rewritten(request.work["world"], world, changed)})


def open_file(request: Request) -> Reply:
    """A script with a slip in it is opened to be mended."""
    if request.value == "script":
        script = file_text(read_script(request.file))
        return opened(request.file, script=script, world=request.work["world"])
    return opened(request.file, script=request.work["script"], world=_map_text(request.file))


def save_file(request: Request) -> Reply:
    if request.value == "script":
        return Reply(download=(SCRIPT_NAME, request.work["script"]))
    return Reply(download=("map.world", request.work["world"]))


def world_of(work: Work) -> World:
    return World.parse(work["world"], "World")


def ending(result: ScriptResult) -> Reply:
    return Reply(summary=str(result), traceback=result.traceback)


def _map_text(path: str) -> str:
    """The file's own words, unless it takes the file's name to tell their format."""
    world, text = read_world(path), file_text(world_file_text(path))
    with suppress(InputError):
        if World.parse(text) == world:
            return text
    return str(world)


def _rewritten(text: str, old: World, new: World) -> str:
    """Titles and comments stay in their places or, if the map changes its form, go above it."""
    lines = [line.partition("//") for line in text.splitlines()]
    before, after = str(old).splitlines(), str(new).splitlines()
    drawn = [index for index, (row, _, _) in enumerate(lines) if row.strip() in before]
    if len(before) == len(after) and [lines[index][0].strip() for index in drawn] == before:
        for index, was, now in zip(drawn, before, after, strict=True):
            row, mark, comment = lines[index]
            lines[index] = row.replace(was, now), mark, comment
        return lines_of(map("".join, lines))
    notes = (
        f"// {row}{mark}{comment}" if _TITLE.fullmatch(row) else mark + comment
        for row, mark, comment in lines
    )
    return lines_of([*filter(None, notes), *after])
