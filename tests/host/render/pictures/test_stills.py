"""The SVG stills, read back through their own axes."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridbot
from gridbot import BoatCommand, Field, Radar
from gridbot._games.boat.voyage import boat_route
from gridbot._render.pictures.markup import BLUE, RED
from support.cli import EXAMPLES, ROOT, host

FIELD = gridbot.read_field(EXAMPLES / "BOAT.DAT")
REPORTS = gridbot.read_sapper_program(EXAMPLES / "input.txt")


class Still:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.texts = [text.text for text in self.root.iterfind(".//{*}text")]
        self.caption = self.root.findtext("{*}desc")

    def cell(self, x, y):
        """The cell at a pixel, by the numbers on the left plot's axes."""
        axes = self.root.findall(".//{*}g[@font-size='12'][@fill]")[-1]
        ticks = [t for t in axes.iterfind("{*}text") if t.text.lstrip("-").isdigit()]
        east = [(int(t.text), float(t.get("x"))) for t in ticks if t.get("text-anchor") != "end"]
        north = [(int(t.text), float(t.get("y"))) for t in ticks if t.get("text-anchor") == "end"]
        scale = (east[1][1] - east[0][1]) / (east[1][0] - east[0][0])
        row, baseline = north[0]
        place = east[0][0] + (x - east[0][1]) / scale, row - (y + 4 - baseline) / scale
        return tuple(round(value, 2) for value in place)

    def cells(self, query, attribute="d"):
        found = self.root.find(f".//*{query}").get(attribute)
        values = [float(n) for n in re.findall(r"-?[\d.]+", found)]
        return [self.cell(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]

    def piece(self, number=0):
        return self.cells(f"[@data-piece='{number}']", "transform")[0]


def boat(*lines, field=FIELD):
    program = [BoatCommand(word, int(x), int(y)) for word, x, y in map(str.split, lines)]
    return Still(gridbot.draw_boat(field, program).svg())


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("boat.svg", "show boat boat-wait.dat boat-wait.sol -o"),
        ("maze.svg", "run script flood_fill.py --port sim --world loops.world --picture"),
    ],
)
def test_the_readme_shows_what_the_product_draws_today(name, command, tmp_path):
    assert host(*command.split(), tmp_path / name, cwd=ROOT / "examples").returncode == 0
    drawn, kept = (folder / name for folder in (tmp_path, ROOT / "docs"))
    assert drawn.read_text() == kept.read_text(), f"in examples: host {command} ../docs/{name}"


def test_a_field_alone_has_its_beams_as_the_file_gives_them():
    still = Still(gridbot.draw_boat(FIELD).svg())
    for index, radar in enumerate(FIELD.radars):
        x, y, tip_x, tip_y = radar.numbers()
        assert still.cells(f"[@data-beam='{index}']") == [(x, y), (tip_x, tip_y)]
    assert {"x (east)", "y (north)", "39", "goal", "beam, turning clockwise"} <= set(still.texts)
    assert not {"route", "boat", "Commands"} & set(still.texts)


def test_a_voyage_shows_its_route_and_where_it_waits():
    plan = gridbot.plan_boat(gridbot.read_field(EXAMPLES / "boat-wait.dat"))
    still = Still(plan._repr_svg_())
    corners = still.cells(f"[@class='route'][@stroke='{BLUE}']")[:6]
    assert sorted(corners) == [(0, 0), (24, 0), (24, 39), (24, 39), (28, 0), (39, 39)]
    assert {"turns back, to wait", "28 s", "W 24 0"} <= set(still.texts)
    assert still.piece() == (39, 39)


def test_a_hit_is_drawn_at_its_instant_with_its_beam():
    # At t the boat is at (t, 0), and the tip at (4 - t, 0) on the radar's bottom side.
    still = boat("E 9 0", "N 9 9", field=Field([Radar(20, 20, 20, 25), Radar(3, 3, 5, 0)]))
    assert still.piece() == still.cells("[@data-from]", "transform")[0] == (2.5, 0)
    assert still.cells(f"[@data-beam][@stroke='{RED}']") == [(3, 3), (2.5, 0)]
    assert still.cells("[@data-beam='0']") == [(20, 20), (22.5, 25)]
    assert {"contact at 2.5 s", "beam of radar 2", "E 9 0 ◄", "never sailed"} <= set(still.texts)


@pytest.mark.parametrize(
    ("lines", "place", "why"),
    [
        (["N 0 3", "W 5 3", "N 0 9"], (0, 3), "leaves the field"),
        (["N 0 3", "E 99 3"], (39, 3), "leaves the field"),
        (["N 0 3", "E 0 3", "E 5 3"], (0, 3), "cannot stand still"),
        (["N 0 3"], (0, 3), "not at 39 39"),
    ],
)
def test_other_failures_are_marked_where_they_end(lines, place, why):
    still = boat(*lines, field=Field())
    assert still.piece() == still.cells("[@data-from]", "transform")[0] == place
    assert why in still.caption


def test_a_stopped_run_is_drawn_as_far_as_it_got():
    program = gridbot.read_boat_program(EXAMPLES / "BOAT.SOL")
    run = gridbot.RunResult("stopped", True, (5, 20), 25, 1, "stopped at 5 20")
    still = Still(gridbot.draw_boat(FIELD, program, run=run).svg())
    assert still.piece() == (5, 20)
    assert still.caption == "The simulated robot stopped at 5 20."
    assert "E 30 20 ◄" in still.texts


def test_a_long_voyage_is_a_small_file_that_lists_the_command_at_fault():
    waiting = ["E 1 0", "W 0 0"] * 5000
    still = boat(*waiting, "N 0 9", *waiting, field=Field([Radar(0, 5, 0, 5)]))
    assert {"10001", "N 0 9 ◄", "..."} <= set(still.texts)
    assert len(ElementTree.tostring(still.root)) < 30_000


def test_a_rescue_follows_the_trail():
    still = Still(gridbot.plan_sapper(REPORTS)._repr_svg_())
    corners = still.cells(f"[@class='route'][@stroke='{BLUE}']")[:4]
    assert sorted(corners) == [(-2, -1), (-2, 0), (-2, 0), (0, 0)]
    assert still.piece(0) == still.piece(1) == (-2, -1)
    assert "where it fails" not in still.texts


def test_a_wrong_answer_ends_on_the_step_that_leaves_the_trail():
    still = Still(gridbot.draw_sapper(REPORTS, [("W", 1), ("S", 3), ("W", 1)]).svg())
    assert still.piece(1) == (-1, -1)
    assert {"where it fails", "robot 2: S 3 ◄", "the rest of its route"} <= set(still.texts)


def test_the_reading_of_the_trail_decides_what_is_safe():
    lanes, across = [("N", 3), ("O", 1), ("S", 3)], [("O", 1)]
    assert "leaves the trail" in Still(gridbot.draw_sapper(lanes, across).svg()).caption
    assert "a shortest" in Still(gridbot.draw_sapper(lanes, across, trail="cells").svg()).caption


def test_the_cut_command_is_no_part_of_the_safe_trail():
    with gridbot.connect("sim") as board:
        run = board.run_sapper(REPORTS, mines=[(-3, 2)])
    still = Still(gridbot.draw_sapper(REPORTS, mines=[(-3, 2)], run=run).svg())
    assert sorted(still.cells("[@class='route']")) == [(-4, 0), (-4, 0), (-4, 2), (0, 0)]
    assert still.piece() == (-3, 2)
    assert {"blown up", "mine", "robot 1: O 2, no report ◄"} <= set(still.texts)
    assert "simulated" in still.caption


def test_a_trail_of_any_extent_keeps_to_the_page():
    still = Still(gridbot.draw_sapper([("W", 19)] * 2000).svg())
    assert still.piece()[0] == pytest.approx(-38_000, abs=1)
    assert float(still.root.get("width")) < 1000


def test_a_distant_mine_does_not_shrink_the_trail():
    drawn = gridbot.draw_sapper(REPORTS, mines=[(3, 0), (10**6, 0)])
    assert drawn.svg() == gridbot.draw_sapper(REPORTS, mines=[(3, 0)]).svg()
    assert "mine" in Still(drawn.svg()).texts


def test_a_script_that_misspells_a_direction_is_told_so():
    with pytest.raises(gridbot.InputError, match="'O' is not a direction"):
        boat("O 5 0")


def test_chips_show_a_wrong_answer_beside_the_truth():
    game = gridbot.ChipsGame(4, chips=((2, 2), (3, 4)))
    game.move(2, "U")
    unfinished = Still(game.transcript._repr_svg_())
    assert "chip 2 U: blocked" in unfinished.texts
    assert "true start" not in unfinished.texts

    still = Still(gridbot.draw_chips(game.answer((1, 3), (99, 4))).svg())
    assert still.piece() == (2, 2)
    assert still.cells("[@data-from]", "transform") == [(1, 3)]
    assert still.caption.endswith("The answer is 1 3 and 99 4. Wrong Answer.")


def test_a_title_stays_text_whatever_is_in_it():
    still = Still(gridbot.draw_boat(FIELD, title="<b>&amp;\xa0Поле \x1b\udcff").svg().encode())
    assert still.texts[0] == "<b>&amp;\xa0Поле \ufffd\ufffd"


LINES = st.integers(-1, 4) | st.just(40)
COMMANDS = st.builds(BoatCommand, st.sampled_from("NESW"), LINES, LINES)


@settings(max_examples=60)
@given(st.lists(COMMANDS, max_size=4))
def test_any_program_is_drawn_to_the_place_where_the_judge_ends_it(program):
    field = Field([Radar(2, 2, 3, 3), Radar(0, 9, 0, 9)])
    program = [BoatCommand("E", 4, 0), BoatCommand("N", 4, 4), *program]
    voyage = gridbot.check_boat(field, program).voyage
    still = Still(gridbot.draw_boat(field, program).svg())
    assert still.piece() == pytest.approx(voyage.place, abs=0.01)
    assert boat_route(program).place_at(voyage.seconds) == pytest.approx(voyage.place)
    assert f"{program[voyage.command - 1]} ◄" in still.texts
