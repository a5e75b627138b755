"""How deep a pass of the loop goes. On a board it runs on what a script has left of the stack."""

import sys

import pytest

from gridbot._client.onlooker import look_at
from gridbot._client.scripts.on_board import send
from gridbot._client.scripts.packing import FileSet
from gridbot_core.protocol import frame
from gridbot_core.script.task import Task
from gridbot_firmware.loop import Loop
from support.cable import Cable
from support.rig_cable import RigCable, profile
from support.wifi_cable import WifiCable

DEEPEST = 8  # calls, the pass's own included. PASS_CALLS in the scripts' guard allows for so many.


class Depths:
    """The deepest chain of the firmware's own calls in any pass."""

    def __init__(self):
        self.deepest = []

    def __enter__(self):
        sys.setprofile(self._on_event)
        return self

    def __exit__(self, *error):
        sys.setprofile(None)

    def _on_event(self, call, event, argument):
        chain = []
        while call and event == "call" and is_the_boards(call.f_code):
            chain.insert(0, call.f_code.co_qualname)
            if call.f_code is Loop.tick.__code__:
                self.deepest = max(self.deepest, chain, key=len)
            call = call.f_back


def is_the_boards(code):
    return "gridbot_firmware" in code.co_filename or "gridbot_core" in code.co_filename


def start_script(loop, connect):
    """Returns the script's host and its run. The test takes the place of its code."""
    loop.requests.link_is_usb = True
    board, files = connect(), FileSet("a.py", {"a.py": b"pass"})
    send(board._link, files, files.head(0, 60), True, Task())
    board.request("script start")
    return board, loop.supervisor.activity.begin_run()


@pytest.mark.parametrize("name", ["xrp", "3pi-2040", "gantry"])
@pytest.mark.parametrize("ending", ["stop", "stop onlooker=1", "hello"])
def test_no_pass_goes_deep_while_a_script_drives(name, ending, tmp_path):
    cable = RigCable(profile(name), tmp_path)
    cable.wait(3000)
    board, run = start_script(cable._firmware, cable.connect)
    with Depths() as depths:
        for command in ("E2", "N", "N9"):
            run.take([command])
            for request in ("script next", "hold", "poll", "resume", "script next"):
                board.request(request)
            while command != "N9" and not run.room:
                board.request("script next")
        assert run.moving
        for body in ("hello onlooker=1", "about onlooker=1", "poll onlooker=1", ending):
            cable.write(frame.encode(frame.TO_BOARD, "other", 1, body))
            cable.wait(60)
    assert run.outcome == "stopped"
    assert len(depths.deepest) <= DEEPEST, " > ".join(depths.deepest)


@pytest.mark.parametrize("empty_reads", range(12))
def test_nor_does_a_stop_go_deep_wherever_in_a_pass_it_is_read(empty_reads, tmp_path):
    cable = RigCable(profile("gantry"), tmp_path)
    _, run = start_script(cable._firmware, cable.connect)
    run.take(["N9"])
    cable.wait(100)
    for data in [b""] * empty_reads + [frame.encode(frame.TO_BOARD, "other", 1, "stop")]:
        cable.write(data)
    with Depths() as depths:
        cable.wait(120)
    assert run.outcome == "stopped"
    assert len(depths.deepest) <= DEEPEST, " > ".join(depths.deepest)


def test_nor_does_a_stop_over_wifi(tmp_path):
    cable = WifiCable(tmp_path)
    cable.wait(3000)
    _, run = start_script(cable.firmware, lambda: Cable.connect(cable))
    run.beat_us = 1_000_000
    run.take(["N9"])
    cable.wait(10)
    with Depths() as depths:
        look_at("wifi://ada", cable.transport(), stop=True)
    assert run.outcome == "stopped"
    assert len(depths.deepest) <= DEEPEST, " > ".join(depths.deepest)
