"""host plan sapper, host check sapper."""

import os
import subprocess

import pytest

from support.cli import EXAMPLES, HOST, host, host_json
from support.installing import needs_posix

INPUT = EXAMPLES / "input.txt"
ANSWER = "2\nW 2\nS 1\n"


def test_with_no_file_it_acts_as_the_statements_program(tmp_path):
    (tmp_path / "INPUT.TXT").write_text(INPUT.read_text())
    done = host("plan", "sapper", "--picture", "way.svg", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("", "Wrote output.txt.\nWrote way.svg.\n")
    assert (tmp_path / "output.txt").read_text() == ANSWER
    assert "<svg" in (tmp_path / "way.svg").read_text()


def test_the_trail_can_be_read_by_cells():
    lanes = "3\nN 3\nO 1\nS 3"
    facts = host_json("plan", "sapper", "-", "--trail", "cells", stdin=lanes)
    assert facts == {"commands": ["O 1"], "length": 1, "target": [1, 0], "trail": "cells"}


def terminal():
    needs_posix("a pseudo-terminal")
    return os.openpty()[::-1]


@pytest.mark.parametrize(
    ("connect", "typed", "code", "printed"),
    [
        (os.pipe, "4\n\nW 4\nN 2\nO 2\nS 3\n", 0, ANSWER),
        (os.pipe, "0\r", 0, "0\n"),
        (os.pipe, "4\nW 4\nN 22\n", 2, "line 3: a command goes 1 to 19 cells"),
        (os.pipe, "1\nW 4\nN 2\n", 2, "line 3: one line too many"),
        (terminal, "4\nW 4\nN 2\nO 2\nS 3\n", 0, ANSWER),
    ],
)
def test_typed_input_needs_no_end_of_file(tmp_path, connect, typed, code, printed):
    stdin, keyboard = connect()
    try:
        os.write(keyboard, typed.encode())
        done = subprocess.run(
            [*HOST, "plan", "sapper"],
            stdin=stdin,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
    finally:
        os.close(stdin)
        os.close(keyboard)
    assert done.returncode == code
    assert printed in done.stderr if code else done.stdout == printed
    assert list(tmp_path.iterdir()) == []


def test_a_refusal_loses_nothing(tmp_path):
    (tmp_path / "input.txt").write_text("1\nW\n")
    (tmp_path / "output.txt").write_text(ANSWER)
    assert host("plan", "sapper", cwd=tmp_path).returncode == 2
    assert host("plan", "sapper", "output.txt", "-o", "output.txt", cwd=tmp_path).returncode == 2
    assert (tmp_path / "output.txt").read_text() == ANSWER


def test_check_exits_by_its_finding(tmp_path):
    assert host("check", "sapper", INPUT, "-", stdin=ANSWER).stdout.startswith("Valid")
    facts = host_json("check", "sapper", INPUT, INPUT, exit_code=1)
    assert (facts["valid"], facts["length"], facts["shortest"]) == (False, 11, 3)
    assert host("check", "sapper", INPUT, tmp_path / "missing").returncode == 2


def test_the_route_is_driven_on_real_micropython(real_board):
    facts = host_json("plan", "sapper", INPUT, "--send", real_board.port, "--speed", "max")
    assert facts["commands"] == ["W 2", "S 1"]
    assert (facts["outcome"], facts["position"], facts["steps"]) == ("arrived", [-2, -1], 3)


def test_a_route_of_no_commands_can_be_sent():
    done = host("plan", "sapper", "-", "--send", "sim", stdin="2\nN 1\nS 1\n")
    assert (done.returncode, done.stdout) == (0, "0\n")
