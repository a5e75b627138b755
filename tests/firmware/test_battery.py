"""Robots that measure their battery, on and off a cable that may feed their motors too."""

import pytest

import gridbot
from gridbot._client.board import internals
from gridbot._client.scripts.on_board import send
from gridbot._client.scripts.packing import FileSet
from gridbot_core.protocol.script_messages import MAIN_FILE
from gridbot_core.script.task import Task
from support.floors import FloorRobot

FLAT, NIMH = 0.66, 0.84  # shares of 6 V


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
@pytest.mark.parametrize(("share", "named"), [(0.05, "switched off"), (0.66, r"flat.* 4\.0 V")])
def test_a_battery_that_gives_too_little_is_named(name, share, named, tmp_path):
    robot = FloorRobot(name, 1, tmp_path)
    robot.flaws.battery = share
    with pytest.raises(gridbot.BoardError, match=named + ".*--force"):
        robot.drive([("N", 1)])
    assert robot.rig.pose == (0, 0, 0)


@pytest.mark.parametrize("force", [False, True])
def test_only_force_starts_a_run_on_a_flat_battery(force, tmp_path):
    robot = FloorRobot("3pi-2040", 1, tmp_path)
    robot.flaws.battery = 0.66
    with robot.connect(force=force) as board:
        board.store_sapper([("N", 1)])
    robot.press_button()
    assert (robot.rig.pose[1] > 50) == force
    with robot.connect(force=force) as board:
        if force:
            assert board.go("N")
            assert "flat" in robot.warnings()[-1]
        else:
            assert "flat" in board.info.button_trouble


def plugged_in(name, folder, battery, usb_v=5.0):
    robot = FloorRobot(name, 1, folder)
    robot.flaws.battery, robot.rig.supply.usb_v = battery, usb_v
    return robot


def store(robot, **settings):
    with robot.connect(**settings) as board:
        board.store_sapper([("N", 1)])


@pytest.mark.parametrize("name", ["xrp", "xrp-beta"])
@pytest.mark.parametrize(("battery", "usb_v"), [(0, 5.0), (FLAT, 4.4), (FLAT, 5.25), (NIMH, 5.0)])
def test_the_cable_drives_an_xrp_but_does_not_pass_for_its_battery(name, battery, usb_v, tmp_path):
    robot = plugged_in(name, tmp_path, battery, usb_v)
    robot.drive([("N", 1)])
    assert robot.miss((0, 1)) < 0.1
    assert "may be flat" in robot.warnings()[0]


@pytest.mark.parametrize(
    ("name", "battery", "usb_v"), [("xrp", 1, 5.25), ("xrp", NIMH, 0), ("3pi-2040", NIMH, 5.0)]
)
def test_a_battery_that_is_seen_to_be_good_passes(name, battery, usb_v, tmp_path):
    robot = plugged_in(name, tmp_path, battery, usb_v)
    store(robot)
    robot.press_button()
    with robot.connect() as board:
        log = board.log()
    assert log.result.position == (0, 1) and not robot.warnings()
    assert log.battery_v == pytest.approx(6 * battery, abs=0.02)


def test_an_xrp_that_is_switched_off_is_refused_on_its_cable(tmp_path):
    robot = plugged_in("xrp", tmp_path, 1)
    robot.rig.supply.switched_on = False
    with pytest.raises(gridbot.BoardError, match="switched off"):
        robot.drive([("N", 1)])


def test_a_stored_run_waits_for_the_cable_to_be_out_and_keeps_the_last_log(tmp_path):
    robot = plugged_in("xrp", tmp_path, NIMH)
    store(robot)
    robot.rig.supply.usb_v = 0
    robot.press_button()
    robot.carry_back()
    robot.rig.supply.usb_v = 5.0
    robot.press_button()
    with robot.connect() as board:
        assert robot.rig.pose == (0, 0, 0) and "Unplug" in board.info.button_trouble
        assert board.log().result.position == (0, 1)


@pytest.mark.parametrize("script", [False, True])
def test_a_battery_that_proves_flat_off_the_cable_is_logged(script, tmp_path):
    robot = plugged_in("xrp", tmp_path, FLAT)
    if script:
        robot.cable._firmware.requests.on_a_board = True
        robot.cable._firmware.requests.link_is_usb = True
        with robot.connect() as board:
            link, files = internals(board).link, FileSet("my.py", {MAIN_FILE: b"print(1)"})
            send(link, files, files.head(0, 0), False, Task())  # Only MicroPython can check it.
            link.request("script store")
    else:
        store(robot)
    robot.rig.chip.after(4_000_000, lambda: setattr(robot.rig.supply, "usb_v", 0))
    robot.press_button()  # and the cable comes out during the countdown
    robot.cable.restart(robot.profile, "again")
    with robot.connect() as board:
        log = board.log()
    assert robot.rig.pose == (0, 0, 0) and "battery was flat" in log.result.reason
    assert log.complete and log.battery_v == pytest.approx(3.96, abs=0.02)


def test_a_forced_run_does_not_log_the_cables_voltage_as_the_batterys(tmp_path):
    robot = plugged_in("xrp", tmp_path, FLAT)
    store(robot, force=True)
    robot.press_button()
    with robot.connect() as board:
        log = board.log()
    assert log.result.position == (0, 1) and log.battery_v is None
