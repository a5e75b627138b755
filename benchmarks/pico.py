"""The firmware on an emulated Pico, in emulated time, while a host polls. It needs PICO_UF2.

PICO_PROFILES may name the profiles to try, shipped ones or files, with commas between them. Then
only their own rows are measured. tests/support/pico/trials.py has the method of each row.
"""

import math
import os
import tempfile
from pathlib import Path
from statistics import mean, median

import gridbot
from benchmarks.report import row
from support.boat_cases import cases
from support.cli import EXAMPLES
from support.pico import NO_IMAGE, flashed, image, trials
from support.pico.profiler import watch_functions

PROFILES = ("xrp-beta", "3pi-2040", "gantry", "28byj48")
STOP_TRIES = 4


def main() -> None:
    if image() is None:
        print(NO_IMAGE)
        return
    if chosen := os.environ.get("PICO_PROFILES"):
        for profile in chosen.split(","):
            robot(profile)
        return
    for profile in PROFILES:
        robot(profile)
    top_rates()
    unwired()


def top_rates() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for trial, text in ((top_steps, trials.FAST_GANTRY), (top_edges, trials.FINE_ENCODERS)):
            path = Path(folder, f"{trial.__name__}.toml")
            path.write_text(text, encoding="utf-8")
            trial(path)


def at_most(work: str, ms: float, target: float) -> None:
    row(work, f"{ms:.1f} ms", "", "", f"{target:g} ms", ms <= target)


def robot(profile: str) -> None:
    with flashed(profile) as pico:
        name, drive = pico.profile["name"], pico.profile["drive"]
        free = int(pico.python("import gc; gc.collect(); print(gc.mem_free())"))
        row(f"{name}: free heap", f"{free / 1024:.0f} KB", "", "", "50 KB", free > 50 * 1024)
        trials.watch(pico)

        cells = math.ceil(2 * drive["speed_mm_s"] / pico.profile["cell_mm"])  # two seconds' worth

        def straight(board: gridbot.Board) -> None:
            board.go("N", cells)

        def rectangle(board: gridbot.Board) -> None:
            for direction, length in (("N", cells), ("E", 1), ("S", cells), ("W", 1)):
                board.go(direction, length)

        if "line" in pico.profile:  # first, while the robot stands on a crossing
            trials.lay_lines(pico)
            timings(f"{name}, on lines", trials.driving(pico, rectangle, lines=True))
            pico.carry_back()
            sailing = trials.driving(pico, trials.set_sail, lines=True)
            timings(f"{name}, the boat on lines among 50 radars", sailing)
        timings(f"{name}, driving", trials.driving(pico, straight))
        timings(f"{name}, the boat among 50 radars", trials.driving(pico, trials.set_sail))
        if "max_steps_per_s" in drive:
            steps(name, drive["max_steps_per_s"], *trials.step_gaps(pico, cells))

        for by, target in (("button", 2), ("host", 20)):
            worst = max(trials.stop_times(pico, by, STOP_TRIES))
            at_most(f"{name}: a stop by the {by} to motors off, at worst", worst, target)
        at_most(f"{name}: a hung interpreter to motors off", trials.hang_time(pico)[0], 500)


def timings(work: str, driving: trials.Driving) -> None:
    usual, worst = mean(driving.periods), max(driving.periods)
    collections = f"a collection takes up to {max(driving.collections, default=0):.1f} ms"
    row(
        f"{work}: the control loop's period",
        f"mean {usual:.1f} ms, median {median(driving.periods):.1f}, {worst:.1f} at worst",
        collections,
        f"the processor is {driving.busy:.0%} busy",
        "10 ms, 20 at worst",
        round(usual) <= 10 and worst <= 20,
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
    with flashed(profile) as pico:
        trials.watch(pico)
        gaps, cruising = trials.step_gaps(pico, 15)
        timings("1/16 microsteps", trials.driving(pico, lambda board: board.go("E", 10)))
    steps("1/16 microsteps", 10_000, gaps, cruising)
    rate, made = 1000 / median(cruising), len(gaps) + 1
    met = round(rate) >= 10_000 and made == 12_000
    row("Top step rate", f"{rate:,.0f} a second", "", f"{made:,} of 12,000 steps", "10,000", met)


def top_edges(profile: Path) -> None:
    with flashed(profile) as pico:
        trials.watch(pico)
        driving = trials.driving(pico, lambda board: board.go("N", 2))
        off_mm = abs(pico.world()["y"] - 2 * pico.profile["cell_mm"])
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
    with flashed("pico") as pico:
        ms = {speed: trials.boat_time(pico, speed, voyage, field) for speed in (50, 200, 1000)}
        fastest = trials.boat_time(pico, "max", voyage, field)
        others = ", ".join(f"--speed {speed}: {ms[speed] / 1000:.2f} s" for speed in ms)
        met = fastest <= min(ms.values())
        row(
            "The boat example at --speed max", f"{fastest / 1000:.2f} s", others, "", "fastest", met
        )

        watch_functions(pico, ("BoatGame.wreck",))
        crowded = next(case.field for case in cases("ordinary") if len(case.field.radars) == 50)
        for which, radars in (
            ("ordinary radars", crowded),
            ("of the largest radius", trials.large_radars(50)),
        ):
            pico.trace()
            with pico.connect() as board:
                # A command's first step is checked all at once.
                board.run_boat([gridbot.BoatCommand("N", 0, y) for y in range(1, 20)], radars)
            worst = max(ms for name, _, ms in pico.trace().calls if name != "gc")
            at_most(f"The radar check of a step from rest, 50 {which}", worst, 20)
