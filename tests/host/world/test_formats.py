"""Other makers' files, gridbot's version 2, and the changes that an editor makes."""

import random
from dataclasses import replace

import pytest

import gridbot
from gridbot import InputError, World
from gridbot._games.world import edit
from gridbot._games.world.model import KINDS
from support.cli import ROOT

TEXT = """\
o---o---o---o
|     G |   |
o   o---o   o
| S         |
o---o---o---o
"""
NUM = "0 0 0 0 1 1\n0 1 1 0 0 1\n1 0 1 0 1 0\n1 1 1 1 1 0\n2 0 0 1 1 0\n2 1 1 1 0 1\n"
FIL = """\
; Field Size: x, y
3 2
; Robot position: x, y
0 1
; A set of special Fields: x, y, Wall, Color, Radiation, Temperature, Symbol, Symbol1, Point
1 0 6 0 0.000000 0.000000 $ Б
; End Of File
"""
WALLS = frozenset({((1, 0), (1, 1)), ((1, 1), (2, 1))})
MAZE = World((0, 0), (2, 1), goals=frozenset({(1, 1)}), thin_walls=WALLS)
UNMARKED = TEXT.replace("S", " ").replace("G", " ")


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return gridbot.read_world(tmp_path / name)


TYPED = {
    "clean": TEXT,
    "plus signs": TEXT.replace("o", "+"),
    "lower case": TEXT.lower(),
    "narrow": "+--+--+--+\n|   G |  |\n+  +--+  +\n|S       |\n+--+--+--+\n",
    "box drawing": TEXT.replace("o", "┼").replace("-", "─").replace("|", "│"),
    "titles": f"Final, 2026\n-----------\n\n{TEXT}Drawn from a photo.\n",
    "indented": "".join(f"\t{line} \r\n\r\n" for line in TEXT.splitlines()),
    "comments": "```\n// o---o\n" + TEXT.replace("\n", " // a row\n") + "```\n",
}


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_micromouse_text_as_people_save_it(text):
    assert World.parse(text) == MAZE


def test_a_wall_stands_between_two_cells():
    ways = {cell: [d for d in "NESW" if MAZE.is_open(cell, d)] for cell in [(1, 0), (1, 1), (2, 1)]}
    assert ways == {(1, 0): ["E", "W"], (1, 1): ["W"], (2, 1): ["S"]}
    assert MAZE.shortest_path() == [(0, 0), (0, 1), (1, 1)]


def test_mms_starts_in_the_south_west_and_has_its_goal_in_the_centre(tmp_path):
    expected = replace(MAZE, goals={(1, 0), (1, 1)})
    any_sign = UNMARKED.translate(str.maketrans("o-|", "###"))
    assert World.parse(NUM) == World.parse(UNMARKED) == expected
    assert read(tmp_path, "m.map", any_sign) == expected


def test_a_centre_that_is_walled_off_is_no_goal():
    assert not World.parse("o---o---o---o\n|   |   |   |\no---o---o---o\n").goals


@pytest.mark.parametrize("name", ["m.map", "m.fil", "m.num"])
def test_gridbots_map_opens_under_any_name(tmp_path, name):
    assert str(read(tmp_path, name, "0 0 0 0 0 0\nS . . . . .\n")) == "OOOOOO\nS.....\n"


def test_kumir_counts_rows_from_the_north_and_a_wall_from_either_side(tmp_path):
    expected = replace(MAZE, labels={((1, 1), "Б")})
    from_the_other_side = FIL.replace("0 6 0", "0 0 0") + "2 0 1 0 0 0\n1 1 8 0 0 0\n"
    bare = "".join(line for line in FIL.splitlines(True) if line[0] != ";")
    assert World.parse(FIL) == World.parse(from_the_other_side) == expected
    assert read(tmp_path, "f.fil", bare) == expected


def test_kumirs_paint_marks_and_letters(tmp_path):
    cells = "0 1 0 1 2,5 -7 А $ 1\n2 0 0 1 0 0 \b ; \n2 1 0 0 0 0 S $ 1\n"
    world = read(tmp_path, "f.fil", FIL + cells)
    assert (world.marks, world.painted) == ({(0, 0), (2, 0)}, {(0, 0), (2, 1)})
    assert dict(world.labels) == {(0, 0): "А", (1, 1): "Б", (2, 1): ";", (2, 0): "S"}
    assert World.parse(str(world)) == world


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("| S", "  S"), "line 4: the wall round the maze has a gap"),
        (TEXT.replace("---", "   ", 1), "line 1: .*walls must have no gap"),
        (TEXT[:-14], "line 2: this row lies outside the maze"),
        (TEXT.replace("G |", "G  |"), "line 2: this row has 14 characters"),
        (TEXT.replace("G | ", "G|  "), "line 2: .* has a wall inside a cell"),
        (TEXT.replace("o   o-", "o-  o-"), "line 3: '-  ', between two posts"),
        (TEXT.replace("o   o---o   o\n", ""), "line 4: .* do not pair up"),
        (TEXT + TEXT, "line 10: .* do not pair up"),
        (TEXT.replace("G", "S"), "line 4: a second start: line 2"),
        ("start 2 1\n" + TEXT, "line 1: .* looks like a setting"),
        ("version 3\n" + TEXT, "line 1: .*version 3.* Upgrade"),
        (
            "o" + "---o" * 65 + "\n|\n" + "o" + "---o" * 65,
            "line 1: 65 x 1 cells are past the limit",
        ),
        (NUM[:-12], "line 5: the file ends without the cell 2 1"),
        (NUM + NUM, "line 7: the cell 0 0 is on line 1 already"),
        (NUM.replace("0 0 0 0", "0 0 1 0"), "line 2: .* its S side, but its neighbour on line 1"),
        (NUM.replace("0 0 0 0 1", "0 0 0 0 0"), "line 1: .* a gap on this cell's S side"),
        (NUM.replace("0 0 0 0 1", "0 0 0 0 2"), "line 1: a wall is 1"),
        (NUM + "999999 0 1 1 1 1", "line 7: .* past the limit of 64 x 64"),
        (FIL.replace("0 1\n", "0 2\n"), "line 4: 0 2 is outside the field of 3 x 2"),
        (FIL.replace("3 2", "3 65"), "line 2: .* past the limit"),
        (FIL.replace("0 6 0", "0 16 0"), "line 6: .* from 0 to 15"),
        (FIL + "1 1 8\n", "line 8: expected 'X Y WALLS"),
        (FIL[:23], "line 1: the file ends before"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=f"^m, {message}"):
        World.parse(text, "m")


@pytest.mark.parametrize("text", ['{"walls": [[0, 1]]}', "\x0e\x0c\x09\x01" * 64, "16 16\n14 12\n"])
def test_any_other_file_is_told_the_formats(tmp_path, text):
    with pytest.raises(InputError, match=r"micromouse text.*\.map or \.num.*KuMir's \.fil"):
        read(tmp_path, "other.maz", text)


def test_a_map_of_cells_may_have_a_goal_and_paint():
    world = World.parse("GO!\nS%#\n")
    assert (world.goals, world.marks, world.painted) == ({(0, 1)}, {(2, 1)}, {(1, 0)})
    assert str(world) == "version 2\nGO!\nS%#\n"
    assert World.parse("SG").goals == {(1, 0)}
    assert str(World.parse("Go!\nMSG\nS...\n")) == "S...\n"


def test_the_stored_sample_of_version_2_still_opens():
    world = gridbot.read_world(ROOT / "tests/cases/worlds/version-2.world")
    cells = [{(2, 1)}, {(0, 1)}, {(2, 0)}, {(1, 1)}, {(0, 0), (1, 0)}, {(1, 0)}]
    assert world == World((0, 0), (2, 1), *cells, WALLS, {((1, 1), "S"), ((2, 0), "7")})


def test_whatever_an_editor_makes_is_read_back_the_same():
    chance, world = random.Random(1), World.parse("S")
    for _ in range(600):
        cell = tuple(map(chance.randint, world.low, world.high))
        change, *arguments = chance.choice(
            [
                *((edit.toggled, kind, cell) for kind in KINDS),
                (edit.toggled_thin_wall, cell, chance.choice("NESW")),
                (edit.with_start, cell),
                (edit.resized, chance.randint(1, 4), chance.randint(1, 4)),
            ]
        )
        try:
            world = change(world, *arguments)
        except InputError as error:
            assert "start" in str(error)
        assert World.parse(str(world)) == world


def test_each_edit_does_what_it_says():
    assert edit.toggled_thin_wall(MAZE, (2, 1), "W").thin_walls == {((1, 0), (1, 1))}
    assert edit.toggled_thin_wall(MAZE, (2, 1), "E") == MAZE
    assert not edit.toggled(MAZE, "walls", (1, 1)).goals
    assert str(edit.toggled(World.parse("S#"), "mines", (1, 0))) == "S*\n"
    assert str(edit.with_start(World.parse("S#."), (2, 0))) == ".#S\n"
    assert str(edit.resized(World.parse("S#O"), 2, 2)) == "..\nS#\n"
