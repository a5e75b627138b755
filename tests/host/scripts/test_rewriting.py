"""What the PC makes of a script for a board: it keeps its lines, and MicroPython agrees with it."""

import ast
import io
import random
from contextlib import redirect_stdout
from fractions import Fraction

import pytest

import gridbot
from gridbot._client.scripts.board_side import Double
from gridbot._client.scripts.differences import problems
from gridbot._client.scripts.packing import Packing
from gridbot._client.scripts.project import plain_code
from gridbot._client.scripts.rewriting import on_their_lines
from gridbot._client.scripts.source import Source
from gridbot_core.protocol.script_messages import LINES_BEFORE_MAIN
from support.cli import ROOT
from support.micropython import run_micropython

AGREEING = r"""
from __future__ import division
import json as division, json; division.dumps(1)
d = {"z": 1, "a": 2, 9: 3, (1, 0): 4}
d["m"] = 5; del d["a"]; d["a"] = 6; d.setdefault("b", []).append(1); d["z"] += 1
print(d, d.keys(), d.values(), d.items(), list(reversed(d)), d.popitem(), d.pop(9), d.pop(0, "x"))
print(d == d.copy(), {1: 2, 3: 4} == {3: 4, 1: 2}, {1: 2} != {1: 3})
print(json.loads('{"a":1}') == {"a": 1})
print("z" in d.keys(), 5 in d.values(), ("m", 5) in d.items(), len(d.items()), bool({}), d.get(7))
print({c: n for n, c in enumerate("maze")}, dict(zip("zyx", "abc")), dict.fromkeys("NESW", 0))
print(dict(z=1, a=2) | {"m": 3}, type(d) is dict, isinstance(d, dict), sorted(d.keys() - {(1, 0)}))
print(json.dumps({"z": [{"y": None, "b": 1}], "a": True}))
print("%(z)s" % {"z": 1}, "{z}".format(**{"z": 1}))
class Counts(dict):
    def add(self, key): self[key] = self.get(key, 0) + 1
counts = Counts()
for letter in "zebra": counts.add(letter)
else: print(counts); counts.clear(); print(list(counts))
words = "one two six ten four nine five a".split()
print(sorted(words, key=len), sorted(words, key=len, reverse=True))
class Card:
    def __init__(self, name): self.name = name
    def __lt__(self, other): return len(self.name) < len(other.name)
print([card.name for card in sorted(map(Card, words))])
print("NESW"[::-1], (1, 2, 3)[::2], b"abc"[::-2], words[5:1:-2], (*"ab", 1), "\N{DEGREE SIGN}")
print(sum(n for n in {1, 2}), sorted({2, 1}), max({1, 2}), "ab".upper())
def down(n):
    try:
        return 1 // n + down(n - 1)
    except ZeroDivisionError:
        if n < 50: raise
        return n
def even(n): return n == 0 or odd(n - 1)
def odd(n): return n != 0 and even(n - 1)
names = ["Юля", ("Ян", 1.5), {"ёж": "é\\'"}]
print(names, str(names[1]), repr(names[0]), f"{names[0]:>6}|{names[0]!r:7}|{names}|{names[0]:.2}")
print("%5s|%-4s|" % ("Юля", "Ян"), "{1:^6}{0:*<4}".format(*names[1][:1], "Юля"), 7 % len(names))
print("«Юля»".strip("«»"), "Ян".center(6), isinstance(True, int), isinstance(1, (str, int)))
print(f"{names} and {names.pop()} leave {len(names)}.", *names, f"")
def twice(items): items *= 2
row, count = [1], 3; twice(row); count *= 2; print(row, count)
from math import *
print(floor(sqrt(17)), int(29 / 100 * 100), round(1 / 8 * 100), 0 < 3 * 0.1 * 10 <= 3, 7.5 // 2)
print("Вперёд, Élan".upper(), "ЮГ ґ".lower(), "Юг".isalpha(), "Юг".isupper(), {1: 2}.keys() | {1})
class Link:
    def __init__(self, rest): self.rest = rest
    def count(self): return 1 + (self.rest.count() if self.rest else 0)
def chain(n): return Link(chain(n - 1)) if n else None
def shadowing(list, set, tuple): return [*list, 1], {*set, 1}, (*tuple, 1)
print(chain(400).count(), shadowing("a", [1], "c"))
from typing import List
try: open("none.txt")
except FileNotFoundError: print("no file")
print(int(cos(0)), int(3 * sin(radians(270))), degrees(atan2(2, 2)) >= 45, 7 * cos(0) // 2)
print(down(90), even(101), [odd(n) for n in range(3)], f"{even(2)}")
"""


def on_micropython(text, folder):
    packing = Packing(Source.check(text, "my.py"))
    assert not list(packing.compile())
    for name, data in packing.file_set(6).files.items():
        (folder / name).write_bytes(data)
    launch = """
import builtins, sys, _gridbot
builtins._gridbot = _gridbot
import _gridbot_main
try:
    _gridbot_main._gridbot_main()
except Exception as error:
    sys.print_exception(error, sys.stdout)
"""
    return run_micropython(launch, path=[folder], cwd=folder)


def test_micropython_prints_what_python_does(tmp_path):
    with redirect_stdout(io.StringIO()) as printed:
        exec(AGREEING, {})  # noqa: S102
    assert on_micropython(AGREEING, tmp_path).splitlines() == printed.getvalue().splitlines()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def show(cells):\n    return list(cells)\nshow({1, 2})", "this set in another order"),
        ('import json\nfor key in json.loads(\'{"a":1,"b":2}\').items(): pass', "this dict in"),
        ("def f(**named):\n    return [*named]\nf(a=1, b=2)", "this dict in another order"),
        ("way = '\N{GREEK SMALL LETTER PI}'\nway.upper()", "which of these are letters"),
        (
            "import re\nre.match(r'\\w', '\N{CYRILLIC SMALL LETTER YU}')",
            "which of these are letters",
        ),
        ("from math import *\nint(2 * sin(radians(30)))", "the last digits"),
        ("def double(x):\n    return int(x * 30)\ndouble(0.1)", "the last digits of 3.0"),
        ("import math\nmath.cos(math.radians(90)) > 0", "the last digits"),
        ("a = [0.1] * 10\nif 0 < sum(a) < 1: pass", "the last digits"),
        ("class A: rest = 0.3\nprint(A.rest % 0.1)", "the last digits of 0.3"),
        ("n = 2**40 / 1\nn % 2", "too few for"),
    ],
)
def test_what_only_a_run_shows_stops_at_its_line(text, cause, tmp_path):
    printed = on_micropython(text, tmp_path)
    assert cause in printed and f'main.py", line {2 + LINES_BEFORE_MAIN},' in printed


def refusals(text, storing=False):
    packing = Packing(Source.check(text, "my.py"))
    return list(problems(packing.project, packing.deep_calls.stuck, storing=storing))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class A:\n  def __del__(self): pass", "never calls __del__"),
        ("class A: pass\nclass B(A, list):\n  def f(self): super().f()", "several base classes"),
        ("class A: pass\nclass B(tuple, A): pass", "several base classes"),
        ("a = ''\na.encode('ascii', 'ignore')", "no handling of its errors"),
        ("class A: __x = 1\nclass B(A): __x = 2", "share __x"),
        ("def f():\n  with a: yield", "never leave"),
        ("def f():\n  try: yield\n  finally: pass", "never leave"),
        ("def f(x):\n  return eval('x')", "does not see"),
        ("a = []\na[::2] = []", "has a step"),
        ("a = ''\na.split(maxsplit=1)", "maxsplit="),
        ("a = 1\nprint(a + 0.2 == 0.3)", "7 digits"),
        ("import heapq\nheapq.heappush([], (1 / 3 + 2**0.5, 'N'))", "7 digits"),
        ("import os\nos.remove('route.txt')", "the board's files"),
        ("from os.path import exists\nexists('route.txt')", "the board's files"),
        ("import re\nre.match('[0-9]{2}', 'a')", "not understand {2}"),
        ("import re\nre.match(r'\\bN', 'N')", "not understand \\b"),
        ("import re\nre.match('[а-я]', 'N')", "not understand [а-я]"),
        ("import json\njson.dumps([], indent=2)", "indent="),
        ("f = 1\nopen('log.txt', 'a').write('N'); f.close", "not closed"),
        ("a = 2**0.5\nprint(abs(a * a - 2) < 1e-9)", "7 digits"),
        ("self.seen = set()\nfor cell in robot.seen: pass", "this set in another order"),
        ("def f(n): pass\ndef g(n): g(n)\ng(1); getattr(a, 'g')", "no stack"),
        ("a = ''\na.encode('cp1251')", "but UTF-8"),
        ("class A(B):\n  def f(self): return super().size", "not a property's value"),
        ("class A:\n  def __format__(self, spec): pass", "never calls __format__"),
        ("a = 'N'\nprint(a is 'N')", "Compare with =="),
        ("import sys\nsys.stdin.read()", "no keyboard"),
        ("import gridbot\ninput()", "no keyboard"),
    ],
)
def test_what_the_text_shows_is_refused_with_its_line(text, cause):
    (problem,) = refusals(text, storing=True)
    assert problem.line == 2 and cause in problem.cause


def test_what_is_the_same_on_a_board_is_not_refused():
    text = """
import sys, time
seen = {1, 2}
print(len(seen), sorted(seen), any(n > 1 for n in seen), 1 in seen, sorted(list(seen)))
print(len([n for n in seen if n]), max((n for n in seen), default=0))
def path(n): return path(n - 1) if n else "path"
def walk(path): self.path = path
def sleep(seconds): time.sleep(seconds * 0.1)
def go(way): board.go(way)
print(list(map(go, "NE")), list(map(sleep, [1])), board.battery() < 4.8, input())
best = float("inf")
print(min("NE", key=lambda way: best + best), board.battery() * 0.9 == 4.5, board.distance() / 2)
open("log.txt", "w").close(); os.remove("log.txt"); [1].remove(1); "a".encode("utf-8")
if sys.implementation.name != "micropython":
    print(locals())
"""
    assert not refusals(text)
    for name in ("find_wall", "follow_wall", "explore_maze", "flood_fill"):
        assert not refusals((ROOT / f"examples/{name}.py").read_text())


def test_fractions_that_decide_nothing_close_are_left_as_they_are():
    text = """
import time
time.sleep(0.5); time.sleep(board.distance() * 0.01)
half, cm = board.distance() / 2, board.distance() / 10
print(half + 0.5 < 100, cm > 7.3, int(cm), board.battery() < 4.8, 2**0.5 < 3**0.5)
"""
    assert "_gridbot" not in Packing(Source.check(text, "my.py")).texts["my.py"]


def test_a_boards_long_arithmetic_rounds_as_python_does():
    chance = random.Random(1)
    for _ in range(2000):
        terms = [chance.randint(-999, 999) or 1 for _ in range(4)]
        for formula in (lambda a, b, c, d: a / b * c - d, lambda a, b, c, d: (a / b + c / d) / d):
            exact = formula(*(Double(term, 1) for term in terms))
            assert Fraction(exact.top, exact.bottom) == formula(*terms)


def test_every_statement_keeps_its_line():
    odd = (
        "if a: b = (1,\n 2); c\nelse: d; e\ntry: f\nexcept A: g\nfinally: h\n\n@i\n\n@j\nclass K: l"
    )
    files = sorted((ROOT / "firmware/gridbot_firmware/scripts").glob("*.py"))
    for text in (odd, *(path.read_text() for path in files)):
        before = plain_code(ast.parse(text))
        after = ast.parse(on_their_lines(before))
        assert ast.dump(after) == ast.dump(before)
        moved = [
            ast.unparse(old)
            for old, new in zip(ast.walk(before), ast.walk(after), strict=True)
            if isinstance(old, ast.stmt) and old.lineno != new.lineno
        ]
        assert moved == (["c"] if text is odd else [])  # It has no line of its own to go on.


def test_a_set_past_the_limit_is_refused_with_its_files(tmp_path):
    (tmp_path / "big.txt").write_text("x" * 70_000)
    packing = Packing(Source.check("open('big.txt')", "my.py", tmp_path))
    with pytest.raises(gridbot.InputError, match=r"limit of 64000 .* my\.py, big\.txt"):
        packing.file_set(6)
    with pytest.raises(gridbot.InputError, match="limit of 16000"):
        Packing(Source.check("#" * 16_001, "my.py"))
    assert not Packing(Source.check("open('big.txt', 'a')", "my.py", tmp_path)).project.data
