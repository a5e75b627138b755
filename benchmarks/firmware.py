"""The firmware's memory on 64-bit MicroPython, in the tests' heap.

Memory is gc.mem_alloc() after a collection, asked of the running firmware through an added verb.
"""

import tempfile

import gridbot
from benchmarks.report import row
from support import micropython
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_image, read_image, write_image
from support.programs import to_and_fro

HEAP = int(micropython.HEAP.removesuffix("K")) * 1024

MEASURING_MAIN = """
import gc, sys
sys.path.insert(0, open("lib/gridbot_slot.txt").read())
from gridbot_firmware import start
board = start.assemble()
board.verbs["used"] = lambda words: str((gc.collect(), gc.mem_alloc())[1])
board.serve()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        memory(folder)


def memory(folder: str) -> None:
    files = read_image(firmware_image()) | {"main.py": MEASURING_MAIN}
    field = gridbot.Field(gridbot.Radar(x, y, x + 3, y) for x in range(9, 19) for y in range(9, 14))
    used = {}
    with (
        MicroPythonBoard(folder, image=write_image(f"{folder}/measuring.img", files)) as real,
        gridbot.connect(real.port) as board,
    ):

        def watch(progress: gridbot.Progress) -> None:
            if progress.steps and progress.steps // 10_000 not in used:
                used[progress.steps // 10_000] = int(board.request("used")[0])

        assert board.run_boat(to_and_fro(1_000_000), field, watch=watch).steps == 1_000_000

    samples = list(used.values())
    most = max(samples)
    row(
        "Firmware heap with 50 radars and a full queue",
        f"{most / 1024:.0f} KB",
        f"the {HEAP // 1024} KB heap",
        f"{most / HEAP:.0%}",
        "under half",
        most < HEAP / 2,
    )
    first, last = max(samples[:10]), max(samples[-10:])
    row(
        "Heap in use during 1,000,000 steps, the most in the last tenth",
        f"{last:,} bytes",
        f"the first tenth: {first:,} bytes",
        f"{last - first:+} bytes",
        "flat",
        abs(last - first) < HEAP / 100,
    )
