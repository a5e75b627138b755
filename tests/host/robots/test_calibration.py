"""`host calibrate`, with a person who reads the truth off the rig."""

import io
import json
import math

import pytest

import gridbot
from gridbot._client.errors import RefusedError
from gridbot._sim.rig import Flaws
from support.cli import invoke
from support.driving import worn
from support.rig_cable import RigCable, motors_are_safe, profile

CROOKED = {"sizes": (1.03, 1.01), "track": 1.05}


@pytest.fixture
def calibrate(monkeypatch):
    def run(cable, *args, stdin=None, exit_code=0):
        monkeypatch.setattr(gridbot, "connect", lambda port, **_: cable.connect(), raising=False)
        return invoke("calibrate", *args, stdin=stdin, exit_code=exit_code)

    return run


def square_miss_mm(cable):
    """After three sides of a square of 600 mm."""
    cable.rig.put_at_start()
    with cable.connect(cell=300) as board:
        for direction in "NES":
            board.go(direction, 2)
    return math.dist(cable.rig.pose[:2], (600, 0))


def stored(calibrate, cable):
    return json.loads(calibrate(cable, "--show", "--json").stdout)


@pytest.mark.parametrize(
    ("name", "flaws", "left_mm"),
    [
        ("xrp", worn(**CROOKED), 8),
        ("hbridge-timed", Flaws(strengths=(1.05, 0.95), **CROOKED), 25),
    ],
)
def test_measurements_correct_distance_and_turn(calibrate, tmp_path, name, flaws, left_mm):
    data = profile(name)
    data.pop("gyro", None)  # which would hide the wheels' errors
    cable = RigCable(data, tmp_path, flaws)
    assert square_miss_mm(cable) > 40
    cable.rig.put_at_start()
    calibrate(cable, "--move", "straight", "--at-start")
    calibrate(cable, "--ahead", cable.rig.pose[1], "--right", cable.rig.pose[0])
    cable.rig.put_at_start()
    calibrate(cable, "--move", "spin", "--at-start")
    calibrate(cable, "--turned", math.degrees(cable.rig.pose[2]))
    if name == "hbridge-timed":  # the drift was judged with the wrong track, so once more
        cable.rig.put_at_start()
        calibrate(cable, "--move", "straight", "--at-start")
        calibrate(cable, "--ahead", cable.rig.pose[1], "--right", cable.rig.pose[0])
    cable.restart(data)
    assert square_miss_mm(cable) < left_mm


def test_the_guided_way_on_a_gantry_forgives_slips(calibrate, tmp_path):
    cable = RigCable(profile("gantry"), tmp_path, Flaws(sizes=(1.04, 0.9)))
    answers = "Y\n1\nup\nnorth\ny\n10.4\n9\n1,04\n104\n90\n"
    done = calibrate(cable, stdin=answers)
    assert "too far out" in done.stderr
    assert done.stdout == "The wiring is right.\nCalibration: x 0.96154, y 1.11111.\n"
    cable.rig.put_at_start()
    with cable.connect() as board:
        board.go("E", 5)
        board.go("N", 5)
    assert math.dist(cable.rig.pose[:2], (50, 50)) < 0.1


def test_the_guided_way_on_wheels_can_skip_steps(calibrate, tmp_path):
    cable = RigCable(profile("3pi-2040"), tmp_path)
    calibrate(cable, stdin="n\nn\ny\n400\n")
    assert cable.rig.pose[2] == pytest.approx(2 * math.pi, abs=0.05)
    assert stored(calibrate, cable)["scales"] == {"left": 1, "right": 1, "turn": 0.9}


@pytest.mark.parametrize(("right", "warned"), [(-17, False), (994, True)])
def test_an_unusually_large_correction_gets_a_warning(calibrate, tmp_path, right, warned):
    cable = RigCable(profile("xrp"), tmp_path)
    calibrate(cable, "--move", "straight", "--at-start")
    done = calibrate(cable, "--ahead", "994", "--right", str(right))
    assert ("calibrate --reset" in done.stderr) == warned


def test_a_measurement_is_of_the_length_that_was_driven(calibrate, tmp_path):
    cable = RigCable(profile("xrp"), tmp_path)
    calibrate(cable, "--move", "straight", "--length", 300, "--at-start")
    assert "300 mm long" in calibrate(cable, "--length", 250, "--ahead", 240, exit_code=2).stderr
    calibrate(cable, "--ahead", 240)
    assert stored(calibrate, cable)["scales"] == {"left": 1.25, "right": 1.25, "turn": 1}


@pytest.mark.parametrize(
    ("name", "before", "measurement", "why"),
    [
        ("xrp", [], "--turned 300", "not a whole spin"),
        ("xrp", ["--move straight"], "--turned 352", "not a whole spin"),
        ("xrp", ["--move straight", "--move spin"], "--ahead 49", "not a whole straight"),
        ("xrp", ["--move spin", "restart"], "--turned 352", "restarted"),
        ("xrp", ["--move spin", "cut short"], "--turned 352", "not a whole spin"),
        ("xrp", ["--move spin", "--turned 352"], "--turned 352", "only once"),
        ("xrp", ["--move straight", "--ahead 49"], "--ahead 49", "only once"),
        (
            "xrp",
            ["--move straight", "--ahead 49", "--move spin", "--reset"],
            "--turned 352",
            "once",
        ),
        ("gantry", ["--move straight", "--east 49", "--north 48"], "--east 49", "only once"),
    ],
)
def test_a_measurement_belongs_to_the_last_motion_and_counts_once(
    calibrate, tmp_path, name, before, measurement, why
):
    cable = RigCable(profile(name), tmp_path)
    for step in before:
        if step == "restart":
            cable.restart(profile(name))
        elif step == "cut short":
            cable.connect().request("test spin 50")  # which the next host's greeting ends
        else:
            calibrate(cable, "--at-start", "--length", 50, *step.split())
    calibration = stored(calibrate, cable)
    assert why in calibrate(cable, *measurement.split(), exit_code=2).stderr
    assert stored(calibrate, cable) == calibration


@pytest.mark.parametrize(("move", "why"), [("spin", "never turns"), ("floor", "no floor sensors")])
def test_a_step_that_the_robot_lacks_is_refused_without_a_question(calibrate, tmp_path, move, why):
    cable = RigCable(profile("gantry"), tmp_path)
    said = calibrate(cable, "--move", move, stdin="y\n", exit_code=2).stderr
    assert said.startswith("Error: ") and why in said


def test_the_plain_simulation_leads_on_to_a_rehearsal():
    done = invoke("calibrate", "--port", "sim")
    assert (done.exit_code, "--rehearse" in done.stderr) == (2, True)


def exchanged(*keys):
    drive = profile("hbridge")["drive"]
    sides = (("left", "right"), ("right", "left"))
    return {f"drive__{one}__{key}": drive[other][key] for one, other in sides for key in keys}


@pytest.mark.parametrize(
    ("wiring", "found"),
    [
        ({}, []),
        ({"drive__left__reverse": True}, ["left motor is reversed"]),
        ({"drive__right__encoder_reverse": True}, ["right encoder is reversed"]),
        (
            {"drive__right__reverse": True, "drive__right__encoder_reverse": True},
            ["right motor is reversed", "right encoder is reversed"],
        ),
        (exchanged("pwm", "in1", "in2"), ["motors are swapped"]),
        (exchanged("encoder"), ["encoders are swapped"]),
        (exchanged("pwm", "in1", "in2", "encoder"), ["motors are swap", "encoders are swap"]),
        ({"drive__left__encoder": [20, 21]}, ["left encoder is dead"]),
        ({"drive__left__encoder": [10, 21]}, ["One channel of the left encoder"]),
        ({"drive__right__pwm": 20}, ["right motor does not turn"]),
    ],
)
def test_the_wheels_up_check_finds_each_mistake(tmp_path, wiring, found):
    cable = RigCable(profile("hbridge"), tmp_path, wired_as=profile("hbridge", **wiring))
    saw = []

    def watch():
        for side, motor in zip(("left", "right"), cable.rig.motors, strict=True):
            if abs(motor.speed) > 100:
                saw[-1] = side + ("-forward" if motor.speed > 0 else "-backward")

    cable.each_pass = watch
    with cable.connect() as board:
        robot, readings = gridbot.Calibrator(board), []
        for motor in (0, 1):
            saw.append("nothing")
            readings.append(robot.run_motor(motor))
    mistakes = robot.wiring_mistakes(readings, saw)
    assert len(mistakes) == len(found)
    assert all(words in mistake for words, mistake in zip(found, mistakes, strict=True))


def test_a_wiring_mistake_exits_1_and_names_the_key(calibrate, tmp_path):
    wired_as = profile("xrp", drive__left__reverse=True)
    cable = RigCable(profile("xrp"), tmp_path, wired_as=wired_as)
    done = calibrate(cable, "--at-start", "--saw", "left-backward,right-forward", exit_code=1)
    assert "drive.left.reverse" in done.stdout
    assert "--saw" in calibrate(cable, "--at-start", "--move", "wheels", exit_code=1).stdout


@pytest.mark.parametrize(
    "args",
    [
        "--move straight",  # and nobody says yes
        "--move straight --at-start --length 2001",
        "--saw east,north --at-start",
        "--ahead 98",
        "--ahead -1000",
        "--ahead 0",
        "--ahead nan",
        "--right 5",
        "--east 100",
        "--ahead 1000 --turned 350",
        "--ahead 1000 --reset",
    ],
)
def test_bad_usage_moves_and_changes_nothing(calibrate, tmp_path, args):
    cable = RigCable(profile("xrp"), tmp_path)
    calibrate(cable, "--move", "straight", "--at-start")
    cable.rig.put_at_start()
    calibrate(cable, *args.split(), stdin=io.BytesIO(), exit_code=2)
    assert cable.rig.pose == (0, 0, 0)
    assert list(tmp_path.iterdir()) == []


def test_senseless_requests_are_refused_and_move_nothing(tmp_path):
    cable = RigCable(profile("gantry"), tmp_path)
    board = cable.connect()
    for body in (
        "tested",
        "test",
        "test dance 10",
        "test first -1",
        "calibrate 1 2 3",
        "calibrate",
    ):
        with pytest.raises(RefusedError):
            board.request(body)
    cable.wait(500)
    assert cable.rig.pose[:2] == (0, 0)


def test_an_unwired_board_has_nothing_to_calibrate(calibrate, tmp_path):
    assert "no motors" in calibrate(RigCable(profile("pico"), tmp_path), exit_code=2).stderr


def test_a_calibration_is_used_only_if_whole_and_made_for_this_profile(calibrate, tmp_path):
    data = profile("gantry")
    cable = RigCable(data, tmp_path)
    calibrate(cable, "--move", "straight", "--at-start")
    calibrate(cable, "--east", 125)

    def after_restart(data):
        cable.restart(data)
        cable.rig.put_at_start()
        with cable.connect() as board:
            board.go("E")
        return stored(calibrate, cable)["state"], round(cable.rig.pose[0])

    assert after_restart(data | {"fingerprint": "other"}) == ("foreign", 10)
    assert after_restart(data) == ("applied", 8)
    file = tmp_path / "calibration"
    file.write_bytes(file.read_bytes().replace(b"800000", b"900000"))
    assert after_restart(data) == ("damaged", 10)
    calibrate(cable, "--move", "straight", "--at-start")
    calibrate(cable, "--east", 125)
    calibrate(cable, "--reset")
    assert after_restart(data) == ("applied", 10)


@pytest.mark.parametrize("how", ["button", "stop", "silence"])
def test_a_test_motion_is_cut_short(tmp_path, how):
    data = profile("xrp")
    cable = RigCable(data, tmp_path)
    with cable.connect() as board:
        board.request("test straight 2000")
        with pytest.raises(gridbot.BoardError, match="running"):
            gridbot.Calibrator(board).reset()  # no writing to flash while motors run
        assert not motors_are_safe(cable.rig, data)
        if how == "button":
            cable.rig.press_button()
        elif how == "stop":
            board.stop()
        cable.wait(1040 if how == "silence" else 20)
        assert motors_are_safe(cable.rig, data)
        assert board.request("tested")[0] == "stopped"


def test_a_test_motion_heeds_the_bumper(calibrate, tmp_path):
    cable = RigCable(profile("gantry"), tmp_path)
    cable.rig.world.boxes.append((50, -10, 60, 10))
    done = calibrate(cable, "--move", "straight", "--at-start", exit_code=1)
    assert "in the way" in done.stderr
    assert cable.rig.pose[:2] == pytest.approx((0, 0), abs=0.01)
