"""The page's checks and questions before a robot moves, without a browser."""

import json
import pickle
from unittest.mock import Mock

import pytest

from gridbot import InputError
from gridbot._sim.rig.flaws import Flaws
from gridbot._web import actions
from gridbot._web.actions import calibration
from gridbot._web.actions.port import PagePort
from support.cable import physical_cable
from support.floors import FloorRobot
from support.rig_cable import RigCable, profile

SETTINGS = dict.fromkeys(["speed", "cell", "force", "lines", "sensors", "record"], "")
BOAT = {"field": "size 3 3\n0", "route": "N 0 2\nE 2 2"}
SAPPER = {"trail": "N 2\nO 2", "mines": "1 2", "reading": "edges"}
AT_THE_START = "Does it stand at the start, facing north?"


class CablePage:
    """Does what board.js does, with a cable for its port. `answer` is the user, if any."""

    def __init__(self, cable):
        self.cable = cable
        self.questions, self.states = [], []
        self.calls, self.results = [], []  # of a script in the sandbox
        self.answer = lambda: True
        self._messages = []

    def perform(self, action, work, **settings):
        request = json.dumps({"work": work, "settings": SETTINGS | settings})
        return json.loads(actions.perform(action, request, actions.Page(self._take, self._give)))

    def send(self, kind, data):
        self._messages.append((kind, data))

    def _take(self, event, data):
        if event == "write":
            self.cable.write(bytes.fromhex(json.loads(data)))
        elif event == "open":
            self.send("answer", "")
        elif event == "question":
            self.questions.append(json.loads(data)["text"])
            if answer := self.answer():
                self.send("answer", answer)
        elif event == "call":
            self.results.append(pickle.loads(bytes.fromhex(json.loads(data))))
            self.send("answer", self.calls.pop(0))
        elif event == "state":
            self.states.append(json.loads(data)["name"])

    def _give(self, wait_ms):
        messages, self._messages = self._messages, []
        return json.dumps(messages or [("read", self.cable.read().hex())])


@pytest.fixture
def page(tmp_path, monkeypatch):
    page = CablePage(physical_cable(tmp_path))
    monkeypatch.setattr(PagePort, "now", lambda port: page.cable.now())
    return page


def test_each_robot_of_a_rescue_is_asked_for_and_may_be_unplugged_between(page):
    def carry_it_back():
        if len(page.questions) == 2:
            page.send("gone", "The device has been lost.")
            page.cable.restart()
            page.cable.robot.simulated, page.cable.robot.cell_mm = False, 100
        return True

    page.answer = carry_it_back
    reply = page.perform("board.run_sapper", SAPPER)
    assert "went silent" in reply["notice"] and "arrived at 0 2" in reply["notice"]
    first, second = page.questions
    assert "200 mm ahead" in first and first.endswith(AT_THE_START)
    assert "Carry the robot back" in second and second.endswith(AT_THE_START)


def test_a_stop_while_the_question_is_open_moves_nothing(page):
    page.answer = lambda: page.send("control", "stop") or True
    assert "stopped" in page.perform("board.run_boat", BOAT)["notice"]
    assert page.cable.begun == []


def test_a_program_that_fails_is_stored_only_without_the_checks(page):
    short = BOAT | {"route": "N 0 2"}
    assert '"Skip the checks"' in page.perform("board.store_boat", short)["error"]
    notice = page.perform("board.store_boat", short, force="on", cell="70")["notice"]
    assert "140 mm ahead" in notice and "Stored" in notice
    assert page.questions == []


def test_a_3pi_stores_nothing_until_its_drive_is_said_to_be_ejected(page, tmp_path):
    page.cable = RigCable(profile("3pi-2040"), tmp_path)
    page.cable.robot.simulated = False
    page.answer = lambda: page.send("answer", None)
    assert "Eject the drive" in page.perform("board.store_boat", BOAT)["error"]
    assert not (tmp_path / "program").exists()
    page.answer = lambda: True
    assert "Stored" in page.perform("board.store_boat", BOAT)["notice"]
    assert (tmp_path / "program").exists()


@pytest.mark.parametrize(
    ("battery", "lines", "complaint"),
    [(0.5, "", "battery is flat"), (1, "on", "not been calibrated for lines")],
)
def test_the_battery_and_the_floor_sensors_are_checked(page, tmp_path, battery, lines, complaint):
    page.cable = RigCable(profile("xrp"), tmp_path, Flaws(battery=battery))
    error = page.perform("board.run_boat", BOAT, lines=lines, cell="300")["error"]
    assert complaint in error and "--force" not in error


@pytest.mark.parametrize(
    "call",
    [
        ["do", "N", -1],
        ["do", "N 5 stop", 1],
        ["do", "up", 0],
        ["do", "N", 1.5],
        ["read", "mine\n"],
        ["_runner"],
        ["connect", "auto", False, -1, 0, False, False],
        "do",
        None,
    ],
)
def test_a_call_from_the_sandbox_is_checked_again(page, call):
    page.calls = [
        ["connect", "auto", False, 0, 0, False, False],
        call,
        ["do", "E", 1],
        ["finished"],
    ]
    reply = page.perform("board_script.run", {"script": "", "world": "S.G"})
    assert isinstance(page.results[2], InputError) and page.results[3] is True
    assert "finished its script at 1 0 after 1 step" in reply["summary"]
    assert reply["verdict"]["valid"] is False


@pytest.mark.parametrize("restarts", [False, True])
def test_the_button_starts_nothing_under_an_idle_page(page, restarts):
    page.perform("board.store_boat", BOAT)
    if restarts:
        page.cable.restart()
    press_the_button_until_stopped(page)
    page.perform("idle.attend", {})
    assert page.cable.begun == [] and set(page.states) == {"idle"}


def test_the_button_starts_nothing_while_a_calibrations_question_waits(page, monkeypatch):
    page.perform("board.store_boat", BOAT)
    # This board has no test motions, and none must be asked for.
    monkeypatch.setattr(calibration, "Calibrator", lambda board: Mock(board=board))
    page.answer = lambda: press_the_button_until_stopped(page)
    page.cable.after(12_100, lambda: page.send("answer", "Go"))
    assert "calibration was ended" in page.perform("calibration.lead", {})["error"]
    assert len(page.questions) == 1 and page.cable.begun == []


def press_the_button_until_stopped(page):
    for ms in range(500, 8000, 700):
        page.cable.after(ms, page.cable.press)
    page.cable.after(12_000, lambda: page.send("control", "stop"))


def test_an_idle_page_follows_a_run_that_the_button_began_and_leaves_it_alone(page):
    page.perform("board.store_boat", BOAT, speed="2")
    page.cable.restart()
    page.cable.wait(3000)
    page.cable.press()
    page.cable.wait(1000)
    page.states.clear()
    page.cable.after(10_000, lambda: page.send("control", "leave"))
    page.perform("idle.attend", {})
    assert page.cable.driven == list("NNEE")
    assert list(dict.fromkeys(page.states)) == ["running", "idle"]


def test_the_log_says_what_a_stored_run_set_out_in_spite_of(tmp_path):
    robot = FloorRobot("xrp", 2, tmp_path)
    with robot.connect() as board:
        board.store_sapper([("N", 1)])
    robot.rig.gyro.unplugged = True
    robot.press_button()
    summary = CablePage(robot.cable).perform("board.log", {})["summary"]
    assert "in that run, the gyro does not answer" in summary and summary.endswith("1\nN 1\n")
