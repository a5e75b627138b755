"""Files as people save them, through the boat's formats."""

import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridbot
from gridbot import InputError
from gridbot._games.boat.formats import parse_field, parse_solution
from gridbot._text.files import write_whole
from gridbot._text.reader import Text
from support.cli import EXAMPLES, HOST, host, host_json
from support.installing import needs_posix

CLEAN = (EXAMPLES / "BOAT.DAT").read_text()
PROGRAM = (EXAMPLES / "BOAT.SOL").read_text()

SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE with a BOM": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 LE with none": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE with none": lambda text: text.encode("utf-16-be"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "no-break spaces in CP1251": lambda text: text.replace(" ", "\xa0").encode("cp1251"),
    "DOS end mark": lambda text: text.encode() + b"\x1a",
    "DOS end mark with padding": lambda text: text.encode() + b"\x1a\x1a\0\0",
    "trailing blank lines": lambda text: (text + " \n\n").encode(),
}
LIBERTIES = {
    "commas": lambda text: text.replace(" ", ", ").encode(),
    "semicolons": lambda text: text.replace(" ", ";").replace("\n", ";;\n").encode(),
    "quotes": lambda text: ('"' + text.replace(" ", '","').replace("\n", '"\n"') + '"').encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "title": lambda text: ("Harbour, by night\n" + text).encode(),
    "title in CP1251": lambda text: ("Лавирующий катер\n" + text).encode("cp1251"),
    "comments": lambda text: ("# 3 radars\n" + text.replace("\n", " # 1 2\n")).encode(),
    "Markdown fence": lambda text: f"```text\n{text}```\n".encode(),
    "small letters": lambda text: (text.lower() + "#").encode(),
}


def field(data):
    return parse_field(Text.decode("f.dat", data))


def program(data, strict=False):
    return parse_solution(Text.decode("f.sol", data), strict=strict)


@pytest.mark.parametrize("way", [*SAVINGS, *LIBERTIES])
def test_a_file_as_people_save_it_gives_the_clean_result(way):
    save = (SAVINGS | LIBERTIES)[way]
    assert str(field(save(CLEAN))) == CLEAN
    assert [str(command) for command in program(save(PROGRAM))] == PROGRAM.splitlines()


@pytest.mark.parametrize("way", SAVINGS)
def test_an_answer_is_forgiven_its_encoding_and_spacing(way):
    assert program(SAVINGS[way](PROGRAM), strict=True) == program(PROGRAM.encode())


@pytest.mark.parametrize("way", LIBERTIES)
def test_an_answer_is_forgiven_nothing_else(way):
    with pytest.raises(InputError, match=r"f\.sol, line 1"):
        program(LIBERTIES[way](PROGRAM), strict=True)


@pytest.mark.parametrize("title", ["Field 3", "6 radars", "Variant 2 of 2026", "sep=;", "R"])
def test_a_title_may_have_numbers_in_it(title):
    assert str(field(f"{title}\n{CLEAN}".encode())) == CLEAN


@pytest.mark.parametrize(
    "setting",
    ["size 6", "Grid size: 6", "Размер поля 6", "start 3 4", "mine -1,2", "moves=8", "trail cells"],
)
@pytest.mark.parametrize(
    ("read", "content"),
    [
        (gridbot.read_field, CLEAN),
        (gridbot.read_boat_program, "N 0 1\n"),
        (gridbot.read_sapper_program, "1\nN 1\n"),
        (gridbot.read_transcript, "gridbot chips transcript 1\nn 2\n"),
        (gridbot.read_world, "S.\n"),
        (gridbot.chips_suite, "2 1 1 2 2\n"),
    ],
)
def test_no_format_takes_a_setting_for_a_title(read, content, setting, tmp_path):
    (tmp_path / "f").write_text(f"My own\n{content}")
    read(tmp_path / "f")
    (tmp_path / "f").write_text(f"My own\n{setting}\n{content}", encoding="utf-8")
    with pytest.raises(InputError, match=r"line 2: .* looks like a setting"):
        read(tmp_path / "f")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"3\n3 3 1 1\n", "line 1: the count of radars is 3, but the file lists 1"),
        (b"1\n3 3 1 1\n\n7 7 5 5\n", "line 4: one line too many"),
        (b"six\n3 3 1 1\n", "line 1: expected the count of radars.*'six'"),
        (b"3 3 1 1\n", "line 1: expected the count"),
        (b"1\n3 three 1 1\n", "line 2: 'three' is not a whole number"),
        (b"1\n3 3.5 1 1\n", "line 2: '3.5' is not a whole number"),
        (b"1\n3 3 1\n", "line 2: expected 'X Y I J'"),
        (b"1\n1 1 3 3\n", "line 2: the square of radius 2 round 1 1 leaves the field"),
        (b"1\n40 1 40 1\n", "line 2: the radar at 40 1 is outside"),
        (b"1\n" + b"9" * 5000 + b" 1 1 1\n", "line 2: the number .* is too large"),
        (b"-1\n", "line 1: .* negative"),
        (b"201\n", "line 1: 201 radars are past the limit of 200"),
        (b"", "line 1: the file is empty"),
        (b"# nothing\n\n", "line 1: the file is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary data"),
        (bytes(300), "binary data"),
    ],
)
def test_a_bad_field_is_refused_with_the_file_the_line_and_the_cause(data, message):
    with pytest.raises(InputError, match=r"^f\.dat, .*" + message):
        field(data)


@pytest.mark.parametrize("first", ["Q 0 20", "north 0 20", "N zero twenty", "0 20"])
def test_a_mistyped_first_command_is_not_taken_for_a_title(first):
    with pytest.raises(InputError, match="line 1"):
        program(f"{first}\nE 39 39\n".encode())


pieces = st.sampled_from([b"1", b"3 3 1 1", b"N 0 1", b"\n", b" ", b"\xff\xfe", b"-", b"\xd9\xa3"])


@given(st.lists(pieces | st.binary(max_size=6), max_size=20).map(b"".join))
def test_any_bytes_give_a_result_or_a_clear_error(data):
    for read in (field, program, lambda data: program(data, strict=True)):
        try:
            read(data)
        except InputError as error:
            assert str(error).startswith("f.") and str(error).isprintable()


def test_input_past_the_size_limit_is_refused_without_reading_it_all(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**33)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        gridbot.read_field(tmp_path / "huge")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    (tmp_path / "out").write_text("old")

    def full(_):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="cannot write"):
        write_whole(tmp_path / "out", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_with_no_file_plan_acts_as_the_statements_program(tmp_path):
    (tmp_path / "boat.dat").write_text(CLEAN)
    done = host("plan", "boat", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Wrote BOAT.SOL" in done.stderr
    assert (tmp_path / "BOAT.SOL").read_text() == "N 0 39\nE 39 39\n"


def test_a_refusal_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "BOAT.DAT").write_text("2\n3 3 1 1\n")
    (tmp_path / "BOAT.SOL").write_text("mine")
    done = host("plan", "boat", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert (tmp_path / "BOAT.SOL").read_text() == "mine"
    assert host("plan", "boat", "BOAT.DAT", "-o", "BOAT.DAT", cwd=tmp_path).returncode == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(("redirect", "code"), [(">/dev/full", 2), ("2>&-", 0), ("<&-", 0)])
def test_a_full_or_closed_stream_is_no_traceback_and_no_verdict(redirect, code):
    needs_posix("a POSIX shell")
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *HOST, "check", "boat", "BOAT.DAT", "BOAT.SOL"]
    done = subprocess.run(command, cwd=EXAMPLES, capture_output=True, timeout=60, check=False)
    assert (done.returncode, b"Traceback" in done.stderr) == (code, False)


def test_no_solution_is_an_answer_unless_it_was_to_be_sent():
    done = host("plan", "boat", "-", stdin="1\n39 39 39 39\n")
    assert (done.returncode, done.stdout) == (0, "No solution\n")
    assert host("plan", "boat", "-", "--send", "sim", stdin="1\n39 39 39 39\n").returncode == 1


def test_check_gives_the_verdict_and_the_instant():
    good = host_json("check", "boat", EXAMPLES / "BOAT.DAT", EXAMPLES / "BOAT.SOL")
    assert (good["valid"], good["seconds"]) == (True, 78)
    hit = host("check", "boat", EXAMPLES / "BOAT.DAT", "-", stdin="E 3 0\nN 3 39\n")
    assert hit.returncode == 1
    assert "command 2 (N 3 39): at 6 s the boat is hit at 3 3 by radar 1" in hit.stdout
    claim = host_json("check", "boat", EXAMPLES / "BOAT.DAT", "-", stdin="No solution", exit_code=1)
    assert claim["valid"] is False
