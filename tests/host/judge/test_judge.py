"""host judge, on small programs that do each thing that a student's might."""

import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

import gridbot
from gridbot import boat_suite, chips_suite, sapper_suite
from gridbot._judge.case_files import case_files
from gridbot._judge.command import with_absolute_paths
from gridbot._judge.judging import judge_case
from gridbot._judge.limits import Limits
from gridbot._judge.problems.chips import ChipsCase
from gridbot._judge.program import running
from support.cli import EXAMPLES, HOST, host, words_of
from support.installing import needs_posix
from support.micropython_board import wait_until
from support.sapper_oracle import brute_force

PYTHON = sys.executable, "-S"
ONE_SAPPER = "judge", "sapper", "--case", "statement"
ONE_GAME = "judge", "chips", "-n", 2, "--chips", "1,1,2,2"
RIGHT = r"printf '2\nW 2\nS 1\n'"
ANSWER = "echo 1 1 1 2 2"


def in_process(case, script):
    needs_posix("a POSIX shell")
    return judge_case(case, ["sh", "-c", script], Limits(60, 60))


def verdict(*judge, script):
    needs_posix("a POSIX shell")
    done = host(*judge, "--", "sh", "-c", script)
    assert done.returncode == (not done.stdout.startswith("Accepted")), done.stderr
    return done.stdout.splitlines()[0]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"cmp -s - input.txt && ! ls | grep -qivx input.txt && {RIGHT}", "Accepted"),
        (f"echo thinking; {RIGHT} > OUTPUT.TXT", "Accepted"),
        ("cat", "Wrong Answer: the route is 8 cells too long"),
        (f"echo Answer:; {RIGHT}", "Presentation Error: stdout, line 1: 'Answer:' is not"),
        ("true", "Presentation Error: no output.txt, and nothing on stdout"),
        ("yes", "Presentation Error: it wrote more than 64 MiB"),
        ("yes > junk", "Presentation Error: it wrote more than 64 MiB"),
        (f"{RIGHT}; echo no >&2; exit 3", "Runtime Error: it ended with exit code 3, after 'no'"),
        ("kill -SEGV $$", "Runtime Error: it ended with signal 11"),
    ],
)
def test_the_verdicts_on_an_answer(script, expected):
    result = in_process(sapper_suite().cases[0], script)
    assert f"{result.verdict}: {result.reason}".startswith(expected)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('read n; echo 0 1 U; read r; printf "1 $r 1 $n 2"', "Accepted"),
        ("echo 1 2 2 1 1", "Wrong Answer: the chips started at 1 1 and 2 2, not at 2 2 and 1 1"),
        ("yes 0 1 U", "Wrong Answer: more than 12 moves"),
        ("echo 0 1 U; echo 0 1 u", "Presentation Error: line 2 is '0 1 u'"),
        ("echo 0 1 U", "Presentation Error: its output ended after 1 move, with no answer"),
        (f"{ANSWER}; echo bye", "Presentation Error: 'bye' follows its answer"),
        ("cat /dev/zero", "Presentation Error: a line of over 10000 characters"),
        ("printf '0 1'; exit 1", "Runtime Error"),
        (f"{ANSWER}; exit 1", "Runtime Error"),
    ],
)
def test_the_verdicts_on_a_dialogue(script, expected):
    result = in_process(ChipsCase("given", 2, ((1, 1), (2, 2))), script)
    assert f"{result.verdict}: {result.reason}".startswith(expected)
    assert expected.startswith(result.record.verdict)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("read n; printf '0 1 U'; read reply", "it left the line '0 1 U' unended"),
        (f"{ANSWER}; sleep 60", "it had not exited 0.5 s after its answer"),
    ],
)
def test_waiting_is_idleness(script, expected):
    said = verdict(*ONE_GAME, "--idle-limit", 0.5, script=script)
    assert said.startswith("Idleness Limit Exceeded") and expected in said


def test_waiting_is_idleness_even_past_the_time_limit():
    said = verdict(*ONE_GAME, "--idle-limit", 1, "--time-limit", 0.9, script="read n; read reply")
    assert said.startswith("Idleness Limit Exceeded") and "not flushed" in said


def test_a_program_that_has_ended_is_still_heard_out(tmp_path):
    with running(
        [*PYTHON, "-c", r"import os; os.write(1, b'0 1 U\n')"], tmp_path, Limits(60)
    ) as program:
        program.finish()
        program.send("1")
        assert (program.read_line(), program.read_line()) == ("0 1 U\n", None)


def test_computing_is_not_idleness_even_in_a_child():
    limits = "--idle-limit", 1, "--time-limit", 1.2
    said = verdict(*ONE_GAME, *limits, script="(while :; do :; done); true")
    assert said == "Time Limit Exceeded: it ran for more than 1.2 s."


def family_script(pids):
    """Leaves a child and, in a session of its own, an orphan. Both hold stdout open."""
    orphan = f"echo $$ >> {pids}; exec sleep 60"
    return (
        f"sleep 60 & echo $! $$ >> {pids}; (setsid sh -c '{orphan}' &); "
        f"until test $(wc -w < {pids}) = 3; do sleep 0.01; done"
    )


def survivors(pids):
    return [pid for pid in pids.read_text().split() if psutil.pid_exists(int(pid))]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows every orphan")
class TestCleaningUp:
    def test_after_a_program_that_ends(self, tmp_path):
        pids = tmp_path / "pids"
        assert verdict(*ONE_SAPPER, script=f"{family_script(pids)}; {RIGHT}").startswith("Accepted")
        assert survivors(pids) == []

    def test_after_a_program_that_hangs(self, tmp_path):
        pids = tmp_path / "pids"
        script = f"trap '' TERM; {family_script(pids)}; sleep 60"
        assert verdict(*ONE_SAPPER, "--time-limit", 1, script=script).startswith("Time Limit")
        assert survivors(pids) == []

    def test_when_ctrl_c_comes_just_as_the_program_starts(self, tmp_path, monkeypatch):
        pids = tmp_path / "pids"

        def interrupted(thread):
            wait_until(lambda: pids.exists() and len(pids.read_text().split()) == 3, "the family")
            raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(threading.Thread, "start", interrupted)
            in_process(ChipsCase("given", 2, None), f"{family_script(pids)}; sleep 60")
        assert survivors(pids) == []

    @pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
    def test_when_the_judge_is_interrupted(self, tmp_path, how):
        pids, scratch = tmp_path / "pids", tmp_path / "scratch"
        scratch.mkdir()
        command = [*HOST, *ONE_SAPPER, "--", "sh", "-c", f"{family_script(pids)}; sleep 60"]
        with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as judge:
            wait_until(lambda: pids.exists() and len(pids.read_text().split()) == 3, "the family")
            judge.send_signal(how)
            assert judge.wait(30) == 130
        assert survivors(pids) == []
        assert list(scratch.iterdir()) == []


def test_the_first_failure_is_shown_as_a_command_that_repeats_it(tmp_path):
    (tmp_path / "my entry.py").write_text("print('2\\nW 2\\nS 1')")
    done = host("judge", "sapper", "--trail", "cells", "--", *PYTHON, "my entry.py", cwd=tmp_path)
    failure, case, repeat = done.stdout.splitlines()
    assert failure.startswith("Wrong Answer: command 1 (W 2) leaves the trail")
    assert case.startswith("Case 2 of ")
    words = words_of(repeat)
    again = host(*words[words.index("judge") :], cwd=tmp_path)
    assert "--trail cells" in repeat
    assert again.stdout.splitlines()[0] == failure
    assert "input.txt:\n1\nS 7\n" in again.stderr


def test_a_random_game_is_repeated_by_its_chips(tmp_path):
    flags = "-n", 9, "--transcript", tmp_path / "game.txt", "--json"
    facts = json.loads(
        host("judge", "chips", *flags, "--", *PYTHON, "-c", "print(0, 1, 'U')").stdout
    )
    played = gridbot.read_transcript(tmp_path / "game.txt")
    assert (len(played.moves), played.verdict) == (1, "Presentation Error")
    (x1, y1), (x2, y2) = played.chips
    assert f"-n 9 --chips {x1},{y1},{x2},{y2} -- " in facts["repeat"]


def test_a_game_against_a_board_is_repeated_at_its_baud_rate():
    flags = "-n", 2, "--port", "sim", "--baud", 9600, "--json"
    facts = json.loads(host("judge", "chips", *flags, "--", *PYTHON, "-c", "print(0)").stdout)
    assert "--port sim --baud 9600 -- " in facts["repeat"]


def test_our_own_programs_are_accepted_on_a_coachs_cases(tmp_path):
    (tmp_path / "boat").mkdir()
    (tmp_path / "boat/1.dat").write_bytes((EXAMPLES / "BOAT.DAT").read_text().encode("utf-16"))
    (tmp_path / "boat/2.dat").write_text("1\n1 1 0 0\n")
    (tmp_path / "games.txt").write_text("N X1 Y1 X2 Y2\n50\n1 49 1 50\n2 2 2 1 2\n")
    for cases, problem, verb in (("boat", "boat", "plan"), ("games.txt", "chips", "solve")):
        done = host("judge", problem, "--cases", cases, "--", *HOST, verb, problem, cwd=tmp_path)
        assert done.stdout == "Accepted: 2 of 2 cases.\n", done.stderr


def test_a_false_claim_of_no_solution_is_wrong():
    said = verdict("judge", "boat", script="echo No solution")
    assert said == "Wrong Answer: it says 'No solution', but a boat can arrive in 78 s."
    said = verdict("judge", "boat", "--cases", EXAMPLES / "BOAT.DAT", script="echo No solution")
    assert said.startswith("Wrong Answer")


def test_bad_input_is_refused_before_any_program_runs(tmp_path):
    (tmp_path / "1.txt").write_text("0\n")
    (tmp_path / "2.txt").write_text("1\nQ 1\n")
    done = host("judge", "sapper", "--cases", tmp_path, "--", "touch", tmp_path / "ran")
    assert done.returncode == 2 and "2.txt, line 2" in done.stderr
    assert not (tmp_path / "ran").exists()
    for program in ("no-such-program", tmp_path / "1.txt"):
        done = host("judge", "boat", "--", program)
        assert (done.returncode, done.stdout) == (2, "")


def test_cases_are_the_inputs_in_natural_order(tmp_path):
    inputs = ["2.in", "10.in", "a/input.txt"]
    (tmp_path / "a").mkdir()
    for name in (*inputs, "2.ans", "a/output.txt", "README", ".hidden", "a/BOAT.SOL"):
        (tmp_path / name).touch()
    assert case_files(tmp_path) == [tmp_path / name for name in inputs]


def test_only_paths_from_here_are_anchored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("entry.py", "BOAT.DAT", "run"):
        (tmp_path / name).touch()
    (tmp_path / "boat").mkdir()
    words = "./run entry.py boat -cp boat -m entry.py --with=entry.py ./BOAT.DAT other"
    expected = "@run @entry.py boat -cp @boat -m entry.py --with=@entry.py ./BOAT.DAT other"
    assert with_absolute_paths(words.split(), ["BOAT.DAT"]) == [
        word.replace("@", f"{tmp_path}{os.sep}") for word in expected.split()
    ]


def test_the_built_in_answers_are_right():
    for case in boat_suite().cases:
        assert gridbot.plan_boat(case.field).seconds == (case.earliest or None), case.name
    for case in sapper_suite().cases:
        plan = gridbot.plan_sapper(case.program)
        assert len(case.program) < 20
        assert (plan.length, len(plan.commands)) == brute_force(case.program, "edges")
    assert {case.n for case in chips_suite().cases} >= {2, 3, 50}
