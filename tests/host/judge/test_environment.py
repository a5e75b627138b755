"""What a judged program finds around it, and what becomes of it if the judge is killed."""

import subprocess
import sys
import time

import psutil
import pytest

import gridbot
from support.cli import HOST


@pytest.mark.parametrize("name", ["INPUT.TXT", "Input.txt", "input.TXT", "boat.dat", "Boat.Dat"])
def test_the_files_may_be_named_in_another_case(name):
    suite, answer_file, answer = {
        "i": (gridbot.sapper_suite, "OUTPUT.TXT", "2\nW 2\nS 1"),
        "b": (gridbot.boat_suite, "boat.sol", "N 0 39\nE 39 39"),
    }[name[0].lower()]
    script = (
        f"import sys; assert open({name!r}).read() == sys.stdin.read()\n"
        f"print({answer!r}, file=open({answer_file!r}, 'w'), flush=True)"
    )
    assert gridbot.judge(suite().only("statement"), [sys.executable, "-S", "-c", script]).accepted


def test_a_killed_judge_takes_the_program_with_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = tmp_path / "endless.py"
    script.write_text(
        "import os, subprocess, sys, time\n"
        "sleep = [sys.executable, '-S', '-c', 'import time; time.sleep(100)']\n"
        "child = subprocess.Popen(sleep, start_new_session=sys.platform == 'linux')\n"
        "open(__file__ + f'-{os.getpid()}-{child.pid}', 'w').close()\n"
        "time.sleep(100)"
    )
    command = [*HOST, "judge", "sapper", "--time-limit", "100", "--", sys.executable, script]
    deadline = time.monotonic() + 60
    with subprocess.Popen(command) as judge:
        while not (notes := list(tmp_path.glob("endless.py-*"))) and time.monotonic() < deadline:
            time.sleep(0.05)
        programs = [psutil.Process(int(pid)) for note in notes for pid in note.name.split("-")[1:]]
        judge.kill()
    assert len(programs) == 2
    assert psutil.wait_procs(programs, timeout=20)[1] == []
