"""What the page's buttons do, without a browser."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridbot
from gridbot import Field
from gridbot._web import actions
from gridbot._web.actions import radars
from support.cli import EXAMPLES

BOAT = {"field": "0", "route": "", "tool": "route", "width": "40", "height": "40", "radars": ""}
SAPPER = {"trail": "", "mines": "", "rescue": "", "tool": "trail", "best": "", "reading": "edges"}
CHIPS = dict.fromkeys(["game", "first", "second", "hints"], "")
CHIPS |= {"size": "2", "seed": "1", "jury": "page", "deductions": "on"}
PYTHON = {"script": "", "world": "...\nS.*\n", "tool": "walls", "pace": "1000"}


def perform(action, work, events=None, **request):
    events = [] if events is None else events
    page = actions.Page(lambda event, data: events.append((event, json.loads(data))), None)
    return json.loads(actions.perform(action, json.dumps({"work": work, **request}), page))


def after(action, work, **request):
    return work | perform(action, work, **request)["changes"]


def caption(action, work):
    return perform(action, work)["view"]["story"]["caption"]


def test_every_action_that_the_page_names_exists():
    page = Path(actions.__file__).parents[1] / "page"
    text = "".join(path.read_text() for path in page.rglob("*.*"))
    names = set(
        re.findall(r'"(boat|sapper|chips|board|firmware|python|sandbox)\.(?!js"|html")(\w+)"', text)
    )
    assert len(names) > 25
    for module, function in names:
        assert callable(getattr(actions.import_module(f"{actions.__name__}.{module}"), function))


def test_a_claim_of_no_solution_is_tested_only_when_asked():
    closed = BOAT | {"field": (EXAMPLES / "boat-no-solution.dat").read_text()}
    planned = after("boat.plan", closed)
    assert planned["route"] == "No solution\n"
    assert "Press Sail" in caption("boat.view", planned)
    assert "There is no route" in caption("boat.sail", planned)
    assert "is wrong" in caption("boat.sail", BOAT | {"route": "no solution"})


CELLS = st.tuples(st.integers(0, 6), st.integers(0, 4))


@settings(max_examples=50)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=12), st.tuples(*[st.integers(2, 9)] * 2))
def test_no_drag_makes_a_field_illegal_or_loses_a_radar(drags, size):
    field = Field(size=(7, 5))
    for start, end in drags:
        added = start not in radars.drag_points(field)
        before, field = field, radars.dragged(field, start, end)
        assert len(field.radars) == len(before.radars) + added
    kept = [(r.x, r.y) for r in field.radars if r.x < size[0] and r.y < size[1]]
    assert [(r.x, r.y) for r in radars.resized(field, size).radars] == kept


def test_the_tip_of_a_beam_is_dragged_and_a_radar_is_erased():
    work = BOAT | {"field": "2\n5 5 5 8\n20 20 20 20", "tool": "radars"}
    work = after("boat.point", work, start=(5, 8), end=(39, 3))
    assert work["field"] == "2\n5 5 10 3\n20 20 20 20\n"
    assert (
        after("boat.point", work | {"tool": "erase"}, start=(6, 5))["field"] == "1\n20 20 20 20\n"
    )


def test_a_long_straight_of_the_sapper_is_split_and_a_count_is_optional():
    assert after("sapper.point", SAPPER, start=(25, -1))["trail"] == "O 19\nO 6\nS 1\n"
    for typed in ("W 4\nN 2", "2\nW 4\nN 2", "w4\n\nn,2 # two"):
        saved = perform("sapper.save_file", SAPPER | {"trail": typed}, value="trail")
        assert saved["download"] == ["input.txt", "2\nW 4\nN 2\n"]


def test_the_quick_board_falls_silent_where_the_simulator_does():
    work = SAPPER | {"trail": (EXAMPLES / "sapper-mine.txt").read_text(), "mines": "12,6"}
    story = perform("sapper.view", work)["view"]["story"]
    assert (story["end"], story["failed"]) == (62, True)
    assert "the last from 9 6, and then fell silent" in story["caption"]


def test_a_move_past_the_limit_loses_and_a_game_from_a_file_is_only_watched():
    work = after("chips.view", CHIPS)
    for _ in range(13):
        work = after("chips.move", work, value="1 U")
    assert perform("chips.view", work)["view"]["summary"].startswith("Wrong Answer. More than 12")
    assert "is over" in perform("chips.move", work, value="1 U")["error"]
    opened = work | {"game": str(gridbot.Transcript(4)), "jury": "nobody"}
    assert "came from a file" in perform("chips.move", opened, value="1 U")["error"]


def test_a_click_puts_one_thing_on_a_cell_and_a_second_takes_it_off():
    walled = after("python.point", PYTHON, start=(2, 0))
    assert walled["world"] == "...\nS.#\n"
    assert after("python.point", walled, start=(2, 0))["world"] == "...\nS..\n"
    assert perform("python.point", PYTHON | {"tool": ""}, start=(2, 0)) == {}


def test_the_steps_that_a_script_reports_are_the_track_that_is_drawn():
    script = (
        "import gridbot, sys\nboard = gridbot.connect()\nboard.wait_for_button()\n"
        "board.go('E', 3)\nprint(board.on_mine(), end='', file=sys.stderr)"
    )
    events = []
    reply = perform("sandbox.run", PYTHON | {"script": script}, events)
    assert "finished its script" in reply["summary"] and not reply["traceback"]
    assert "".join(data for event, data in events if event == "output") == "True"
    steps = [data for event, data in events if event == "step"]
    track = [each["step"] for each in steps][-steps[-1]["kept"] :]
    story = perform("python.view", PYTHON, track=track)["view"]["story"]
    assert story["caption"].endswith("blocked once. It is at 2 0, facing east, on a mine.")
    assert "error" in perform("python.view", PYTHON, track=[[[0, 0], "<b>", False]])


def test_a_script_and_a_map_open_as_people_save_them(tmp_path):
    for value, text in [("script", "print('é'\nslip\n"), ("world", "// mine\nS.\n")]:
        (tmp_path / value).write_text(text, encoding="utf-16", newline="\r\n")
        opened = after("python.open_file", PYTHON, value=value, file=str(tmp_path / value))
        assert opened[value] == text


@pytest.mark.parametrize(
    ("action", "work", "complaint"),
    [
        ("boat.sail", BOAT, "There is no route yet"),
        ("boat.resize", BOAT | {"width": ""}, "The width must be a whole number"),
        ("boat.resize", BOAT | {"width": "41"}, "2 to 40 cells"),
        ("boat.generate", BOAT | {"radars": "-1"}, "radars, not -1"),
        ("sapper.view", SAPPER | {"trail": "N 1\nN 20"}, "Trail, line 2"),
        ("sapper.view", SAPPER | {"mines": "1 1\n2"}, "Mines, line 2"),
        ("sapper.view", SAPPER | {"mines": "0 0"}, "start"),
        ("sapper.view", SAPPER | {"reading": "<b>", "best": "on"}, "edges"),
        ("python.view", PYTHON | {"world": "S.\n.?"}, "World, line 2"),
        ("python.point", PYTHON, "The robot starts on that cell"),
        ("sandbox.run", PYTHON | {"script": "1\nif x"}, "script.py, line 2"),
        ("chips.view", CHIPS | {"size": "51"}, "from 2 to 50"),
        ("chips.solve", CHIPS | {"seed": "x"}, "The seed must be a whole number"),
        ("chips.save_file", CHIPS | {"game": "?"}, "a transcript starts with"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(action, work, complaint):
    reply = perform(action, work, value="replay")
    assert list(reply) == ["error"] and complaint in reply["error"]
