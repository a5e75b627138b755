"""A scene for the player in the folder `player`: as one HTML file, or in parts for the app."""

import re
from importlib.resources import files
from typing import Any

from gridbot._render.pictures.markup import escape, shifted, svg, tag
from gridbot._render.pictures.scene import GLOW, Scene
from gridbot._render.templates import render

_SINGULAR = {"steps": "step", "moves": "move"}
_STYLES = ("base.css", "player.css")
_MODULES = ("story.js", "drawing.js", "listing.js", "player.js")
# A page that is one file cannot import, so its modules are joined into one script.
_MODULE_SYNTAX = re.compile(r"^(import .*\n|export )", re.MULTILINE)


def replay(scene: Scene) -> str:
    """A page that needs no network."""
    scripts = (_asset(f"player/{name}") for name in _MODULES)
    return render(
        "_render/pictures/replay.html",
        player=player(scene),
        style="".join(_asset(f"player/{name}") for name in _STYLES),
        script=_MODULE_SYNTAX.sub("", "".join(scripts)),
    )


def player(scene: Scene) -> dict[str, Any]:
    """What a page that includes player.html gives it as `player`."""
    entries = (
        tag("li", svg(28, 28, shifted(14, 14, symbol), aria_hidden="true"), escape(meaning))
        for symbol, meaning in scene.layers.legend
    )
    size = scene.width, scene.height
    return {
        "title": scene.title,
        "caption": scene.captions[0] if scene.captions else scene.caption,
        "drawing": svg(*size, *scene.layers.drawing, role="img", aria_label=scene.title),
        "legend": "".join(entries),
        "story": _story(scene),
    }


def _story(scene: Scene) -> dict[str, Any]:
    """What story.js reads."""
    # A long voyage repeats a few commands, so each is written once and then named by number.
    numbers = {command: number for number, command in enumerate(dict.fromkeys(scene.commands))}
    return {
        "caption": scene.caption,
        "captions": scene.captions,
        "remarks": [remark._asdict() for remark in scene.remarks],
        "failed": scene.failed,
        "blames_command": scene.blames_command,
        "marks_finished": scene.marks_finished,
        "heading": scene.heading,
        "unit": _SINGULAR.get(scene.unit, scene.unit) if scene.end == 1 else scene.unit,
        "end": scene.end,
        "scale": scene.plot.scale,
        "origin": scene.plot.pixel((0, 0)),
        "begun": scene.begun,
        "restart": scene.restart,
        "glow": GLOW,
        "pieces": [piece._asdict() for piece in scene.pieces],
        "beams": scene.beams,
        "series": scene.series,
        "commands": list(numbers),
        "order": [numbers[command] for command in scene.commands],
    }


def _asset(name: str) -> str:
    return files("gridbot._render.pictures").joinpath(name).read_text(encoding="utf-8")
