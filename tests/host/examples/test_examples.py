"""The examples, host examples, host demo and host generate."""

import itertools
import os
import re
import runpy
import shutil
import sys

import pytest

import gridbot
from support.cli import EXAMPLES, host, invoke

INDEX = re.findall(
    r"^\| `(.+?)` \|.*\| `(.+)` \|$", (EXAMPLES / "README.md").read_text(), re.MULTILINE
)
FILES = sorted(path.name for path in EXAMPLES.iterdir() if path.is_file())
SHOWS = {
    "BOAT.DAT": "arrived at 39 39 after 78 steps",
    "BOAT.SOL": "Valid",
    "boat-hit.sol": "Wrote hit.svg",
    "boat-wait.dat": "E 28 0\nW 24 0\n",
    "boat-wait.sol": "Wrote wait.svg",
    "boat-no-solution.dat": "No solution",
    "input.txt": "2\nW 2\nS 1\n",
    "output.txt": "Valid",
    "sapper-mine.txt": "arrived at 9 6 after 19 steps",
    "chips-game.txt": "Wrote chips.html",
    "chips_player.py": "Accepted",
    "room.world": "moved to 0 4",
    "island.world": "Wrote island.svg",
    "maze.world": "Wrote maze.svg",
    "minefield.world": "arrived at -2 -1 after 3 steps",
    "find_wall.py": "The wall is just past (0, 4)",
    "follow_wall.py": "Back at the start after 44 steps.",
    "explore_maze.py": "| S                 | # |           | # |   |\n",
    "loops.world": "16 x 16 cells of 350 mm",
    "flood_fill.py": "The robot reached the goal",
    "square.py": "N to (0, 2)\nE to (2, 2)\nS to (2, 0)\nW to (0, 0)\n",
    "sail.py": "arrived at 39 39 after 86 steps",
    "rescue.py": "4\nO 6\nN 8\nO 3\nS 2\nThe simulated robot arrived at 9 6",
    "find_chips.py": "Accepted",
    "worksheets.py": "answer-3.svg: The earliest arrival",
}


def test_the_index_names_every_example():
    assert sorted([*dict(INDEX), "README.md"]) == FILES


@pytest.mark.parametrize(("name", "command"), INDEX, ids=dict(INDEX))
def test_an_example_does_what_the_index_says(name, command, tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    program, *args = command.split()
    if program == "host":
        done = invoke(*(sys.executable if arg == "python" else arg for arg in args))
        assert done.exit_code == 0, done.output
        assert SHOWS[name] in done.output
    else:
        monkeypatch.setattr(sys, "argv", args)
        runpy.run_path(args[0], run_name="__main__")
        assert SHOWS[name] in capsys.readouterr().out


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_sample_player_wins_every_small_game(n):
    def verdict(chips):
        game, replies = gridbot.ChipsGame(n, chips=chips), [n]

        def jury(kind, *words, flush):
            if kind == 0:
                replies.append(int(game.move(*words)))
            else:
                game.answer(words[:2], words[2:])

        streams = {"print": jury, "input": lambda: str(replies.pop())}
        runpy.run_path(EXAMPLES / "chips_player.py", streams)
        return game.transcript.verdict

    cells = itertools.product(range(1, n + 1), repeat=2)
    assert set(map(verdict, itertools.permutations(cells, 2))) == {"Accepted"}


def test_writing_the_examples_replaces_nothing(tmp_path):
    folder = tmp_path / "new" / "class"
    assert invoke("examples", folder).exit_code == 0
    assert sorted(os.listdir(folder)) == FILES
    assert all((folder / n).read_text() == (EXAMPLES / n).read_text() for n in FILES)

    (folder / "input.txt").write_bytes(b"\xff mine")
    (folder / "sail.py").unlink()
    done = invoke("examples", folder)
    assert done.exit_code == 0
    assert re.findall(r"Kept your .*[/\\](\S+),", done.stderr) == ["input.txt"]
    assert "Wrote 1 file " in done.stderr
    assert (folder / "input.txt").read_bytes() == b"\xff mine"
    assert sorted(os.listdir(folder)) == FILES


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("file", "is a file"),
        ("file/in", "file: that is a file" if os.name == "nt" else "cannot make"),
    ],
)
def test_the_examples_need_a_folder(tmp_path, name, cause):
    (tmp_path / "file").touch()
    done = invoke("examples", tmp_path / name)
    assert done.exit_code == 2
    assert cause in done.stderr


def assert_whole_demo(done):
    assert done.returncode == 0, done.stderr
    assert re.search(r"arrived at 39 39.*went silent.*arrived at 9 6", done.stderr, re.DOTALL)
    assert done.stdout.splitlines()[-1].startswith("Accepted")


def test_the_demo_needs_no_file_and_leaves_none(tmp_path):
    assert_whole_demo(host("demo", cwd=tmp_path))
    assert os.listdir(tmp_path) == []


@pytest.mark.thorough
def test_the_demo_runs_on_real_micropython(real_board):
    assert_whole_demo(host("demo", "--port", real_board.port))


@pytest.mark.parametrize(("flag", "solvable"), [("--solvable", True), ("--unsolvable", False)])
def test_generated_fields_are_legal_repeatable_and_as_asked(tmp_path, flag, solvable):
    path = tmp_path / "field.dat"
    assert invoke("generate", "boat", "--seed", 7, "--radars", 3, flag, "-o", path).stdout == ""
    field = gridbot.read_field(path)
    assert len(field.radars) == 3
    assert (gridbot.plan_boat(field).commands is not None) == solvable
    assert invoke("generate", "boat", "--seed", 7, "--radars", 3, flag).stdout == str(field)


def test_an_exercise_without_a_seed_says_which_it_had(tmp_path):
    done = invoke("generate", "sapper", "--commands", 19)
    seed = done.stderr.split()[:2]
    again = invoke("generate", "sapper", "--commands", 19, "-o", tmp_path / "x", *seed)
    assert again.exit_code == 0
    assert (tmp_path / "x").read_text() == done.stdout
    assert len(gridbot.read_sapper_program(tmp_path / "x")) == 19


def test_there_is_no_unsolvable_sapper():
    done = invoke("generate", "sapper", "--unsolvable")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "every sapper exercise is solvable" in done.stderr


def test_the_folder_that_is_a_dot_is_named_in_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "files into this folder," in invoke("examples", ".").stderr
