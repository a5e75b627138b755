"""What index.html holds from the start, so that it is of use before Python has loaded."""

import html
import json
import re
from pathlib import Path
from string import Template

from gridbot import __version__
from gridbot._profiles import load_profile, shipped_profiles
from gridbot._render.pictures.picture import scene_of
from gridbot._render.pictures.replay import player_markup, script_json, story
from gridbot._web.actions import boat, sapper
from gridbot_core.limits import MAX_CELL_MM, MAX_RADARS
from gridbot_core.rules import chips
from gridbot_core.rules.radar import MIN_SIZE, SIZE

_WORLD_LINE = re.compile(r"^# World: (\S+)$", re.MULTILINE)


def contents(sections: Path, examples: Path) -> dict[str, str]:
    """The markup for each placeholder of index.html. `sections` has a file for each page."""
    field, route = _read(examples / "BOAT.DAT"), _read(examples / "BOAT.SOL")
    values = {
        "field": html.escape(field),
        "route": html.escape(route),
        "trail": html.escape(sapper.trail_lines(examples / "input.txt")),
        "profiles": "".join(map(_profile_option, shipped_profiles())),
        **_python_page(examples),
        "least_side": MIN_SIZE,
        "most_side": SIZE,
        "most_radars": MAX_RADARS,
        "least_chips_size": chips.MIN_SIZE,
        "most_chips_size": chips.MAX_SIZE,
        "most_cell_mm": MAX_CELL_MM,
    }
    forms = map(_read, sorted(sections.glob("*.html")))
    first_scene = scene_of(boat.picture({"field": field, "route": route}))
    return {
        "version": __version__,
        "sections": Template("".join(forms)).substitute(values),
        "player": player_markup(first_scene),
        "story": script_json(story(first_scene)),
    }


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _python_page(examples: Path) -> dict[str, str]:
    """The example worlds, and each example script that names one. The shortest comes first."""
    worlds = {path.name: _read(path) for path in sorted(examples.glob("*.world"))}
    scripts = {
        path.name: {"script": text, "world": worlds[named[1]]}
        for path in sorted(examples.glob("*.py"), key=lambda path: path.stat().st_size)
        if (named := _WORLD_LINE.search(text := _read(path)))
    }
    return {
        **{name: html.escape(text) for name, text in next(iter(scripts.values())).items()},
        "scripts": "".join(_example_option(name, work) for name, work in scripts.items()),
        "worlds": "".join(_example_option(name, {"world": text}) for name, text in worlds.items()),
    }


def _example_option(name: str, work: dict[str, str]) -> str:
    return f'<option value="{html.escape(json.dumps(work))}">{html.escape(name)}</option>'


def _profile_option(name: str) -> str:
    label = f"{name}: {load_profile(name).description}"
    return f'<option value="{html.escape(name)}">{html.escape(label)}</option>'
