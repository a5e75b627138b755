"""The judge's hold on a program, with programs that need no shell, and so run on Windows too."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import gridbot
from support.cli import host
from support.installing import UNDER_WINE

RIGHT = r"print('2\nW 2\nS 1')"
# The child ends at once, and leaves a grandchild with no parent.
ORPHAN = """
import os, subprocess, sys, time
def start(*args): return subprocess.Popen([sys.executable, "-S", *args], start_new_session=True)
if sys.argv[-1] == "child":
    start(__file__, "grandchild")
    sys.exit()
if sys.argv[-1] == "grandchild":
    held = b"x" * MEBIBYTES * 2**20
    with open(__file__ + ".pid", "w") as file: file.write(str(os.getpid()))
    os.rename(file.name, __file__ + ".ready")
    time.sleep(60)
start(__file__, "child").wait()
while not os.path.exists(__file__ + ".ready"): time.sleep(0.01)
"""
sees_orphans = pytest.mark.skipif(sys.platform == "darwin", reason="macOS hides an orphan")


@pytest.fixture
def entry(tmp_path):
    """Saves a program, and gives its command."""

    def save(source):
        (tmp_path / "entry.py").write_text(source, encoding="utf-8")
        return [sys.executable, "-S", str(tmp_path / "entry.py")]

    return save


def judged(command, **limits):
    suite = gridbot.sapper_suite().only("statement")
    return gridbot.judge(suite, command, limits=gridbot.Limits(**limits))


def orphan_lives(command):
    with suppress(psutil.NoSuchProcess):
        orphan = psutil.Process(int(Path(command[-1] + ".ready").read_text()))
        return orphan.status() != psutil.STATUS_ZOMBIE
    return False


@sees_orphans
def test_an_orphan_ends_with_its_program(entry):
    command = entry(f"MEBIBYTES = 0{ORPHAN}{RIGHT}")
    assert judged(command).verdict == "Accepted"
    assert not orphan_lives(command)


@sees_orphans
def test_an_orphans_memory_counts(entry):
    command = entry(f"MEBIBYTES = 300{ORPHAN}time.sleep(60)")
    assert judged(command, memory_mib=250).verdict == "Memory Limit Exceeded"


def test_a_crash_and_endless_output_get_their_verdicts(entry):
    assert judged(entry("raise SystemExit(3)")).reason == "it ended with exit code 3"
    assert "more than 64 MiB" in judged(entry("while True: print('y' * 2**20)")).reason


def test_a_program_that_never_ends_is_stopped(entry):
    assert judged(entry("while True: pass"), seconds=1).verdict == "Time Limit Exceeded"


def test_a_player_that_waits_is_idle(entry, monkeypatch):
    if UNDER_WINE:  # which gives the caller's processor time, whatever process is asked about
        monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (0.0, 0.0, 0.0, 0.0))
    suite = gridbot.chips_suite().only("smallest-1")
    result = gridbot.judge(suite, entry("input(); input()"), limits=gridbot.Limits(20, 1))
    assert result.verdict == "Idleness Limit Exceeded"


def test_a_programs_temporary_files_go_with_its_folder(entry):
    result = judged(entry("import sys, tempfile; sys.exit(tempfile.mkdtemp())"))
    assert b"gridbot-judge-" in result.failure.stderr
    assert not Path(result.failure.stderr.decode().strip()).exists()


def test_a_class_with_cyrillic_names_and_messages(tmp_path):
    pupils = tmp_path / "7Б класс"
    pupils.mkdir()
    (pupils / "Иванов.py").write_text(RIGHT)
    (pupils / "Петрова.py").write_text("raise ValueError('нет пути')", encoding="utf-8")
    files = "--submissions", pupils, "--csv", tmp_path / "итог.csv"
    done = host("judge", "sapper", "--case", "statement", *files)
    assert "Иванов" in done.stdout
    rows = (tmp_path / "итог.csv").read_text(encoding="utf-8-sig").splitlines()
    assert "Иванов" in rows[1] and "Accepted" in rows[1]
    assert "Петрова" in rows[2] and "нет пути" in rows[2]
