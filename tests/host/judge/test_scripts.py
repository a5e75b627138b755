"""host judge script: gridbot scripts and mms programs, in worlds that they cannot see."""

import json
import random
import sys

import pytest

import gridbot
from gridbot import InputError, Limits
from gridbot._judge.judged_script import CALLS
from support.cli import EXAMPLES, invoke
from support.installing import UNDER_WINE
from support.mice import ASK, FORGETFUL, HARD_CODED, LEFT_HAND, MMS_SEARCH
from support.pupils import SAPPER_PY, write, zipped

FLOOD_FILL = (EXAMPLES / "flood_fill.py").read_text()
START = "import gridbot\nboard = gridbot.connect()\n"


@pytest.fixture
def judge(tmp_path):
    def judge(source, world="G\nS\n", **limits):
        write(tmp_path, {"task.world": world})
        suite = gridbot.script_suite(tmp_path / "task.world")
        return gridbot.judge(suite, [sys.executable, "-c", source], limits=Limits(**limits))

    return judge


@pytest.mark.parametrize(
    ("source", "case", "verdict"),
    [
        (FLOOD_FILL, "loops-2", "Accepted"),
        (MMS_SEARCH, "rooms-3", "Accepted"),
        (LEFT_HAND, "perfect-1", "Accepted"),
        (LEFT_HAND, "loops-2", "Time Limit Exceeded"),
        (FORGETFUL, "rooms-6", "Time Limit Exceeded"),
        (HARD_CODED, "perfect-1", "Wrong Answer"),
    ],
    ids=range(6),
)
def test_the_built_in_mazes_tell_right_from_wrong(source, case, verdict):
    suite = gridbot.script_suite().only(case)
    assert gridbot.judge(suite, [sys.executable, "-c", source]).verdict == verdict


def test_a_script_gets_the_same_answers_as_from_the_simulator(judge):
    calls = [f"go({way!r}, {cells})" for way in "NESW" for cells in (1, 2)]
    calls += ["face('E')", "go(direction='w')", "light(True)", "paint()", "position", "heading"]
    calls += ["way_is_free('left')", "servo(90)"]
    calls += [f"{name}()" for name in sorted(CALLS - {"go", "face", "light", "servo", "close"})]
    chosen = random.Random(1).choices(calls, k=250)
    source = START + "".join(f"print(board.{call})\n" for call in chosen)
    source += "try: board.go('up')\nexcept gridbot.InputError as error: print(error)\n"
    world, printed = "!.#G\n.*O%\nS*..\n", []
    with gridbot.connect("sim", world=gridbot.World.parse(world)) as board:
        board.run_script(source, output=printed.append)
        verdict = board.verdict
    failure = judge(source, world).failure
    assert failure.stderr.decode().splitlines() == "".join(printed).splitlines()
    assert failure.record.verdict == verdict


@pytest.mark.parametrize(
    ("source", "verdict", "reason"),
    [
        (START + "assert board.world is None; print('turnLeft'); board.go('N')", "Accepted", ""),
        ("import gridbot; gridbot.connect('sim', world='my.txt').go('N')", "Accepted", ""),
        (START + "board.go('N'); 1 / 0", "Runtime Error", "ZeroDivisionError"),
        (START + "board.track", "Runtime Error", "being judged has no 'track'"),
        (START + "input('Go?')", "Runtime Error", "line 3 calls input(), but the judge gives"),
        (START + "try: input()\nexcept EOFError: board.go('N')", "Accepted", ""),
        (START + "while True: board.face('E')", "Time Limit Exceeded", "turned 100 times"),
        (ASK + "ask('moveForward'); input()", "Accepted", ""),
        (ASK + "ask('turnRight45')", "Presentation Error", "drives no diagonals"),
        ("print('gridbot-call [\"_ready\", [], {}]')", "Presentation Error", "never makes"),
    ],
    ids=range(10),
)
def test_verdicts(judge, source, verdict, reason):
    judgement = judge(source)
    assert (judgement.verdict, reason in judgement.reason) == (verdict, True), judgement.reason


@pytest.mark.skipif(UNDER_WINE, reason="Wine does not tell a busy program from an idle one")
@pytest.mark.parametrize(
    "source", [START + "while True: board.at_goal()", "print('wallFront\\n' * 10**6); input()"]
)
def test_a_program_that_talks_for_ever_or_never_reads_runs_out_of_time(judge, source):
    assert judge(source + "; exec('while 1: 0')", seconds=0.7).verdict == "Time Limit Exceeded"


@pytest.mark.skipif(UNDER_WINE, reason="Wine does not tell a busy program from an idle one")
def test_input_before_the_import_is_named_as_a_cause_of_idleness(judge):
    judgement = judge("input('Name?')\n" + START, idle_seconds=0.5)
    assert judgement.verdict == "Idleness Limit Exceeded"
    assert judgement.reason.endswith("imports gridbot, but the judge gives a script no input")


def test_nothing_tells_a_script_or_its_pupil_where_the_worlds_are(tmp_path, monkeypatch):
    looks = "import os, sys; print(sys.argv, sys.path, os.environ, os.getcwd(), os.listdir())\n"
    files = {"a.py": START + looks + "open('hidden/1.txt')", "hidden/1.txt": "G\nS\n"}
    worlds = write(tmp_path / "class/ann", files) / "hidden"
    monkeypatch.chdir(worlds)
    for variable in "PWD", "OLDPWD":
        monkeypatch.setenv(variable, str(worlds))
    results = gridbot.judge_class(gridbot.script_suite(worlds), tmp_path / "class")
    failure = results.results[0].judgement.failure
    assert "FileNotFoundError" in failure.reason
    page = gridbot.write_report(results, tmp_path / "pages").with_name("ann.html").read_bytes()
    assert b"OLDPWD" in failure.stderr and b"1.txt</td>" in page
    assert tmp_path.name.encode() not in failure.stderr + page


def test_paint_is_judged_when_the_script_ends(judge):
    source = START + "board.go('N'); board.paint()"
    assert judge(source, "!\nS\n").accepted
    wrong = judge(source + "; board.go('S'); board.paint()", "!\nS\n")
    assert "It painted 1 unmarked cell, at 0 0" in wrong.reason


@pytest.mark.parametrize(("world", "cause"), [("S.\n", "sets no task"), ("S#G\n", "no way leads")])
def test_a_world_in_which_no_verdict_could_differ_is_refused(judge, world, cause):
    with pytest.raises(InputError, match=cause):
        judge("", world)


def test_a_file_is_judged_with_the_modules_beside_it(tmp_path):
    main = "from API import ask\nask('moveForward')"
    write(tmp_path, {"Main.py": main, "API.py": ASK, "other.py": "", "w.world": "G\nS\n"})
    flags = "--worlds", tmp_path / "w.world", "--json"
    done = invoke("judge", "script", tmp_path / "Main.py", *flags, exit_code=0)
    assert [row["name"] for row in json.loads(done.stdout)["submissions"]] == ["Main.py"]


DRIVES_ROUTE = "for word in route.split(): board.go({'север': 'N', 'юг': 'S'}[word])"


def test_a_script_finds_the_data_files_that_it_names(tmp_path):
    beside_itself = "__import__('pathlib').Path(__file__).with_name('путь.txt').read_text()"
    pupils = {
        "anna": ("open('путь.txt').read()", "путь.txt", "utf-8-sig"),
        "boris": ("open(f'data/way{1}.txt').read()", "data/way1.txt", "utf-16"),
        "vera": ("open('Way.TXT', encoding='cp1251').read()", "way.txt", "cp1251"),
        "gleb": (beside_itself, "путь.txt", "cp1251"),
    }
    files = {}
    for pupil, (reading, name, encoding) in pupils.items():
        files[f"{pupil}/main.py"] = f"{START}route = {reading}\n{DRIVES_ROUTE}"
        files[f"{pupil}/{name}"] = "север север\r\n".encode(encoding)
    write(tmp_path / "class", {name: files.pop(name) for name in list(files)[4:]})
    write(tmp_path, {"class/two.zip": zipped(files), "w.world": "G\nS\n"})
    flags = "--worlds", tmp_path / "w.world", "--json"
    done = invoke("judge", "script", tmp_path / "class", *flags, exit_code=0)
    assert len(json.loads(done.stdout)["submissions"]) == 4


@pytest.mark.parametrize("given", ["a.py", "."])
@pytest.mark.parametrize("worlds", ["w.txt", "."])
def test_the_judges_world_is_no_data_file(tmp_path, given, worlds):
    write(tmp_path, {"a.py": START + "open('w.txt'); board.go('N')", "w.txt": "G\nS\n"})
    done = invoke("judge", "script", tmp_path / given, "--worlds", tmp_path / worlds, exit_code=1)
    assert "FileNotFoundError" in done.stdout


def test_a_contest_judges_again_after_any_file_has_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDBOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    main = START + "from ways import WAYS\nboard.go(WAYS[int(open('way.txt').read())])"
    write(tmp_path, {"class/anna/main.py": main, "class/anna/ways.py": "WAYS = 'NE'"})
    changes = (
        ({"class/anna/way.txt": "0", "cases/script/1.world": "G\nS\n"}, 0),
        ({"class/anna/way.txt": "1"}, 1),
        ({"class/anna/ways.py": "WAYS = 'EN'"}, 0),
        ({"cases/script/1.world": "SG\n"}, 1),
    )
    for files, exit_code in changes:
        write(tmp_path, files)
        invoke("judge", "all", "--submissions", "class", "--cases", "cases", exit_code=exit_code)


def test_a_file_is_judged_with_the_folders_that_it_names(tmp_path):
    main = START + "from mine import WAYS\nboard.go(WAYS[open('data/way.txt').read()])"
    package = {"mine/__init__.py": "from .ways import WAYS", "mine/ways.py": "WAYS = {'up': 'N'}"}
    write(tmp_path, {"a.py": main, "data/way.txt": "up", "w.world": "G\nS\n", **package})
    invoke("judge", "script", tmp_path / "a.py", "--worlds", tmp_path / "w.world", exit_code=0)


def test_a_declared_encoding_is_obeyed(tmp_path):
    source = f"# coding: cp1252\n{START}assert 'café' == 'caf\\xe9'\nboard.go('N')"
    write(tmp_path, {"a.py": source.encode("cp1252"), "w.world": "G\nS\n"})
    invoke("judge", "script", tmp_path / "a.py", "--worlds", tmp_path / "w.world", exit_code=0)


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-8-sig"])
def test_a_module_saved_by_notepad_works_in_the_simulator_as_in_the_judge(tmp_path, encoding):
    module = "СТОРОНЫ = {'север': 'N'}\r\n".encode(encoding)
    main = START + "from мои.слова import СТОРОНЫ\nboard.go(СТОРОНЫ['север'])"
    write(tmp_path, {"anna/a.py": main, "anna/мои/слова.py": module, "w.world": "G\nS\n"})
    world = tmp_path / "w.world"
    invoke("run", "script", tmp_path / "anna/a.py", "--port", "sim", "--world", world, exit_code=0)
    invoke("judge", "script", tmp_path, "--worlds", world, exit_code=0)


@pytest.mark.parametrize("words", ["run --port sim --record", "judge --case loops-2 --csv"])
def test_no_output_replaces_a_scripts_data_file(tmp_path, words):
    write(tmp_path, {"a.py": START + "board.go(open('way.csv').read())", "way.csv": "N"})
    verb, *flags = words.split()
    done = invoke(verb, "script", tmp_path / "a.py", *flags, tmp_path / "way.csv", exit_code=2)
    assert "a file in an input folder" in done.stderr
    assert (tmp_path / "way.csv").read_text() == "N"


def test_a_contest_takes_in_the_scripts_and_keeps_their_replays(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDBOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "cases", {"script/1.world": "G\nS\n", "script/2.world": "SG\n"})
    write(tmp_path / "cases", {"sapper/1.txt": "1\nN 1\n"})
    write(tmp_path / "class", {"anna_maze.py": FLOOD_FILL, "bob/script.py": SAPPER_PY})
    write(tmp_path / "class", {"bob/2.py": ASK + "print('setColor 0 0 o'); ask('moveForward')"})
    flags = "--submissions", "class", "--cases", "cases", "--report", "pages", "--json"
    pages = []
    for is_known in False, True:
        done = invoke("judge", "all", *flags, exit_code=1)
        shares = {row["pupil"]: row["shares"] for row in json.loads(done.stdout)["pupils"]}
        assert shares == {
            "bob": {"sapper": 100, "script": 50},
            "anna": {"sapper": None, "script": 100},
        }
        assert ("Kept 3 results" in done.stderr) == is_known
        pages.append((tmp_path / "pages" / "bob.html").read_text(encoding="utf-8"))
    assert pages[0] == pages[1]
    assert "moveForward -&gt; crash" in pages[0]
    assert "orange" in pages[0]
