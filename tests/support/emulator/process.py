"""The emulator's process, and what can be done to the board in it. All times are in ms."""

import atexit
import json
import subprocess
import threading
from typing import NamedTuple

import gridbot
from support.emulator import tools

PORT = "emu://"
_NS_A_MS = 1e6
_LONGEST_SLEEP_IN_A_START_MS = 1200  # a Pico W waits three times for its radio, and there is none


class Trace(NamedTuple):
    edges: list  # (time, pin, level) at the recorded pins; one that PWM pulses counts as high
    calls: list  # (name, start, duration) of the watched functions, and of "gc"
    length: float
    in_interrupts: float
    idle: float
    lowest_sp: int


_spare_processes = []  # One that has translated MicroPython's code starts its next board sooner.


def _start_process():
    image = tools.image()
    if image is None:
        raise RuntimeError(tools.NO_IMAGE)
    command = tools.node("main.mjs", image.chip, image.path)
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    atexit.register(_end_process, process)
    return process


def _end_process(process):
    process.kill()
    process.wait()


class Emulator:
    """Time passes only in `run`. `now` is the emulated time, and `resets` counts reboots."""

    def __init__(self):
        self._process = _spare_processes.pop() if _spare_processes else _start_process()
        self._awaits_answer = False
        self._lock = threading.RLock()
        self.now = 0.0
        self.resets = 0
        self.profile = None  # as the board has it, once `wire` has been called
        self.inbox = bytearray()  # what the board has sent, and nobody has read
        self.transcript = []  # (time, ">" or "<", bytes)
        self.command("newBoard")

    def close(self):
        process, self._process = self._process, None
        if self._awaits_answer:
            _end_process(process)
        else:
            _spare_processes.append(process)

    def command(self, name, **arguments):
        """Carry out one of the commands in node/main.mjs."""
        with self._lock:
            self._awaits_answer = True
            print(json.dumps({"command": name, **arguments}), file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
            if not line:
                raise RuntimeError("The emulator has ended; its message is above.")
            self._awaits_answer = False
            answer = json.loads(line)
            self.now, self.resets = answer["now"] / _NS_A_MS, answer["resets"]
            return answer

    def run(self, ms, send=b"", until_output=False):
        with self._lock:
            if send:
                self.transcript.append((self.now, ">", send))
            answer = self.command(
                "run", ms=ms, data=send.decode("latin1"), untilOutput=until_output
            )
            if data := answer["data"].encode("latin1"):
                self.inbox += data
                self.transcript.append((self.now, "<", data))

    def wait_until_idle(self, ms=60_000):
        """Run until the processor mostly sleeps, as it does once the firmware has started."""
        idle_ms = 0
        for _ in range(ms // 100):
            before = self.command("idle")["ns"]
            self.run(100)
            idle_ms = idle_ms + 100 if self.command("idle")["ns"] - before > 50 * _NS_A_MS else 0
            if idle_ms > _LONGEST_SLEEP_IN_A_START_MS:
                return
        raise TimeoutError("The board is still busy.")

    def read_until(self, end, ms=20_000):
        deadline = self.now + ms
        while end not in self.inbox:
            if self.now > deadline:
                raise TimeoutError(f"No {end!r} in {bytes(self.inbox)!r}")
            self.run(50, until_output=True)
        text, _, self.inbox[:] = self.inbox.partition(end)
        return text.decode("latin1")

    def python(self, code, ms=20_000):
        """Interrupt whatever runs, and return what `code` prints at the raw REPL."""
        self.run(100, b"\r\x03")
        self.run(0, b"\x01")
        self.read_until(b"CTRL-B to exit\r\n>")
        self.run(0, code.encode() + b"\x04")
        self.read_until(b"OK")
        printed, error = self.read_until(b"\x04", ms), self.read_until(b"\x04>")
        self.run(0, b"\x02")
        self.read_until(b">>> ")
        if error:
            raise RuntimeError(printed + error)
        return printed

    def serve(self):
        """Go back from the REPL to the firmware."""
        self.run(100, b"gridbot()\r")
        self.inbox.clear()

    def connect(self, **options):
        """The robot is taken to be at its start for every run, and may go anywhere."""
        unasked = {"force": True, "ask": lambda question: True, "tell": lambda text: None}
        return gridbot.connect(PORT, **unasked | options)

    def wire(self, profile, **model):
        """Connect the profile's motors and sensors. node/world.mjs lists what `model` may hold."""
        self.profile = gridbot.load_profile(profile).for_board()
        self.command("wire", profile=self.profile, model=model)

    def change_model(self, **changes):
        self.command("model", changes=changes)

    def carry_back(self):
        self.command("carryBack")

    def world(self):
        """The truth: x, y, degrees, each wheel's counts and powers, and all pins' levels."""
        return self.command("world")

    def set_pin(self, pin, level, after_ms=0):
        """Drive a pin from outside. A level of None lets go."""
        self.command("pin", pin=pin, level=level, afterMs=after_ms)

    def press_button(self, ms=100, after_ms=0):
        self.set_pin(self.profile["button"], 0, after_ms)
        self.set_pin(self.profile["button"], None, after_ms + ms)

    def send_later(self, data, after_ms):
        self.command("send", data=data.decode("latin1"), afterMs=after_ms)

    def set_reading(self, reading):
        """While the PC does not read, the port stays open and the board's output backs up."""
        self.command("reading", reading=reading)

    def hang(self):
        """Halt the processor. PWM, PIO and the watchdog go on."""
        self.command("hang")

    def power_cycle(self):
        self.command("powerOn")

    def record(self, pins):
        self.command("record", pins=list(pins))

    def trace(self):
        """All that was recorded since the last call."""
        raw = self.command("trace")
        return Trace(
            [(ns / _NS_A_MS, pin, level) for ns, pin, level in raw["edges"]],
            [(name, start / _NS_A_MS, ns / _NS_A_MS) for name, start, ns in raw["calls"]],
            raw["ns"] / _NS_A_MS,
            raw["interruptNs"] / _NS_A_MS,
            raw["idleNs"] / _NS_A_MS,
            raw["lowestSp"],
        )
