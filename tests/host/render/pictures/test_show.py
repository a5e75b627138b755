"""host show, and --picture on the other commands."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from gridbot._cli.main import cli
from support.cli import EXAMPLES


@pytest.fixture
def host(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "none.sol").write_text("No solution\n")
    (tmp_path / "bad.txt").write_text("1\nN north 3\n")
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(cli, line.split(), "quit\n", catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "exit_code", "caption"),
    [
        ("show boat BOAT.DAT -o", 0, "6 radars"),
        ("show boat boat.dat BOAT.SOL -o", 0, "Arrives in 78 s with 4 commands"),
        ("show boat BOAT.DAT boat-hit.sol -o", 0, "hit at 9.671 10 by radar 5"),
        ("show boat BOAT.DAT none.sol -o", 0, "says that there is no solution"),
        ("show sapper input.txt -o", 0, "4 commands, the last from -2 -1"),
        ("show sapper input.txt output.txt -o", 0, "of length 3"),
        ("show chips chips-game.txt -o", 0, "Accepted"),
        ("plan boat BOAT.DAT --picture", 0, "78 s with 2 commands"),
        ("plan boat boat-no-solution.dat --picture", 0, "close the way"),
        ("plan boat BOAT.DAT --send sim --picture", 0, "simulated robot arrived at 39 39"),
        ("plan sapper input.txt --picture", 0, "of length 3"),
        ("check boat BOAT.DAT boat-hit.sol --picture", 1, "radar 5"),
        ("check boat BOAT.DAT bad.txt --picture", 1, "bad.txt, line 1"),
        ("check sapper input.txt input.txt --picture", 1, "8 cells too long"),
        ("check sapper input.txt bad.txt --picture", 1, "bad.txt, line 2"),
        ("run boat boat-hit.sol --field BOAT.DAT --port sim --picture", 1, "hit by radar 5"),
        ("run sapper input.txt --port sim --picture", 0, "The run was simulated"),
        ("solve chips -n 50 --seed 1 --picture", 0, "1 placement left"),
        ("play chips -n 3 --picture", 1, "72 placements left"),
        ("generate boat --seed 1 --radars 3 --picture", 0, "3 radars"),
        ("generate sapper --seed 1 --picture", 0, "12 commands"),
    ],
)
def test_each_command_draws_what_happened(host, line, exit_code, caption):
    done = host(f"{line} drawn.SVG")
    assert done.exit_code == exit_code, done.stderr
    assert "Wrote drawn.SVG." in done.stderr
    assert caption in ElementTree.parse("drawn.SVG").findtext("{*}desc")


@pytest.mark.parametrize(
    ("line", "failed"),
    [
        ("boat BOAT.DAT none.sol", True),
        ("boat boat-no-solution.dat none.sol", False),
        ("boat BOAT.DAT bad.txt", True),
        ("sapper input.txt input.txt", True),
        ("sapper input.txt bad.txt", True),
        ("sapper input.txt output.txt", False),
    ],
)
def test_a_checked_answer_is_drawn_as_a_failure_if_it_is_invalid(host, line, failed):
    assert host(f"check {line} --picture drawn.html").exit_code == failed
    assert f'"failed":{failed}'.lower() in Path("drawn.html").read_text("utf-8").replace(" ", "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("show boat BOAT.DAT -o boat.png", "ends in .svg (a still) or .html"),
        ("show boat BOAT.DAT -o nowhere/boat.svg", "folder does not exist"),
        ("show boat BOAT.DAT", "Missing option '-o'"),
        ("show boat BOAT.DAT bad.txt -o kept.svg", "bad.txt, line 1"),
        ("show sapper bad.txt -o kept.svg", "bad.txt, line 2"),
        ("show chips BOAT.DAT -o kept.svg", "a transcript starts with"),
        ("show boat kept.svg -o kept.svg", "that is an input file"),
        ("plan boat --picture boat.gif", "ends in .svg"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(host, tmp_path, line, cause):
    shutil.copy("BOAT.DAT", "kept.svg")
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    done = host(line)
    assert done.exit_code == 2
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
