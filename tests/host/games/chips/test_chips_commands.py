"""host solve chips, host play chips. tests/host/judge has the contest entry in a dialogue."""

import pytest

from gridbot import read_transcript
from support.cli import host, host_json, invoke


def chips(verb, *flags, stdin=""):
    """In this process, which is quicker."""
    return invoke(verb, "chips", *flags, stdin=stdin)


def test_the_contest_entry_prints_the_protocol_and_nothing_else():
    done = host("solve", "chips", stdin="3\r\n0\r\n0\r\n0\r\n1\r\n0")
    assert done.stdout == "0 1 D\n0 2 D\n0 1 L\n0 2 R\n0 2 R\n1 1 1 2 1\n"
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("jury", "message"),
    [
        ("51\n", "line 1: the board's size is from 2 to 50"),
        ("3\n1\nyes\n", "line 3: the reply to a move is 1 or 0"),
        ("3\n1\n", "ended where the jury should give its reply to move 2"),
        ("3\n" + "1\n" * 99, "not honest"),
    ],
)
def test_the_contest_entry_never_guesses(jury, message):
    done = chips("solve", stdin=jury)
    assert done.exit_code == 2
    assert message in done.stderr
    assert all(line.startswith("0 ") for line in done.stdout.splitlines())


def test_the_solver_keeps_a_record(tmp_path):
    flags = "-n", 50, "--chips", "1,49,1,50", "--transcript", "game.txt", "--picture", "game.svg"
    facts = host_json("solve", "chips", *flags, cwd=tmp_path)
    assert (facts["verdict"], facts["moves"]) == ("Accepted", 149)
    assert read_transcript(tmp_path / "game.txt").answer == ((1, 49), (1, 50))
    assert "<svg" in (tmp_path / "game.svg").read_text()


def test_a_bad_game_is_refused_before_the_port_is_opened():
    done = chips("solve", "-n", 3, "--chips", "1,1,4,1", "--port", "no-such-port")
    assert done.exit_code == 2
    assert "4 1 is off the board" in done.stderr


def test_a_transcript_with_no_place_is_refused_before_the_game(tmp_path):
    done = chips("play", "--transcript", tmp_path / "missing/game.txt", stdin="1 u\n")
    assert (done.exit_code, done.stdout) == (2, "")


def test_a_person_plays_and_slips_cost_nothing():
    typed = "hint\n1 u\n1 x\n\n1 1 2 1\n1 1 1 9 9\n0 2 L\n2left\n1 1 1 2 1\n"
    done = host("play", "chips", "-n", 3, "--chips", "1,1,2,1", stdin=typed)
    verdict = "Accepted: the chips started at 1 1 and 2 1, found in 3 moves of 18."
    assert (done.returncode, done.stdout.splitlines()) == (0, ["3", "1", "1", "0", verdict])
    assert "Hint: 1 d" in done.stderr
    assert "Chip 2 is blocked. 15 moves left." in done.stderr


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("1 2 2 1 1\n", "Wrong Answer: the chips started at 1 1 and 2 2, not at 2 2 and 1 1."),
        ("1 l\n" * 13, "Wrong Answer: more than 12 moves; the chips started at 1 1 and 2 2."),
        ("", "Presentation Error: no answer; the chips started at 1 1 and 2 2."),
    ],
)
def test_a_person_can_lose(typed, verdict):
    done = chips("play", "-n", 2, "--chips", "1,1,2,2", stdin=typed)
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (1, verdict)


def test_the_judge_refuses_robots_instead_of_ignoring_them():
    done = host("judge", "chips", "--robots", "sim,sim", "--", "true")
    assert (done.returncode, "--robots" in done.stderr) == (2, True)
