"""A class as it is really handed in: whose each program is, and for which problem. None is run."""

import io
import zipfile

import pytest

from gridbot import InputError
from gridbot._judge.classroom import handed_in
from gridbot._judge.classroom.roster import Roster
from support.pupils import write, zipped

BOAT, SAPPER, CHIPS = "print('No solution')", "east = 'O'", "print(0, 1, 'U')"
UNCLEAR = "print(0)"


def rows(place, problem="sapper"):
    """Each row's name with its source or its error, and what is skipped."""
    roster = Roster(place)
    found = [each for pupil in roster.pupils for each in pupil.submissions(problem)]
    table = {each.name: each.error or each.files[0].text.strip() for each in found}
    assert len(table) == len(found)
    return table, roster.skipped(found)


def programs(place):
    """For each pupil, the names of the files that may be for each problem."""
    return {
        pupil.name: {
            problem: names
            for problem in ("boat", "sapper", "chips")
            if (names := [each.path.name for each in pupil.candidates(problem)])
        }
        for pupil in Roster(place).pupils
    }


def test_each_program_in_a_pupils_folder_is_found(tmp_path):
    files = ["two/v1.c", "two/v2.c", "ide/a.c", "ide/build/CMakeFiles/id.c", "__MACOSX/x.c", ".a.c"]
    odd = zipped({"e\x1b[2J.c": "int main() {}"})
    write(tmp_path, dict.fromkeys([*files, "10.c", "9.c"], "int main() {}") | {"odd.zip": odd})
    assert list(rows(tmp_path)[0]) == ["9.c", "10.c", "ide", "odd", "two/v1.c", "two/v2.c"]
    assert list(rows(tmp_path / "odd.zip")[0]) == ["e\\x1b[2J.c"]


@pytest.mark.parametrize(
    ("files", "pupils"),
    [
        ("7b/first/sapper.py 7b/second/main.py", "7b/first 7b/second"),
        ("7b/first/boat.py 7b/second/sapper.py", "7b/first 7b/second"),
        ("7b/ann/a.py 7b/bob/a.py 7b/sapper.py", "7b/ann 7b/bob 7b/sapper.py"),
        ("year/7a/ann/a.py year/7a/bob/a.py year/7b/ann/a.py year/7b/eve/a.py",
         "year/7a/ann year/7a/bob year/7b/ann year/7b/eve"),
        ("7b/ann.py 7b/bob.py", "7b/ann 7b/bob"),
        ("7b/1/sapper.py 7b/2/sapper.py", "7b/1 7b/2"),
        ("boat/ann.py sapper/ann.py sapper/bob/main.py", "ann bob"),
        ("ann_boat.py AnnSapper.py sapper-bob.py ann_sapper_final(2).py", "Ann bob"),
        ("pupil_1_boat.py pupil_2_boat.py", "pupil_1 pupil_2"),
        ("sapper.py sapper(1).py", "sapper(1).py sapper.py"),
        ("ann/boat/main.py ann/sapper/main.py", "ann"),
        ("ann/A/boat.py ann/B/sapper.py bob/Задача1/a.py bob/Задача2/a.py", "ann bob"),
        ("ann/v1/a.py ann/v2/a.py ann/old/a.py", "ann"),
        ("ann/sapper.py ann/lessons/loops.py ann/lessons/lists.py", "ann"),
        ("Катерина/a.py Саперов/a.py", "Катерина Саперов"),
    ],
)  # fmt: skip
def test_whose_the_programs_are(tmp_path, files, pupils):
    write(tmp_path, dict.fromkeys(files.split(), UNCLEAR))
    roster = Roster(tmp_path)
    assert [pupil.name for pupil in roster.pupils] == pupils.split()
    assert sum(len(pupil.programs) for pupil in roster.pupils) == len(files.split())


def test_one_pupils_import_hides_no_other_pupils_program(tmp_path):
    files = {"first/main.py": "import sapper", "first/sapper.py": "1", "second/sapper.py": "2"}
    write(tmp_path / "7b", files)
    assert rows(tmp_path) == ({"7b/first": "import sapper", "7b/second": "2"}, [])


def test_every_version_is_shown(tmp_path):
    names = ["ann/new.py", "ann/sapper (2).py", "ann/sapper-1.py", "ann/sapper.py"]
    write(tmp_path, dict.fromkeys(names, SAPPER))
    assert list(rows(tmp_path)[0]) == names


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("test_sapper.py", "import sapper\nprint(sapper.solve())"),
        ("tests.py", "from sapper import solve\nassert solve()"),
        ("tests/check.py", "import unittest"),
        ("тест.py", "assert run(['python', 'sapper.py'])"),
    ],
)
def test_a_programs_own_tests_are_skipped_by_name(tmp_path, name, test):
    write(tmp_path / "ann", {"sapper.py": SAPPER, name: test})
    assert rows(tmp_path) == ({"ann": SAPPER}, [f"ann/{name}"])


@pytest.mark.parametrize(
    "files",
    [
        {"test.py": SAPPER, "sapper.py": SAPPER},
        {"test.py": "import sapper", "sapper.py": SAPPER},
        {"check.py": "import sapper", "sapper.py": "if __name__ == '__main__': pass"},
        {"sapper-1.py": "from tools import sapper  # import sapper", "sapper.py": SAPPER},
    ],
)
def test_what_may_be_the_solution_is_judged(tmp_path, files):
    write(tmp_path / "ann", files)
    assert rows(tmp_path) == ({f"ann/{name}": text for name, text in files.items()}, [])


def test_which_problem_a_program_is_for(tmp_path):
    files = {
        "ann": dict.fromkeys(["Катер.py", "сапе\u0308р_2.py", "ФИШКИ.py"], UNCLEAR),
        "bob": {"1.py": CHIPS, "2.py": BOAT, "3.py": SAPPER},
        "eve": {"kater/main.py": UNCLEAR, "main.py": "import grid", "grid.py": SAPPER},
        "max": {"boat.py": SAPPER},
        "zoe": {"main.py": UNCLEAR},
    }
    for pupil, own in files.items():
        write(tmp_path / pupil, own)
    assert programs(tmp_path) == {
        "ann": {"boat": ["Катер.py"], "sapper": ["сапе\u0308р_2.py"], "chips": ["ФИШКИ.py"]},
        "bob": {"boat": ["2.py"], "sapper": ["3.py"], "chips": ["1.py"]},
        "eve": {"boat": ["main.py"], "sapper": ["main.py"]},
        "max": {"boat": ["boat.py"]},
        "zoe": {"boat": ["main.py"], "sapper": ["main.py"], "chips": ["main.py"]},
    }
    table, skipped = rows(tmp_path)
    assert table["max"].startswith("the folder holds no program for sapper")
    assert (table["bob"], table["eve"]) == (SAPPER, "import grid")
    assert {"max/boat.py", "bob/1.py", "ann/Катер.py"} < set(skipped)


def test_a_pupils_only_program_is_for_the_problem_that_was_set(tmp_path):
    write(tmp_path, {"ann.py": BOAT})
    assert rows(tmp_path) == ({"ann.py": BOAT}, [])


def test_moodles_zips(tmp_path):
    boat = {
        "Ann Lee_11_assignsubmission_file/a.py": "",
        "Bob Ray_12_assignsubmission_file_a.py": "",
    }
    sapper = {
        "Ann Lee_21_assignsubmission_file/work.zip": zipped({"work/src/b.py": ""}),
        "Ann Lee_21_assignsubmission_onlinetext/onlinetext.html": "",
        "Max Roe_22_assignsubmission_file/c.py": "",
        "Max Roe_23_assignsubmission_file/d.py": "",
    }
    write(tmp_path, {"CS7-Boat-501.zip": zipped(boat), "CS7-Sapper-502.zip": zipped(sapper)})
    assert programs(tmp_path) == {
        "CS7/Ann Lee": {"boat": ["a.py"], "sapper": ["b.py"]},
        "CS7/Bob Ray": {"boat": ["Bob Ray_12_assignsubmission_file_a.py"]},
        "CS7/Max Roe_22": {"sapper": ["c.py"]},
        "CS7/Max Roe_23": {"sapper": ["d.py"]},
    }
    assert list(rows(tmp_path / "CS7-Sapper-502.zip")[0]) == ["Ann Lee", "Max Roe_22", "Max Roe_23"]


@pytest.mark.parametrize(
    ("pupil", "encoding"),
    [("Иванова", "cp866"), ("Иванова", "utf-8"), ("Иванова", None), ("José Müller", "cp850")],
)
def test_the_names_in_a_zip(tmp_path, pupil, encoding):
    files = {f"{pupil}\\sapper.py": SAPPER, f"__MACOSX/{pupil}/._sapper.py": "", "/": ""}
    write(tmp_path, {"class.zip": zipped(files, encoding)})
    assert rows(tmp_path / "class.zip") == ({pupil: SAPPER}, [])


def bzip2():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.py", SAPPER)
    return data.getvalue()


def with_password():
    data = bytearray(zipped({"a.py": SAPPER}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *(
            ("ann.zip", zipped({name: SAPPER}), "leads out of the zip")
            for name in ("../a.py", "x/../../a.py", "/tmp/a.py", "..\\a.py", "C:/a.py", "x/C:a.py")
        ),
        ("ann.zip", zipped({f"{n}.py": " " * 2**20 for n in range(5)}), "more than 4 MiB"),
        ("ann.zip", zipped({f"{n}.txt": "" for n in range(5000)}), "more than 4 MiB"),
        ("ann.zip", zipped({"d/" * 2000 + "a.py": ""}), "nested more than 50 deep"),
        ("ann.zip", zipped({"a.py": SAPPER})[:-30], "damaged"),
        ("ann.zip", zipped({"a.py": SAPPER}).replace(b"a.py", b"b.py", 1), "damaged"),
        ("ann.zip", with_password(), "password"),
        ("ann.zip", bzip2(), "Deflate"),
        ("ann.rar", b"Rar!", "Unpack ann.rar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_opened_stops_only_its_pupil(
    tmp_path, monkeypatch, name, data, cause
):
    monkeypatch.setattr(handed_in, "MAX_UNPACKED_BYTES", 4 * 2**20)
    write(tmp_path, {name: data, "bob.zip": zipped({"a.py": SAPPER, "film.avi": " " * 2**23})})
    table, _ = rows(tmp_path)
    assert cause in table.pop(name) and table == {"bob": SAPPER}
    with pytest.raises(InputError, match=cause):
        Roster(tmp_path / name)


def test_zips_in_a_zip_share_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(handed_in, "MAX_UNPACKED_BYTES", 2**20)
    inner = zipped({"a.py": "#" * 600_000})
    write(tmp_path, {"class.zip": zipped({"ann.zip": inner, "bob.zip": inner})})
    assert rows(tmp_path / "class.zip")[0]["bob.zip"] == "the zip unpacks to more than 1 MiB"
