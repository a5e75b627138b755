"""Profiles' robots in a world: whole bodies, pushing, bumpers and the sonar."""

from contextlib import contextmanager
from itertools import pairwise
from math import pi

import pytest

import gridbot
from gridbot._sim.board import SimBoard
from gridbot._sim.rig import Rig
from gridbot._transports.simulated import SimulatedTransport
from gridbot_core.rules.grid import moved
from gridbot_firmware.motion.drive import MOVED
from support.cli import EXAMPLES
from support.driving import Driver
from support.rig_cable import profile

YARD = gridbot.World.parse("#..\n..O\nS*.\n")


@contextmanager
def in_the_yard(data, **settings):
    simulated = SimBoard(data)
    simulated.robot.enter(YARD)
    with gridbot.connect(SimulatedTransport(simulated), **settings) as board:
        yield board


@pytest.mark.parametrize(("name", "cell_mm"), [("xrp", 350), ("3pi-2040", 150), ("gantry", 50)])
def test_the_real_drivers_meet_walls_obstacles_and_the_edge(name, cell_mm):
    with in_the_yard(profile(name)) as board:
        assert board.info.cell_mm == cell_mm
        assert [board.go(way, 3) for way in "NEN"] == [False] * 3
        assert board.position == (1, 2)
        met = [(step.position, step.heading) for step in board.track if step.blocked]
        assert met == [((0, 1), "N"), ((1, 1), "E"), ((1, 2), "N")]


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_the_sonar_and_the_bumpers_meet_each_thin_wall_and_no_other(name):
    maze, simulated = gridbot.generate_world(3, size=(3, 3)), SimBoard(profile(name))
    simulated.robot.enter(maze)
    with gridbot.connect(SimulatedTransport(simulated)) as board:
        for cell, ahead in pairwise(maze.shortest_path()):
            assert not any(board.go(way) for way in "NESW" if not maze.is_open(cell, way))
            assert board.go(next(way for way in "NESW" if moved(cell, way) == ahead))
        assert board.verdict.cells_to_goal == board.verdict.fewest_cells


def test_a_robot_with_only_bumpers_follows_the_wall_all_the_way_round():
    simulated, printed = SimBoard(profile("3pi-2040")), []
    simulated.robot.enter(gridbot.World.parse("...\n.O.\nS..\n"))
    with gridbot.connect(SimulatedTransport(simulated)) as board:
        board.run_script((EXAMPLES / "follow_wall.py").read_text(), output=printed.append)
        assert board.track[-1].position == (0, 0)
    assert "".join(printed) == "Back at the start after 8 steps.\n"


def test_many_bumps_do_not_push_a_robot_off_its_cell():
    simulated = SimBoard(profile("3pi-2040"))
    simulated.robot.enter(gridbot.World.parse("S\n.\n"))
    with gridbot.connect(SimulatedTransport(simulated)) as board:
        assert not any(board.go("N") for _ in range(12))
        assert simulated.robot.rig.pose[:2] == pytest.approx((0, 0), abs=10)


def test_the_track_is_the_truth_of_a_robot_that_senses_nothing():
    blind = {key: value for key, value in profile("hbridge").items() if key != "bumper"}
    with in_the_yard(blind) as board:
        assert board.go("N", 3)
        assert (board.position, board.track[-1].position) == ((0, 3), (0, 1))


def test_the_mine_input_meets_a_mine():
    with in_the_yard(profile("hbridge")) as board:
        assert board.run_sapper([("O", 2)]).outcome == "silent"
        assert board.track[-1].position == (1, 0)


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_the_floor_sensors_meet_a_mine(name):
    with in_the_yard(profile(name, line__mine=True)) as board:
        assert not board.on_mine()
        board.face("E")
        assert not board.on_mine()
        assert board.go("E") and board.on_mine()


def test_a_robot_is_calibrated_away_from_the_walls():
    simulated = SimBoard(profile("3pi-2040"))
    simulated.robot.enter(YARD)
    with gridbot.connect(SimulatedTransport(simulated)) as board:
        gridbot.Calibrator(board).drive_straight()
        assert simulated.robot.rig.pose[1] == pytest.approx(1000, abs=10)
        assert not board.go("N", 2)


def test_a_cell_that_the_body_does_not_fit_is_refused():
    with in_the_yard(profile("xrp"), cell=279) as board:
        with pytest.raises(gridbot.BoardError, match="cells of that size"):
            board.go("N")
        assert len(board.track) == 1


def without_senses(name):
    data = {k: v for k, v in profile(name).items() if k not in ("bumper", "sonar", "gyro")}
    return Driver(data, cell_mm=200)


def beside(driver, x, y):
    other = Rig(profile("3pi-2040"), world=driver.rig.world)
    other.body.x, other.body.y = x, y
    return other


def test_a_robot_pushes_another_until_a_wall_holds_both():
    driver = without_senses("3pi-2040")
    other = beside(driver, 0, 150)
    driver.go("N")
    # They meet after 53 mm, and share the other 147.
    assert (driver.rig.pose[1], other.pose[1]) == pytest.approx((126.5, 223.5), abs=2)
    driver.rig.world.boxes.append((-500, 300, 500, 310))
    driver.go("N")
    assert (driver.rig.pose[1], other.pose[1]) == pytest.approx((154.5, 251.5), abs=0.5)


def test_a_body_slides_along_a_wall_that_its_side_meets():
    driver = without_senses("3pi-2040")
    driver.rig.world.boxes.append((60, -500, 70, 500))
    driver.rig.body.heading = pi / 18
    driver.go("N")
    assert driver.rig.pose[:2] == pytest.approx((11.5, 197), abs=2)


@pytest.mark.parametrize(
    ("x", "y", "pressed"), [(0, 100, 1), (70, 70, 1), (100, 0, 0), (0, -100, 0)]
)
def test_a_bumper_feels_the_front_of_the_body(x, y, pressed):
    data = profile("hbridge", body={"turning_circle_mm": 97})
    driver = Driver(data)
    beside(driver, x, y)
    assert driver.rig.chip.line(data["bumper"]["pins"][0]).reader() == 1 - pressed


@pytest.mark.parametrize(
    ("box", "heard"),
    [
        ((-10, 141, 10, 150), True),
        ((-10, 139, 10, 150), False),  # in the blind zone
        ((50, 320, 60, 330), True),  # 14 degrees aside
        ((60, 320, 70, 330), False),
    ],
)
def test_the_sonar_has_a_cone_and_a_blind_zone(box, heard):
    driver = Driver(profile("xrp"), cell_mm=270)  # too small for walls, so it does not back off
    driver.rig.world.boxes.append(box)
    assert (driver.look() != MOVED) == heard
