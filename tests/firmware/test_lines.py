"""Robots with flaws on a grid of tape. benchmarks/floors.py runs 50 of each, much further."""

import contextlib
import statistics

import pytest

import gridbot
from gridbot_core.protocol import faults
from gridbot_firmware.drivers.hbridge import FULL_DUTY
from support import floors
from support.floors import MPU_6050, TWO_MODULES, FloorRobot, on_lines

# Along two edges of a grid of 3 x 3, round its corners, and with an about-turn at its rim.
RIM = (("N", 2), ("E", 2), ("W", 1), ("S", 2))


@pytest.mark.parametrize(
    ("name", "seed"), [("xrp", 7), ("xrp-beta", 4), ("3pi-2040", 1), ("hbridge", 15)]
)
def test_it_stays_on_its_cells(name, seed):
    with on_lines(name, seed, 3) as robot:
        result = robot.drive(RIM, lines=True)
    assert (result.outcome, result.position, result.position_seen) == ("arrived", (1, 0), True)
    assert "seen on the floor" in str(result)
    assert 0 < robot.worst < 0.25


@pytest.mark.parametrize(
    ("name", "seed", "cells"),
    [("xrp", 18, 8), ("3pi-2040", 26, 1), ("3pi-2040", 44, 1), ("3pi-2040", 14, 1)],
)
def test_sensors_close_to_the_axle_or_far_to_the_side_do_not_mislead_it(name, seed, cells):
    """They turn over the crossing's own tape, start on it, pass the tape's end, or swing."""
    with on_lines(name, seed, 10) as robot:
        route = []
        for direction, length in floors.random_route(seed, 12):
            if cells > 0:
                route.append((direction, min(length, cells)))
                cells -= length
        assert robot.drive(route, lines=True).position_seen
    assert robot.worst < 0.25


def test_a_robot_with_no_gyro_that_is_lifted_through_a_turn_knows_it():
    with on_lines("hbridge", 7, 3) as robot, robot.connect(lines=True) as board:
        board.go("N")
        start = robot.cable.now()

        def lift():
            robot.rig.body.lifted = 300 < robot.cable.now() - start < 1300

        robot.disturb = lift
        with pytest.raises(gridbot.RunError, match=r"fault (lifted|line-lost)"):
            board.go("E")


@pytest.mark.parametrize(
    ("name", "seed", "kind"),
    [
        ("hbridge", 68, "lifted"),  # from the end of a turn into the move
        ("3pi-2040", 8, "lifted"),  # the same, before it has found the line
        ("hbridge", 322, "lifted"),  # for part of a turn, which it would have left unmade
        ("hbridge", 368, "lifted"),  # the same, where tape was to be expected
        ("hbridge", 994, "lifted"),  # while its wheels settle after a turn
        ("hbridge", 1294, "lifted"),
    ],
)
def test_a_disturbed_robot_stops_before_it_reports_a_wrong_cell(name, seed, kind):
    end, worst = floors.disturbed(name, seed, kind)
    assert end in (faults.LIFTED, faults.LINE_LOST)
    assert worst < 0.5


@pytest.mark.parametrize(
    ("name", "seed", "route", "smudge"),
    [
        ("3pi-2040", 156, [("N", 2), ("E", 3)], (14, 103, 44, 153)),
        ("hbridge", 124, [("E", 3), ("W", 3)], (372.5, 0, 404, 46)),
        ("hbridge", 153, [("E", 1), ("N", 1)], (59, 15.4, 95, 61)),
    ],
)
def test_a_robot_that_a_smudge_leads_off_the_line_reports_no_wrong_cell(name, seed, route, smudge):
    with on_lines(name, seed, 4) as robot:
        robot.floor.patches.append(smudge)
        with contextlib.suppress(gridbot.RunError):
            robot.drive(route, lines=True)
    assert robot.worst < 0.4 < robot.miss((0, 0))


@pytest.mark.parametrize("seed", [49, 165])
def test_a_search_for_missing_tape_is_not_led_astray_by_a_crossings_arm(seed):
    end, worst = floors.disturbed("3pi-2040", seed, "missing tape")
    assert end == "arrived" and worst < 0.25


@pytest.mark.parametrize(
    ("name", "seed"), [("3pi-2040", 214), ("3pi-2040", 283), ("xrp", 107), ("hbridge", 78)]
)
def test_a_turn_that_ends_badly_is_no_fault(name, seed):
    """Both sensors come to stand on the line, or the last robot's are far from it."""
    with on_lines(name, seed, 4) as robot:
        assert robot.drive(floors.random_route(seed, 12, size=4), lines=True).position_seen
    assert robot.worst < 0.25


@pytest.mark.parametrize(
    ("name", "seed", "cells"), [("3pi-2040", 65, 1), ("3pi-2040", 72, 1), ("hbridge", 80, 40)]
)
def test_an_outer_sensor_on_the_line_or_on_the_crossings_arm_is_no_fault(name, seed, cells):
    with on_lines(name, seed, 10) as robot:
        route = [("N", 1)] if seed == 72 else floors.random_route(seed, 500)[:cells]
        assert robot.drive(route, lines=True).position_seen
    assert robot.worst < 0.25


def test_on_a_long_straight_the_motors_do_not_swing():
    with on_lines("xrp", 7, 8) as robot:
        duties, swings = robot.cable.robot.drive.motors.duties, []
        robot.disturb = lambda: robot.rig.pose[1] > 300 and swings.append(duties[0] - duties[1])
        robot.drive([("N", 7)], lines=True)
    assert statistics.pstdev(swings) / 2 < 0.15 * FULL_DUTY


def test_settling_with_both_sensors_on_the_tape_is_no_lift():
    """This robot's turns fall 10 degrees short, and its sensors are only 12 mm apart."""
    with on_lines("hbridge", 25, 4) as robot:
        assert robot.drive([("E", 1), ("N", 2), ("S", 2), ("E", 1)], lines=True).position_seen
    assert robot.worst < 0.25


@pytest.mark.parametrize("seed", [18, 35, 51])
def test_sensors_that_stay_on_the_tape_through_a_turn_are_no_lift(seed):
    with on_lines("hbridge", seed, 4, extra="cell_mm = 110\n" + TWO_MODULES) as robot:
        assert robot.drive(floors.random_route(seed, 8, size=4), lines=True).position_seen


def test_its_error_does_not_grow_and_without_lines_it_does():
    route = floors.random_route(3, 20, size=5)
    with on_lines("hbridge", 3, 5) as robot:
        robot.drive(route, lines=True)
        assert robot.worst < 0.25
        robot.onto_grid(5)
        result = robot.drive([("N", 4), ("E", 4)])
    assert robot.worst > 0.25
    assert not result.position_seen
    assert "By its own count" in str(result) and not result.position_known


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("hbridge-timed", TWO_MODULES),
        ("hbridge-timed", TWO_MODULES + MPU_6050),
        ("28byj48", "cell_mm = 100\n" + TWO_MODULES),
    ],
)
def test_any_wheeled_robot_follows_lines(name, extra, tmp_path):
    robot = FloorRobot(name, 2, tmp_path, extra=extra)
    if name == "hbridge-timed":
        robot.calibrate_wheels()
    robot.calibrate_floor()
    robot.onto_grid(3)
    result = robot.drive([("N", 1), ("E", 2)], lines=True)
    assert (result.position_seen, result.estimated) == (True, False)
    assert robot.worst < 0.3


def test_calibration_finds_the_sensors_even_if_they_are_inverted_and_swapped(tmp_path):
    robot = FloorRobot("hbridge", 5, tmp_path, extra=TWO_MODULES)
    for sensor in robot.rig.floor_sensors:
        sensor.inverted, sensor.right_mm = True, -sensor.right_mm
    robot.calibrate_floor()
    robot.cable.restart(robot.profile)
    with robot.connect() as board:
        learnt = gridbot.Calibrator(board).learnt()["line"]
    sensors = robot.rig.floor_sensors
    assert learnt["ahead_mm"] == pytest.approx([sensor.ahead_mm for sensor in sensors], abs=3)
    assert learnt["right_mm"] == pytest.approx([sensor.right_mm for sensor in sensors], abs=2)
    assert learnt["tape_mm"] == pytest.approx(19, abs=3)
    robot.onto_grid(2)
    assert robot.drive([("N", 1)], lines=True).position_seen


@pytest.mark.parametrize(("cell_mm", "cause"), [(0, "no difference"), (70, "exactly one strip")])
def test_calibration_needs_one_strip(cell_mm, cause, tmp_path):
    robot = FloorRobot("xrp", 1, tmp_path)
    robot.floor.lay_grid(cell_mm)
    robot.rig.body.x = 35
    with robot.connect() as board:
        calibrator = gridbot.Calibrator(board)
        with pytest.raises(gridbot.GridbotError, match=cause):
            calibrator.learn_floor()
        assert calibrator.learnt()["line"] is None


def test_lines_are_refused_with_the_cause_and_nothing_moves(tmp_path):
    def refused(robot, cause, **settings):
        before = robot.rig.pose
        with pytest.raises(gridbot.BoardError, match=cause):
            robot.drive([("N", 1)], lines=True, **settings)
        assert robot.rig.pose == before

    refused(FloorRobot("hbridge", 1, tmp_path), r"no \[line\]")
    robot = FloorRobot("xrp", 1, tmp_path)
    refused(robot, "calibrate --move floor")
    robot.calibrate_floor()
    refused(robot, "too small", cell=70)
    refused(FloorRobot("xrp", 1, tmp_path, extra="line.pins = [45, 44]"), "calibrate --move floor")


def refused_while_held(tmp_path, cause, **settings):
    """A robot that faces east in a held run, after another run has been refused."""
    robot = FloorRobot("xrp", 1, tmp_path)
    with robot.connect() as board:
        for request in ("new sapper 1 0 0 x", "queue E2", "start", "hold"):
            board.request(request)
    robot.cable.wait(4000)
    with robot.connect(**settings) as board:
        assert board.status().state == "held"
        with pytest.raises(gridbot.BoardError, match=cause):
            board.go("N")
    return robot


def test_a_held_run_ends_when_lines_are_refused(tmp_path):
    """Trying them has reset the drive, which would take east for north."""
    with refused_while_held(tmp_path, "calibrated for lines", lines=True).connect() as board:
        assert board.request("resume")[1] == "stopped"


def test_a_held_run_goes_on_after_a_cell_size_is_refused(tmp_path):
    robot = refused_while_held(tmp_path, "cells of that size", cell=5000)
    with robot.connect() as board:
        board.request("resume")
        for _ in range(30):
            robot.cable.wait(100)
            result = board.status()
    assert result.position == (2, 0)
    assert robot.miss((2, 0)) < 0.25


def test_the_boat_keeps_its_beat_through_a_hold_and_as_a_stored_run():
    program = [("N", 0, 2), ("S", 0, 1), ("E", 2, 1), ("N", 2, 2)]
    field = gridbot.Field([], size=(3, 3))
    with on_lines("3pi-2040", 8, 3) as robot:
        reached = {}

        def watch(progress):
            reached.setdefault(progress.steps, robot.cable.now())
            if progress.steps == 4 and "held" not in reached:
                board.hold()
            if progress.state == "held":
                reached["held"] = robot.miss(progress.position)
                board.resume()

        with robot.connect(lines=True) as board:
            assert board.run_boat(program, field, watch=watch).outcome == "arrived"
            beat_ms = int(board.request("run")[3]) / 1000
            board.store_boat(program, field)
        gaps = [reached[step + 1] - reached[step] for step in (1, 2, 3)]
        assert gaps == pytest.approx([beat_ms] * 3, abs=200)
        assert reached["held"] < 0.25

        robot.onto_grid(3)
        robot.cable.restart(robot.profile)
        robot.cable.wait(500)
        robot.rig.press_button(200)
        robot.cable.wait(5000 + 6 * round(beat_ms))
        with robot.connect() as board:
            result = board.log().result
    assert (result.outcome, result.position_seen) == ("arrived", True)
    assert max(robot.worst, robot.miss((2, 2))) < 0.25


def stops_with(robot, fault, route=(("N", 3),), **settings):
    with pytest.raises(gridbot.RunError, match=f"fault {fault}") as caught:
        robot.drive(route, lines=True, **settings)
    result = caught.value.result
    assert (result.position_known, result.position_seen) == (False, False)
    assert not any(motor.powered() for motor in robot.rig.motors)
    return result.position


@pytest.mark.parametrize("seed", [2, 3])
def test_each_fault_is_named(seed):
    with on_lines("xrp", seed, 4) as robot:
        robot.floor.gaps[:] = [(-80, 280, -12, 320), (12, 280, 80, 320)]
        assert stops_with(robot, faults.NO_CROSSING) == (0, 1)

        robot.onto_grid(4)
        robot.floor.gaps[:] = [(-80, 170, 80, 600)]
        assert stops_with(robot, faults.LINE_LOST) == (0, 1)

        robot.onto_grid(4)
        robot.floor.gaps[:] = [(-80, 200, 80, 240)]
        robot.floor.patches[:] = [(-35, 350, 35, 356)]
        assert robot.drive([("N", 3)], lines=True).position_seen

        robot.onto_grid(2)
        assert stops_with(robot, "(line-lost|no-crossing)") == (0, 1)  # off the grid's edge
        assert robot.worst < 0.25


def test_a_robot_that_is_moved_to_another_crossing_while_it_waits_knows_it():
    with on_lines("hbridge", 6, 4) as robot, robot.connect(lines=True) as board:
        board.go("N")
        robot.cable.wait(300)
        robot.rig.body.lifted = True
        robot.cable.wait(600)
        robot.rig.body.lifted = False
        robot.rig.body.x += robot.cell_mm
        assert not board.status().on_cell
        with pytest.raises(gridbot.RunError, match="fault lifted"):
            board.go("N")


def test_a_blocked_robot_goes_back_and_finds_its_way_on():
    with on_lines("3pi-2040", 2, 3) as robot, robot.connect(lines=True) as board:
        robot.rig.world.boxes.append((-40, 215, 40, 260))
        assert not board.go("N", 2)
        assert board.position == (0, 1)
        assert board.go("E", 2)
        assert robot.miss((2, 1)) < 0.25


@pytest.mark.parametrize("kind", floors.DISTURBANCES)
@pytest.mark.parametrize(("name", "seed"), [("hbridge", 0), ("3pi-2040", 1)])
def test_it_never_reports_a_cell_that_it_is_not_on(name, seed, kind):
    assert floors.disturbed(name, seed, kind)[1] < 0.5


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("xrp", "line.mine = true"),
        ("3pi-2040", "line.mine = true"),
        ("hbridge", '[line]\nkind = "digital"\npins = [17]\nmine = true'),
    ],
)
def test_a_patch_of_tape_is_a_mine(name, extra, tmp_path):
    robot = FloorRobot(name, 1, tmp_path, slip=0, extra=extra)
    robot.calibrate_floor()
    cell = robot.cell_mm
    robot.floor.patches.append((5 * cell / 6, 5 * cell / 6, 7 * cell / 6, 7 * cell / 6))
    result = robot.drive([("N", 1), ("E", 2)])
    assert (result.outcome, result.position) == ("silent", (0, 1))
    assert not any("Warning" in text for text in robot.told)


def test_the_grid_is_no_mine():
    with on_lines("xrp", 1, 2, extra="line.mine = true") as robot:
        assert robot.drive([("N", 1)], lines=True).outcome == "arrived"
