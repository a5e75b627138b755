"""A hint names the command as the user typed it."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.cable import plug_in
from support.cli import ROOT, host, invoke
from support.rig_cable import RigCable, profile

GRIDBOT = shutil.which("gridbot", path=sysconfig.get_path("scripts"))


@pytest.mark.parametrize(
    ("command", "name"),
    [([GRIDBOT], "gridbot"), ([sys.executable, "-m", "gridbot"], "-m gridbot")],
)
@pytest.mark.parametrize(
    ("args", "hint"),
    [
        ("flash --port sim", "sim --board"),
        ("flash --help", "boards"),
        ("run sapper - --port sim --store --rescue", "log"),
    ],
)
def test_no_message_says_host_to_one_who_did_not(command, name, args, hint):
    done = subprocess.run(
        [*command, *args.split()], input="", capture_output=True, text=True, timeout=60, check=False
    )
    shown = " ".join((done.stdout + done.stderr).split())
    assert f"{name} {hint}" in shown
    assert not re.search(r"\bhost\b", shown)


def test_a_warning_from_the_library_names_the_command_as_typed(tmp_path, monkeypatch):
    plug_in(monkeypatch, cable=RigCable(profile("xrp", line__mine=True), tmp_path))
    monkeypatch.setattr("gridbot._cli.command_name._name", "gridbot")
    done = invoke("jog", "N", "--port", "cable", "--at-start", exit_code=0)
    assert "Run `gridbot calibrate --move floor`" in done.stderr


def messages_in(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [str(node.value) for node in constants if node not in docstrings]


def test_the_library_names_commands_and_flags_only_through_its_hints():
    """The page can replace only those."""
    strays = [
        (path.name, text)
        for layer in ("_client", "_flash", "_profiles", "_transports")
        for path in (ROOT / "host/gridbot" / layer).rglob("*.py")
        for text in messages_in(path)
        if re.search(r"--[a-z]|(`|: )host ", text)
    ]
    assert strays == []


@pytest.mark.parametrize("name", ["field[1].dat", "$$ 100%%.dat", "~old.dat"])
def test_a_word_is_taken_as_typed(tmp_path, name):
    (tmp_path / name).write_text("0")
    (tmp_path / "field1.dat").write_text("another file")
    assert host("plan", "boat", name, cwd=tmp_path).returncode == 0
