"""Putting a board together. It is the only module that imports the hardware's own.

It is loaded after hide_users_modules, and unloaded once it has done its work.
"""

import gc
import json
import os
import sys
import time

from gridbot_firmware.loading import COLLECT_EVERY_BYTES, load, unload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.loop import Loop


def assemble() -> "Loop":
    threshold = gc.threshold()
    gc.threshold(COLLECT_EVERY_BYTES)  # as `load` does, and for its reason
    import machine

    from gridbot_firmware.motion.robot import PICO, Robot

    profile: dict[str, Any] = _profile() or PICO
    robot = Robot(profile, machine, time)
    # Loading the rest takes a board seconds, so it waits until the motor pins are safe.
    stack_margin = load("stack_margin").reserve(getattr(sys.implementation, "_machine", ""))
    unload("gridbot_firmware.stack_margin")
    load("activities.run")  # the largest first, while there is most room to compile it
    if robot.drive.calibrates:
        load("recorder")
    load("heap")
    from gridbot_firmware.drivers.clock import Clock
    from gridbot_firmware.loop import Loop
    from gridbot_firmware.transports import make_transport
    from gridbot_firmware.transports.stream import StreamTransport, usb_drained

    data = os.getcwd().rstrip("/") + "/gridbot/data"
    usb = StreamTransport(sys.stdin.buffer, sys.stdout.buffer, usb_drained(machine))
    transport = make_transport(profile, machine, usb)
    parts = robot, transport, Clock(time), _boot_id(), data
    loop = _wifi_loop(data + "/wifi", parts) or Loop(*parts)
    loop.usb, loop.requests.on_a_board, loop.requests.link_is_usb = usb, True, transport is usb
    loop.stack_margin = stack_margin
    gc.threshold(threshold)
    return loop


def _profile() -> "dict[str, Any] | None":
    """The one that lies beside this package."""
    slot = str(sys.modules["gridbot_firmware"].__file__).rsplit("gridbot_firmware/", 1)[0]
    try:
        with open(slot + "gridbot_profile.json") as file:
            profile: dict[str, Any] = json.load(file)
    except OSError:
        return None
    return profile


def _wifi_loop(path: str, parts: "Any") -> "Loop | None":
    """None unless the board has Wi-Fi settings that it can use. USB must work in any case."""
    try:
        with open(path) as file:
            settings = json.load(file)
        import socket  # type: ignore[import-not-found]

        import network  # type: ignore[import-not-found]

        from gridbot_firmware.wifi import WifiLoop

        loop = WifiLoop(*parts)
        loop.start_wifi(settings, network, socket, os.urandom(8))
    except (OSError, ValueError, ImportError):
        return None
    return loop


def _boot_id() -> str:
    if hasattr(os, "urandom"):
        return os.urandom(4).hex()
    return f"{time.ticks_us():08x}"[-8:]  # no two boots take just as long
