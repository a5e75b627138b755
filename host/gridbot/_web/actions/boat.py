"""The Boat page. Its work is a `field` and a `route`, as the text of their files."""

import random

from gridbot._errors import InputError
from gridbot._games.boat.check import check_boat
from gridbot._games.boat.course import boat_route
from gridbot._games.boat.formats import (
    parse_field,
    parse_solution,
    read_field,
    read_solution,
    solution_text,
)
from gridbot._games.boat.generate import generate_boat
from gridbot._games.boat.model import BoatCommand, Field
from gridbot._games.boat.plan import plan_boat
from gridbot._games.route import Cell
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import Picture
from gridbot._text.reader import Text
from gridbot._web.actions import radars
from gridbot._web.actions.drawing import straights
from gridbot._web.actions.request import Handle, Reply, Request, Work, view_of
from gridbot_core.rules.grid import moved

_TIME_LIMIT = 3600  # seconds. The page has a Cancel button.


def view(request: Request) -> Reply:
    return _showing(request.work, picture(request.work))


def sail(request: Request) -> Reply:
    if not _route_text(request.work):
        raise InputError("there is no route yet. Draw one, type one, or press Plan.")
    if route_of(request.work) is not None:
        return view(request) | Reply(then="play")
    field = field_of(request.work)
    check = check_boat(field, None, time_limit=_TIME_LIMIT, progress=request.page.progress)
    return _showing(request.work, draw_boat(field, caption=check.reason))


def plan(request: Request) -> Reply:
    field = field_of(request.work)
    best = plan_boat(field, time_limit=_TIME_LIMIT, progress=request.page.progress)
    request.page.progress("Drawing the voyage")
    reply = _showing(request.work, draw_boat(field, best.commands, caption=best.reason))
    reply["changes"]["route"] = str(best)
    if best.commands:
        reply["then"] = "play"
    return reply


def generate(request: Request) -> Reply:
    count = request.number("radars", "the number of radars") if request.work["radars"] else None
    field = generate_boat(random.randrange(1_000_000), radars=count, size=_size(request))
    return Reply(changes={"field": str(field), "route": "", "tool": "route"})


def resize(request: Request) -> Reply:
    field = radars.resized(field_of(request.work), _size(request))
    return Reply(changes={"field": str(field), "route": ""})


def clear(request: Request) -> Reply:
    """Empty the route or the field, as the button's value says."""
    if request.value == "route":
        return Reply(changes={"route": "", "tool": "route"})
    return Reply(changes={"field": str(Field(size=_size(request))), "tool": "radars"})


def point(request: Request) -> Reply:
    """A click or a drag on the picture, with the tool that is chosen."""
    work, field = request.work, field_of(request.work)
    (x, y), (end_x, end_y) = request.start, request.end
    if work["tool"] == "route":
        return Reply(changes={"route": _route_to(work, field, (x, y))}, then="end")
    if work["tool"] == "erase":
        return Reply(changes={"field": str(radars.without(field, (x, y)))})
    return Reply(changes={"field": str(radars.dragged(field, (x, y), (end_x, end_y)))})


def open_file(request: Request) -> Reply:
    if request.value == "field":
        return Reply(changes={"field": str(read_field(request.file)), "route": ""})
    return Reply(changes={"route": solution_text(read_solution(request.file))})


def save_file(request: Request) -> Reply:
    if request.value == "field":
        return Reply(download=("BOAT.DAT", str(field_of(request.work))))
    if request.value == "replay":
        return Reply(download=("boat.html", picture(request.work).html()))
    route = parse_solution(Text("Route", request.work["route"]))
    return Reply(download=("BOAT.SOL", solution_text(route)))


def field_of(work: Work) -> Field:
    return parse_field(Text("Field", work["field"]))


def route_of(work: Work) -> list[BoatCommand] | None:
    """None if there is none yet, or if it says that there is no solution."""
    text = _route_text(work)
    return parse_solution(text) if text else None


def picture(work: Work) -> Picture:
    route = route_of(work)
    claim = "the answer says that there is no solution. Press Sail to test that"
    caption = claim if route is None and _route_text(work) else None
    return draw_boat(field_of(work), route, caption=caption)


def _route_text(work: Work) -> Text | None:
    text = Text("Route", work["route"])
    return text if next(text.rows(), None) else None


def _size(request: Request) -> tuple[int, int]:
    return request.number("width", "the width"), request.number("height", "the height")


def _showing(work: Work, shown: Picture) -> Reply:
    field = field_of(work)
    cells = radars.drag_points(field) if work["tool"] == "radars" else []
    width, height = field.size
    return Reply(
        view=view_of(shown, (Handle(cell, draggable=True) for cell in cells)),
        changes={"width": str(width), "height": str(height)},
    )


def _route_to(work: Work, field: Field, target: Cell) -> str:
    """The route, taken on to `target`. One that has reached the goal is begun afresh."""
    route = route_of(work) or []
    cell = boat_route(route, field).corners()[-1]
    if cell == field.goal:
        route, cell = [], (0, 0)
    for direction, cells in straights(cell, target):
        cell = moved(cell, direction, cells)
        route.append(BoatCommand(direction, *cell))
    return solution_text(route)
