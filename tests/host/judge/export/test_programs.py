"""The exported programs, run alone on an old Python. The exit codes are those of testlib 0.9.45."""

import subprocess
from xml.etree import ElementTree

import pytest

from gridbot import InputError, export_problem
from support.cli import EXAMPLES, host
from support.kattis import old_python

OK, WRONG, PRESENTATION, FAILED = range(4)
FIELD, ROUTE = (EXAMPLES / "BOAT.DAT").read_bytes(), b"N 0 39\nE 39 39\n"
TRAIL, WAY = b"4\nW 4\nN 2\nO 2\nS 3\n", b"2\nW 2\nS 1\n"
LANES = b"3\nN 3\nO 1\nS 3\n"
GAME = b"3 2 2 3 1\n"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    root = tmp_path_factory.mktemp("packages")
    for problem in ("boat", "sapper", "chips"):
        export_problem(problem, root / problem, format="testlib")
    export_problem("sapper", root / "cells", format="testlib", trail="cells")
    export_problem("sapper", root / "kattis", format="kattis")
    return root


@pytest.fixture
def run(packages, tmp_path):
    def run(program, *arguments, stdin=b"", **files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        command = [*old_python(), packages / program, *files, *arguments]
        return subprocess.run(
            command, input=stdin, cwd=tmp_path, capture_output=True, timeout=60, check=False
        )

    return run


@pytest.mark.parametrize(
    ("problem", "test", "answer", "output", "code", "said"),
    [
        ("boat", FIELD, ROUTE, (EXAMPLES / "BOAT.SOL").read_bytes(), OK, "ok arrives in 78 s"),
        ("boat", FIELD, ROUTE, " N  0 39\r\nE 39 39\r\n\r\n".encode("utf-16"), OK, "ok"),
        ("boat", FIELD, ROUTE, (EXAMPLES / "boat-hit.sol").read_bytes(), WRONG, "is hit"),
        ("boat", FIELD, ROUTE, b"No solution", WRONG, "wrong answer it says"),
        ("boat", FIELD, ROUTE, b"N 0 0\n" + ROUTE, WRONG, "stand still"),
        ("boat", FIELD, ROUTE, b"S 0 -999999\n", WRONG, "leaves the field"),
        ("boat", FIELD, ROUTE, b"N 0 39\nS 0 0\n" * 26_000 + ROUTE, WRONG, "longer than"),
        ("boat", FIELD, ROUTE, b"N 0 39\n\nE 39 39\n", PRESENTATION, "wrong output format"),
        ("boat", FIELD, ROUTE, b"N 0 " + b"9" * 5000, PRESENTATION, "too large"),
        ("boat", FIELD, ROUTE, "N 0 ٣٩\nE 39 39".encode(), PRESENTATION, "not a whole number"),
        ("boat", FIELD, ROUTE, b"\xff\xfe\x00\xd8\x01", PRESENTATION, "line 1"),
        ("boat", FIELD, ROUTE, b"", PRESENTATION, "empty"),
        ("boat", FIELD, b"No solution\n", ROUTE, FAILED, "FAIL"),
        ("boat", FIELD, b"N 0 1\n", b"No solution\n", FAILED, "the jury's answer is wrong"),
        ("boat", b"junk", ROUTE, ROUTE, FAILED, "the input"),
        ("sapper", TRAIL, WAY, b"\xef\xbb\xbf3\nW 1\nW 1\nS 1", OK, "of length 3"),
        ("sapper", TRAIL, WAY, TRAIL, WRONG, "too long"),
        ("sapper", TRAIL, WAY, WAY + b"junk\n", PRESENTATION, "one line too many"),
        ("sapper", TRAIL, WAY, b"3\nW 2\nS 1\nN 0\n", PRESENTATION, "1 to 19"),
        ("sapper", TRAIL, WAY, b" " * (32 * 2**20 + 1), PRESENTATION, "over 32 MiB"),
        ("sapper", TRAIL, b"0\n", WAY, FAILED, "the jury's answer is wrong"),
        ("sapper", LANES, LANES, b"1\nO 1\n", WRONG, "leaves the trail"),
        ("cells", LANES, b"1\nO 1\n", b"1\nO 1\n", OK, "of length 1"),
        ("chips", GAME, b"", b"1 2 2 3 1\n", OK, "ok"),
        ("chips", GAME, b"", b"1 3 1 2 2\n", WRONG, "started at 2 2 3 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_checker(run, problem, test, answer, output, code, said):
    done = run(f"{problem}/checker.py", test=test, output=output, answer=answer)
    assert (done.returncode, done.stdout) == (code, b"")
    assert said in done.stderr.decode("ascii")


def test_a_checkers_arguments(run, tmp_path):
    checker = "sapper/checker.py"
    assert run(checker, "report", test=TRAIL, output=b"<&>", answer=WAY).returncode == PRESENTATION
    reason = (tmp_path / "report").read_text()
    assert "'<&>'" in reason
    run(checker, "--testset", "tests", "test", "output", "answer", "report", "-appes")
    result = ElementTree.parse(tmp_path / "report").getroot()
    assert (result.get("outcome"), result.text) == ("presentation-error", reason)
    assert run(checker, "test", "missing", "answer").returncode == PRESENTATION
    assert run(checker, "test", "answer", "missing").returncode == FAILED
    assert run(checker, "test", "answer").returncode == FAILED
    assert run(checker, "test", "answer", "answer", "no/such/report").returncode == FAILED


def test_a_kattis_checker_leaves_its_reason_in_the_feedback_folder(run, tmp_path):
    checker = "kattis/output_validators/checker/checker.py"
    for output, code, said in (
        (WAY, 42, "Accepted"),
        (b"0", 43, "ends at 0 0"),
        (b"\x80", 43, "line"),
    ):
        assert run(checker, ".", stdin=output, test=TRAIL, answer=WAY).returncode == code
        assert said in (tmp_path / "judgemessage.txt").read_text()
    assert run(checker, ".", stdin=WAY, test=b"junk", answer=WAY).returncode not in (0, 42, 43)


@pytest.mark.parametrize(
    ("lines", "code", "replies"),
    [
        (b"0 1 D\r\n0  1 R\n1 2 2 3 1", OK, b"3\n1\n0\n"),
        (b"0 2 D\n" * 18 + b"1 2 2 3 1\n\n", OK, b"3\n" + b"0\n" * 18),
        (b"0 2 D\n" * 19 + b"1 2 2 3 1\n", WRONG, b"3\n" + b"0\n" * 18),
        (b"1 3 1 2 2\n", WRONG, b"3\n"),
        (b"1 2 2 3 1\n0 1 U\n", PRESENTATION, b"3\n"),
        (b"0 1 u\n", PRESENTATION, b"3\n"),
        (b"0 3 U\n", PRESENTATION, b"3\n"),
        (b"\xff" * 100_000, PRESENTATION, b"3\n"),
        (b"0 1 U\n", PRESENTATION, b"3\n1\n"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_interactor(run, tmp_path, lines, code, replies):
    done = run("chips/interactor.py", "tout", stdin=lines, test=GAME)
    assert (done.returncode, done.stdout) == (code, replies)
    assert (tmp_path / "tout").read_text() == ("1 2 2 3 1\n" if code == OK else "")


@pytest.mark.parametrize(
    ("problem", "good", "bad"),
    [
        (
            "boat",
            FIELD,
            [b"0\n", b"51\n" + b"1 1 1 1\n" * 51, b"size 5 5\n1\n1 1 1 1\n", b"1\n0 0 1 1\n"],
        ),
        ("sapper", b"0\n", [b"20\n" + b"N 1\n" * 20, b"1\nE 1\n", b"1\nN 20\n", b"1\nN 01\n"]),
        ("chips", GAME, [b"51 1 1 2 2\n", b"3 1 1 1 1\n", b"3 1 1 4 1\n", b"3 1 1 2\n"]),
    ],
    ids=["boat", "sapper", "chips"],
)
def test_a_validator_is_strict(run, problem, good, bad):
    assert run(f"{problem}/validator.py", stdin=good).returncode == OK
    for test in [*bad, good.rstrip(), good.replace(b"\n", b"\r\n")]:
        done = run(f"{problem}/validator.py", stdin=test)
        assert (done.returncode, done.stderr[:22]) == (FAILED, b"The input is not valid"), test


def test_the_judge_accepts_the_solution_of_the_longest_wait(packages):
    solution = [*old_python(), packages / "boat/solutions/solution.py"]
    assert host("judge", "boat", "--case", "wait-19990", "--", *solution).returncode == 0


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    for place in (tmp_path, tmp_path / "notes", tmp_path / "notes/below"):
        with pytest.raises(InputError, match=r"not an empty folder|cannot write"):
            export_problem("chips", place, format="kattis")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
