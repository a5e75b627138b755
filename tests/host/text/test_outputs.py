"""No output of any command replaces a user's file. The options are walked, so none is left out."""

import json
import os
import re
from itertools import permutations, product
from pathlib import Path

import click
import pytest

from gridbot import InputError
from gridbot._cli.main import cli
from gridbot._cli.paths import Input, InputFolder, Output, OutputFolder
from support.cli import host
from support.installing import needs_posix


def commands(command=cli, words=()):
    if not isinstance(command, click.Group):
        yield " ".join(words), command
        return
    for name in command.list_commands(None):
        yield from commands(command.get_command(None, name), (*words, name))


COMMANDS = dict(commands())
each_command = pytest.mark.parametrize("name", COMMANDS)
MINE = "mine.html"  # A picture may have this name too.


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder/inner").mkdir(parents=True)
    for place in (".", "folder/inner"):
        Path(place, MINE).write_text('extends = "gantry"\n')


def params(name, *kinds):
    return [param for param in COMMANDS[name].params if isinstance(param.type, kinds)]


def give(name, *pairs):
    """Hand each parameter its path in this order, as click does. Nothing is run."""
    with click.Context(COMMANDS[name]) as ctx:
        for param, path in pairs:
            param.type_cast_value(ctx, path if param.nargs == 1 and not param.multiple else [path])


@each_command
def test_whatever_names_a_file_has_a_guarded_type(name):
    guarded = params(name, Input, InputFolder, Output, OutputFolder)
    outputs = params(name, Output, OutputFolder)
    for param in COMMANDS[name].params:
        is_text = param.type is click.STRING
        names_a_file = re.search(
            "file|dir|path|folder", f"{param.metavar} {param.name}", re.IGNORECASE
        )
        if isinstance(param.type, click.Path | click.File) or (is_text and names_a_file):
            assert param in guarded, param.name
        says = getattr(param, "help", None) or ""
        writes = param.name == "output" or re.match(
            "(Also )?(write|save|append|draw)", says, re.IGNORECASE
        )
        if writes and (is_text or param in guarded):
            assert param in outputs, param.name


@each_command
def test_no_output_replaces_an_input(name):
    for output, source in product(params(name, Output), params(name, Input, InputFolder)):
        for order in permutations([(output, f"./{MINE}"), (source, MINE)]):
            with pytest.raises(InputError, match=r"input file|did not write it"):
                give(name, *order)
        give(name, (source, MINE), (output, "new.html"))


@each_command
def test_no_output_replaces_a_file_in_an_input_folder(name):
    for output, source in product(params(name, Output), params(name, InputFolder)):
        for order in permutations([(output, f"folder/inner/{MINE}"), (source, "folder")]):
            with pytest.raises(InputError, match=r"input folder|did not write it"):
                give(name, *order)
        give(name, (source, "folder"), (output, "folder/new.html"))


@each_command
def test_no_two_outputs_have_one_name(name):
    for first, second in permutations(params(name, Output, OutputFolder), 2):
        with pytest.raises(InputError, match="two outputs"):
            give(name, (first, "new.html"), (second, "./new.html"))


@pytest.mark.parametrize("target", ["../inner/mine.html", "../inner"])
def test_a_file_that_an_input_folder_links_to_is_kept(target):
    needs_posix("symbolic links")
    Path("folder/class").mkdir()
    Path("folder/class/ann").symlink_to(target)
    done = host("judge", "boat", "--submissions", "folder/class", "--csv", f"folder/inner/{MINE}")
    assert (done.returncode, "input folder" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plan boat -o BOAT.DAT", "input file"),
        ("plan boat --send sim --world BOAT.SOL", "input file"),
        ("plan sapper -o input.txt", "input file"),
        ("judge sapper --submissions a.py --cases cases --csv cases/1.txt", "input folder"),
        ("judge sapper --submissions a.py --report cases", "not gridbot's"),
        ("judge sapper --submissions a.py --report . --csv index.html", "two outputs"),
    ],
)
def test_a_refusal_comes_before_the_work_and_as_json(line, cause):
    Path("cases").mkdir()
    names = "BOAT.DAT", "BOAT.SOL", "input.txt", "a.py", "cases/1.txt", "cases/index.html"
    for name in names:
        Path(name).write_text("0\n")
    done = host(*line.split(), "--json")
    assert done.returncode == 2
    assert list(json.loads(done.stdout)) == ["error"]
    assert cause in done.stderr
    assert {Path(name).read_text() for name in names} == {"0\n"}


def test_a_second_run_replaces_its_own_table_and_pages_and_no_others():
    Path("class/pages").mkdir(parents=True)
    Path("class/ann.py").write_text("print(0)\n")
    Path("class/pages/ann-py.html").write_text("mine")
    line = (
        "judge sapper --submissions class --case statement --csv class/t.csv --report class/pages"
    )
    for _ in range(2):
        assert host(*line.split()).returncode == 1
        assert sorted(os.listdir("class/pages")) == ["ann-py-2.html", "ann-py.html", "index.html"]
    assert Path("class/pages/ann-py.html").read_text() == "mine"
