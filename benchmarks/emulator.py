"""The firmware on an emulated board, in emulated time, while a host polls.

GRIDBOT_TRIALS may choose the parts to run, with commas between them: profiles, shipped ones or
files, "heap", "scripts", "garbage", "recording", "top_rates" and "unwired".
tests/support/emulator/trials.py has the method of each row.
"""

import math
import os
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, median

import gridbot
from benchmarks.report import row
from support.boat_cases import cases
from support.cli import EXAMPLES
from support.emulator import NO_IMAGE, XRP, flashed, image, memory, trials
from support.emulator.profiler import watch_functions
from support.emulator.radio import flashed_with_wifi

PROFILES = (XRP, "3pi-2040", "gantry", "28byj48")
STOP_TRIES = 4


def main() -> None:
    if image() is None:
        print(NO_IMAGE)
        return
    parts = heap, scripts, garbage, recording, top_rates, unwired
    others = {part.__name__: part for part in parts}
    fitting = [name for name in PROFILES if image().chip in gridbot.load_profile(name).processors]
    chosen = os.environ.get("GRIDBOT_TRIALS")
    for part in chosen.split(",") if chosen else [*fitting, *others]:
        if part in others:
            others[part]()
        else:
            robot(part)


def heap() -> None:
    """One after the other, on one board. The radio's stand-in takes 2 KB."""
    if image().chip != "RP2040":
        return
    for link, started in (("without Wi-Fi", flashed), ("with Wi-Fi", flashed_with_wifi)):
        with started(XRP) as emu:
            at_start = memory.free_bytes(emu)
            memory.follow_lines(emu)
            on_lines = memory.free_bytes(emu)
            for_script = memory.free_for_a_script()
        for moment, free, least_kb in (
            ("at the start", at_start, 50),
            ("after a move on lines", on_lines, 50),
            ("for a script on the board", for_script, 20),
        ):
            work, kb = f"{XRP} {link}: free heap {moment}", free / 1024
            row(work, f"{kb:.0f} KB", "", "", f"{least_kb} KB", kb >= least_kb)


def scripts() -> None:
    with flashed(XRP) as emu:
        calls = trials.script_depth(emu)
        from_the_pc, on_the_board = (trials.time_between_moves(emu, it) for it in (False, True))
    row("A script drives from", f"{calls} calls deep", "", "", "15", calls >= 15)
    at_most("What a move costs more from a script on the PC", from_the_pc - on_the_board, 30)


def garbage() -> None:
    with flashed(XRP, **trials.OPEN_FLOOR) as emu:
        trials.watch(emu)
        straight = trials.driving(emu, lambda board: board.go("N", 40))
        on_the_way = f"{len(straight.collections)} collections on the way"
        met = not straight.halts
        row("Halts on a straight of 40 cells", str(straight.halts), on_the_way, "", "none", met)
        timings("That straight", straight)
        if image().chip != "RP2040":
            return  # Measuring a heap of 8 MB would stall the robot.
        stop = max(trials.stop_times(emu, "host", moments=["gc"]))
        at_most("A host's stop to motors off, as a collection begins", stop, 5)
        for work, cell_mm, cells, polled in (
            ("within a cell, with a poll each second", 800, 1, False),
            ("within a cell, while a host polls", 800, 1, True),
            ("on a straight of 150 mm cells, while a host polls", 150, 8, True),
        ):
            rate = trials.garbage(emu, cell_mm, cells, polled)
            row(f"Allocated {work}", f"{rate:.1f} bytes a ms", "", "", "nearly none", rate < 10)


def recording() -> None:
    """Stops come as a sample is taken and sent, and at other moments."""
    moments = ("Sampler.pack", "encode_into")
    with tempfile.TemporaryDirectory() as folder, flashed(XRP, **trials.OPEN_FLOOR) as emu:
        path = Path(folder, "run.csv")
        emu.connect = partial(emu.connect, record=path)
        trials.watch(emu)
        timings("Recorded", trials.driving(emu, lambda board: board.go("N", 3)))
        recorded = gridbot.read_recording(path)
        rate = len(recorded.samples) / recorded.seconds
        row("Samples a second", f"{rate:.1f}", "", "", "20", rate >= 20)
        watch_functions(emu, moments)
        stops = trials.stop_times(emu, "host", STOP_TRIES, moments)
        at_most("Recorded: a host's stop to motors off", max(stops), 10)
        if image().chip == "RP2040":
            rate = trials.garbage(emu, 600, 1)
            row("Recorded: allocated", f"{rate:.1f} bytes a ms", "", "", "nearly none", rate < 10)


def top_rates() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for trial, text in ((top_steps, trials.FAST_GANTRY), (top_edges, trials.FINE_ENCODERS)):
            path = Path(folder, f"{trial.__name__}.toml")
            path.write_text(text, encoding="utf-8")
            trial(path)


def at_most(work: str, ms: float, target: float) -> None:
    row(work, f"{ms:.1f} ms", "", "", f"{target:g} ms", ms <= target)


def robot(profile: str) -> None:
    with flashed(profile) as emu:
        name, drive = emu.profile["name"], emu.profile["drive"]
        free = int(emu.python("import gc; gc.collect(); print(gc.mem_free())"))
        row(f"{name}: free heap", f"{free / 1024:.0f} KB", "", "", "50 KB", free > 50 * 1024)
        trials.watch(emu)

        cells = math.ceil(2 * drive["speed_mm_s"] / emu.profile["cell_mm"])  # two seconds' worth

        def straight(board: gridbot.Board) -> None:
            board.go("N", cells)

        def rectangle(board: gridbot.Board) -> None:
            for direction, length in (("N", cells), ("E", 1), ("S", cells), ("W", 1)):
                board.go(direction, length)

        if "line" in emu.profile:  # first, while the robot stands on a crossing
            trials.lay_lines(emu)
            timings(f"{name}, on lines", trials.driving(emu, rectangle, lines=True))
            emu.carry_back()
            sailing = trials.driving(emu, trials.set_sail, lines=True)
            timings(f"{name}, the boat on lines among 50 radars", sailing)
        timings(f"{name}, driving", trials.driving(emu, straight))
        timings(f"{name}, the boat among 50 radars", trials.driving(emu, trials.set_sail))
        if "max_steps_per_s" in drive:
            steps(name, drive["max_steps_per_s"], *trials.step_gaps(emu, cells))

        for by, target in (("button", 2), ("host", 5)):
            worst = max(trials.stop_times(emu, by, STOP_TRIES))
            at_most(f"{name}: a stop by the {by} to motors off, at worst", worst, target)
        at_most(f"{name}: a hung interpreter to motors off", trials.hang_time(emu)[0], 500)


def timings(work: str, driving: trials.Driving) -> None:
    usual, worst = mean(driving.periods), max(driving.periods)
    collections = f"{len(driving.collections)} collections on the way"
    row(
        f"{work}: the control loop's period",
        f"mean {usual:.1f} ms, median {median(driving.periods):.1f}, {worst:.1f} at worst",
        collections,
        f"the processor is {driving.busy:.0%} busy",
        "10 ms, 11 at worst",
        round(usual) <= 10 and worst <= 11,
    )
    at_most(f"{work}: a request's round trip, median", median(driving.round_trips), 10)


def steps(name: str, most_per_s: int, gaps: list[float], cruising: list[float]) -> None:
    least, greatest = trials.spread(cruising)
    fastest = round(1000 / min(gaps))
    row(
        f"{name}: gaps between steps at {1000 / median(cruising):,.0f} a second",
        f"{least:.2f} to {greatest:.2f} times the median",
        f"max_steps_per_s: {most_per_s:,}",
        f"never faster than {fastest:,}",
        "0.8 to 1.2",
        least >= 0.8 and greatest <= 1.2 and fastest <= most_per_s,
    )


def top_steps(profile: Path) -> None:
    with flashed(profile) as emu:
        trials.watch(emu)
        gaps, cruising = trials.step_gaps(emu, 15)
        timings("1/16 microsteps", trials.driving(emu, lambda board: board.go("E", 10)))
    steps("1/16 microsteps", 10_000, gaps, cruising)
    rate, made = 1000 / median(cruising), len(gaps) + 1
    met = round(rate) >= 10_000 and made == 12_000
    row("Top step rate", f"{rate:,.0f} a second", "", f"{made:,} of 12,000 steps", "10,000", met)


def top_edges(profile: Path) -> None:
    with flashed(profile) as emu:
        trials.watch(emu)
        driving = trials.driving(emu, lambda board: board.go("N", 2))
        off_mm = abs(emu.world()["y"] - 2 * emu.profile["cell_mm"])
    row(
        "Encoders at 20,000 edges a second each",
        f"{driving.encoder_share:.1%} of the processor",
        "",
        f"{off_mm:.1f} mm off after 300",
        "under 5%",
        driving.encoder_share < 0.05 and off_mm < 3,
    )


def unwired() -> None:
    field = gridbot.read_field(EXAMPLES / "BOAT.DAT")
    voyage = gridbot.read_boat_program(EXAMPLES / "BOAT.SOL")
    with flashed("pico") as emu:
        ms = {speed: trials.boat_time(emu, speed, voyage, field) for speed in (50, 200, 1000)}
        fastest = trials.boat_time(emu, "max", voyage, field)
        others = ", ".join(f"--speed {speed}: {ms[speed] / 1000:.2f} s" for speed in ms)
        met = fastest <= min(ms.values())
        row(
            "The boat example at --speed max", f"{fastest / 1000:.2f} s", others, "", "fastest", met
        )

        watch_functions(emu, ("BoatGame.wreck",))
        crowded = next(case.field for case in cases("ordinary") if len(case.field.radars) == 50)
        for which, radars in (
            ("ordinary radars", crowded),
            ("of the largest radius", trials.large_radars(50)),
        ):
            emu.trace()
            with emu.connect() as board:
                # A command's first step is checked all at once.
                board.run_boat([gridbot.BoatCommand("N", 0, y) for y in range(1, 20)], radars)
            worst = max(ms for name, _, ms in emu.trace().calls if name != "gc")
            at_most(f"The radar check of a step from rest, 50 {which}", worst, 20)
