"""What index.html holds from the start, so that it is of use before Python has loaded."""

import re
from pathlib import Path

from gridbot import __version__
from gridbot._profiles import load_profile, shipped_profiles
from gridbot._render.pictures.boat import draw_boat
from gridbot._render.pictures.picture import scene_of
from gridbot._render.pictures.replay import player
from gridbot._web.actions import sapper
from gridbot_core import limits
from gridbot_core.rules import chips, radar

_WORLD_LINE = re.compile(r"^# World: (\S+)$", re.MULTILINE)


def contents(examples: Path) -> dict[str, object]:
    """The values that index.html and its sections show."""
    field, route = _read(examples / "BOAT.DAT"), _read(examples / "BOAT.SOL")
    worlds = {path.name: _read(path) for path in sorted(examples.glob("*.world"))}
    return {
        "version": __version__,
        "field": field,
        "route": route,
        "trail": sapper.trail_lines(examples / "input.txt"),
        "profiles": {name: load_profile(name).description for name in shipped_profiles()},
        "worlds": worlds,
        "scripts": _scripts(examples, worlds),
        "limits": limits,
        "radar": radar,
        "chips": chips,
        "player": player(scene_of(draw_boat(examples / "BOAT.DAT", examples / "BOAT.SOL"))),
    }


def _scripts(examples: Path, worlds: dict[str, str]) -> dict[str, dict[str, str]]:
    """Each example script that names a world, with that world. The shortest comes first."""
    return {
        path.name: {"script": text, "world": worlds[named[1]]}
        for path in sorted(examples.glob("*.py"), key=lambda path: path.stat().st_size)
        if (named := _WORLD_LINE.search(text := _read(path)))
    }


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
