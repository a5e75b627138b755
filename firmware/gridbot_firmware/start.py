"""From power-on to a serving board."""

# No file can take the place of these two. One can of os, time, json, random and machine, so all
# else is imported only after hide_users_modules.
import gc
import sys

import gridbot_core  # noqa: F401 - once it is loaded, its modules are found without sys.path
from gridbot_firmware.loading import load, unload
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
            if loop.heap:
                loop.heap.keep_modules()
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
            if script.text.uses_hardware or _is_in_pieces(loop) or _has_lost_callbacks():
                _restart_after(loop, script)
            script = launch = None  # The next script may need their memory.
    finally:
        sys.path[:] = users_path
        if _loops:
            _loops[0].supervisor.robot.hardware.lend_pio()


def _make_room(loop: "Loop") -> None:
    """For a script on a small heap. What goes is loaded again when it is needed."""
    if loop.heap and not loop.heap.large:
        loop.requests.make_room_for_a_script()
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


def _has_lost_callbacks() -> bool:
    """If a timer ticks just as a script overflows the stack, MicroPython never runs another."""
    ran: list[bool] = []
    try:
        __import__("micropython").schedule(ran.append, True)
    except RuntimeError:
        return True  # Its queue is full.
    for _ in range(2):
        pass  # A callback runs at the next jump.
    return not ran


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
    # For any other cause, no host is to be taken by surprise.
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
    loop: Loop = load("assembly").assemble()
    unload("gridbot_firmware.assembly")
    loop.watch_heap()
    return loop
