"""The link under noise, and under delay.

The ordeal is the tests' own, over many more seeds: the real host code and the real firmware in
simulated time, with bytes lost, changed and doubled, writes delayed, cut and doubled, and either
side restarted. It raises at the first wrong, doubled or skipped move, false position or hang.
"""

import tempfile
import time
from itertools import pairwise
from unittest import mock

import gridbot
from benchmarks._ordeals import million_commands
from benchmarks.report import row
from gridbot._client import connection, run
from support.cable import Cable, Noise
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_image
from support.programs import end_of, moves_of, ramble, wander


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        streaming(folder)
        noisy_terminal(folder)
        million_commands(folder, "up to 1 bad byte in 100", Cable)


def streaming(folder: str) -> None:
    def waits() -> tuple[int, float]:
        cable = Cable(folder, baud=115_200, delay_ms=20)
        cable.connect(speed=50).run_boat(wander(2000, seed=1, longest=1))
        gaps = [later - earlier for (earlier, _), (later, _) in pairwise(cable.begun)]
        return sum(gap > 20 for gap in gaps), sum(gaps) / 1000

    ours, our_seconds = waits()
    with mock.patch.object(run, "pack", lambda *args: connection.pack(*args[:3], min(args[3], 1))):
        theirs, their_seconds = waits()
    row(
        "2,000 one-cell commands at 50 a second, 115,200 baud, 20 ms each way, simulated",
        f"{ours} waits, {our_seconds:.0f} s",
        f"one command to each acknowledgement: {theirs:,} waits, {their_seconds:.0f} s",
        f"{their_seconds / our_seconds:.1f} times faster",
        "never waits",
        ours == 0,
    )


def noisy_terminal(folder: str) -> None:
    for game, make in (("boat", wander), ("sapper", ramble)):
        times = []
        for seed in range(10):
            program = make(200, seed)
            with MicroPythonBoard(f"{folder}/{game}{seed}", image=firmware_image()) as real:
                real.to_board, real.to_host = Noise(1 / 200, seed), Noise(1 / 200, 100 + seed)
                start = time.perf_counter()
                with gridbot.connect(real.port) as board:
                    result = getattr(board, f"run_{game}")(program)
                times.append(time.perf_counter() - start)
            moves = moves_of(program)
            assert (result.position, result.steps) == (end_of(moves), len(moves))
        row(
            f"200 {game} commands on MicroPython, 1 bad byte in 200 each way, slowest of 10 seeds",
            f"{max(times):.1f} s",
            "",
            "all exact",
            "10 s",
            max(times) <= 10,
        )
