"""The Boat page. Its work is a `field` and a `route`, as the text of their files.

`planned` is the field for which Plan was last pressed.
"""

import random
from functools import lru_cache

from gridbot._errors import InputError
from gridbot._games.boat.check import BoatCheck, check_boat
from gridbot._games.boat.formats import MAX_PROGRAM_BYTES, parse_field, parse_solution
from gridbot._games.boat.generate import generate_boat
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.plan import BoatPlan, plan_boat
from gridbot._games.boat.voyage import boat_route
from gridbot._games.route import Cell
from gridbot._render.pictures.boat import draw_boat, draw_check
from gridbot._render.pictures.picture import Picture
from gridbot._text.reader import MalformedError, Text
from gridbot._text.wording import count_of
from gridbot._web.actions import radars
from gridbot._web.actions.boxes import as_saved, file_text, straights, with_lines_added
from gridbot._web.actions.request import (
    Handle,
    Page,
    Reply,
    Request,
    Verdict,
    Work,
    opened,
    view_of,
)
from gridbot_core.rules.grid import moved

_TIME_LIMIT = 3600  # seconds. The page has a Cancel button.


def view(request: Request) -> Reply:
    return _showing(request, _picture(request))


def sail(request: Request) -> Reply:
    _require_route(request.work)
    return view(request) | Reply(then="play")


def plan(request: Request) -> Reply:
    best = _best(field_of(request.work), request.page)
    request.page.progress("Drawing the voyage")
    title = "Boat: the planner's answer"
    picture = draw_boat(best.field, best.commands, title=title, caption=best.reason)
    reply = _showing(request, picture, best)
    reply["changes"]["planned"] = request.work["field"]
    return reply | Reply(then="play") if best.commands else reply


def take_best(request: Request) -> Reply:
    best = _best(field_of(request.work), request.page)
    return opened("The planner's route", field=request.work["field"], route=str(best))


def generate(request: Request) -> Reply:
    count = request.number("radars", "the number of radars") if request.work["radars"] else None
    field = generate_boat(random.randrange(1_000_000), radars=count, size=_size(request))
    return opened("Exercise", field=str(field), radars=request.work["radars"], tool="route")


def resize(request: Request) -> Reply:
    old = field_of(request.work)
    text = radars.resized(request.work["field"], old, _size(request))
    new, reply = field_of({"field": text}), Reply(changes={"field": text})
    if harmed := sum(radar not in new.radars for radar in old.radars):
        reply["notice"] = f"{count_of(harmed, 'radar')} did not fit. Undo takes the change back."
    return reply


def point(request: Request) -> Reply:
    """A click or a drag on the picture, with the tool that is chosen."""
    work, field = request.work, field_of(request.work)
    (x, y), (end_x, end_y) = request.start, request.end
    if work["tool"] == "route":
        return _route_to(work, field, (x, y))
    if work["tool"] == "erase":
        text = radars.without(work["field"], field, (x, y))
    else:
        text = radars.dragged(work["field"], field, (x, y), (end_x, end_y))
    return Reply(changes={"field": text})


def open_file(request: Request) -> Reply:
    if request.value == "field":
        text = Text.read(request.file)
        parse_field(text)
        return opened(text.name, field=file_text(text))
    text = Text.read(request.file, MAX_PROGRAM_BYTES)
    return opened(text.name, field=request.work["field"], route=file_text(text))


def save_file(request: Request) -> Reply:
    if request.value == "field":
        return Reply(download=("BOAT.DAT", request.work["field"]))
    if request.value == "replay":
        return Reply(download=("boat.html", _picture(request).html()))
    _require_route(request.work)
    return Reply(download=("BOAT.SOL", request.work["route"]))


def field_of(work: Work) -> Field:
    return parse_field(as_saved("Field", work["field"]))


def route_of(work: Work) -> list[BoatCommand] | None:
    """None if there is none yet, or if it says that there is no solution."""
    return parse_solution(as_saved("Route", work["route"])) if work["route"].strip() else None


def _require_route(work: Work) -> None:
    if not work["route"].strip():
        raise InputError("there is no route yet. Draw one, or type one.")


@lru_cache(maxsize=1)
def _best(field: Field, page: Page) -> BoatPlan:
    return plan_boat(field, time_limit=_TIME_LIMIT, progress=page.progress)


@lru_cache(maxsize=1)
def _check(field: Field, route: str, page: Page) -> BoatCheck | None:
    if not route.strip():
        return None
    try:
        answer = as_saved("Route", route)
    except MalformedError as error:
        return BoatCheck(False, str(error))
    return check_boat(field, answer, time_limit=_TIME_LIMIT, progress=page.progress)


def _picture(request: Request) -> Picture:
    field = field_of(request.work)
    check = _check(field, request.work["route"], request.page)
    return draw_check(field, check) if check else draw_boat(field)


def _size(request: Request) -> tuple[int, int]:
    return request.number("width", "the width"), request.number("height", "the height")


def _showing(request: Request, picture: Picture, best: BoatPlan | None = None) -> Reply:
    work, field = request.work, field_of(request.work)
    check = _check(field, work["route"], request.page)
    lines = [str(Verdict(check.valid, check.reason))] if check else []
    if best is None and work["planned"] == work["field"]:
        best = _best(field, request.page)
    if best is not None:
        lines.append(best.reason)
    cells = radars.drag_points(field) if work["tool"] == "radars" else []
    shown = view_of(
        picture,
        (Handle(cell, draggable=True) for cell in cells),
        summary="\n".join(lines),
        valid=check.valid if check else None,
        best="" if best is None else str(best),
    )
    width, height = field.size
    return Reply(view=shown, changes={"width": str(width), "height": str(height)})


def _route_to(work: Work, field: Field, target: Cell) -> Reply:
    """The route, taken on to `target`."""
    route = route_of(work)
    cell = boat_route(route or [], field).corners()[-1]
    if cell == field.goal or (route is None and work["route"].strip()):
        return Reply(notice="Your answer is complete. To draw another, press Clear under it.")
    added = []
    for direction, cells in straights(cell, target):
        cell = moved(cell, direction, cells)
        added.append(BoatCommand(direction, *cell))
    return Reply(changes={"route": with_lines_added(work["route"], added)}, then="end")
