"""Reading a world's map, however it was typed."""

import pytest

import gridbot
from gridbot import InputError, World
from support.cli import ROOT

MAP = "######\n#.*..#\n#S.O.#\n######\n"
ROWS = MAP.split()


def test_the_start_is_the_origin_and_north_is_up():
    world = World.parse(MAP)
    assert (world.low, world.high) == ((-1, -1), (4, 2))
    assert (world.mines, world.obstacles, len(world.walls)) == ({(1, 1)}, {(2, 0)}, 16)
    assert [world.blocks(cell) for cell in [(1, 1), (2, 0), (0, 2), (9, 9)]] == [0, 1, 1, 1]
    assert str(world) == MAP


def test_the_stored_sample_of_version_1_still_opens():
    assert gridbot.read_world(ROOT / "tests/cases/worlds/version-1.world") == World.parse(MAP)


TYPED = {
    "spaces for floor": MAP.replace(".", " "),
    "signs apart": "\n".join(" ".join(row) for row in ROWS),
    "indented": "".join(f"    {row}  \n" for row in ROWS),
    "indented by tabs": "".join(f"\t{row}\t\n" for row in ROWS),
    "other letters": MAP.replace("#", "x").replace("*", "M").replace("O", "0").replace("S", "s"),
    "commas": "\n".join(",".join(row).replace(".", "") for row in ROWS),
    "semicolons from B2": ";;;;;;;\n" + "\n".join(f";{';'.join(row)};" for row in ROWS),
    "tabs": "\n".join("\t".join(row).replace(".", "") for row in ROWS),
    "quoted": "\n".join(",".join(f'"{sign}"' for sign in row) for row in ROWS),
    "titles": f"# My first maze\nMaze #1\nЛабиринт Маши\n\n{MAP}\nMade by me.\n",
    "short titles": f"Room 1\nBox\nMax\n## My room\nRoom #2\n{MAP}Zoo\n",
    "a title as wide as the map": f"Garden\n# Maze\n{MAP}",
    "a spreadsheet's title": "Room 1,,,,,\n" + "\n".join(",".join(row) for row in ROWS),
    "a legend": f"#### The cave\n{MAP}S = start\nO = box\n",
    "its own size": f"size 6x4\n{MAP}",
    "apart, with underscores": "\n".join(" ".join(row) for row in ROWS).replace(".", "_"),
    "a stray space on each blank line": MAP.replace("\n", "\n \n"),
    "indented comments": MAP.replace("\n", "\n      // a row\n"),
    "comments": MAP.replace("\n", " // a row\n"),
    "double spaced": MAP.replace("\n", "\r\n\r\n"),
    "version": f"Version: 1\n{MAP}",
    "fenced": f"```text\n{MAP}```\n",
}


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_a_map_as_people_type_it(text):
    assert str(World.parse(text)) == MAP


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_map_as_word_processors_save_it(encoding, tmp_path):
    (tmp_path / "w.txt").write_bytes("Моя комната\r\n#S…#\r\n".encode(encoding))
    assert str(gridbot.read_world(tmp_path / "w.txt")) == "#S...#\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no map"),
        ("###\n#S?\n", r"line 2: '\?', in column 3, is not a map symbol"),
        ("#ab#\n#S.#\n", "line 1: 'a', in column 2"),
        ("WWWW\n#S.#\n", "line 1: 'W', in column 1"),
        ("####\n#S,#\n####\n", "line 2: ',', in column 3"),
        ("###\n#S.#\n####\n", "line 1: this row's length is 3, but that of line 2 is 4"),
        ("// a\n\n###\n#.#\n", "line 3: .* has no start"),
        ("S.\n..\n.S\n", "line 3: a second start: line 1"),
        ("S.\nupstairs\n..\n", "line 2: 'upstairs' is not a row"),
        ("###EXIT\n#S....#\n", "line 1: 'E', in column 4"),
        ("#S....#\nXXXEXIT\n", "line 2: 'E', in column 4"),
        ("# # # EXIT\n# S . . #\n", "line 1: 'E', in column 7"),
        ("#EXIT\n#S..#\n", "line 1: 'E', in column 2, .* put // before a comment"),
        ("##### top\n#S..#\n", "line 1: 't', in column 7, .* put // before a comment"),
        ("### top\n#S#\n", "line 1: 't', in column 5, .* put // before a comment"),
        ("xxxxxc\nxS..x\n", "line 1: 'c', in column 6"),
        ("Box\nS..\n", "line 1: 'B', in column 1, .* put // before a comment"),
        ("S#G%G\nOc!O%\n", "line 2: 'c', in column 2"),
        ("# # # #\n# S   #\n", "line 1: the spaces could be floor, or only gaps"),
        ("S  *\n  \n*  #\n", "line 2: this could be a blank line or a row of floor"),
        ("size 6x6\nS..\n", "line 1: 'size 6x6' looks like a setting"),
        ("S\n" + " \n" * 63 + "*\n", "line 65: .* limit of 64 rows"),
        ("version 3\nS\n", "line 1: .*version 3.* Upgrade"),
        ("S" + "." * 64, "line 1: this row's 65 cells are past the limit of 64"),
        ("S\n" + ".\n" * 64, "line 65: .* limit of 64 rows"),
    ],
)
def test_a_bad_map_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=f"^mine.world, {message}"):
        World.parse(text, "mine.world")


@pytest.mark.parametrize("separator", [",", ";", "\t", " \t"])
def test_an_empty_row_inside_a_spreadsheets_map_is_floor(separator):
    text = ",,\n*,,#\n,,\nS,,\n,,\n".replace(",", separator)
    assert str(World.parse(text)) == "*.#\n...\nS..\n"


@pytest.mark.parametrize(
    "text", ["* #\n   \nS O", "*.#\n   \nS.O", "  * #\n     \n  S O\n  ", "* . #\n     \nS . O"]
)
def test_a_row_of_spaces_inside_a_map_is_floor(text):
    assert str(World.parse(text)) == "*.#\n...\nS.O\n"


def test_the_largest_map_is_read():
    assert World.parse("S" + "." * 63 + ("\n" + "#" * 64) * 63).high == (63, 0)
