"""What the loop leaves on real MicroPython's heap. When it collects is tested on the emulator."""

import os

from support.installing import needs_posix
from support.micropython import run_micropython

POLLED = """
import gc, sys, time
from gridbot_core.protocol import frame
from gridbot_firmware.drivers.clock import Clock
from gridbot_firmware.loop import Loop
from gridbot_firmware.motion.robot import PICO, Robot
from gridbot_firmware.transports.stream import StreamTransport

requests, replies = open(sys.argv[1], "r+b"), open(sys.argv[2], "wb")
robot = Robot({"version": 1, "name": "bare", "drive": PICO["drive"]}, None, time)
loop = Loop(robot, StreamTransport(requests, replies, lambda: True), Clock(time), "boot", "unused")
sent = 1000

def garbage_of_a_pass(body=None):
    global sent
    if body:
        sent += 1
        requests.write(frame.encode(frame.TO_BOARD, "s", sent, body))
    before = gc.mem_alloc()
    loop.tick()
    loop.sleep()
    return gc.mem_alloc() - before

gc.disable()
loop.tick()
print(max(garbage_of_a_pass() for _ in range(5)))
for body in ["hello", "new boat 1 60000000 0 x", "add 9,9,8,8", "queue N0,39", "start"]:
    garbage_of_a_pass(body)
for _ in range(3):
    garbage_of_a_pass("poll")
print(max(garbage_of_a_pass() for _ in range(20)))
print(max(garbage_of_a_pass("poll") for _ in range(20)))
"""

NO_ROOM_FOR_THE_CHAIN = """
import micropython
from gridbot_firmware import collector
objects = ([], [])
print(collector._chain(objects) is None)
micropython.heap_lock()
chain = collector._chain(objects)
micropython.heap_unlock()
print(chain is None)
"""


def test_a_pass_leaves_no_garbage_and_nor_does_a_moving_robots_poll(tmp_path):
    requests, replies = tmp_path / "requests", tmp_path / "replies"
    needs_posix("named pipes")
    os.mkfifo(requests)
    at_rest, moving, polled = run_micropython(POLLED, requests, replies, heap="1M").split()
    assert (at_rest, moving, polled) == ("0", "0", "0")
    last = replies.read_bytes().splitlines()[-1]
    assert last.startswith(b"#<s 1028 ok 1 running 0 0 0 0 0 31*")


def test_a_heap_too_full_to_put_the_modules_in_order_does_without():
    assert run_micropython(NO_ROOM_FOR_THE_CHAIN, heap="1M").split() == ["False", "True"]
