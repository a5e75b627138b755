"""The same drives and the same rig on real MicroPython."""

import json

import pytest

import gridbot
from support.cli import ROOT, host, host_json
from support.micropython import run_micropython
from support.micropython_image import firmware_image
from support.rig_cable import profile

PATH = [ROOT / "host/gridbot/_sim", ROOT / "tests/support"]

# The rig runs hard interrupt handlers under heap_lock, so one that allocates shows in `lost`.
DRIVE = """
import json, sys
from driving import *
driver = Driver(json.load(sys.stdin), worn() if sys.argv[1] == "worn" else None, pass_ms=20)
driver.sag(0.15 if sys.argv[1] == "worn" else 0, 40_000)
driver.follow(BOAT_EXAMPLE)
driver.follow([("W", 2)], paced=True)
miss, cell = driver.miss(37, 39), driver.cell_mm
wall = 35.5 * cell - driver.rig.body.nose_mm - 4
driver.rig.world.boxes.append((wall - 10, -1e5, wall, 1e5))
driven = driver.go("W", 5)
chip = driver.rig.chip
print(json.dumps([miss, driven, driver.miss(36, 39), chip.violations, repr(chip.lost)]))
"""

# The rig as the board's own `machine` and `time`, keeping up with the real clock.
# It prints when the motors get and lose power.
ON_THE_RIG = """
import json, sys, time as real_time
from rig import Rig
rig = Rig(json.loads(%r))
rig.machine.reset, rig.machine.unique_id = machine.reset, machine.unique_id
class Time(type(rig.time)):
    last, powered = real_time.ticks_ms(), False
    def ticks_ms(self):
        now = real_time.ticks_ms()
        rig.advance(min(now - self.last, 20))
        self.last = now
        powered = any(motor.powered() for motor in rig.motors)
        if powered != self.powered:
            self.powered = powered
            print("powered" if powered else "off at %%.2f %%.2f" %% rig.pose[:2])
        return super().ticks_ms()
sys.modules["machine"], sys.modules["time"] = rig.machine, Time(rig.chip, rig.advance)
"""


@pytest.mark.parametrize(
    ("name", "state", "tolerance"),
    [
        ("gantry", "new", 0.01),
        pytest.param("28byj48", "new", 0.05, marks=pytest.mark.thorough),
        ("hbridge-timed", "new", 0.5),
        ("xrp", "worn", 0.25),
        ("3pi-2040", "worn", 0.25),
    ],
)
def test_the_boats_route_and_an_obstacle(name, state, tolerance):
    data = json.dumps(profile(name))
    out = run_micropython(DRIVE, state, stdin=data, path=PATH, heap="400K")
    miss, driven, miss_after_bump, violations, lost = json.loads(out)
    assert miss < tolerance
    assert driven == 1
    assert miss_after_bump < tolerance + 0.1
    assert (violations, lost) == ([], "[]")


def test_an_unwired_robot_loads_no_motor_code():
    out = run_micropython(
        "import sys, time\n"
        "from gridbot_firmware.motion.robot import PICO, Robot\n"
        "import gridbot_firmware.loop\n"
        "class machine:\n"
        "    class Pin:\n"
        "        OUT = 1\n"
        "Robot(PICO, machine, time)\n"
        "print(*(name for name in sys.modules if 'motion.' in name or 'drivers.' in name))"
    )
    assert {name.rpartition(".")[2] for name in out.split()} == {
        "robot",
        "drive",
        "drives",
        "virtual",
        "hardware",
        "clock",
        "panel",
        "button",
    }


@pytest.fixture
def on_the_rig(make_board):
    def boot(name):
        data = profile(name)
        setup = ON_THE_RIG % json.dumps(data)
        return make_board(image=firmware_image(data), setup=setup, path=PATH, heap="400K")

    return boot


@pytest.mark.thorough
def test_a_flashed_gantry_keeps_its_calibration_and_asks_before_it_moves(on_the_rig, tmp_path):
    real = on_the_rig("gantry")
    with gridbot.connect(real.port) as board:
        robot = gridbot.Calibrator(board, 10)
        robot.drive_straight()
        robot.correct(east=8, north=10)
    real.power_cycle()
    since = len(real.output)
    (tmp_path / "input.txt").write_text("1\nO 1\n")
    run = ("run", "sapper", tmp_path / "input.txt", "--port", real.port)
    refused = host(*run)
    assert (refused.returncode, "10 mm right (east)" in refused.stderr) == (2, True)
    assert b"powered" not in real.output[since:]
    assert host_json(*run, "--at-start")["simulated"] is False
    real.wait_for(b"off at 12.50 0.00")


def test_the_byte_0x03_cuts_the_pwm_of_a_moving_robot(on_the_rig):
    real = on_the_rig("xrp")
    with gridbot.connect(real.port, at_start=True) as board:
        sent = []

        def interrupt(progress):
            if b"powered" in real.output and not sent:
                sent.append(real.interrupt())

        with pytest.raises(gridbot.RunError, match="0x03"):
            board.go("N", 100, watch=interrupt)
    real.wait_for(b"off at", since=real.output.rindex(b"powered"))
