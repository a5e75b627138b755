"""The sensors' tables in a profile, the rehearsal, and the plan of a floor."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import gridbot
from gridbot._sim.board import SimBoard
from gridbot._transports.simulated import SimulatedTransport
from support.cli import invoke


def load(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    return gridbot.load_profile(tmp_path / "mine.toml")


def host(*words, stdin=None, exit_code=0):
    return invoke(*words, stdin=stdin, exit_code=exit_code)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ('extends = "xrp"', "gyro line battery"),
        ('extends = "xrp"\nmine.pin = 44', "gyro battery"),
        ('extends = "xrp"\nled = 38\nbumper.pins = [46]', "line"),
        ('extends = "xrp-beta"\nuart = { id = 0, tx = 0, rx = 1 }\nbutton = 19', "line battery"),
        ('extends = "3pi-2040"\nmine.pin = 26', "gyro"),
        ('extends = "xrp"\nsonar = false\nbody = false\ndrive.kind = "virtual"', ""),
    ],
)
def test_an_inherited_sensor_gives_way_to_a_profiles_own_use_of_its_pins(text, kept, tmp_path):
    names = set(load(tmp_path, text).sensors()) & {"gyro", "line", "battery"}
    assert names == set(kept.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "xrp"\nmine.pin = 44\nline.mine = true', "pin 44 is also used"),
        ('extends = "hbridge"\n[gyro]\nkind = "mpu6050"\nsda = 20\nscl = 19', "gyro.scl.*Use 21"),
        ('extends = "hbridge"\n[line]\nkind = "analog"\npins = [17, 18]', "pins 26 to 28"),
        ('extends = "hbridge"\n[line]\nkind = "digital"\npins = [17]', "two sensors"),
        ('extends = "gantry"\n[gyro]\nkind = "mpu6050"\nsda = 20\nscl = 21', "wheeled"),
    ],
)
def test_a_sensor_that_the_user_wrote_is_never_dropped(text, cause, tmp_path):
    with pytest.raises(gridbot.InputError, match=cause):
        load(tmp_path, text)


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_a_simulated_robot_with_no_flaws_follows_lines_at_once(name):
    simulated = SimBoard(gridbot.load_profile(name).for_board())
    with gridbot.connect(SimulatedTransport(simulated), lines=True) as board:
        result = board.run_sapper([("E", 1)])
    assert (result.simulated, result.position_seen) == (True, True)


def test_a_rehearsal_of_calibration():
    command = [sys.executable, "-m", "gridbot", "sim", "--board", "xrp", "--rehearse", "7"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True
    ) as sim:
        try:
            port = ("--port", sim.stdout.readline().strip())

            def truth():
                return [float(word) for word in re.findall(r"-?\d+\.?\d*", sim.stdout.readline())]

            refused = host("jog", "N", "1", *port, stdin="n\n", exit_code=2)
            assert "Does it stand at the start" in refused.stderr

            host("calibrate", *port, "--at-start", "--move", "wheels")
            assert all("turned forward" in sim.stdout.readline() for _ in range(2))
            for direction, cell in (("N", [0, 1]), ("E", [1, 0]), ("E", [1, 0])):
                host("jog", direction, "1", *port, "--at-start")
                assert truth()[3:] == pytest.approx(cell, abs=0.1)

            host("calibrate", *port, "--at-start", "--move", "spin")
            turned = truth()[2]
            assert 1 < abs(turned - 360) < 20
            host("calibrate", *port, "--turned", turned)
            host("calibrate", *port, "--at-start", "--move", "spin")
            assert truth()[2] == pytest.approx(360, abs=1.5)

            shown = host("calibrate", *port, "--at-start", "--move", "floor").stdout
            assert re.search(r"Gyro: scale .*\nFloor sensors: .* Lines need cells of \d+ mm", shown)
            truth()
            run = json.loads(host("jog", "E", "2", *port, "--lines", "--at-start", "--json").stdout)
            assert (run["simulated"], run["position_seen"]) == (False, True)
            assert truth()[3:] == pytest.approx([2, 0], abs=0.25)
        finally:
            sim.terminate()


@pytest.mark.parametrize("words", ["--rehearse 1", "--board pico --rehearse 1"])
def test_a_rehearsal_needs_motors(words):
    assert "rehears" in host("sim", *words.split(), exit_code=2).stderr


def test_the_plan_of_a_floor_has_every_strip_and_its_measures(tmp_path):
    field, drawing = tmp_path / "BOAT.DAT", tmp_path / "floor.svg"
    field.write_text("size 3 5\n0\n")
    shown = host("show", "floor", field, "--board", "3pi-2040", "--title", "<b>&", "-o", drawing)
    assert "3 strips of 500 mm northward, and 5 strips of 300 mm eastward: 3.0 m" in shown.stdout
    root = ElementTree.parse(drawing).getroot()
    assert len(root.findall("{*}rect")) == 1 + 3 + 5
    assert {"<b>&", "300 mm", "500 mm", "50", "450"} <= {it.text for it in root.findall("{*}text")}
    assert gridbot.draw_floor((3, 5), 100, title="<b>&").svg() == drawing.read_text("utf-8")


@pytest.mark.parametrize("words", ["", "--size 1x6", "--size 6x6 --cell 50", "--size 6x6 --cell 0"])
def test_a_floor_that_cannot_be_taped_is_refused(words):
    host("show", "floor", *words.split(), exit_code=2)
