"""Programs that are right on a pupil's Windows, or on another contest's judge."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gridbot
from support.installing import require_programs
from support.pupils import write

pytestmark = pytest.mark.timeout(420)  # the first test may have to install compilers

C_ANSWER = r'puts("2\nW 2\nS 1");'
PASCAL_ANSWER = "writeln(2); writeln('W 2'); writeln('S 1');"
RIGHT = {
    "crt.pas": "uses Crt; var n: integer; begin ClrScr; TextColor(Yellow); readln(n);"
    f"if n = 4 then begin {PASCAL_ANSWER} end; ReadKey; repeat until KeyPressed end.",
    "delphi.pas": "program Project1; {$APPTYPE CONSOLE} {$R *.res}\n"
    "uses System.SysUtils, Winapi.Windows, System.Math; var n: integer;\n"
    "begin SetConsoleOutputCP(1251); n := 65536;\n"
    f"if Max(n, 0) > 0 then begin {PASCAL_ANSWER} end end.",
    "online.pas": "begin {$ifndef ONLINE_JUDGE} halt(1); {$endif} " + PASCAL_ANSWER + " end.",
    "deep.pas": "function f(n: longint): longint; var a: array[0..99] of longint;\n"
    "begin a[n mod 100] := n; if n > 0 then f := f(n - 1) + a[n mod 100] - n else f := 0 end;\n"
    f"begin if f(100000) = 0 then begin {PASCAL_ANSWER} end end.",
    "windows.cpp": "#include <cstdio>\n#include <Windows.h>\n#include <conio.h>\n"
    f"int main() {{ SetConsoleOutputCP(CP_UTF8); Sleep(1); {C_ANSWER} _getch(); }}",
    "online.c": "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\n"
    f'freopen("my.txt", "w", stdout);\n#endif\n{C_ANSWER} }}',
    "deep.c": "#include <stdio.h>\n"
    "int f(int n) { volatile char a[1000] = {0}; return n ? f(n - 1) + a[n % 9] : 0; }\n"
    f"int main() {{ if (!f(150000)) {C_ANSWER} }}",
    "Deep.java": "class Deep { static int f(int n) { return n > 0 ? f(n - 1) + 1 : 0; }\n"
    'public static void main(String[] a) { if (f(1500000) > 0 && System.getProperty("ONLINE_JUDGE")'
    r' != null) System.out.print("2\nW 2\nS 1"); } }',
    "online.py": r"import os; os.environ['ONLINE_JUDGE']; print('2\nW 2\nS 1')",
}


def judged(folder, name, source):
    compiler = {".pas": "fpc", ".c": "gcc", ".cpp": "g++", ".java": "javac"}.get(Path(name).suffix)
    require_programs(*filter(None, [compiler]))
    suite, limits = gridbot.sapper_suite().only("statement"), gridbot.Limits(60, memory_mib=256)
    path = write(folder, {name: source}) / name
    (result,) = gridbot.judge_class(suite, path, limits=limits).results
    return result.judgement.verdict, result.judgement.reason


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_is_accepted(tmp_path, name):
    assert judged(tmp_path, name, RIGHT[name]) == ("Accepted", "")


def test_recursion_counts_toward_the_memory_limit(tmp_path):
    endless = RIGHT["deep.c"].replace("150000", "-1")
    assert judged(tmp_path, "a.c", endless)[0] == "Memory Limit Exceeded"


@pytest.mark.parametrize(
    ("name", "source", "verdict", "cause"),
    [
        ("a.pas", "begin var n := ReadInteger; end.", "Not Judged", "PascalABC.NET"),
        ("a.pas", "begin for var i := 1 to 2 do Println(i) end.", "Not Judged", "'for var'"),
        ("a.pas", "##\nPrint(0)", "Not Judged", "PascalABC.NET"),
        ("a.pas", "begin { for var } typo end.", "Compilation Error", "typo"),
        ("a.pas", "uses Windows; begin Beep(1, 2) end.", "Compilation Error", "only Windows"),
        ("a.cpp", "#include <windows.h>\nCOORD at;", "Compilation Error", "only Windows"),
    ],
)
def test_what_cannot_be_built_has_its_cause_named(tmp_path, name, source, verdict, cause):
    found, reason = judged(tmp_path, name, source)
    assert found == verdict and cause in reason


@pytest.mark.skipif(sys.platform != "linux", reason="hides a header of GCC's by links")
def test_a_compiler_with_no_header_of_everything(tmp_path, monkeypatch):
    """As Clang on macOS. Here g++ gets its own folders of headers, less that one file."""
    require_programs("g++")
    said = subprocess.run(
        ["g++", "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True
    ).stderr
    folders = said.partition("<...> search starts here:")[2].partition("End of")[0].split()
    (header,) = (path for each in folders for path in Path(each).glob("bits/stdc++.h"))
    (tmp_path / "bits").mkdir()
    for other in set(header.parent.iterdir()) - {header}:
        (tmp_path / "bits" / other.name).symlink_to(other)
    folders[folders.index(str(header.parents[1]))] = tmp_path
    options = " ".join(f"-isystem {each}" for each in folders)
    write(tmp_path, {"g++": f'#!/bin/sh\nexec {shutil.which("g++")} -nostdinc {options} "$@"'})
    (tmp_path / "g++").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    source = (
        f"#include <bits/stdc++.h>\nint main() {{ std::map<int, std::deque<int>> m; {C_ANSWER} }}"
    )
    alone = subprocess.run(
        ["g++", "-xc++", "-E", "-"], input=source.encode(), capture_output=True, check=False
    )
    assert b"No such file" in alone.stderr
    assert judged(tmp_path, "a.cpp", source) == ("Accepted", "")
