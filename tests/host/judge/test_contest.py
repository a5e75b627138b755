"""host judge all: one table of pupils by problems, and a second run that judges only changes."""

import csv
import json
import re

import pytest

from support.browser import chromium
from support.cli import EXAMPLES, host
from support.pupils import SAPPER_PY, write, zipped

BOAT = r"print('N 0 39\nE 39 39') if input() != '0' else print('No solution')"
CHIPS = (EXAMPLES / "chips_player.py").read_text()
ONE_ROUTE = r"print('2\nW 2\nS 1')"
MARKUP = "=1+1&amp;"
CASES = {
    "boat/1.dat": (EXAMPLES / "BOAT.DAT").read_text(),
    "sapper/1.txt": "4\nW 4\nN 2\nO 2\nS 3\n",
    "sapper/2.txt": "1\nN 1\n",
    "sapper/3.txt": "0\n",
    "chips/games.txt": "3 2 2 3 1\n",
}
CLASS = {
    "Anna.zip": zipped({"катер.py": BOAT, "сапёр.py": SAPPER_PY, "фишки.py": CHIPS}, "cp866"),
    "bob/sapper.py": ONE_ROUTE,
    "bob/sapper-1.py": SAPPER_PY,
    "bob/chips.py": "input(); print('0 1 U'); input(); print('1 1 1 1 2')",
    "eve/1.py": BOAT,
    f"{MARKUP}/sapper.py": ONE_ROUTE,
    "max/essay.docx": "",
    "zoe/sapper.rar": "",
    "notes.txt": "",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    write(tmp_path / "cases", CASES)
    monkeypatch.setenv("GRIDBOT_CACHE", str(tmp_path / "cache"))

    def run(*flags):
        flags = "--submissions", "class", "--cases", "cases", *flags
        done = host("judge", "all", *flags, cwd=tmp_path)
        done.judged = re.findall(r"^\[\d+/\d+\] (.*):", done.stderr, re.MULTILINE)
        return done

    return run


def test_a_contest(run, tmp_path):
    write(tmp_path / "class", CLASS)
    done = run("--csv", "class/table.csv", "--report", "class/pages")
    table, notes = done.stdout.split("\n\n")
    assert [re.split(r" {2,}", line.strip()) for line in table.splitlines()] == [
        ["Place", "Pupil", "Boat", "Sapper", "Chips", "Total"],
        ["1", "Anna", "100%", "100%", "100%", "300.0"],
        ["2", "bob", "-", "100% or 33.3%", "0%", "100.0"],
        ["2", "eve", "100%", "-", "-", "100.0"],
        ["4", MARKUP, "-", "33.3%", "-", "33.3"],
        ["5", "max", "-", "-", "-", "0.0"],
        ["5", "zoe", "-", "Not Judged", "-", "0.0"],
    ]
    assert "best counts: sapper-1.py (100%), sapper.py (33.3%)" in notes
    assert "max: No program" in notes and "Unpack sapper.rar" in notes
    assert done.returncode == 1 and "Skipped: notes.txt." in done.stderr

    with open(tmp_path / "class/table.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0] == ["place", "pupil", "boat", "sapper", "chips", "total", "notes"]
    assert rows[4] == ["4", f"'{MARKUP}", "", "33.3", "", "33.3", ""]

    def written():
        return {path: path.read_bytes() for path in tmp_path.glob("class/pages/*")}

    first = written()
    again = run("--csv", "class/table.csv", "--report", "class/pages")
    assert (again.stdout, written()) == (done.stdout, first)
    assert again.judged == ["zoe/sapper.rar, sapper"]
    check_the_pages(tmp_path / "class/pages")


def check_the_pages(folder):
    with chromium() as browser:
        page = browser.new_page()
        page.goto((folder / "index.html").as_uri())
        assert page.locator("td:nth-child(2)").all_inner_texts()[2:4] == ["eve", MARKUP]
        page.get_by_role("link", name="0%", exact=True).click()
        page.wait_for_load_state()
        assert page.locator("h2:target").inner_text() == "Chips: bob/chips.py"
        assert "program: 0 1 U" in page.locator("pre").last.inner_text()
        assert page.locator("iframe").count() == 2 and "Anna" not in page.content()


def test_only_what_has_changed_is_judged_again(run, tmp_path):
    files = {"boat.py": BOAT, "sapper.py": "import grid", "grid.py": SAPPER_PY}
    write(tmp_path / "class/ann", files)
    boat, sapper = both = ["ann/boat.py, boat", "ann/sapper.py, sapper"]
    done = run()
    assert (done.judged, done.returncode) == (both, 0)
    write(tmp_path / "class/ann", {"boat.py": BOAT + "\n#"})
    assert run().judged == [boat]
    write(tmp_path / "cases", {"sapper/3.txt": "1\nS 1\n"})
    assert run().judged == run("--trail", "cells").judged == [sapper]
    assert run("--time-limit", 30).judged == run("--rejudge").judged == both
    for path in tmp_path.glob("cache/results/*"):
        path.write_text("[")
    assert run().judged == both
    write(tmp_path / "class/ann", {"grid.py": ONE_ROUTE})
    (ann,) = json.loads(run("--json", "--problem", "sapper").stdout)["pupils"]
    assert (ann["place"], ann["shares"], ann["total"]) == (1, {"sapper": 33.3}, 33.3)


def test_a_misnamed_folder_of_cases_is_refused(run, tmp_path):
    write(tmp_path, {"class/ann.py": SAPPER_PY, "cases/saper/1.txt": "0\n"})
    done = run()
    assert done.returncode == 2 and "each called boat or sapper" in done.stderr
