"""Measurements of a flashed board, for the tests and the benchmark. A host polls throughout.

All times are emulated milliseconds.
"""

import ast
import math
import statistics
from itertools import pairwise
from typing import NamedTuple

import gridbot
from gridbot_core.protocol import frame, verbs
from gridbot_core.protocol.sensor_messages import FloorSensor, LineCalibration
from support.emulator.boards import flashed
from support.emulator.pins import coil_steps, pulse_steps
from support.emulator.profiler import watch_functions

# Profiles at the limits of an rp2: 1/16 microsteps, and encoders of 20,000 edges a second.
FAST_GANTRY = """
extends = "gantry"
drive.speed_mm_s = 125
drive.accel_mm_s2 = 2000
drive.max_steps_per_s = 10000
drive.x.steps_per_mm = 80
drive.y.steps_per_mm = 80
"""
FINE_ENCODERS = """
extends = "hbridge"
drive.counts_per_turn = 20420
"""

FLAWS = {"gains": [0.95, 1.05], "sizes": [1.01, 0.99], "track": 1.03}  # of a robot as it is sold
OPEN_FLOOR = {"sonarMm": 6000}  # further than a sonar hears

_CONTROL = ("Motors.follow", "Steppers.follow")
_POWER_ON = "Hardware.before_power_on"
_POWER_OFF = "Hardware.after_power_off"
_STEP = "Run.begin_step"
_ENCODER_WORK = "Encoder.read_counters"
# The longest things that the firmware does on the way. A stop that comes as one begins waits most.
_BUSY_MOMENTS = ("Robot.control", "Robot.observe", "Run.begin_step", "BoardLink.answer_expected")
STOP_FRAME = frame.encode(frame.TO_BOARD, "other", 1, verbs.STOP).decode()
_FAR_CELLS = 100
_TAPE_MM, _AHEAD_CELLS, _SPACING_MM = 19, 0.4, 16
_SMALL_CELL_MM = 30
_UNDER_WAY_MS = 400  # by when a robot has listened to its sonar, and set out
_SILENT_MS = 900  # for which a robot goes on without a word from its host

_SAMPLE_THE_HEAP = """
import array, gc, machine, sys, time
hardware = sys.modules["gridbot_firmware.start"]._loops[0].supervisor.robot.hardware
samples, count = array.array("i", range(200)), 0
def sample(timer):
    global count
    if hardware.powered and count < len(samples):
        samples[count] = time.ticks_ms()
        samples[count + 1] = gc.mem_alloc()
        count += 2
timer = machine.Timer(period=500, callback=sample)
"""

CONNECT = "import gridbot, time\nboard = gridbot.connect()\n"
_FIND_THE_DEPTH = """
def go(calls):
    return go(calls - 1) if calls > 1 else board.go("E", 2)
on_the_stack = go  # A function that is used as a value stays there.
for calls in range(60, 0, -1):
    try:
        go(calls)
        break
    except RuntimeError:
        assert board.position == (0, 0)
print(calls)
"""


class Driving(NamedTuple):
    periods: list  # of the control loop
    round_trips: list
    collections: list  # the durations of those with a motor powered
    halts: int  # how often the robot came to rest, and set out again
    busy: float  # the share of the time for which the processor was awake
    encoder_share: float  # that of all interrupts, and of reading the encoders


def watch(emu):
    """Trace the functions that the trials need. Call it once, before them."""
    watch_functions(emu, (*_CONTROL, _POWER_ON, _POWER_OFF, _ENCODER_WORK, *_BUSY_MOMENTS))


def driving(emu, drive, **options):
    """The timings from the first update of the motors to the last, in `drive(board)`."""
    with emu.connect(**options) as board:
        emu.trace()
        drive(board)
        trace = emu.trace()

    def calls(endings):
        return sorted((start, ms) for name, start, ms in trace.calls if name.endswith(endings))

    def latest(times, before):
        return max((time for time in times if time < before), default=0)

    updates, end = [], 0
    for start, ms in calls(_CONTROL):
        if start > end:  # and not a call of the base class
            updates.append(start)
            end = start + ms
    # While the robot rests on a cell, the control loop does too.
    starts = [start for start, _ in calls(_POWER_ON)]
    stops = [start for start, _ in calls(_POWER_OFF)]
    periods = [b - a for a, b in pairwise(updates) if not any(a < start < b for start in starts)]
    encoder_ms = trace.in_interrupts + sum(ms for _, ms in calls(_ENCODER_WORK))
    return Driving(
        periods,
        [back - sent for sent, back in _exchanges(emu) if updates[0] < sent < updates[-1]],
        [ms for start, ms in calls("gc") if latest(starts, start) > latest(stops, start)],
        len(starts) - 1,
        1 - trace.idle / trace.length,
        encoder_ms / trace.length,
    )


def garbage(emu, cell_mm, cells, polled=True):
    """The bytes that are allocated in a millisecond of a straight. It is for a small heap only."""
    emu.python(_SAMPLE_THE_HEAP)
    emu.serve()
    with emu.connect(cell=cell_mm) as board:
        board.go("N", cells, watch=None if polled else lambda progress: emu.run(_SILENT_MS))
    samples = ast.literal_eval(emu.python("timer.deinit(); print(list(samples[:count]))"))
    emu.serve()
    # In the first interval the host has only begun to poll. Any with a collection is left out.
    intervals = list(zip(pairwise(samples[::2]), pairwise(samples[1::2]), strict=True))[1:]
    grown = [(end - start, new - old) for (start, end), (old, new) in intervals if new >= old]
    return sum(size for _, size in grown) / sum(ms for ms, _ in grown)


def script_depth(emu):
    """From how many of its own calls deep a script can make its first move, a turn included."""
    printed = []
    with emu.connect() as board:
        result = board.run_script(CONNECT + _FIND_THE_DEPTH, output=printed.append, on_board=True)
    assert (result.outcome, result.position) == ("finished", (2, 0)), result.traceback
    return int("".join(printed))


def time_between_moves(emu, on_board, moves=8):
    """The median time from the end of a script's move until the firmware begins the next.

    From there on the same code runs wherever the script does. That varies by hundreds of ms, with
    whether the sonar has to listen anew, and with an XRP's wait for its radio's light.
    """
    script = f"import gridbot\nboard = gridbot.connect(cell={_SMALL_CELL_MM})\n"
    watch_functions(emu, (_POWER_ON, _POWER_OFF, _STEP))
    with emu.connect() as board:
        emu.trace()
        board.run_script(script + f"for _ in range({moves}): board.go('N')", on_board=on_board)
        calls = emu.trace().calls

    def next_call(function, after):
        return min(start for name, start, _ in calls if name.endswith(function) and start > after)

    gaps, now = [], 0
    for _ in range(moves - 1):
        ended = next_call(_POWER_OFF, next_call(_POWER_ON, now))
        now = next_call(_STEP, ended)
        gaps.append(now - ended)
    return statistics.median(gaps)


def large_radars(count):
    """They have the largest radius, and their beams all point away from the boat's first steps."""
    return gridbot.Field(gridbot.Radar(19, 19, 38, 19 + n % 10) for n in range(count))


def set_sail(board, radars=50, steps=2):
    """The first steps of a long program."""
    voyage = [gridbot.BoatCommand("N", 0, y) for y in range(3, 40)]
    board.run_boat(
        voyage, large_radars(radars), watch=lambda now: now.steps >= steps and board.stop()
    )


def lay_lines(emu):
    """Tape a grid under the robot, and tell it what a calibration would have found."""
    line, cell = emu.profile["line"], emu.profile["cell_mm"]
    emu.change_model(floor={"tape": "grid", "ahead": _AHEAD_CELLS, "spacing": _SPACING_MM})
    light, dark = (40, 83) if line["kind"] == "timed" else (20, 88)
    count, ahead = len(line["pins"]), round(_AHEAD_CELLS * cell)
    rights = ((2 * index - count + 1) * _SPACING_MM // 2 for index in range(count))
    learnt = LineCalibration(_TAPE_MM, [FloorSensor(ahead, mm, light, dark) for mm in rights])
    with emu.connect() as board:
        board.request(f"{verbs.LEARN} line {learnt.encode()}")


def _exchanges(emu):
    """When each request was first sent, and when its reply was whole."""
    sent = None
    for time, way, data in emu.transcript:
        if way == ">" and sent is None:
            sent = time
        elif way == "<" and sent is not None and data.endswith(b"\n"):
            yield sent, time
            sent = None


def stop_times(emu, by, tries=0, moments=_BUSY_MOMENTS):
    """From a "button" or a "host" stop until every motor pin is a plain output at its safe level.

    One stop comes at each of the firmware's busiest moments, and `tries` more are spread in time.
    """
    button = emu.profile["button"]
    cause = {
        "button": {"command": "pin", "pin": button, "level": 0},
        "host": {"command": "send", "data": STOP_FRAME},
    }[by]
    moments = [{"afterMs": _UNDER_WAY_MS, "during": name} for name in moments]
    moments += [{"afterMs": _UNDER_WAY_MS + 30 * n / tries} for n in range(tries)]
    times = []
    # With small cells, the next one comes soon.
    with emu.connect(cell=min(emu.profile["cell_mm"], _SMALL_CELL_MM)) as board:
        for moment in moments:
            error = _drive_into(board, lambda it=moment: emu.command("timeStop", cause=cause, **it))
            assert error.result.outcome == "stopped", error
            times.append(emu.command("stopTime")["ns"] / 1e6)
            emu.set_pin(button, None)
            emu.run(100)
    return times


def hang_time(emu):
    """From a halt of the processor until the chip's reset, and the error that the host gives."""
    times = []

    def hang():
        emu.run(_UNDER_WAY_MS)
        emu.hang()
        start, resets = emu.now, emu.resets
        while emu.resets == resets and emu.now < start + 2000:
            emu.run(1)
        times.append(emu.now - start)

    with emu.connect() as board:
        error = _drive_into(board, hang)
    return times[0], error


def _drive_into(board, event):
    """Set out on a long straight, call `event` once, and return the error that ends the drive."""
    watched = []

    def on_progress(progress):
        if not (progress.on_cell or watched):
            watched.append(event())

    try:
        board.go("N", _FAR_CELLS, watch=on_progress)
    except gridbot.RunError as error:
        return error
    raise AssertionError("The robot was never stopped.")


def step_gaps(emu, cells):
    """One motor's gaps between steps on a straight, all of them and those at cruising speed."""
    drive = emu.profile["drive"]
    axis = drive.get("y")
    pins = [axis["step"], axis["dir"]] if axis else drive["right"]["pins"]
    emu.record(pins)
    with emu.connect() as board:
        emu.trace()
        board.go("N", cells)
        edges = emu.trace().edges
    steps = pulse_steps(edges, axis) if axis else coil_steps(edges, pins)
    gaps = [b - a for (a, _), (b, _) in pairwise(steps)]
    return gaps, gaps[len(gaps) // 5 : -len(gaps) // 5]


def spread(values):
    """The least and the greatest, as multiples of the median."""
    median = statistics.median(values)
    return min(values) / median, max(values) / median


def boat_time(emu, speed, program, field):
    with emu.connect(speed=speed) as board:
        start = emu.now
        assert board.run_boat(program, field).outcome == "arrived"
        return emu.now - start


def drift(profile):
    """The cells by which a robot that is not calibrated misses the cell 6 6."""
    with flashed(profile, **FLAWS) as emu:
        with emu.connect() as board:
            board.go("N", 6)
            board.go("E", 6)
        end, cell = emu.world(), emu.profile["cell_mm"]
    return math.dist((end["x"], end["y"]), (6 * cell, 6 * cell)) / cell
