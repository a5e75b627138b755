"""The library's judge: callbacks, readings, stress, and programs that misbehave."""

import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import gridbot
from gridbot._judge import processes, program
from gridbot._judge.case_files import case_files
from gridbot._judge.crash import describe_crash
from gridbot._judge.problems import boat
from support.cli import EXAMPLES, host, words_of
from support.installing import needs_posix

PYTHON = sys.executable, "-S"
SAPPER = *PYTHON, Path(__file__).with_name("pupils") / "sapper.py"
RIGHT = r"printf '2\nW 2\nS 1\n'"
SAPPER_EXAMPLE = gridbot.sapper_suite().only("statement")
BOAT_EXAMPLE = gridbot.boat_suite().only("statement")
ONE_GAME = gridbot.chips_suite().only("smallest-1")


def sh(script):
    needs_posix("a POSIX shell")
    return ["sh", "-c", script]


def said(suite, command, **limits):
    words = sh(command) if isinstance(command, str) else command
    judgement = gridbot.judge(suite, words, limits=gridbot.Limits(60, **limits))
    return f"{judgement.verdict}: {judgement.reason}"


@pytest.fixture
def lanes(tmp_path):
    """Cases whose lanes lie side by side, so that the two readings differ."""
    (tmp_path / "1.in").write_text("1\nN 2\n")
    (tmp_path / "2.in").write_text("3\nN 3\nO 1\nS 3\n")
    (tmp_path / "3.in").write_text("4\nN 3\nO 1\nS 2\nS 1\n")
    return tmp_path


def test_judging_stops_at_a_failure_unless_every_case_is_asked_for(lanes):
    suite, seen = gridbot.sapper_suite(lanes), []
    first = gridbot.judge(suite, [*SAPPER, "wavering"], watch=seen.append)
    assert [result.verdict for result in seen] == ["Accepted", "Wrong Answer"]
    assert (first.passed, first.cases, first.failure.output.splitlines()) == (1, 3, [b"1", b"O 1"])
    assert gridbot.judge(suite, [*SAPPER, "wavering"], every_case=True).passed == 2


@pytest.mark.parametrize("reading", ["edges", "cells"])
def test_either_reading_is_accepted(lanes, reading):
    assert gridbot.judge(gridbot.sapper_suite(lanes, trail="either"), [*SAPPER, reading]).accepted


def test_changing_the_reading_is_wrong_and_can_be_repeated(lanes):
    done = host("judge", "sapper", "--cases", lanes, "--trail", "either", "--", *SAPPER, "wavering")
    failure, _, repeat = done.stdout.splitlines()
    assert failure.startswith("Wrong Answer") and "2.in followed the 'cells' rule" in failure
    words = words_of(repeat)
    assert host(*words[words.index("judge") :]).stdout.startswith("Wrong Answer")


@pytest.mark.thorough
def test_stress_finds_and_shrinks_what_the_cases_miss():
    judgement = gridbot.stress(SAPPER_EXAMPLE, [*SAPPER, "cells"], seconds=100)
    assert (judgement.verdict, judgement.passed) == ("Wrong Answer", 1)
    commands = judgement.failure.case.program
    assert len(commands) <= 5 and max(command.cells for command in commands) <= 3
    assert not gridbot.judge(
        replace(SAPPER_EXAMPLE, cases=[judgement.failure.case]), [*SAPPER, "cells"]
    ).accepted


def test_stress_shrinks_a_field_to_the_radar_that_matters():
    judgement = gridbot.stress(BOAT_EXAMPLE, sh(r"printf 'E 39 0\nN 39 39\n'"), seconds=100)
    assert judgement.verdict == "Wrong Answer" and len(judgement.failure.case.field.radars) == 1


def test_stress_shrinks_a_game():
    player = "read n; test $n -lt 7 && echo 1 1 1 1 2 || exit 3"
    large = replace(ONE_GAME, cases=[replace(ONE_GAME.cases[0], n=50, chips=((30, 40), (9, 9)))])
    judgement = gridbot.stress(large, sh(player), seconds=100)
    assert (judgement.verdict, judgement.failure.case.n) == ("Runtime Error", 7)


def test_stress_on_the_command_line_ends_in_time_with_a_right_program():
    flags = "--case", "smallest-1", "--stress-time", 0.2, "--json"
    done = host("judge", "chips", *flags, "--", *PYTHON, EXAMPLES / "chips_player.py")
    facts = json.loads(done.stdout)
    assert (facts["verdict"], facts["cases"]) == ("Accepted", 1) and facts["random_cases"] >= 1
    assert "2 1 1 1 2" in done.stderr


def test_millions_of_lines_are_refused_unread():
    blank = "head -c 6000000 /dev/zero | tr '\\0' '\\n'"
    for suite in (SAPPER_EXAMPLE, BOAT_EXAMPLE):
        assert "6,000,001 lines, far more" in said(suite, f"{blank}; echo 0")
    assert said(SAPPER_EXAMPLE, f"{RIGHT}; {blank}").startswith("Accepted")


def test_a_voyage_is_checked_only_as_far_as_its_field_can_need(tmp_path, monkeypatch):
    monkeypatch.setattr(boat, "LONG_VOYAGE_SECONDS", 1000)
    field = gridbot.generate_long_wait(1, arrival=1200)
    (tmp_path / "field").write_text(str(field))
    (tmp_path / "route").write_text(str(gridbot.plan_boat(field)))
    assert said(gridbot.boat_suite(tmp_path / "field"), f"cat '{tmp_path}/route'") == "Accepted: "
    (tmp_path / "empty").write_text("0")
    sweeping = "yes 'N 0 39\nS 0 0' | head -n 100"
    assert "3,900 s is far longer" in said(gridbot.boat_suite(tmp_path / "empty"), sweeping)
    assert "is hit" in said(BOAT_EXAMPLE, sweeping)
    loitering = "yes 'N 0 1\nS 0 0' | head -n 1002"
    assert "1,002 lines, far more" in said(BOAT_EXAMPLE, loitering)


@pytest.mark.parametrize(
    ("litter", "expected"),
    [
        ("for _ in range(1500): os.mkdir('d'); os.chdir('d')", "Accepted"),
        ("for _ in range(3000): os.mkdir('d'); os.chdir('d')", "Presentation Error: it nested"),
        ("for n in range(10001): os.symlink('x', str(n))", "Presentation Error: it made more"),
        ("os.makedirs('a/b'); os.chmod('a', 0); os.mkfifo('output.txt')", "Accepted"),
        ("os.symlink(os.path.abspath('../../../kept'), 'link')", "Accepted"),
    ],
)
def test_whatever_a_program_leaves_is_removed(tmp_path, monkeypatch, litter, expected):
    needs_posix("long paths, symbolic links and FIFOs")
    for name in ("scratch", "kept/inner"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    script = f"import os; print('2\\nW 2\\nS 1')\n{litter}"
    assert said(SAPPER_EXAMPLE, [*PYTHON, "-c", script]).startswith(expected)
    assert list((tmp_path / "scratch").iterdir()) == []
    assert (tmp_path / "kept/inner").exists()


def test_a_flood_of_processes_is_ended(monkeypatch):
    monkeypatch.setattr(program, "MAX_PROCESSES", 10)
    script = "for n in $(seq 20); do sleep 60 & done; wait"
    assert said(SAPPER_EXAMPLE, script) == "Runtime Error: it ran more than 10 processes"


def test_the_callers_own_processes_are_left_alone(monkeypatch):
    own = []
    send = program.Program.send

    def start_one_meanwhile(self, line):
        own.append(subprocess.Popen(["sleep", "60"]))
        send(self, line)

    monkeypatch.setattr(program.Program, "send", start_one_meanwhile)
    assert said(ONE_GAME, "sleep 60 & echo 1 1 1 1 2").startswith("Accepted")
    assert own[0].poll() is None
    own[0].kill()
    own[0].wait()


def test_memory_is_the_programs_own_even_if_it_is_brief():
    assert gridbot.judge(SAPPER_EXAMPLE, sh(RIGHT)).memory_mib < 20
    brief = [*PYTHON, "-c", "b'x' * 40 * 2**20; print('2\\nW 2\\nS 1')"]
    assert said(SAPPER_EXAMPLE, brief, memory_mib=32).startswith("Memory Limit Exceeded")
    assert said(SAPPER_EXAMPLE, brief, memory_mib=64).startswith("Accepted")


def test_short_lived_children_are_not_idleness_where_their_time_is_hidden(monkeypatch):
    """As on Windows and macOS, with children too brief for a sample to show their own time."""
    monkeypatch.setattr(processes, "SEES_FINISHED_CHILDREN", False)
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (0.0, 0.0, 0.0, 0.0))
    working = "for n in $(seq 30); do sleep 0.05; done; echo 1 1 1 1 2"
    assert said(ONE_GAME, working, idle_seconds=0.8).startswith("Accepted")
    assert "flush(output) in Pascal" in said(ONE_GAME, "read n; read m", idle_seconds=0.2)


def test_writing_is_not_idleness_however_little_it_computes(monkeypatch):
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (0.0, 0.0, 0.0, 0.0))
    script = "import time; print('1 1 1 1 2')\nfor _ in range(50): print(); time.sleep(0.05)"
    assert said(ONE_GAME, [*PYTHON, "-u", "-c", script], idle_seconds=2).startswith("Accepted")


def test_a_line_may_be_as_long_as_the_limit():
    assert said(ONE_GAME, r"printf '%10000s\r\n' '1 1 1 1 2'").startswith("Accepted")
    assert "over 10000" in said(ONE_GAME, r"printf '%10001s\n' '1 1 1 1 2'")


@pytest.mark.parametrize(
    ("stderr", "cause"),
    [
        (
            'Exception in thread "main" Outer\n\tat A.f\nCaused by: Inner: 1\n\t... 1 more\n',
            "Inner: 1",
        ),
        (
            "An unhandled exception occurred at $0040:\nEConvertError: no\n  $0040\n",
            "EConvertError: no",
        ),
        ('Traceback (most recent call last):\n  File "a", line 1\nKeyError: 3\n', "KeyError: 3"),
    ],
)
def test_a_crash_is_quoted_by_its_cause(stderr, cause):
    assert describe_crash(1, stderr) == f"it ended with exit code 1, after {cause!r} on stderr"


@pytest.mark.parametrize(
    ("inputs", "others"),
    [
        (
            "data/sample/1.in data/secret/group/2.in",
            (
                "problem.yaml data/testdata.yaml data/sample/1.ans data/sample/1.desc"
                " data/sample/1.interaction data/invalid_input/1.in submissions/accepted/a.txt"
            ),
        ),
        ("tests/01 tests/02.dat", "statement.xml check tests/01.a tests/02.corr tests/02.inf"),
    ],
)
def test_a_contest_judges_folder_is_taken_as_it_is(tmp_path, inputs, others):
    for name in f"{inputs} {others}".split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    expected = [tmp_path / name for name in inputs.split()]
    assert case_files(tmp_path) == case_files(tmp_path / inputs.split("/")[0]) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gridbot.judge(ONE_GAME, "python a.py"), "a list of words"),
        (lambda: gridbot.judge(ONE_GAME, []), "a list of words"),
        (lambda: gridbot.judge(ONE_GAME, 5), "a list of words"),
        (lambda: gridbot.judge(ONE_GAME, ["echo", 5]), "word is a string"),
        (lambda: gridbot.judge(ONE_GAME, ["echo", "a\0"]), "no NUL"),
        (lambda: gridbot.judge("chips", ["echo"]), "chips_suite"),
        (lambda: gridbot.judge(ONE_GAME, ["echo"], limits=2), "must be a Limits"),
        (lambda: gridbot.stress(ONE_GAME, ["echo"], watch=True), "must be a function"),
        (lambda: gridbot.stress(ONE_GAME, ["echo"], seconds="1"), "seconds must be"),
        (lambda: gridbot.judge_class("chips", "."), "chips_suite"),
        (lambda: gridbot.judge_class(ONE_GAME, None), "name of a file"),
        (lambda: gridbot.judge_class(ONE_GAME, ".", exclude="a.py"), "must be a list"),
        (lambda: gridbot.judge_class(ONE_GAME, ".", stress_seconds=0), "stress_seconds must"),
        (lambda: gridbot.class_csv([]), "must be a ClassResult"),
        (lambda: gridbot.write_report(None, "pages"), "must be a ClassResult"),
        (lambda: gridbot.write_report(gridbot.ClassResult("boat", []), 3), "name of a file"),
        (lambda: gridbot.Limits(seconds=float("nan")), "above 0"),
        (lambda: gridbot.boat_suite(["a.dat"]), "name of a file"),
        (lambda: gridbot.sapper_suite(trail="both"), "edges, cells, either"),
        (lambda: gridbot.chips_suite(board="sim"), "must be a Board"),
        (lambda: ONE_GAME.only("no-such-case"), "No built-in case"),
        (lambda: gridbot.export_problem(["boat"], "a", format="kattis"), "not a problem"),
        (lambda: gridbot.export_problem("boat", "a", format="ejudge"), "not a format"),
        (lambda: gridbot.export_problem("boat", None, format="kattis"), "name of a file"),
        (lambda: gridbot.export_problem("boat", "a", format="kattis", trail="cells"), "Only the"),
        (lambda: gridbot.export_problem("sapper", "a", format="kattis", trail="either"), "'cells'"),
    ],
)
def test_a_bad_argument_is_named(call, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gridbot.InputError, match=cause):
        call()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("mistyped", ["2x", "l0", "1.5"])
def test_a_mistyped_first_game_is_not_taken_for_a_title(mistyped, tmp_path):
    games = tmp_path / "games.txt"
    games.write_text(f"Round 2 of 2026\n8 1 1 2 {mistyped}\n3 1 1 2 2\n")
    with pytest.raises(gridbot.InputError, match=f"line 2: '{mistyped}' is not a whole number"):
        gridbot.chips_suite(games)
