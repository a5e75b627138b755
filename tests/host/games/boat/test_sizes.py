"""Fields smaller than the statement's."""

from random import Random
from xml.etree import ElementTree

import pytest

import gridbot
from gridbot import BoatCommand, Field, InputError, Radar, check_boat, generate_boat, plan_boat
from gridbot._games.boat import plan as planning
from gridbot._games.boat.formats import parse_field
from gridbot._games.boat.planner import search
from gridbot._games.runs import Progress
from gridbot._games.sapper.model import sapper_route
from gridbot._render.live.boat import BoatView
from gridbot._render.live.rows import Room
from gridbot._text.reader import Text
from support import plain_search
from support.cli import host

SIZES = [(2, 2), (2, 7), (9, 2), (3, 3), (3, 4), (5, 5), (6, 6), (7, 4), (5, 11), (40, 3), (3, 40)]


def field_of(text):
    return parse_field(Text("f.dat", text))


def random_field(random, size):
    radars = []
    for _ in range(random.randint(0, 4)):
        r = random.randint(0, (min(size) - 1) // 2)
        x, y = (random.randint(r, side - 1 - r) for side in size)
        radars.append(Radar(x, y, *Radar(x, y, x, y + r).tip(random.randrange(24))))
    return Field(radars, size)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_planner_agrees_with_the_plain_search(size, monkeypatch):
    random, arrivals = Random(str(size)), set()
    for number in range(40):
        # Every other field goes through the proofs and the tracing that long voyages use.
        long_way = number % 2 == 1
        monkeypatch.setattr(search, "HEAD_START", 0 if long_way else 2000)
        monkeypatch.setattr(planning, "FEWEST_UP_TO", 0 if long_way else 5000)
        field = random_field(random, size)
        plan = plan_boat(field)
        arrivals.add(plan.seconds)
        assert plan.seconds == plain_search.earliest_arrival(field.radars, size), field
        check = check_boat(field, plan)
        assert (check.valid, check.seconds) == (True, plan.seconds)
        if plan.fewest:
            fewest = plain_search.fewest_commands(field.radars, plan.seconds, size)
            assert len(plan.commands) == fewest
    assert sum(size) - 2 in arrivals and len(arrivals) > 1


@pytest.mark.parametrize(
    "head",
    [
        "size 6 4",
        "SIZE;6;4;;",
        "Harbour 2\nsize 6 4 # the hall\nR",
        "size\t6.0\t4.0",
        *("size 6x4", "Size: 6 X 4", "size=6×4", "size 6х4", "size 6 by 4", "Hall 6x4\nsize 6 4"),
    ],
)
def test_a_line_above_the_count_gives_the_size(head):
    field = field_of(f"{head}\n1\n1 1 2 2\n")
    assert field == Field([(1, 1, 2, 2)], size=(6, 4)) != Field([(1, 1, 2, 2)])
    assert (field.goal, str(field)) == ((5, 3), "size 6 4\n1\n1 1 2 2\n")


@pytest.mark.parametrize(
    "title", ["size matters", "size W H", "Harbour 40x40", "Speed boat 2", "Class: 7b"]
)
def test_any_other_title_stays_a_title(title):
    assert field_of(f"{title}\n0\n") == field_of("size 40 40\n0\n") == Field()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size 1 6\n0", "line 1: a field's sides are 2 to 40 cells, not 1 x 6"),
        ("size 6 41\n0", "line 1: .* not 6 x 41"),
        ("size 6.5 6\n0", "line 1: '6.5' is not a whole number"),
        ("size 6 6\nsize 7 7\n0", "line 2: the size is given on line 1 already"),
        ("0\nsize 6 6", "line 2: the size must stand above the count"),
        ("Size 6\n0", "line 1: 'Size 6' looks like a setting.* 'size 6 4'"),
        ("sizes 6 4\n0", "line 1: .* looks like a setting"),
        ("Harbour 6x6\n0", "line 1: 'Harbour 6x6' names a size, but the field is 40 x 40"),
        ("size 6 4\n6x6\n0", "line 2: '6x6' names a size, but the field is 6 x 4"),
        ("size 6 6", "line 1: expected the count"),
        ("size 6 4\n1\n1 4 1 4", r"line 3: the radar at 1 4 is outside the field \(0 0 to 5 3\)"),
        ("size 6 4\n1\n2 2 4 4", "line 3: the square of radius 2 round 2 2 leaves the field"),
    ],
)
def test_a_bad_size_names_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        field_of(text)


def test_the_checker_knows_the_edge_and_the_goal():
    field = Field(size=(6, 4))
    lost = check_boat(field, [BoatCommand("N", 0, 39)]).voyage
    assert (lost.outcome, lost.place, lost.seconds) == ("lost", (0, 3), 3)
    assert check_boat(field, [BoatCommand("E", 5, 0)]).reason.endswith("not at 5 3")


def test_pictures_and_live_views_show_the_small_field():
    field = Field([(2, 1, 2, 1)], size=(6, 4))
    assert "to 5 3," in gridbot.draw_boat(field).svg()
    view = BoatView(field, plan_boat(field))
    rows = view.frame(Progress("running", (0, 0), 0, 0), Room(80, 24, True))
    lines = ["".join(text for text, _ in row) for row in rows]
    assert lines[1].startswith("3│") and any("G" in line[:28] for line in lines[1:3])
    assert any("─5┘" in line for line in lines)


@pytest.mark.parametrize("seed", range(4))
def test_a_six_by_six_exercise_takes_waiting_and_turning(seed):
    field = generate_boat(seed, size=(6, 6), solvable=True)
    plan = plan_boat(field)
    assert (field.size, len(field.radars)) == ((6, 6), 4)
    assert plan.seconds > 10 and len(plan.commands) > 2


@pytest.mark.parametrize("size", [(2, 2), (7, 4), (6, 6)], ids=str)
def test_an_exercise_without_a_route_has_none(size):
    field = generate_boat(1, size=size, solvable=False)
    assert plain_search.earliest_arrival(field.radars, size) is None


def test_too_many_radars_for_the_field_are_refused():
    with pytest.raises(InputError, match="no room for 5 radars on a 2 x 2 field"):
        generate_boat(1, size=(2, 2), radars=5, solvable=False)


@pytest.mark.parametrize("size", [(6, 6), (2, 3), (4, 9)], ids=str)
def test_a_sappers_exercise_stays_within_its_size(size):
    for seed in range(3):
        program = gridbot.generate_sapper(seed, size=size)
        route, plan = sapper_route(program), gridbot.plan_sapper(program)
        assert len(program) == 12
        assert all(0 <= x < size[0] and 0 <= y < size[1] for x, y in route.corners())
        assert 0 < plan.length < route.length
        assert size == (2, 3) or (len(plan.commands) >= 3 and plan.length > sum(plan.target))


def test_the_command_line_takes_a_size():
    made = host("generate", "boat", "--seed", "1", "--size", "7X5")
    assert made.stdout == str(generate_boat(1, size=(7, 5)))
    refused = host("generate", "sapper", "--size", "6x41")
    assert (refused.returncode, "2 to 40" in refused.stderr) == (2, True)


def test_the_legend_is_not_cut_off_beside_a_low_field():
    field = Field([(9, 0, 9, 0)], size=(40, 2))
    still = ElementTree.fromstring(gridbot.draw_boat(field, plan_boat(field)).svg())
    side = still[-1]
    top = float(side.get("transform").removesuffix(")").split()[1])
    lowest_text = max(float(each.get("y", 0)) for each in side)
    assert top + lowest_text + 18 * 2 < float(still.get("height"))
