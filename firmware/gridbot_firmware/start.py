"""From power-on to a serving board. The only module that imports the hardware's own."""

# No file can take the place of these two. One can of os, time, json, random and machine, so all
# else is imported only after hide_users_modules.
import gc
import sys

import gridbot_core  # noqa: F401 - once it is loaded, its modules are found without sys.path
from gridbot_firmware.loading import COLLECT_EVERY_BYTES, load, unload
from gridbot_firmware.package import Package, name_at_the_repl
from gridbot_firmware.users_modules import hide_users_modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.activities.script import Script
    from gridbot_firmware.loop import Loop


_FOR_SENDING = "core.script.sending firmware.storage.script_files firmware.storage.stored_script"
_WIDE_BYTES = 8000  # MicroPython's table of names grows by nearly so much at once.
_FETCH_MS = 3000  # for the host to fetch how a script ended
_SETTLE_MS = 300  # for a fault to be written to the flash

_loops: "list[Loop]" = []  # the one loop, once it has been put together


def main() -> None:
    # After a stray Ctrl-C the host types gridbot() at the REPL, and meets the same board again.
    name_at_the_repl(new_package())
    users_path = sys.path[:]
    try:
        hide_users_modules()
        loop = _loop()
        if "gridbot_firmware.scripts.api" in sys.modules:
            load("scripts.api").set_guard(None)  # that of a script which ran at the REPL
        while True:
            loop.serve()
            script: Any = loop.supervisor.activity
            try:
                _make_room(loop)
                with load("scripts.launch").Launch(loop, script) as launch:
                    launch.begin(users_path)()
            except MemoryError:
                script.lacks_memory()
            finally:
                script.finish(True)  # Even one that could not be started must give the robot back.
            if script.text.uses_hardware or _is_in_pieces(loop):
                _restart_after(loop, script)
            script = launch = None  # The next script may need their memory.
    finally:
        sys.path[:] = users_path
        if _loops:
            _loops[0].supervisor.robot.hardware.lend_pio()


def _make_room(loop: "Loop") -> None:
    """For a script on a small heap. What goes is loaded again when it is needed."""
    if loop.heap and not loop.heap.large:
        loop.heap.forget_code()
        loop.requests.make_room()
        for name in _FOR_SENDING.split():
            unload("gridbot_" + name)
        gc.collect()  # What is made among garbage stays there, and splits the heap.


def _is_in_pieces(loop: "Loop") -> bool:
    """A script's names stay in the heap for good, all over it. An unwired board has room enough."""
    try:
        if not loop.supervisor.robot.simulated:
            bytearray(_WIDE_BYTES)
    except MemoryError:
        return True
    return False


def _restart_after(loop: "Loop", script: "Script") -> None:
    """Only a soft reset ends a script's timers, interrupts and state machines, and clears the heap.

    And only a new start takes back the pins and the sensors that it has set up in its own way.
    """
    supervisor, robot = loop.supervisor, loop.supervisor.robot
    settle_ms = 0 if script.attached else _SETTLE_MS  # A host that asks for it finds it at once.
    script.restarts, ended_at = True, robot.clock.now()
    while supervisor.activity is script:
        if robot.clock.now() - ended_at >= (_FETCH_MS if script.attached else settle_ms):
            break
        loop.sleep()
        loop.tick()
    script.restarts = False
    # For the heap alone, no host is to be taken by surprise.
    if script.text.uses_hardware or (supervisor.activity is script and not script.attached):
        robot.hardware.make_safe()
        robot.hardware.machine.soft_reset()


def new_package() -> Package:
    return Package(main, _loop)


def _loop() -> "Loop":
    if not _loops:
        _loops.append(assemble())
    _loops[0].supervisor.robot.hardware.take_pio_back()
    return _loops[0]


def assemble() -> "Loop":
    threshold = gc.threshold()
    gc.threshold(COLLECT_EVERY_BYTES)  # as `load` does, and for its reason
    import os
    import time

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
    loop.watch_heap()
    return loop


def _profile() -> "dict[str, Any] | None":
    """The one that lies beside this package."""
    import json

    slot = str(sys.modules["gridbot_firmware"].__file__).rsplit("gridbot_firmware/", 1)[0]
    try:
        with open(slot + "gridbot_profile.json") as file:
            profile: dict[str, Any] = json.load(file)
    except OSError:
        return None
    return profile


def _wifi_loop(path: str, parts: "Any") -> "Loop | None":
    """None unless the board has Wi-Fi settings that it can use. USB must work in any case."""
    import json
    import os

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
    import os
    import time

    if hasattr(os, "urandom"):
        return os.urandom(4).hex()
    return f"{time.ticks_us():08x}"[-8:]  # no two boots take just as long
