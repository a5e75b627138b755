"""The unwired robot in a world, and how that is shown."""

import random
from xml.etree import ElementTree

import pytest

import gridbot
from gridbot import InputError, TrackStep, World
from gridbot._render.live.rows import Room
from gridbot._render.live.sapper import SapperView
from gridbot._render.live.world import WorldView
from gridbot_core.rules.grid import moved
from support.cli import EXAMPLES, host
from support.installing import needs_posix
from support.served import served

YARD = World.parse("..#.\n.*O.\nS...\n")


def test_a_random_walk_is_blocked_by_just_what_the_map_shows():
    rows = (EXAMPLES / "island.world").read_text().splitlines()[1:]
    chance, cell, cells = random.Random(1), (0, 0), [(0, 0)]
    with gridbot.connect("sim", world=EXAMPLES / "island.world") as board:
        for direction in chance.choices("NESW", [3, 3, 2, 2], k=120):
            x, y = moved(cell, direction)
            free = rows[7 - y][1 + x] in ".S"
            cell = (x, y) if free else cell
            cells.append(cell)
            assert (board.go(direction), board.position) == (free, cell)
        assert [step.position for step in board.track] == cells


def test_the_edge_of_the_map_is_a_wall_and_a_new_run_begins_at_the_start():
    with gridbot.connect("sim", world=YARD) as board:
        assert not board.go("N", 9)
        assert board.track[-2:] == (((0, 2), "N", False), ((0, 2), "N", True))
        board.stop()
        assert board.go("E", 3)
        assert [step.position for step in board.track] == [(0, 0), (1, 0), (2, 0), (3, 0)]


def test_a_mine_silences_a_sapper_and_a_wall_ends_its_run():
    with gridbot.connect("sim", world=YARD) as board:
        blocked = board.run_sapper([("O", 2), ("N", 2)])
        assert (blocked.outcome, blocked.position) == ("blocked", (2, 0))
        lost = board.run_sapper([("O", 1), ("N", 2)])
        assert (lost.outcome, lost.position) == ("silent", (1, 0))
        assert board.track[-1].position == (1, 1)


def test_a_board_without_a_world_has_no_track():
    with gridbot.connect("sim") as board:
        board.go("N")
        assert (board.world, board.track) == (None, ())


@pytest.mark.parametrize(
    ("port", "world", "message"),
    [("sim", "S.\n..", "World.parse"), ("sim", 3, "a World")],
)
def test_a_world_that_cannot_be_used_is_refused(port, world, message):
    with pytest.raises(InputError, match=message):
        gridbot.connect(port, world=world)


TRACK = [TrackStep((0, 0), "N"), ((0, 1), "N", 0), ((1, 1), "E", 0), ((1, 1), "E", 1)]


def words_of(svg):
    return list(ElementTree.fromstring(svg).itertext())


def test_the_picture_tells_the_track():
    words = words_of(gridbot.draw_world(YARD, TRACK).svg())
    told = "The robot drove 2 cells and was blocked once. It is at 1 1, facing east, on a mine."
    assert {told, "wall", "obstacle", "mine", "track", "N 1", "E 1", "E, blocked"} <= set(words)
    assert "track" not in words_of(gridbot.draw_world(YARD).svg())


def test_the_pictures_of_the_games_show_the_world():
    assert "obstacle" in words_of(gridbot.draw_sapper([("N", 1)], world=YARD).svg())
    assert "obstacle" in words_of(gridbot.draw_boat(gridbot.Field(), world=YARD).svg())


def shown(view, state, room):
    return ["".join(text for text, _ in row) for row in view.frame(state, room)]


def test_the_live_view_shows_the_map_and_the_track():
    rows = shown(WorldView(YARD), [TrackStep(*step) for step in TRACK], Room(11, 7, False))
    assert [row[2:-1] for row in rows[1:4]] == ["    ##  ", " +-> O  ", " S      "]
    view = SapperView([gridbot.SapperCommand("N", 1)], [], None, YARD)
    assert "O obstacle" in "".join(shown(view, view.start, Room(100, 30, False)))


def test_a_served_world_is_drawn_with_its_track_at_the_end(tmp_path):
    needs_posix("signals")
    flags = "--world", EXAMPLES / "room.world", "--picture", tmp_path / "t.svg"
    with served(*flags) as sim, gridbot.connect(sim.port) as board:
        assert (board.go("E", 9), board.position) == (False, (3, 0))
    assert "It is at 3 0, facing east" in (tmp_path / "t.svg").read_text()


def test_the_command_line_refuses_a_bad_map_and_a_real_port(tmp_path):
    (tmp_path / "bad.world").write_text("S.\n.?\n")
    bad = host("sim", "--world", "bad.world", cwd=tmp_path)
    assert (bad.returncode, bad.stdout) == (2, "")
    assert "bad.world, line 2: '?'" in bad.stderr
    real = host("jog", "N", "--world", "bad.world", cwd=tmp_path)
    assert (real.returncode, "add --port sim" in real.stderr) == (2, True)


def test_no_output_replaces_the_map(tmp_path):
    (tmp_path / "my.world").write_text("S.\n")
    flags = "-o", "my.world", "--send", "sim", "--world", "my.world"
    done = host("plan", "sapper", EXAMPLES / "input.txt", *flags, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "my.world").read_text()) == (2, "S.\n")
