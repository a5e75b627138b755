"""The Kattis packages, on an old Python.

verifyproblem starts about eight programs for each test, so here it gets only one or two tests of
each package, and one process runs the programs on all of them. The benchmark `export` verifies the
whole packages.
"""

import re
import subprocess

import pytest

from gridbot import export_problem
from support.cli import ROOT
from support.kattis import old_python, verify_problem

# The test that is kept beside the sample. Both wrong submissions fail it.
KEPT = {"boat": "wait-14170", "sapper": "side-by-side", "chips": "in-a-row"}


@pytest.mark.timeout(300)  # the first test may have to install the old Python
@pytest.mark.parametrize("problem", KEPT)
def test_the_package_is_right(problem, tmp_path):
    package = tmp_path / problem
    export_problem(problem, package, format="kattis")
    check_every_test(package)
    check_what_domjudge_imports(package)

    for path in (package / "data/secret").iterdir():
        if path.stem.partition("-")[2] != KEPT[problem]:
            path.unlink()
    done = verify_problem(package, timeout=200)
    assert done.returncode == 0, done.stdout
    assert "0 errors, 1 warning" in done.stdout
    assert "License is 'unknown'" in done.stdout  # which is for the contest's owner to say
    assert sorted(re.findall(r"OK: (AC|WA)", done.stdout)) == ["AC", "WA", "WA"]


def check_what_domjudge_imports(package):
    """Its ImportProblemService takes problem.pdf, .html or .txt, and samples as .in with .ans."""
    statement = (package / "problem_statement/problem.txt").read_text(encoding="ascii")
    (sample,) = package.glob("data/sample/*.in")
    assert statement.startswith(f"# {package.name.title()}\n")
    assert sample.with_suffix(".ans").read_text() in statement
    shown = sample.with_suffix(".interaction") if package.name == "chips" else sample
    assert shown.read_text() in statement


def check_every_test(package):
    script = ROOT / "tests/support/check_package.py"
    done = subprocess.run(
        [*old_python(), script, package], capture_output=True, text=True, timeout=200, check=False
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) == len(list(package.glob("data/*/*.in"))) > 50
