"""Users' files are kept, limits are as stated, and no name can command the terminal."""

import json
import os
import subprocess

import pytest

import gridbot
from gridbot import InputError
from gridbot._games.boat.formats import parse_field, parse_solution
from gridbot._text.decoding import decode
from gridbot._text.files import write_whole
from gridbot._text.reader import MAX_LINE, Text
from support.cli import EXAMPLES, HOST, host
from support.installing import needs_posix

BEST = "N 0 39\nE 39 39\n"
NASTY = "\x1b]0;title\x07\x1b[2J\x9b\u202e"


@pytest.mark.parametrize(
    "redirect", ["-o /dev/stdout >> log", "-o /dev/fd/3 3>> log", "-o link >> log"]
)
def test_a_stream_named_as_the_output_is_added_to(tmp_path, redirect):
    needs_posix("a POSIX shell and file names")
    (tmp_path / "log").write_text("earlier\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    plan = [*HOST, "plan", "boat", EXAMPLES / "BOAT.DAT"]
    command = ["sh", "-c", f'"$@" {redirect}; echo later >> log', "sh", *plan]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=True)
    assert (tmp_path / "log").read_text() == f"earlier\n{BEST}later\n"


def test_a_read_only_file_is_kept(tmp_path):
    (tmp_path / "BOAT.DAT").write_text("0\n")
    for name in ("BOAT.SOL", "boat.svg"):
        (tmp_path / name).write_text("mine")
        (tmp_path / name).chmod(0o444)
    done = host("plan", "boat", cwd=tmp_path)
    assert (done.returncode, "read-only" in done.stderr) == (2, True)
    with pytest.raises(InputError, match="read-only"):
        gridbot.draw_boat(gridbot.Field()).save(tmp_path / "boat.svg")
    assert (tmp_path / "BOAT.SOL").read_text() == (tmp_path / "boat.svg").read_text() == "mine"


def test_a_file_replaced_by_root_stays_its_owners(tmp_path):
    needs_posix("owners of files")
    if os.getuid() != 0:
        pytest.skip("needs root")
    (tmp_path / "out").write_text("old")
    os.chown(tmp_path / "out", 1234, 1235)
    write_whole(tmp_path / "out", "new")
    assert (os.stat(tmp_path / "out").st_uid, os.stat(tmp_path / "out").st_gid) == (1234, 1235)


def test_boards_writes_over_no_file_of_the_profile_and_no_json_as_toml(tmp_path):
    (tmp_path / "base.txt").write_text('extends = "gantry"\n')
    (tmp_path / "child.toml").write_text('extends = "base.txt"\n')
    for output, cause in (("base.txt", "input file"), ("new.TOML", "JSON, not TOML")):
        done = host("boards", "child.toml", "-o", output, cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (2, True)
    done = host("boards", "child.toml", "-o", "-", cwd=tmp_path)
    assert json.loads(done.stdout)["name"] == "child"
    assert (tmp_path / "base.txt").read_text() == 'extends = "gantry"\n'
    assert sorted(os.listdir(tmp_path)) == ["base.txt", "child.toml"]


def test_a_game_is_not_written_over_the_file_of_its_moves(tmp_path):
    (tmp_path / "moves").write_text("1 u\n")
    with open(tmp_path / "moves") as moves:
        command = [*HOST, "play", "chips", "--transcript", tmp_path / "moves"]
        done = subprocess.run(command, stdin=moves, capture_output=True, timeout=60, check=False)
    assert (done.returncode, (tmp_path / "moves").read_text()) == (2, "1 u\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ["plan", "boat", "missing" + NASTY],
        ["check", "boat", EXAMPLES / "BOAT.DAT", NASTY],
        ["plan", "boat", EXAMPLES / "BOAT.DAT", "-o", NASTY],
        ["plan", "boat", "one", NASTY],
        ["--" + NASTY],
    ],
)
def test_escape_codes_in_a_name_never_reach_the_terminal(tmp_path, arguments):
    needs_posix("a POSIX shell and file names")
    (tmp_path / NASTY).write_text("nonsense\n")
    done = host(*arguments, cwd=tmp_path)
    said = done.stdout + done.stderr
    assert "\\x1b]0;title" in said
    assert said.replace("\n", "").isprintable()


def test_a_scripts_error_is_one_printable_line_too(tmp_path):
    with pytest.raises(InputError) as raised:
        gridbot.read_field(tmp_path / f"{NASTY}\nValid")
    assert str(raised.value).isprintable()


@pytest.mark.parametrize("word", ["-999999999", "+999999999", "0000000000999999999"])
def test_a_number_of_nine_digits_is_within_the_limit(word):
    assert parse_solution(Text("f", f"N 0 {word}"))[0].y == int(word)
    with pytest.raises(InputError, match="too large"):
        parse_solution(Text("f", f"N 0 {word}9"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_may_be_exactly_as_long_as_the_limit(end):
    assert len(parse_field(Text("f", f"1{end}{'3 3 1 1':>{MAX_LINE}}{end}#")).radars) == 1
    with pytest.raises(InputError, match=r"line 3: longer than the limit"):
        parse_field(Text("f", f"1{end}{end}{'3 3 1 1':>{MAX_LINE + 1}}{end}"))


def test_blank_lines_are_counted_though_they_are_skipped_at_once():
    text = Text("f", "N 0 1" + " \n" * 5_000_000 + "N 0 2\n\x0c\n")
    assert [row.line for row in text.rows()] == [1, 5_000_001]
    with pytest.raises(InputError, match="line 2: an answer may have no blank line"):
        list(text.strict_rows())


@pytest.mark.parametrize("padding", [b"", b"\x1a", b"\x1a\x1a\0\0\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16", "utf-16-be", "utf-32", "utf-32-be"]
)
def test_cyrillic_text_is_decoded_whatever_dos_has_added(encoding, padding):
    text = "2\r\nО 4\r\nN 12\r\n"
    assert decode(text.encode(encoding) + padding) == text
    assert decode((text + "\x1a").encode(encoding)) == text


def test_the_encoding_is_judged_by_the_whole_file():
    text = "N 1\n" * 100_000 + "О 1\n"
    assert decode(text.encode("cp1251")) == decode(text.encode()) == text


@pytest.mark.parametrize("start", ["BMX", "MZ", "ID3", "OTTO", "GIF", "PDF", "qoif", "dex"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_a_title_may_begin_as_a_binary_format_does(start, encoding):
    for text in (f"{start}\n1\n3 3 1 1\n", f"{start} клуб\n1\n3 3 1 1\n"):
        assert decode(text.encode(encoding)) == text


def test_a_real_bitmap_or_pdf_is_refused():
    bitmap = (
        b"BM:\0\0\0\0\0\0\x006\0\0\0(\0\0\0\1\0\0\0\1\0\0\0\1\0\x18\0" + bytes(24) + b"\xff" * 4
    )
    for data in (bitmap, b"%PDF-1.4\n1 0 obj\n"):
        with pytest.raises(InputError, match="binary data"):
            Text.decode("f", data)


@pytest.mark.skipif(os.name != "nt", reason="other systems replace a file that is open")
def test_a_file_that_another_program_has_open_is_kept_and_the_cause_is_named(tmp_path):
    table = tmp_path / "class.csv"
    table.write_text("old")
    with open(table), pytest.raises(InputError, match="has it open"):
        write_whole(table, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
