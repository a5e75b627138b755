"""The Python page, but for running a script. Its work is a `script` and a `world`, as text.

Each file beside the script is a value such as `file:helpers.py`. `file` names the one on show.
"""

import re
from contextlib import suppress
from pathlib import Path

from gridbot._client.board import Board
from gridbot._client.results import ScriptResult
from gridbot._client.scripts.source import read_script
from gridbot._errors import InputError
from gridbot._games.world import edit
from gridbot._games.world.formats import world_file_text
from gridbot._games.world.model import KINDS, World, read_world
from gridbot._games.world.track import Track
from gridbot._render.pictures.world import draw_world
from gridbot._text.quoting import quoted
from gridbot._web.actions.boxes import file_text, lines_of
from gridbot._web.actions.request import Page, Reply, Request, Work, opened, view_of
from gridbot_core.protocol import states

SCRIPT_NAME = "script.py"

_FILE = "file:"
_FILE_NAME = re.compile(r"\w[\w. -]{0,39}")
# A line with a letter that is not one of a map's signs, and with no wall of a maze.
_TITLE = re.compile(r"(?!\W*version\W)[^|]*[^\W\d_gmosx][^|]*", re.IGNORECASE)


def view(request: Request) -> Reply:
    world, title = world_of(request.work), "World, on the board" if request.value else "World"
    picture = draw_world(world, request.track, title=title, painted=request.painted)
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
    work = request.work
    if request.value == "script":
        script = file_text(read_script(request.file))
        return opened(request.file, script=script, world=work["world"])
    files = {_FILE + name: text for name, text in files_of(work).items()}
    return opened(request.file, script=work["script"], world=_map_text(request.file), **files)


def add_file(request: Request) -> Reply:
    """The file that was opened, or an empty one that `value` names."""
    key = _FILE + _checked_name(request.file or request.value)
    if key in request.work:
        raise InputError(f"there is a {key.removeprefix(_FILE)} already. Remove that one first.")
    text = file_text(read_script(request.file)) if request.file else ""
    return Reply(changes={key: text, "file": key})


def save_file(request: Request) -> Reply:
    work = request.work
    if request.value == "world":
        return Reply(download=("map.world", work["world"]))
    if work.get("file", "") in work and work["file"].startswith(_FILE):
        return Reply(download=(work["file"].removeprefix(_FILE), work[work["file"]]))
    return Reply(download=(SCRIPT_NAME, work["script"]))


def world_of(work: Work) -> World:
    return World.parse(work["world"], "World")


def files_of(work: Work) -> dict[str, str]:
    """The files beside the script, by their names."""
    files = {key.removeprefix(_FILE): text for key, text in work.items() if key.startswith(_FILE)}
    return {_checked_name(name): text for name, text in files.items()}


def write_files(work: Work, folder: str) -> None:
    for name, text in files_of(work).items():
        Path(folder, name).write_text(text, encoding="utf-8", errors="replace")


def show_step(page: Page, board: Board, track: Track) -> None:
    page.tell("painted", list(board.painted))
    page.tell("step", {"step": track.last, "kept": len(track.steps())})


def ending(page: Page, board: Board, result: ScriptResult) -> Reply:
    page.tell("painted", list(board.painted))
    reply = Reply(summary=str(result))
    if result.traceback:
        reply["traceback"] = result.traceback
    if board.world and (board.world.goals or board.world.marks) and (verdict := board.verdict):
        passed = verdict.passed and result.outcome == states.FINISHED
        summary = f"{'Passed' if passed else 'Not passed'}. {verdict}"
        reply["verdict"] = {"summary": summary, "valid": passed}
    return reply


def _checked_name(name: str) -> str:
    if name == SCRIPT_NAME or not _FILE_NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot be the name of another file. Use up to 40 letters, digits,"
            " dots and dashes, as in helpers.py or route.txt."
        )
    return name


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
