"""The link over Wi-Fi: a million commands twice over, and its cost on the emulator.

No radio takes part. The first trial is the ordeal of `link`, with datagrams in simulated time. The
second has real MicroPython and real sockets on loopback, with a relay that spoils the traffic. The
rows from the emulator need an image, and GRIDBOT_TRIALS may name their profile.
"""

import os
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

import gridbot
from benchmarks._ordeals import COMMANDS, million_commands
from benchmarks.report import row
from gridbot_core.protocol.envelope import BOOT, COUNT
from gridbot_core.protocol.host_envelope import call
from support.emulator import NO_IMAGE, XRP, image, trials
from support.emulator.profiler import watch_functions
from support.emulator.radio import flashed_with_wifi
from support.micropython_board import MicroPythonBoard
from support.programs import moves_of, wander
from support.wifi import Relay, paired_board
from support.wifi_cable import WifiCable

# What each sends, given the host's latest datagram.
STRANGERS = {
    "nobody else": lambda latest: b"",
    "a flood of forged requests": lambda latest: latest[:COUNT] + b"\xff" * 4 + latest[BOOT:],
    "a flood of calls for a challenge": lambda latest: call(bytes(8)),
}


def main() -> None:
    emulated(os.environ.get("GRIDBOT_TRIALS", XRP))
    with tempfile.TemporaryDirectory() as folder:
        million_commands(folder, "over bad Wi-Fi", partial(WifiCable, rate=0.02))
        on_micropython(folder)


def on_micropython(folder: str) -> None:
    runs, resumes = 100, 0
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, GRIDBOT_CONFIG=folder))
        make_board = partial(MicroPythonBoard, Path(folder, "board"))
        robot = stack.enter_context(paired_board(make_board, Path(folder, "image"), "ada"))
        for seed in range(runs):
            program = wander(COMMANDS // runs, seed)
            with Relay(robot.address, rate=0.02, seed=seed) as relay:
                result, breaks = _see_through(relay, program, drop_out=seed % 10 == 0)
            resumes += breaks
            ending = (result.outcome, result.commands_done, result.steps)
            assert ending == ("arrived", len(program), len(moves_of(program))), (seed, result)
    row(
        f"{COMMANDS:,} commands in {runs} runs on MicroPython; 2% of datagrams each lost, doubled"
        " and late",
        f"{runs} arrived",
        "",
        f"all exact, {resumes} resumed",
        "all exact",
        True,
    )


def _see_through(relay: Relay, program: list, drop_out: bool) -> tuple[gridbot.RunResult, int]:
    """The result, and how often the run was resumed."""

    def go_out_of_range(progress: gridbot.Progress) -> None:
        relay.in_range = progress.commands_done < len(program) // 2

    for breaks in range(5):
        relay.in_range = True
        watch = go_out_of_range if drop_out and not breaks else None
        try:
            with gridbot.connect(f"wifi://{relay.address}") as board:
                return board.run_boat(program, watch=watch, resume=breaks > 0), breaks
        except gridbot.RunError:
            continue
    raise AssertionError("it never ended")


def emulated(profile: str) -> None:
    if image() is None:
        print(NO_IMAGE)
        return
    with flashed_with_wifi(profile) as emu:
        signed_request(emu)
        trials.watch(emu)
        for stranger in STRANGERS:
            under_flood(emu, stranger)
        emu.radio.flood(call(bytes(8)))
        busiest = ("Robot.control", "Robot.observe", "Run.begin_step", "gc")
        button = max(trials.stop_times(emu, "button", moments=busiest))
        row("The button to motors off, in a flood", f"{button:.1f} ms", "", "", "2 ms", button <= 2)


def signed_request(emu) -> None:
    """From reading the datagram to sending the answer, with the frame's own share beside it."""
    frames = ("BoardLink.answer", "BoardLink.answer_expected")
    watch_functions(emu, ("WifiLoop.end_pass", *frames))
    with emu.connect() as board:
        board.go("N")
        emu.trace()
        for _ in range(50):
            board.status()
        calls = emu.trace().calls
    answers = [(start, ms) for name, start, ms in calls if name.endswith(frames)]
    plain = median(ms for _, ms in answers)
    whole = median(
        ms
        for name, start, ms in calls
        if name.endswith("end_pass") and any(start < at < start + ms for at, _ in answers)
    )
    row(
        "A signed poll and its signed reply, median",
        f"{whole:.1f} ms",
        f"the frame alone: {plain:.1f} ms",
        f"{whole - plain:.1f} ms more",
        "fits in the 10 ms loop",
        whole < 10,
    )


def under_flood(emu, stranger: str) -> None:
    """The stranger always has a datagram waiting."""

    def flood(progress: gridbot.Progress) -> None:
        emu.radio.flood(STRANGERS[stranger](emu.radio.sent[-1]))

    driving = trials.driving(emu, lambda board: board.go("N", 3, watch=flood))
    emu.radio.flood(b"")
    usual, worst = median(driving.periods), max(driving.periods)
    row(
        f"The control loop's period, with a host on Wi-Fi and {stranger}",
        f"{usual:.1f} ms, {worst:.1f} at worst",
        "the host's own datagrams go first",
        f"the processor is {driving.busy:.0%} busy",
        "10 ms, 20 at worst",
        round(usual) <= 10 and worst <= 20,
    )
