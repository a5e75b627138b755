"""`host judge script`: a class of 30 on the twenty built-in mazes, and the cost of one step."""

import os
import sys
import tempfile
import time
from pathlib import Path

import gridbot
from benchmarks.report import row
from support.mice import FORGETFUL, HARD_CODED, LEFT_HAND, MMS_SEARCH

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
STEPS = 20_000
PACING = """\
import gridbot
board = gridbot.connect()
for step in range({steps}):
    board.go("NS"[step % 2])
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        step_cost(Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        whole_class(Path(folder))


def step_cost(folder: Path) -> None:
    (folder / "lane.world").write_text("G\n.\nS\n", encoding="ascii")
    suite = gridbot.script_suite(folder / "lane.world", max_moves=STEPS)
    began = time.perf_counter()
    judgement = gridbot.judge(suite, [sys.executable, "-c", PACING.format(steps=STEPS)])
    ms = (time.perf_counter() - began) * 1000 / STEPS
    met = ms < 1 and f"drove {STEPS:,} cells" in judgement.reason
    row("A judged script's step", f"{ms:.2f} ms", f"{STEPS:,} steps", "", "under 1 ms", met)


def whole_class(folder: Path) -> None:
    """Six kinds of program, five of each. Three kinds are right."""
    right = [(EXAMPLES / name).read_text("utf-8") for name in ("flood_fill.py", "explore_maze.py")]
    kinds = [*right, MMS_SEARCH, LEFT_HAND, FORGETFUL, HARD_CODED]
    for number in range(30):
        (folder / f"pupil{number}.py").write_text(kinds[number % len(kinds)], encoding="utf-8")
    began, used = time.perf_counter(), sum(os.times()[:4])
    results = gridbot.judge_class(gridbot.script_suite(), folder).results
    seconds = time.perf_counter() - began
    accepted = sum(each.judgement.accepted for each in results)
    row(
        "A class of 30 on twenty 16 x 16 mazes",
        f"{seconds:.0f} s",
        f"{sum(os.times()[:4]) - used:.0f} s of processor time",
        f"{accepted} accepted",
        "under 120 s",
        seconds < 120 and accepted == 15,
    )
