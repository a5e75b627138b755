"""What the page's buttons do, without a browser."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridbot
from gridbot import Field
from gridbot._games.boat.formats import parse_field
from gridbot._text.reader import Text
from gridbot._web import actions
from gridbot._web.actions import radars
from support.cli import EXAMPLES
from support.web_edits import FILES, START, checked, random_edit

BOAT = {"field": "0", "route": "", "tool": "route", "width": "40", "height": "40", "radars": ""}
BOAT |= {"planned": ""}
SAPPER = {"trail": "", "mines": "", "rescue": "", "tool": "trail", "best": "", "reading": "edges"}
CHIPS = dict.fromkeys(["game", "first", "second", "hints", "player"], "")
CHIPS |= {"size": "2", "seed": "1", "jury": "page", "deductions": "on"}
PYTHON = {"script": "", "world": "...\nS.*\n", "tool": "walls", "pace": "1000", "editing": "on"}


def perform(action, work, events=None, **request):
    events = [] if events is None else events
    page = actions.Page(lambda event, data: events.append((event, json.loads(data))), None)
    return json.loads(actions.perform(action, json.dumps({"work": work, **request}), page))


def after(action, work, **request):
    reply = perform(action, work, **request)
    return work | (reply["document"]["values"] if "document" in reply else reply["changes"])


def caption(action, work):
    return perform(action, work)["view"]["story"]["caption"]


def test_a_claim_of_no_solution_is_judged_and_a_plan_stands_beside_the_route():
    closed = BOAT | {"field": (EXAMPLES / "boat-no-solution.dat").read_text(), "route": "N 0 1"}
    planned = after("boat.plan", closed)
    assert planned["route"] == "N 0 1"
    assert perform("boat.view", planned)["view"]["best"] == "No solution\n"
    assert perform("boat.view", planned | {"field": "0"})["view"]["best"] == ""
    assert "There is no route" in caption("boat.view", after("boat.take_best", planned))
    assert "is wrong" in caption("boat.view", BOAT | {"route": "No solution"})


@pytest.mark.parametrize(("page", "blank"), [("boat", BOAT), ("sapper", SAPPER)])
def test_after_any_edits_the_verdict_is_the_command_lines(page, blank, tmp_path):
    verdicts = []
    for seed in range(10):
        chance, work = random.Random(seed), blank | START[page]
        options = ["--trail", "cells"] if page == "sapper" and seed % 2 else []
        work |= {"reading": "cells" if options else "edges"}
        for _ in range(12):
            kind, name, value = random_edit(page, work, chance)
            if kind == "type":
                work |= {name: value}
            else:
                clicked = perform(f"{page}.point", work | {"tool": name}, start=value, end=value)
                work |= clicked.get("changes", {})
            view = perform(f"{page}.view", work)["view"]
            if view["valid"] is None:
                assert not work[FILES[page][1]].strip()
                continue
            files = [perform(f"{page}.save_file", work, value=box) for box in FILES[page]]
            verdicts.append(checked(page, [f["download"] for f in files], tmp_path, *options))
            assert view["valid"] == verdicts[-1] != view["story"]["failed"], (seed, work)
    assert min(verdicts.count(True), verdicts.count(False)) > 15


CELLS = st.tuples(st.integers(0, 6), st.integers(0, 4))


@settings(max_examples=50)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=12), st.tuples(*[st.integers(2, 9)] * 2))
def test_no_drag_makes_a_field_illegal_or_loses_a_radar(drags, size):
    field, text = Field(size=(7, 5)), "Harbour\nsize 7 5\n0 # count\n"

    def read(changed):
        assert "Harbour" in changed and "# count" in changed
        return parse_field(Text("Field", changed))

    for start, end in drags:
        added = start not in radars.drag_points(field)
        text = radars.dragged(text, field, start, end)
        before, field = field, read(text)
        assert len(field.radars) == len(before.radars) + added and field.size == (7, 5)
        assert sum(a != b for a, b in zip(before.radars, field.radars, strict=False)) <= 1 - added
        others = [radar for radar in field.radars if (radar.x, radar.y) != end]
        assert read(radars.without(text, field, end)) == Field(others, (7, 5))
    kept = [(r.x, r.y) for r in field.radars if r.x < size[0] and r.y < size[1]]
    resized = read(radars.resized(text, field, size))
    assert ([(r.x, r.y) for r in resized.radars], resized.size) == (kept, size)


def test_on_a_smaller_field_each_radar_keeps_its_own_comment():
    work = BOAT | {"field": "2\n30 30 30 31 # far\n5 5 5 9 # near\n", "width": "8", "height": "8"}
    reply = perform("boat.resize", work)
    assert reply["changes"]["field"] == "size 8 8\n1\n# far\n5 5 5 7 # near\n"
    assert reply["notice"].startswith("2 radars did not fit")


def test_the_tip_of_a_beam_is_dragged_and_a_radar_is_erased():
    work = BOAT | {"field": "2\n5 5 5 8\n20 20 20 20", "tool": "radars"}
    work = after("boat.point", work, start=(5, 8), end=(39, 3))
    assert work["field"] == "2\n5 5 10 3\n20 20 20 20\n"
    assert (
        after("boat.point", work | {"tool": "erase"}, start=(5, 5))["field"] == "1\n20 20 20 20\n"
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


def test_a_move_past_the_limit_loses():
    work = after("chips.view", CHIPS)
    for _ in range(13):
        work = after("chips.move", work, value="1 U")
    assert perform("chips.view", work)["view"]["summary"].startswith("Wrong Answer. More than 12")
    assert "is over" in perform("chips.move", work, value="1 U")["error"]


def test_a_game_with_no_seed_gets_one_at_its_first_move_and_keeps_it():
    work = after("chips.move", CHIPS | {"seed": "", "size": "9"}, value="1 U")
    assert after("chips.move", work, value="2 L")["seed"] == work["seed"] != ""


@pytest.mark.parametrize("n", [2, 3, 7, 50])
def test_an_opened_game_has_the_seed_of_its_chips_or_of_some_that_fit(n, tmp_path):
    for seed in range(3):
        game = gridbot.ChipsGame(n, chips=gridbot.generate_chips(seed, n=n)[1])
        replies = [game.move(1, "U"), game.move(2, "L"), game.move(2, "L")]
        for transcript in (game.transcript, game.end("Wrong Answer")):
            (tmp_path / "game").write_text(str(transcript))
            work = after("chips.open_file", CHIPS, file=str(tmp_path / "game"))
            again = gridbot.ChipsGame(int(work["size"]), seed=int(work["seed"]))
            assert [again.move(1, "U"), again.move(2, "L"), again.move(2, "L")] == replies
            assert transcript.chips in (None, again.end("Wrong Answer").chips)


def test_a_click_puts_one_thing_on_a_cell_and_a_second_takes_it_off():
    walled = after("python.point", PYTHON, start=(2, 0))
    assert walled["world"] == "...\nS.#\n"
    assert after("python.point", walled, start=(2, 0))["world"] == "...\nS..\n"
    assert perform("python.point", PYTHON | {"editing": ""}, start=(2, 0)) == {}


@pytest.mark.parametrize(
    ("tool", "drawn"),
    [
        ("mines", "A room\n..* // north\nS.. // south\n"),
        ("goals", "// A room\n// north\n// south\nversion 2\n..G\nS..\n"),
        ("start", "A room\n..S // north\n... // south\n"),
    ],
)
def test_a_click_keeps_a_maps_title_and_comments(tool, drawn):
    work = PYTHON | {"world": "A room\n... // north\nS.. // south\n", "tool": tool}
    assert after("python.point", work, start=(2, 1))["world"] == drawn


def test_the_steps_that_a_script_reports_are_the_track_that_is_drawn():
    script = (
        "import gridbot, sys\nboard = gridbot.connect()\nboard.wait_for_button()\n"
        "board.go('E', 3)\nprint(board.on_mine(), end='', file=sys.stderr)"
    )
    events = []
    reply = perform("sandbox.run", PYTHON | {"script": script}, events)
    assert "finished its script" in reply["summary"] and "traceback" not in reply
    assert "".join(data for event, data in events if event == "output") == "True"
    steps = [data for event, data in events if event == "step"]
    track = [each["step"] for each in steps][-steps[-1]["kept"] :]
    story = perform("python.view", PYTHON, track=track)["view"]["story"]
    assert story["caption"].endswith("blocked once. It is at 2 0, facing east, on a mine.")
    assert "error" in perform("python.view", PYTHON, track=[[[0, 0], "<b>", False]])


@pytest.mark.parametrize(
    ("calls", "valid"), [("", False), ("paint()", True), ("paint(); 1 / 0", False)]
)
def test_a_task_is_passed_by_a_script_that_does_it_and_finishes(calls, valid):
    script = "import gridbot\nboard = gridbot.connect()\npaint = board.paint\nboard.go('E')\n"
    work, events = PYTHON | {"world": "S!", "script": script + calls}, []
    assert perform("sandbox.run", work, events)["verdict"]["valid"] is valid
    assert events[-1] == ("painted", [[1, 0]] if calls else [])
    legend = perform("python.view", work, painted=events[-1][1])["view"]["legend"]
    assert (legend != perform("python.view", work)["view"]["legend"]) is bool(calls)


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
        ("sapper.save_file", SAPPER | {"trail": "N"}, "Trail, line 1"),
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
