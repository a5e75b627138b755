"""Making mazes, writing them out, showing them, and the verdict on a robot in one."""

import json
from xml.etree import ElementTree

import pytest

import gridbot
from gridbot import InputError, TrackStep, World
from gridbot._client.board import internals
from gridbot._games.world import track
from gridbot._render.live.rows import Room
from gridbot._render.live.world import WorldView
from gridbot_core.rules.grid import DIRECTIONS, moved
from support.cli import EXAMPLES, invoke

TEXT = """\
o---o---o---o
|     G |   |
o   o---o   o
| S         |
o---o---o---o
"""
MAZE = World.parse(TEXT)
SIZES = [(3, 3), (4, 4), (3, 9), (7, 4), (16, 16)]


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.txt").write_text(TEXT)
    return lambda words: invoke(*words.split())


def reachable(world):
    cells = [(0, 0)]
    for cell in cells:
        ahead = (moved(cell, way) for way in DIRECTIONS if world.is_open(cell, way))
        cells += [each for each in ahead if each not in cells]
    return cells


def follower_arrives(world, hand):
    cell, heading, seen = (0, 0), 0, set()
    while (cell, heading) not in seen and cell not in world.goals:
        seen.add((cell, heading))
        ways = ((heading + turn) % 4 for turn in (hand, 0, -hand, 2))
        heading = next(way for way in ways if world.is_open(cell, DIRECTIONS[way]))
        cell = moved(cell, DIRECTIONS[heading])
    return cell in world.goals


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", ["perfect", "loops", "rooms"])
def test_a_generated_maze_is_of_its_kind(kind, size):
    width, height = size
    for seed in range(8):
        world = gridbot.generate_world(seed, kind=kind, size=size)
        assert len(reachable(world)) == width * height
        walls, of_a_tree = len(world.thin_walls), (width - 1) * (height - 1)
        assert walls == of_a_tree if kind == "perfect" else walls < of_a_tree
        if kind != "rooms":
            assert [follower_arrives(world, hand) for hand in (1, -1)] == [kind == "perfect"] * 2


def test_a_seed_gives_one_maze(host):
    first, again, other = (host(f"generate world --seed {n} --kind loops").stdout for n in "112")
    assert first == again != other
    assert World.parse(first) == gridbot.generate_world(1, kind="loops")
    assert World.parse(host("generate world --size 64x64").stdout).high == (63, 63)
    assert "from 3 to 64, not 65" in host("generate world --size 65x3").stderr
    with pytest.raises(InputError, match="perfect, loops or rooms"):
        gridbot.generate_world(1, kind="caves")


def test_a_map_of_cells_is_written_as_micromouse_text(host, tmp_path):
    (tmp_path / "w").write_text("#####\n#*OG#\n#S..#\n#####\n")
    done = host("show world w -o out.txt")
    assert "leaves out mines" in done.stderr
    written = TEXT.replace("|     G |   |", "|   |   | G |")
    assert (tmp_path / "out.txt").read_text() == written == host("show world w").stdout
    host("show world w -o out.world")
    assert gridbot.read_world("out.world") == gridbot.read_world("w")
    assert host("show world w -o out.png").exit_code == 2


def test_the_plan_counts_walls_and_posts_for_a_robot(host, tmp_path):
    said = host("show world m.txt --board xrp -o plan.svg").stdout
    assert "3 x 2 cells of 350 mm take 1062 mm from west to east, and 712 mm" in said
    assert "12 walls, each 338 mm long and 12 mm thick: 4.1 m" in said
    assert "12 posts" in said
    assert "12 posts" in "".join(ElementTree.parse(tmp_path / "plan.svg").getroot().itertext())
    assert "each 168 mm long" in host("show world m.txt --plan").stdout
    assert "at least 332 mm" in host("show world m.txt --board xrp --cell 180").stderr


def test_the_verdict_counts_cells_turns_and_bumps(monkeypatch):
    monkeypatch.setattr(track, "MAX_STEPS", 3)
    with gridbot.connect("sim", world=MAZE) as board:
        assert [board.go(way) for way in "ENW"] == [True, False, True]
        assert str(board.verdict).startswith("The robot did not reach the goal")
        assert all(board.go(way) for way in "NEWS")
        assert board.verdict.passed
        assert str(board.verdict) == (
            "The robot reached the goal after 4 cells; the shortest way has 2 cells."
            " It drove 6 cells, with 8 turns and 1 bump."
        )


@pytest.mark.parametrize(
    ("text", "painted", "passed", "said"),
    [
        ("S!!%", [(1, 0), (2, 0), (3, 0)], True, "Every marked cell is painted."),
        ("S!!%", [], False, "did not paint 2 marked cells, such as 1 0."),
        ("S!.", [(1, 0), (2, 0)], False, "painted 1 unmarked cell, at 2 0."),
        ("S..", [(1, 0)], True, "drove 0 cells"),
        ("S#G", [], False, "no way leads there"),
    ],
)
def test_the_verdict_on_paint_and_on_a_goal_out_of_reach(text, painted, passed, said):
    verdict = gridbot.check_track(World.parse(text), [], painted)
    assert (verdict.passed, said in str(verdict)) == (passed, True)


@pytest.mark.parametrize(("ways", "code"), [("NE", 0), ("EN", 1)])
def test_run_script_ends_with_the_verdict(host, tmp_path, ways, code):
    script = f"import gridbot\nb = gridbot.connect()\nfor way in {ways!r}: b.go(way)\n"
    (tmp_path / "s.py").write_text(script)
    done = host("run script s.py --port sim --world m.txt --json")
    verdict = json.loads(done.stdout)["verdict"]
    assert (done.exit_code, verdict["reached_goal"], verdict["bumps"]) == (code, not code, code)
    assert "the shortest way has 2 cells" in done.stderr


PAINTER = """
import gridbot
with gridbot.connect() as board:
    print(board.at_goal(), board.is_painted(), board.go("W"))
    for _ in range(10):
        board.go("E")
        print(int(board.is_painted()), end="")
        board.paint()
    print(board.is_painted(), board.at_goal())
print(gridbot.connect().is_painted())
"""
PAINTED = "False False {}\n0100000000True False\nTrue\n"


def test_a_script_paints_and_finds_the_goal():
    with gridbot.connect("sim", world=World.parse("S!%!!!!!!!!G")) as board:
        for _ in range(2):  # Each script begins with the world's own paint.
            printed = []
            board.run_script(PAINTER, output=printed.append)
            assert "".join(printed) == PAINTED.format(False)
        assert (board.verdict.unpainted, board.verdict.passed) == ((), False)
        board.run_script("import gridbot\ngridbot.connect().go('E', 11)")
        assert (board.verdict.reached_goal, len(board.verdict.unpainted)) == (True, 9)


def test_the_calls_answer_for_the_cell_where_a_run_ended_and_not_for_an_unknown_one():
    with gridbot.connect("sim", world=World.parse("S.G")) as board:
        board.run_sapper([("O", 2)])
        assert board.at_goal()
        internals(board).forget_position()
        with pytest.raises(gridbot.BoardError, match="position is unknown"):
            board.paint()


def test_without_a_goal_asking_for_it_is_an_error():
    with gridbot.connect("sim") as board, pytest.raises(gridbot.BoardError, match="no goal"):
        board.at_goal()


@pytest.mark.parametrize("name", ["explore_maze.py", "flood_fill.py"])
@pytest.mark.parametrize("kind", ["loops", "rooms"])
def test_the_examples_solve_a_maze(name, kind):
    maze, printed = gridbot.generate_world(2, kind=kind, size=(5, 4)), []
    with gridbot.connect("sim", world=maze) as board:
        result = board.run_script((EXAMPLES / name).read_text(), output=printed.append)
        assert (result.outcome, board.verdict.passed) == ("finished", True)
    if name == "explore_maze.py":
        assert World.parse("".join(printed)) == maze


def test_the_picture_names_what_it_shows():
    world = World.parse(TEXT.replace("S     ", "S  !7 "))
    words = set(
        ElementTree.fromstring(gridbot.draw_world(world, painted=[(0, 0)]).svg()).itertext()
    )
    assert {"wall", "goal", "to paint", "painted", "7"} <= words


def test_the_picture_of_a_track_that_was_cut_says_so():
    steps = [TrackStep((step % 2, 0), "N") for step in range(track.MAX_STEPS)]
    assert "In its last 10,000 steps, the robot drove" in repr(gridbot.draw_world(MAZE, steps))


def chart(world, steps, room):
    rows = WorldView(world).frame(steps, room)
    return ["".join(text for text, _ in row) for row in rows[1:-3]]


def test_the_live_view_draws_thin_walls_as_large_as_it_can():
    steps = [TrackStep((0, 0), "N")]
    assert [row[2:-1] for row in chart(MAZE, steps, Room(40, 20, True))] == [
        "        ┃   ",
        "      G ┃   ",
        "    ━━━━┛   ",
        "  ^         ",
    ]
    assert [row[2:-1] for row in chart(MAZE, steps, Room(10, 6, True))] == ["  _G┃ ", " ^    "]


@pytest.mark.parametrize("cell", [(0, 0), (63, 63), (40, 17), (23, 48)])
def test_the_live_view_of_a_large_maze_keeps_the_robot_in_sight(cell):
    rows = chart(
        gridbot.generate_world(1, size=(64, 64)), [TrackStep(cell, "N")], Room(80, 24, True)
    )
    assert (len(rows), "".join(rows).count("^")) == (20, 1)
