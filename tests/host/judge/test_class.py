"""Judging a class: real compilers, on files as pupils hand them in."""

import csv
import json
import os
import shutil

import pytest

import gridbot
from gridbot._judge.classroom import building
from support.browser import chromium
from support.cli import host
from support.installing import require_programs
from support.pupils import CHIPS_PASCAL, SAPPER_C, SAPPER_PY, write, zipped

pytestmark = pytest.mark.timeout(420)  # the first test may have to install compilers

STATEMENT = "4\nW 4\nN 2\nO 2\nS 3\n"
LOOP = "7\nN 1\nO 1\nS 1\nW 1\nN 1\nO 1\nS 1\n"
MARKUP = "<img src=x onerror=alert(1)>"
# Right on the statement's example, and out of bounds on any other.
JAVA = """// public class Wrong, Петров
package school.club;
class Helper { public class Inner {} }
public class Sapper {
    public static void main(String[] words) {
        int count = new java.util.Scanner(System.in).nextInt();
        System.out.println(new String[] {"2\\nW 2\\nS 1"}[count - 4]);
    }
}
"""


def judged(folder, files, suite=None, **settings):
    suite = suite or gridbot.sapper_suite().only("statement")
    results = gridbot.judge_class(suite, write(folder, files), **settings).results
    return {each.submission.name: each.judgement for each in results}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """One run of the command line on a mixed class, and all that it gives."""
    require_programs("gcc", "g++", "javac", "fpc")
    folder = tmp_path_factory.mktemp("lesson")
    old_python = "# -*- coding: cp1251 -*-\nimport random\nrandom.choice('Ира')\n" + SAPPER_PY
    files = {
        "Иванов И.C": ("// Иванов\n" + SAPPER_C).replace("\n", "\r\n").encode("cp1251"),
        "-O2.cpp": SAPPER_C.encode("utf-16"),
        "random.py": old_python.encode("cp1251"),
        "petrov.java": JAVA.encode("cp1251"),
        "div.PAS": "var k: integer; begin readln(k); writeln(1 div (k - k * k div k)) end.\x1a",
        "=1+1.py": SAPPER_PY.replace('else "edges"', 'else "one-way"', 1).encode("utf-8-sig"),
        f"{MARKUP}.py": f"print({MARKUP!r})",
        "broken.c": "int main() { return missing; }",
        "old.py": "x = 1\nprint 'a'\n",
        "hog.py": "data = bytes(range(256)) * 2**19",
        "007/src/main.py": "import helper",
        "007/src/helper.py": SAPPER_PY,
        "anna/sapper.c": '#include "solve.h"\nint main() { return solve(); }',
        "anna/solve.h": "int solve(void);",
        "anna/solve.c": SAPPER_C.replace("main", "solve"),
        "anna/boat.c": "int main() {}",
        "lazy/essay.docx": "",
        "notes.txt": "",
    }
    write(folder / "class", files)
    write(folder / "cases", {"1.in": STATEMENT, "2.in": LOOP})
    flags = "--cases", "cases", "--memory-limit", 64, "--csv", "table.csv", "--report", "report"
    done = host(
        "judge", "sapper", "--submissions", "class", *flags, "--json", cwd=folder, timeout=300
    )
    assert done.returncode == 1, done.stderr
    assert "no sandbox" in done.stderr and "[13/13]" in done.stderr
    return folder, json.loads(done.stdout)


def test_a_class_in_five_languages_with_its_table_and_pages(lesson):
    folder, facts = lesson
    check_the_verdicts(facts)
    check_the_spreadsheet(folder / "table.csv", facts)
    check_the_pages(folder / "report")


def check_the_verdicts(facts):
    rows = {row["name"]: row for row in facts["submissions"]}
    assert {name: (row["verdict"], row["passed"]) for name, row in rows.items()} == {
        "Иванов И.C": ("Accepted", 2),
        "-O2.cpp": ("Accepted", 2),
        "random.py": ("Accepted", 2),
        "007": ("Accepted", 2),
        "anna": ("Accepted", 2),
        "petrov.java": ("Runtime Error", 1),
        "div.PAS": ("Runtime Error", 0),
        "=1+1.py": ("Wrong Answer", 1),
        f"{MARKUP}.py": ("Presentation Error", 0),
        "broken.c": ("Compilation Error", 0),
        "old.py": ("Compilation Error", 0),
        "hog.py": ("Memory Limit Exceeded", 0),
        "lazy": ("Not Judged", 0),
    }
    assert facts["skipped"] == ["anna/boat.c", "notes.txt"]
    assert "'java.lang.ArrayIndexOutOfBoundsException: Index 3" in rows["petrov.java"]["reason"]
    assert "'Runtime error 200: division by zero'" in rows["div.PAS"]["reason"]
    assert "missing" in rows["broken.c"]["reason"]
    assert rows["old.py"]["reason"].startswith("line 2: SyntaxError")
    assert [case["verdict"] for case in rows["div.PAS"]["results"]] == ["Runtime Error"] * 2
    assert rows["anna"]["memory_mib"] < 20 and rows["hog.py"]["memory_mib"] > 64


def check_the_spreadsheet(path, facts):
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = {row["submission"]: row for row in csv.DictReader(file)}
    assert len(rows) == len(facts["submissions"])
    assert {"'=1+1.py", "'-O2.cpp", "'007", "Иванов И.C"} <= rows.keys()
    assert [rows["'=1+1.py"][key] for key in ("passed", "cases")] == ["1", "2"]


def check_the_pages(report):
    with chromium() as browser:
        page = browser.new_page()
        errors = []
        page.on("pageerror", errors.append)

        def open_page(name):
            page.goto((report / "index.html").as_uri())
            assert page.locator("img").count() == 0
            page.get_by_role("link", name=name, exact=True).click()
            page.wait_for_load_state()
            return [text.strip() for text in page.locator("pre").all_inner_texts()]

        assert open_page("=1+1.py") == [LOOP.strip(), "3\nN 1\nO 1\nS 1"]
        assert "2 cells too long" in page.frame_locator("iframe").locator("body").inner_text()
        assert open_page(f"{MARKUP}.py") == [STATEMENT.strip(), MARKUP]
        assert "missing" in open_page("broken.c")[0]
        assert errors == []


def test_the_table_and_a_class_that_is_all_right(tmp_path):
    write(tmp_path, {"vera.py.txt": SAPPER_PY})
    flags = "--case", "statement", "--report", "report"
    done = host("judge", "sapper", "--submissions", ".", *flags, cwd=tmp_path)
    heading, row = (line.split() for line in done.stdout.splitlines())
    assert heading[:6] == ["Submission", "Language", "Verdict", "Passed", "Time", "Memory"]
    assert row[:6] == ["vera.py.txt", "Python", "Accepted", "1", "of", "1"]
    assert done.returncode == 0


def test_writeln_and_print_flush_as_the_statement_promises(tmp_path):
    require_programs("fpc")
    talker = (
        "import sys\nsys.stdin.readline()\nprint('0 1 U')\nsys.stdin.readline()\nprint('1 1 1 1 2')"
    )
    suite = gridbot.chips_suite().only("smallest-1")
    results = judged(tmp_path, {"a.pas": CHIPS_PASCAL, "b.py": talker}, suite)
    assert [each.verdict for each in results.values()] == ["Accepted", "Accepted"]


def test_a_missing_compiler_stops_only_its_language(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    results = judged(tmp_path, {"a.pas": CHIPS_PASCAL, "b.py": SAPPER_PY})
    assert (results["a.pas"].verdict, results["b.py"].verdict) == ("Not Judged", "Accepted")
    assert results["a.pas"].reason == "Pascal needs fpc, which is not installed"


def test_a_compiler_is_held_to_its_limits(tmp_path, monkeypatch):
    require_programs("gcc")
    monkeypatch.setattr(building, "COMPILER_LIMITS", gridbot.Limits(60, memory_mib=60))
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    result = judged(tmp_path, {"a.c": f"#define M0 1,\n{macros}int a[] = {{M40}};"})["a.c"]
    assert result.verdict == "Compilation Error"
    assert result.reason == "the compiler was stopped, as it used more than 60 MiB"


def test_files_that_are_no_source_are_compilation_errors(tmp_path):
    files = {"binary.py": bytes(range(256)) * 9, "empty.py": "", "huge.py": "#" * 2**21}
    results = judged(tmp_path, files)
    assert {each.verdict for each in results.values()} == {"Compilation Error"}
    for name, cause in zip(files, ("binary data", "empty", "limit of 1 MiB"), strict=True):
        assert cause in results[name].reason


def test_folders_nested_too_deep_stop_only_their_pupil(tmp_path):
    files = {f"anna/{'d/' * 51}a.py": SAPPER_PY, f"vera/{'d/' * 50}a.py": SAPPER_PY}
    results = judged(tmp_path, files)
    assert (results["anna"].verdict, results["vera"].verdict) == ("Not Judged", "Accepted")
    assert results["anna"].reason == "its folders are nested more than 50 deep"


def test_java_runs_beside_its_class(tmp_path, monkeypatch):
    require_programs("javac")
    source = (
        'class Main { public static void main(String[] a) { System.out.print("2\\nW 2\\nS 1"); }}'
    )
    monkeypatch.chdir(write(tmp_path, {"Main.java": source}))
    monkeypatch.delenv("CLASSPATH", raising=False)
    assert os.system("javac Main.java") == 0
    suite = gridbot.sapper_suite().only("statement")
    assert gridbot.judge(suite, ["java", "Main"]).accepted
    shutil.move("Main.class", write(tmp_path / "out", {"other": ""}))
    assert gridbot.judge(suite, ["java", "-cp", f"lib{os.pathsep}out", "Main"]).accepted


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--submissions", "missing"], "no such folder"),
        (["--submissions", "empty"], "no program to judge"),
        (["--submissions", ".", "--csv", "a.py"], "names a source"),
        (["empty"], "put --submissions before its name"),
        (["--", "a.py"], "put --submissions before its name"),
        (["--csv", "table.csv", "--", "true"], "need --submissions"),
    ],
)
def test_mistakes_in_the_command(tmp_path, flags, cause):
    write(tmp_path, {"a.py": "", "empty/.keep": ""})
    done = host("judge", "sapper", *flags, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_the_table_on_stdout_starts_with_its_headings(tmp_path):
    write(tmp_path, {"anna/notes.txt": ""})
    done = host("judge", "sapper", "--submissions", ".", "--csv", "-", cwd=tmp_path)
    (row,) = csv.DictReader(done.stdout.splitlines())
    assert (row["submission"], row["verdict"]) == ("anna", "Not Judged")


def test_no_page_has_the_name_of_a_windows_device(tmp_path):
    write(tmp_path, {"class.zip": zipped({"Con/notes.txt": "", "index/notes.txt": ""})})
    results = gridbot.judge_class(gridbot.sapper_suite(), tmp_path / "class.zip")
    gridbot.write_report(results, tmp_path / "pages")
    assert set(os.listdir(tmp_path / "pages")) == {"Con-2.html", "index-2.html", "index.html"}
