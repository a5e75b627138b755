"""The requests, fields and features that protocol 1 has gained since the first release."""

import re
import time
from base64 import b64encode
from contextlib import contextmanager
from types import SimpleNamespace

import serial
from release.released_host import ReleasedHost, ReleasedRadio

from support.floors import FloorRobot
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_image, write_image
from support.wifi import KEY, loopback_address, udp_socket, wifi_files, with_radio

_NAME, _TEXT = b64encode(b"a.py").decode(), b64encode(b"print(42)\n1 / 0\n").decode()
_SCRIPT = f"script new script 16 0 0 label; script label 0 {_NAME}; script add {_TEXT}"

REQUESTS = {
    "over_wifi": """hello 1 fields=1; wifi; wifi onlooker=1; poll onlooker=1; about onlooker=1;
        new boat 2 0 0 label size=3,2; queue N0,1 E2,1; start; poll;
        new free -1 0 0 label; start; queue E; poll; queue look; poll; sense; light 1; button;
        sense; stop onlooker=1; script new script 1 0 0 label""",
    "scripts": f"""hello 1 fields=1; {_SCRIPT}; script start; poll; script next; script next;
        {_SCRIPT}; script store; log label""",
    "sensors": """hello 1 fields=1; sensors; sense; learn gyro 1004000; sensors gyro; learn gyro;
        sensors gyro; test spin 1000; tested; calibration; test survey 150; tested; samples 0;
        learn line 19 60,-8,20,88 60,8,20,88; sensors line; new sapper 1 0 0 label lines=1;
        store new sapper 1 0 0 label lines=1 forced=1; store queue N1; store end""",
    "without_its_gyro": "hello 1 fields=1; sensors; new free -1 0 0 label; stop",
}
# What a reply may have that differs from board to board or from run to run, or is tuning.
_VARYING = {
    "hello": r"(?<=^ok 1 )\S+ \S+",
    "new": r"\d{5,}$",
    "wifi": r"[\d.]{7,}",
    "sensors": r"(?<=mv=)\d+",
    "calibration": r"(?<=felt=)\S+",
    "tested": r"(?<= )-?\d+",
    "samples": r"[0-9a-f]{180}",
    "script": r"(?<=^ok t)\S+",
}


@contextmanager
def over_wifi(folder):
    address, image = loopback_address(), write_image(folder / "image", wifi_files("ada", KEY))
    with MicroPythonBoard(folder, image=image, setup=with_radio(address)), udp_socket() as udp:
        yield ReleasedRadio(udp, address, KEY)


@contextmanager
def scripts(folder):
    with (
        MicroPythonBoard(folder, image=firmware_image()) as board,
        serial.Serial(board.port, timeout=0.5) as port,
    ):
        yield port


@contextmanager
def sensors(folder):
    yield _as_port(FloorRobot("xrp", 1, folder).cable)


@contextmanager
def without_its_gyro(folder):
    robot = FloorRobot("xrp", 1, folder)
    robot.rig.gyro.unplugged = True
    robot.cable.wait(100)
    yield _as_port(robot.cable)


def _as_port(cable):
    def readline():
        cable.wait(100)
        return cable.read()

    return SimpleNamespace(write=cable.write, readline=readline)


BOARDS = {board.__name__: board for board in (over_wifi, scripts, sensors, without_its_gyro)}


def record(name, folder):
    """Each request, with its reply."""
    said = []
    with BOARDS[name](folder) as port:
        host = ReleasedHost(port)
        for request in map(str.strip, REQUESTS[name].split(";")):
            if request == "poll":
                time.sleep(0.5)  # for the simulated robot to come to rest
            reply, deadline = ask(host, request), time.monotonic() + 60
            while "moving" in reply and time.monotonic() < deadline:
                reply = ask(host, request)
            said.append([request, reply])
    return said


def is_repeated(request):
    """A question about progress is asked until the robot has got as far as it had then."""
    return request in ("poll", "tested")


def ask(host, request):
    reply = host.ask(request, 20)
    assert reply is not None, f"no reply to {request}"
    varying = _VARYING.get(request.split()[0])
    return re.sub(varying, "_", reply) if varying else reply


def says_all_of(reply, released):
    """Is it the released reply, but for named fields and features that have been added since?"""
    words, fields = _parts(reply)
    released_words, released_fields = _parts(released)
    return words == released_words and fields >= released_fields


def _parts(reply):
    words, fields = [], set()
    for word in reply.split():
        if word.startswith("supports="):
            fields |= set(word.removeprefix("supports=").split(","))
        elif re.fullmatch(r"[a-z]+=[^=]+", word):
            fields.add(word)
        else:
            words.append(word)
    return words, fields
