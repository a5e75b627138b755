"""One robot in one room, for scripts: on the PC's rig, and on the rig inside real MicroPython."""

import json
import time

from support.cli import ROOT
from support.micropython_board import wait_until
from support.micropython_image import firmware_image
from support.rig_cable import profile

CELL = 300
WALL = (-1e4, 1.5 * CELL, 1e4, 2 * CELL)  # the robot can go one cell north
MINE = (0, CELL)
SHORT_MM = 24  # by which a robot on tape is put down behind its crossing

_PATH = [ROOT / "host/gridbot/_sim"]

# The rig is the board's `machine` and `time`. It keeps up with the real clock, and runs faster
# while a motor has power. The button, and what the robot truly does, are files.
_ON_THE_RIG = """
import json, sys, time as real_time
from rig import Rig
data = json.loads(PROFILE)
rig = Rig(data)
rig.world.boxes, rig.world.mines, rig.world.mine_mm = WALLS, [MINE], 75
if TAPE:
    rig.world.floor.lay_grid(data["cell_mm"])
    rig.body.start = TAPE
    rig.put_at_start()
button, truth = open(FOLDER + "/button", "rb"), open(FOLDER + "/truth", "a")
def read_button():
    button.seek(0)
    return int(button.read(1) != b"0")
rig.chip.line(data["button"]).reader = read_button
rig.machine.reset, rig.machine.unique_id = machine.reset, machine.unique_id
rig.machine.Timer, rig.machine.soft_reset = machine.Timer, machine.soft_reset
class Time(type(rig.time)):
    last, state, advancing = real_time.ticks_ms(), None, False
    sleep = staticmethod(real_time.sleep)
    def ticks_ms(self):
        if not self.advancing:
            self.advancing = True
            try:
                self.advance()
            finally:
                self.advancing = False
        return super().ticks_ms()
    def advance(self):
        now = real_time.ticks_ms()
        rig.advance(min((now - self.last) * (8 if self.state and self.state[0] else 1), 20))
        self.last = now
        powered = any(rig.chip.line(pin).mode == "pwm" for pin, _ in data["motor_pins"])
        state = powered, bool(rig.chip.line(data["led"]).level)
        if state != self.state:
            self.state = state
            truth.write(json.dumps(state + rig.pose) + "\\n")
sys.modules["machine"], sys.modules["time"] = rig.machine, Time(rig.chip, rig.advance)
"""


def run(board, script, **options):
    """Its result, and what it printed."""
    printed = []
    return board.run_script(script, output=printed.append, **options), "".join(printed)


def printed_on_board(board, script, **options):
    result, printed = run(board, script, on_board=True, **options)
    assert result.outcome == "finished", result.traceback
    return printed


def robot(**changes):
    """A robot with a sonar and a mine input, whose floor ends two cells east of its start."""
    travel = {"north": 9000, "east": 2 * CELL, "south": 90_000, "west": 9000}
    mine = {"pin": 22, "active_high": True}
    return profile("xrp", cell_mm=CELL, travel_mm=travel, mine=mine, **changes)


class RobotOnMicroPython:
    """`board` is the MicroPythonBoard."""

    def __init__(self, make_board, folder, data=None, tape=False):
        data = data or robot()
        self._folder = folder
        self.release_button()
        (folder / "truth").touch()
        facts = {"PROFILE": json.dumps(data), "WALLS": [WALL], "MINE": MINE, "FOLDER": str(folder)}
        facts["TAPE"] = tape and (0, -SHORT_MM)
        setup = "".join(f"{name} = {value!r}\n" for name, value in facts.items()) + _ON_THE_RIG
        self.board = make_board(image=firmware_image(data), setup=setup, path=_PATH, heap="600K")
        self.port = self.board.port

    def hold_button(self):
        self._set_button(b"0")

    def release_button(self):
        self._set_button(b"1")

    def press_until(self, condition, what):
        """Press and let go, again and again: a busy PC may keep the board from seeing a press."""

        def pressed():
            for change in (self.release_button, self.hold_button):
                change()
                deadline = time.monotonic() + 0.25
                while time.monotonic() < deadline:
                    if condition():
                        return True
                    time.sleep(0.01)
            return False

        wait_until(pressed, what)
        self.release_button()

    def truth(self):
        """Each change so far, as (powered, lit, x, y, heading)."""
        lines = (self._folder / "truth").read_text().split("\n")[:-1]
        return [tuple(json.loads(line)) for line in lines]

    @property
    def powered(self):
        return any(change[0] for change in self.truth()[-1:])

    def _set_button(self, level):
        (self._folder / "button").touch()
        with open(self._folder / "button", "r+b") as file:
            file.write(level)
