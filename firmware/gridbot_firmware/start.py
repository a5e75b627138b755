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

    from gridbot_firmware.loop import Loop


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
                if loop.heap and not loop.heap.large:
                    loop.heap.forget_code()
                    loop.requests.make_room()
                    gc.collect()  # What is made among garbage stays there, and splits the heap.
                launch = load("scripts.launch").Launch
                sys.path[:] = users_path
                with launch(loop, script) as running:
                    run, name, names = running.begin()
                    run(name, names)
            except MemoryError:
                script.lacks_memory()
            finally:
                script.finish(True)  # Even one that could not be started must give the robot back.
            if script.text.uses_hardware:
                hide_users_modules()
                load("scripts.restart").restart_after(loop, script)
            script = running = names = None  # The next script may need their memory.
            hide_users_modules()
    finally:
        sys.path[:] = users_path
        if _loops:
            _loops[0].supervisor.robot.hardware.lend_pio()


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
