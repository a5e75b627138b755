"""Flawed robots among walls, and under a hand. benchmarks/walls.py runs hundreds of each."""

import math

import pytest

import gridbot
from gridbot._sim.layout import lay_out
from gridbot._sim.rig import Flaws, seeded_flaws
from gridbot_core.protocol import faults
from gridbot_firmware.motion.drive import BLOCKED, MOVED, DriveError
from support import walled, walled_trials
from support.driving import Driver, worn
from support.floors import FloorRobot
from support.rig_cable import profile


def in_a_room(data, cell_mm, flaws=None, size=(1, 1)):
    driver = Driver(data, flaws, cell_mm, pass_ms=20)
    lay_out(driver.rig.world, gridbot.World((0, 0), (size[0] - 1, size[1] - 1)), cell_mm)
    return driver


@pytest.mark.thorough
@pytest.mark.parametrize("walls", walled_trials.WALLS)
@pytest.mark.parametrize("name", list(walled_trials.CELL_MM))
def test_a_robot_that_is_not_calibrated_explores_a_maze(name, walls):
    assert walled.run(walled_trials.maze(name, walls, 7)) == walled.FINISHED


@pytest.mark.thorough
def test_the_end_of_a_wall_is_not_taken_for_a_wall_ahead():
    """This robot is 28 mm aside before it has been sure of any wall."""
    assert walled.run(walled_trials.maze("3pi-2040", "filled", 179)) != walled.WRONG


@pytest.mark.parametrize(("name", "cell_mm"), [("xrp", 300), ("3pi-2040", 150)])
def test_two_robots_that_are_not_calibrated_play_chips(name, cell_mm):
    assert walled.run(walled_trials.chips(name, cell_mm, 2)) == walled.FINISHED


def test_another_robot_on_the_edge_of_the_blind_zone_is_not_pushed_along():
    assert walled.run(walled_trials.chips("xrp", 300, 155)) != walled.WRONG


@pytest.mark.parametrize("seed", [12, 14, 15, 16, 17, 25])
def test_a_robot_that_is_held_pushed_or_lifted_stops(seed):
    ends = (faults.SKID, faults.LIFTED, faults.GYRO_DISAGREES, faults.UNSURE)
    assert walled.run(walled_trials.mishap(seed)) in ends


@pytest.mark.parametrize("seed", [891, 3253, 3597, 3676])
def test_a_hand_that_is_only_just_felt_leads_to_no_wrong_cell(seed):
    assert walled.run(walled_trials.mishap(seed)) != walled.WRONG


@pytest.mark.parametrize("seed", [13, 19, 1405])
def test_a_push_too_gentle_to_feel_leads_to_no_wrong_answer(seed):
    """Each moves a 3pi+ by 16 to 25 mm, in about half a second."""
    assert walled.run(walled_trials.mishap(seed)) == walled.FINISHED


def test_the_judge_of_those_trials_sees_a_robot_that_does_not():
    trial = walled_trials.mishap(12) | {"profile": profile("xrp", gyro__ignore_jolts=True)}
    trials = (trial | {"seed": seed, "mishap": "lifted"} for seed in range(10))
    assert walled.WRONG in map(walled.run, trials)


@pytest.mark.parametrize(("name", "cell_mm"), [("xrp", 350), ("3pi-2040", 150)])
def test_walls_bring_a_robot_with_small_wheels_back_to_the_middle(name, cell_mm):
    driver = in_a_room(profile(name), cell_mm, Flaws(sizes=(0.98, 0.98)), size=(3, 3))
    for direction in "NESW" * 2:
        assert driver.go(direction, 3) == 2
    assert driver.miss(0, 0) < 0.04
    assert driver.go("N", 2) == 2
    assert driver.miss(0, 2) < 0.03  # By its wheels it would be 0.04 short.


@pytest.mark.parametrize("forward_mm", [6, 12])
def test_a_wall_in_the_sonars_blind_zone_is_heard(forward_mm):
    driver = in_a_room(profile("xrp"), 290)
    driver.rig.body.y = forward_mm
    assert driver.look() == BLOCKED
    assert driver.step("N") == BLOCKED


def test_false_and_lost_echoes_mislead_no_look():
    driver = in_a_room(profile("xrp"), 350, seeded_flaws(1, 0), size=(1, 2))
    driver.rig.flaws.false_echoes = driver.rig.flaws.lost_echoes = 0.08
    for direction, seen in (("N", MOVED), ("E", BLOCKED)):
        driver.robot.turn(direction, driver.now())
        driver.wait(3000)
        for _ in range(25):
            assert driver.look() == seen
            driver.wait(200)


@pytest.mark.parametrize(("degrees", "heard"), [(20, True), (40, False)])
def test_a_wall_at_a_slant_sends_no_echo_back(degrees, heard):
    flaws = Flaws()
    flaws.sonar_slant = 15
    driver = Driver(profile("xrp"), flaws, 270)
    driver.rig.world.boxes.append((-2000, 220, 2000, 230))
    driver.rig.body.heading = math.radians(degrees)
    assert (driver.look() == BLOCKED) == heard


def test_on_lines_a_wall_beside_the_robot_is_not_taken_for_one_ahead(tmp_path):
    robot = FloorRobot("xrp", 3, tmp_path, slip=0.01)
    robot.flaws.sonar_slant = 90  # rough walls
    robot.calibrate_floor()
    robot.floor.lay_grid(300)
    lay_out(robot.rig.world, gridbot.World.parse("...\n.#.\nS..\n"), 300)
    with robot.connect(lines=True, cell=300) as board:
        assert [board.go(way, 2) for way in "NESW"] == [True] * 4
        assert not board.go("W")


def test_a_sensor_that_is_not_where_the_profile_says_still_finds_the_walls():
    data = profile("xrp")
    driver = in_a_room(data, 350, Flaws(sizes=(0.98, 0.98)), size=(1, 4))
    driver.rig.body.radius_mm -= 35
    assert [driver.step(way) for way in "WSE"] == [BLOCKED] * 3
    assert driver.go("N", 4) == 3
    assert driver.go("S", 1) == 1
    assert driver.miss(0, 2) < 0.03  # By its wheels it would be 0.04 short.


def test_a_robot_that_touches_the_end_of_a_wall_beside_its_way_goes_round_it():
    driver = Driver(profile("3pi-2040"), None, 150, pass_ms=20)
    boxes = [(-225, -87, 75, -75), (69, 69, 225, 81)]
    driver.rig.world.boxes = boxes
    assert driver.step("S") == BLOCKED
    driver.rig.body.x += 22
    assert driver.step("N") == MOVED
    assert driver.miss(0, 1) < 0.1


@pytest.mark.parametrize("met_a_wall", [False, True])
@pytest.mark.parametrize("east_mm", [-36, -22, 22, 36])
def test_the_end_of_a_wall_is_no_wall_ahead_after_a_push_too_gentle_to_feel(east_mm, met_a_wall):
    driver = Driver(profile("3pi-2040"), None, 150, pass_ms=20)
    driver.rig.world.boxes = [(-225, -81, 225, -69), (69, 69, 225, 81), (-225, 69, -69, 81)]
    if met_a_wall:
        assert driver.step("S") == BLOCKED
    driver.rig.body.x += east_mm
    assert driver.step("N") == MOVED
    assert driver.miss(0, 1) < 0.15


def test_the_wall_behind_the_next_cell_does_not_block_a_robot_that_was_pushed_toward_it():
    driver = in_a_room(profile("3pi-2040"), 150, size=(1, 2))
    driver.rig.body.y += 35
    assert driver.step("N") == MOVED
    assert driver.miss(0, 1) < 0.05


def test_an_obstacle_that_touches_one_bumper_still_blocks():
    driver = Driver(profile("3pi-2040"), None, 150, pass_ms=20)
    driver.rig.world.boxes = [(-200, 105, -22, 195), (-200, 130, 200, 195)]
    assert driver.step("N") == BLOCKED
    assert driver.miss(0, 0) < 0.25 and driver.robot.drive.estimate.sure()


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
@pytest.mark.parametrize(("ridges", "slope"), [(2, 0), (0, 2)])
def test_a_floor_that_tilts_by_two_degrees_is_no_jolt(name, ridges, slope):
    flaws = seeded_flaws(2, 0.01)
    flaws.ridges, flaws.slope = math.radians(ridges), (math.radians(slope), 0)
    driver = Driver(profile(name), flaws, 300, pass_ms=20)
    driver.follow((("E", 2), ("N", 2), ("S", 1), ("W", 2)))
    assert not driver.robot.drive.estimate.jolted


def test_a_run_waits_for_a_robot_that_is_still_being_set_down():
    driver = Driver(profile("xrp"), seeded_flaws(1, 0.01), pass_ms=20)
    driver.rig.body.lifted = True
    driver.wait(1000)
    driver.rig.body.lifted = False
    driver.wait(60)
    driver.robot.prepare(0, 0)
    assert driver.step("N") == MOVED


def test_among_walls_a_robot_that_is_no_longer_sure_of_its_cell_stops():
    data = profile("hbridge", body={"turning_circle_mm": 100})
    driver = in_a_room(data, 150, size=(1, 40))
    assert driver.step("S") == BLOCKED
    with pytest.raises(DriveError, match=faults.UNSURE):
        driver.go("N", 30)


def test_something_inside_its_own_cell_is_a_fault():
    driver = in_a_room(profile("xrp"), 450)
    assert [driver.step(way) for way in "WSE"] == [BLOCKED] * 3
    driver.rig.world.boxes.append((-100, 150, 100, 160))
    with pytest.raises(DriveError, match=faults.WALL_TOO_NEAR):
        driver.step("N")


def test_a_robot_with_no_range_sensor_knows_that_it_has_run_into_a_wall():
    data = {key: value for key, value in profile("xrp").items() if key != "sonar"}
    driver = in_a_room(data, 350, seeded_flaws(1, 0.01), size=(1, 5))
    with pytest.raises(DriveError, match=faults.SKID):
        driver.go("N", 6)
    assert driver.robot.drive.estimate.cell == (0, 4)


def test_a_range_that_does_not_change_is_a_skid():
    driver = in_a_room(profile("xrp", gyro__ignore_jolts=True), 350, size=(1, 2))
    driver.each_pass = lambda: setattr(driver.rig.body, "held", driver.rig.pose[1] > 100)
    with pytest.raises(DriveError, match=faults.SKID):
        driver.go("N")


def test_a_duty_too_high_for_the_speed_is_a_skid():
    data = {key: value for key, value in profile("hbridge").items() if key != "bumper"}
    driver = in_a_room(data, 150, worn(battery=0.85), size=(1, 5))
    driver.rig.flaws.skid_duty = 0.25
    assert driver.go("N", 4) == 4
    with pytest.raises(DriveError, match=faults.SKID):
        driver.go("N", 2)


def test_on_an_open_floor_a_result_gives_the_likely_error_and_no_cell_that_is_in_doubt(tmp_path):
    robot = FloorRobot("hbridge", 2, tmp_path, slip=0.01)
    near = robot.drive([("N", 2)])
    assert near.position_known and 0 < near.likely_error_mm < 20
    assert f"likely to be {near.likely_error_mm} mm off" in str(near)
    robot.carry_back()
    far = robot.drive([("N", 15)])
    assert (far.outcome, far.position, far.position_known) == ("arrived", (0, 15), False)
    assert "By its own count" in str(far) and "true cell is unknown" in str(far)
    assert robot.miss((0, 15)) * robot.cell_mm < 3 * far.likely_error_mm


@pytest.mark.parametrize(("cells", "position"), [(2, (0, 2)), (15, None)])
def test_after_its_run_too_a_cell_that_is_in_doubt_is_unknown(cells, position, tmp_path):
    robot = FloorRobot("hbridge", 2, tmp_path, slip=0.01)
    with robot.connect() as board:
        board.run_sapper([("N", cells)])
        assert board.position == position
    with robot.connect() as board:
        assert board.status().on_cell == bool(position)


@pytest.mark.parametrize(("name", "warnings"), [("gantry", 0), ("hbridge", 1)])
def test_a_robot_that_cannot_notice_a_wall_says_so_before_it_moves(name, warnings, tmp_path):
    robot = FloorRobot(name, 1, tmp_path, extra="bumper = false" * warnings)
    robot.drive([("N", 1)])
    assert robot.warnings() == []
    robot.carry_back()
    robot.cable.robot.in_a_world = True
    robot.disturb = lambda: robot.rig.pose[1] > 1 and moving.append(len(robot.warnings()))
    moving = []
    robot.drive([("N", 1)])
    assert ["will only count" in text for text in robot.warnings()] == [True] * warnings
    assert moving[0] == warnings
