"""Robots with flaws that steer by a gyro."""

import math
import shutil
from pathlib import Path

import pytest

import gridbot
from support.floors import EIGHTEEN_CELLS, MPU_6050, FloorRobot

CORNER = (("N", 2), ("E", 2))
SAMPLES = Path(__file__).parents[1] / "cases" / "sensors-1"


def heading_error(robot, degrees=90):
    return abs(math.degrees(robot.rig.pose[2]) - degrees)


@pytest.mark.parametrize(("name", "seed"), [("xrp", 0), ("3pi-2040", 1)])
def test_a_calibrated_robot_arrives(name, seed, tmp_path):
    robot = FloorRobot(name, seed, tmp_path, slip=0.01)
    robot.calibrate_wheels()
    robot.cable.restart(robot.profile)
    robot.carry_back()
    result = robot.drive(EIGHTEEN_CELLS)
    assert (result.position, result.position_seen) == ((9, 9), False)
    assert robot.worst < 0.25
    with robot.connect() as board:
        calibrator = gridbot.Calibrator(board)
        scale = calibrator.learnt()["gyro"]["scale"]
        assert scale == pytest.approx(1 / robot.flaws.gyro_scale, abs=0.003)
        calibrator.reset()
        assert calibrator.learnt()["gyro"] is None
    assert robot.warnings() == []


@pytest.mark.parametrize("name", ["hbridge", "hbridge-timed", "28byj48"])
def test_an_mpu_6050_holds_a_home_made_robots_heading(name, tmp_path):
    robot = FloorRobot(name, 4, tmp_path, extra=MPU_6050)
    robot.flaws.gyro_scale, robot.flaws.track = 1, 1.08
    robot.drive(CORNER)
    assert heading_error(robot) < 2


def test_the_bias_is_learnt_anew_whenever_the_robot_stands(tmp_path):
    robot = FloorRobot("xrp", 1, tmp_path)
    robot.flaws.gyro_scale = 1
    with robot.connect() as board:
        board.go("N")
        robot.flaws.gyro_bias += 0.25
        robot.cable.wait(40_000)
        board.go("N", 8)
    assert heading_error(robot, 0) < 1  # the old bias would make it 2


def test_without_its_gyro_it_warns_and_drives_as_one_that_has_none(tmp_path):
    poses = []
    for extra in ("", "gyro = false\nline = false"):
        robot = FloorRobot("xrp", 2, tmp_path, slip=0, extra=extra)
        if robot.rig.gyro:
            robot.rig.gyro.unplugged = True
        robot.drive(CORNER)
        poses.append(robot.rig.pose)
        assert ["gyro does not answer" in text for text in robot.warnings()] == [True] * (not extra)
    assert poses[0] == pytest.approx(poses[1], abs=0.5)


def test_a_stored_run_logs_that_the_gyro_was_missing(tmp_path):
    robot = FloorRobot("xrp", 2, tmp_path)
    with robot.connect() as board:
        board.store_sapper([("N", 1)])
    robot.rig.gyro.unplugged = True
    robot.press_button()
    with robot.connect() as board:
        assert "gyro does not answer" in board.log().warning


@pytest.mark.parametrize(
    ("mishap", "fault"),
    [
        (lambda rig: setattr(rig.gyro, "unplugged", True), "gyro-failed"),
        (lambda rig: setattr(rig.gyro, "frozen", True), "gyro-(failed|disagrees)"),
        (lambda rig: rig.gyro.power_on(), "gyro-failed"),
        (lambda rig: setattr(rig.body, "lifted", True), "lifted"),
        (lambda rig: setattr(rig.body, "held", True), "skid"),
    ],
)
def test_a_gyro_that_fails_on_the_way_is_a_named_fault(mishap, fault, tmp_path):
    robot = FloorRobot("xrp", 3, tmp_path)
    robot.disturb = lambda: robot.rig.pose[1] > 100 and mishap(robot.rig)
    with pytest.raises(gridbot.RunError, match=fault) as caught:
        robot.drive(CORNER)
    assert not caught.value.result.position_known
    assert not any(motor.powered() for motor in robot.rig.motors)


def test_without_its_accelerometer_a_lifted_robot_knows_it_at_the_next_turn(tmp_path):
    robot = FloorRobot("xrp", 3, tmp_path, extra="gyro.ignore_jolts = true")
    robot.disturb = lambda: robot.rig.pose[1] > 100 and setattr(robot.rig.body, "lifted", True)
    with pytest.raises(gridbot.RunError, match="gyro-disagrees"):
        robot.drive(CORNER)


@pytest.mark.parametrize("name", ["hbridge", "hbridge-timed"])
def test_a_gyro_that_is_upside_down_is_no_runaway_and_calibration_says_so(name, tmp_path):
    robot = FloorRobot(name, 3, tmp_path, extra=MPU_6050)
    robot.profile["gyro"]["reverse"] = True
    robot.cable.restart(robot.profile)
    with pytest.raises(gridbot.RunError, match="gyro-disagrees"):
        robot.drive([("E", 2)])
    assert heading_error(robot, 0) < 120
    robot.calibrate_wheels()
    assert "gyro.reverse" in robot.warnings()[-1]


def test_stored_figures_of_version_1_keep_opening(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    with FloorRobot("xrp", 1, tmp_path).connect() as board:
        learnt = gridbot.Calibrator(board).learnt()
    assert learnt["gyro"] == {"scale": 1.004}
    assert (learnt["line"]["ahead_mm"], learnt["line"]["smallest_cell_mm"]) == ([60, 60], 102)


@pytest.mark.parametrize(
    "words",
    ["gyro 5", "gyro 1 2", "line 19 60,8,20,88", "line 19 60,8,20,20 60,8,20,88", "battery 1", ""],
)
def test_senseless_figures_are_refused(words, tmp_path):
    with FloorRobot("xrp", 1, tmp_path).connect() as board:
        with pytest.raises(gridbot.BoardError, match="did not understand"):
            board.request(f"learn {words}".strip())
        assert gridbot.Calibrator(board).learnt() == {"gyro": None, "line": None}


@pytest.mark.parametrize("chip_id", [0x68, 0x70, 0x71, 0x73, 0x74, 0x78, 0x98, 0x12, 0xAF])
def test_a_relative_that_is_sold_as_an_mpu_6050_is_used(chip_id, tmp_path):
    assert mpu_with_id(chip_id, tmp_path).trouble() == ""


@pytest.mark.parametrize("chip_id", [0x00, 0xFF, 0x20, 0x6C])  # 0x20 has other ranges
def test_another_chip_at_its_address_is_not(chip_id, tmp_path):
    assert mpu_with_id(chip_id, tmp_path).trouble() == "gyro-missing"


def mpu_with_id(chip_id, folder):
    robot = FloorRobot("hbridge", 1, folder, extra=MPU_6050)
    robot.rig.gyro.write(0x75, bytes([chip_id]))
    gyro = robot.cable.robot.instruments["gyro"]
    gyro.prepare()
    return gyro
