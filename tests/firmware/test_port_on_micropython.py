"""The board's port, clock and files on real MicroPython, where a PC's differ from a board's."""

import select
import subprocess
import time

import gridbot
from gridbot_core.protocol import frame
from support.cli import EXAMPLES
from support.micropython import HEAP, PACKAGES, interpreter
from support.micropython_board import state_at, wait_until
from support.micropython_image import firmware_image

SAPPER = gridbot.read_sapper_program(EXAMPLES / "input.txt")

TELLING_BOARD = """
import sys, time
from gridbot_firmware.loop import Loop
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.transports.stream import StreamTransport
from gridbot_firmware.motion.robot import PICO, Robot

robot = Robot({"version": 1, "name": "bare", "drive": PICO["drive"]}, None, time)
robot.drive.begin = lambda *_: sys.stderr.write("step\\n")
robot.drive.stop = lambda: sys.stderr.write("stop\\n")
robot.drive.poll = lambda now: 1 if time.ticks_ms() % 50 == 0 else 0
usb = StreamTransport(sys.stdin.buffer, sys.stdout.buffer)
Loop(robot, usb, Clock(time), "boot", "unused").serve()
"""

TICKS_ABOUT_TO_WRAP = """
import sys, time as real
class Time:
    start = None
    def ticks_ms(self):
        self.start = self.start or real.ticks_ms()
        return (real.ticks_ms() - self.start + 2**30 - 700) % 2**30
    def ticks_diff(self, later, earlier):
        return (later - earlier + 2**29) % 2**30 - 2**29
sys.modules["time"] = Time()
"""

BUTTON_IN_A_FILE = """
import sys
class Rp2:
    file = open({path!r}, "rb")
    def bootsel_button(self):
        self.file.seek(0)
        return self.file.read(1) == b"1"
sys.modules["rp2"] = Rp2()
"""


def test_with_nobody_reading_the_robot_still_steps_and_stops():
    def send(*bodies):
        for body in bodies:
            board.stdin.write(frame.encode(frame.TO_BOARD, "s", next(sequence), body))

    def wait_for(line):
        while True:
            assert select.select([board.stderr], [], [], 30)[0], f"the board hangs before {line}"
            told = board.stderr.readline()
            assert told in (b"step\n", b"stop\n")
            if told == line:
                return

    sequence = iter(range(10**6))
    with subprocess.Popen(
        [interpreter(), "-X", f"heapsize={HEAP}", "-c", TELLING_BOARD],
        env={"MICROPYPATH": ":".join(map(str, PACKAGES))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        pipesize=4096,
    ) as board:
        try:
            send("hello", *["about"] * 150)  # three times what the pipe holds
            send("new free -1 0 0 x", "queue N1000", "start")
            wait_for(b"step\n")
            wait_for(b"step\n")
            send("stop")
            wait_for(b"stop\n")
        finally:
            board.kill()


def test_input_is_drained_while_the_robot_drives(real_board):
    with gridbot.connect(real_board.port, speed=0.01) as board:

        def flood_then_stop(progress):
            if progress.state == "running" and not progress.on_cell:
                real_board.inject(b"junk " * 4000)
                board.stop()

        run = board.run_sapper(SAPPER, watch=flood_then_stop)
    assert (run.outcome, run.steps) == ("stopped", 0)


def test_a_run_goes_on_across_the_wrap_of_the_ticks(make_board):
    real = make_board(image=firmware_image(), setup=TICKS_ABOUT_TO_WRAP)
    seen = []
    with gridbot.connect(real.port, speed=10) as board:
        board.go("N", 15, watch=lambda progress: seen.append(progress.steps))
        assert board.position == (0, 15)
    assert len(set(seen)) > 5, "it neither stalls nor rushes"


def test_a_stored_sapper_survives_a_power_cycle_and_leaves_its_reports(make_board, tmp_path):
    button = tmp_path / "button"
    button.write_text("0")
    real = make_board(image=firmware_image(), setup=BUTTON_IN_A_FILE.format(path=str(button)))
    with gridbot.connect(real.port) as board:
        board.store_sapper([("N", 1)])
        board.store_sapper(SAPPER, mines=[(-2, -1)])
    real.power_cycle()

    def state():
        time.sleep(0.1)
        return state_at(real.port)

    assert state_at(real.port) == "idle"
    assert state() == "idle"  # by which time the button has been seen at rest
    button.write_text("1")
    wait_until(lambda: state() != "idle", "the countdown")
    button.write_text("0")
    wait_until(lambda: state() == "silent", "the stored run")
    real.power_cycle()
    with gridbot.connect(real.port) as board:
        log = board.log()
    assert (log.result.outcome, log.reports) == ("silent", SAPPER[:3])


def test_junk_and_echoes_do_not_upset_a_run(real_board):
    def echo(data):
        real_board.inject(data)
        return data

    real_board.to_host = echo
    real_board.to_board = lambda data: b"ATE0 V1\r\nN 5\r\n\xff\x00\r\n" + data
    with gridbot.connect(real_board.port) as board:
        run = board.run_sapper(SAPPER)
    assert (run.outcome, run.position, run.steps) == ("arrived", (-2, -1), 11)
