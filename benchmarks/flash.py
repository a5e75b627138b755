"""A second flash with one file changed, beside `mpremote cp -r` of the whole firmware.

Each is a whole process, run against real MicroPython behind a pseudo-terminal. mpremote polls a
real port every 10 ms, and does the same for a symlink; only a pseudo-terminal named outright gets
blocking reads. Both are timed, and the target is for the first. Before each run, one module on the
board is made to differ from the PC's. mpremote skips the files whose hash matches, and is given
the same bytecode, compiled beforehand. `host flash` also compiles, restarts the board and shakes
hands; it copies the other modules from the active slot, on the board. The figures are
medians of five alternating runs.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import row
from gridbot._flash.bundle import PACKAGES, SLOTS
from gridbot._profiles import load_profile
from support.cli import host_json
from support.micropython_board import MicroPythonBoard
from support.micropython_image import (
    firmware_files,
    firmware_image,
    read_image,
    slot_files,
    write_image,
)

CHANGED = "gridbot_firmware/loop.mpy"
RUNS = 5


def main() -> None:
    modules = firmware_files(compiled=True, profile=load_profile("pico").for_board())
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, data in modules.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        image = folder / "before.img"
        image.write_bytes(firmware_image(load_profile("pico").for_board()).read_bytes())
        before = modules | {CHANGED: modules[CHANGED] + b"\0"}
        write_image(image, slot_files(before) | {f"loose/{name}": before[name] for name in before})

        def flash(board: MicroPythonBoard) -> dict[str, bytes]:
            assert host_json("flash", "--port", board.port)["sent"] == [CHANGED]
            return slot_files(modules, f"{SLOTS[1]}/")

        def copy(board: MicroPythonBoard, polled: bool = True) -> dict[str, bytes]:
            board.mpremote("cp", "-r", *PACKAGES, ":loose/", cwd=folder, polled=polled)
            return {f"loose/{CHANGED}": modules[CHANGED]}

        def seconds(update: Callable[[MicroPythonBoard], dict[str, bytes]]) -> float:
            with MicroPythonBoard(folder / "board", image=image) as board:
                started = time.perf_counter()
                updated = update(board)
                taken = time.perf_counter() - started
                assert read_image(board.image).items() >= updated.items()
            return taken

        updates = (flash, copy, lambda board: copy(board, polled=False))
        runs = [[seconds(update) for update in updates] for _ in range(RUNS)]
    ours, theirs, unpolled = map(statistics.median, zip(*runs, strict=True))
    row(
        f"A second flash, with 1 of {len(modules)} modules changed",
        f"{ours:.2f} s",
        f"`mpremote cp -r`: {theirs:.2f} s ({unpolled:.2f} s with no polling)",
        f"{theirs / ours:.1f} times as fast",
        "faster",
        ours < theirs,
    )
