"""A connected PC owns the robot until it leaves or falls silent."""

import gc
import time
from contextlib import suppress

import pytest

import gridbot
from gridbot import BoardError, RunError
from gridbot._client.board import internals
from gridbot._client.connection import PRESENCE_MS
from gridbot._client.onlooker import look_at
from gridbot_core.protocol.board_end import ABSENT_MS, AWAY_MS
from gridbot_firmware.activities.stored_run import COUNTDOWN_MS
from support.cable import physical_cable, plug_in
from support.cli import command
from support.programs import moves_of, wander
from support.served import served
from support.wifi_cable import WifiCable

PROGRAM = wander(12, seed=3)


@pytest.fixture
def robot(tmp_path):
    return WifiCable(tmp_path)


def idle(cable, board, ms):
    """As the connection's own thread does, on a real clock, while its caller sleeps."""
    for _ in range(ms // PRESENCE_MS):
        cable.wait(PRESENCE_MS)
        internals(board).link._show_presence()


def open_by(way, robot, **options):
    return gridbot.connect(robot if way == "usb" else robot.transport(), speed=10, **options)


@pytest.mark.parametrize("way", ["usb", "wifi"])
@pytest.mark.parametrize("mined", [False, True])
def test_the_button_starts_nothing_under_an_idle_host(robot, way, mined):
    board = open_by(way, robot)
    board.store_boat(PROGRAM)
    if mined:
        board.run_sapper([("N", 1)], mines=[(0, 1)])
    begun = robot.begun[:]
    for ms in range(100, 20_000, 700):
        robot.after(ms, robot.press)
    idle(robot, board, 25_000)
    assert robot.begun == begun


@pytest.mark.parametrize("way", ["usb", "wifi"])
@pytest.mark.parametrize("leaves", [True, False])
def test_the_button_works_once_the_host_has_left_or_fallen_silent(robot, way, leaves):
    board = open_by(way, robot)
    board.store_boat(PROGRAM)
    idle(robot, board, 3000)
    if leaves:
        board.close()
    else:
        robot.wait(ABSENT_MS)
    robot.press()
    robot.wait(COUNTDOWN_MS + 500)
    assert robot.begun


def test_a_script_that_really_sleeps_keeps_the_robot_and_a_dropped_one_frees_its_port():
    with served() as sim:
        board = gridbot.connect(sim.port)
        board.store_boat(PROGRAM)
        time.sleep(ABSENT_MS / 1000 + 0.2)
        print(file=sim.stdin, flush=True)  # which presses the button
        time.sleep(0.5)
        assert board.status().state == "idle"
        del board
        gc.collect()
        gridbot.connect(sim.port).close()


def test_an_idle_host_is_no_heartbeat(robot):
    board = robot.connect(speed=10)

    def watch(progress):
        if progress.steps == 1:
            idle(robot, board, 5000)
            board.stop()

    assert board.run_boat(PROGRAM, watch=watch).steps <= 1 + 11


@pytest.mark.parametrize(("first", "second"), [("usb", "wifi"), ("wifi", "usb"), ("wifi", "wifi")])
@pytest.mark.parametrize("words", [["jog", "N", "--at-start"], ["calibrate", "--show"]])
def test_another_command_is_told_that_it_is_busy(robot, monkeypatch, first, second, words):
    board, answers = open_by(first, robot), []
    plug_in(monkeypatch, port=robot if second == "usb" else robot.transport())

    def watch(progress):
        if progress.steps == 2 and not answers:
            robot.after(100, lambda: internals(board).link.send_out_of_turn("here"))
            answers.append(command(*words, "--port", "port"))

    assert board.run_boat(PROGRAM, watch=watch).outcome == "arrived"
    assert robot.driven == moves_of(PROGRAM)
    [(code, facts, _)] = answers
    assert code == 4 and "busy" in facts["error"] and "--take-over" in facts["error"]


@pytest.mark.parametrize(("first", "second"), [("usb", "wifi"), ("wifi", "usb"), ("wifi", "wifi")])
def test_the_log_is_read_between_the_owners_runs(robot, monkeypatch, first, second):
    program = [("N", 1), ("E", 2)] * 20
    with open_by("usb", robot) as board:
        board.store_sapper(program)
    robot.wait(100)
    robot.press()
    robot.wait(COUNTDOWN_MS + 10_000)
    board, answers = open_by(first, robot), []
    plug_in(monkeypatch, port=robot if second == "usb" else robot.transport())

    def read_log():
        robot.after(100, lambda: internals(board).link.send_out_of_turn("here"))
        return command("log", "--port", "port")

    def watch(progress):
        if progress.steps == 2 and not answers:
            answers.append(read_log())

    code, facts, _ = read_log()
    assert code == 0 and facts["reports"] == ["N 1", "O 2"] * 20
    assert board.run_boat(PROGRAM, watch=watch).outcome == "arrived"
    [(code, facts, _)] = answers
    assert code == 4 and "running a program" in facts["error"]
    lines = {number: board.request(f"log {number}") for number in range(5)}
    assert lines[2] and lines[4] == []
    for number in (2, 2, 1, 4, 0, 2):  # as when a request is repeated, or two hosts take turns
        assert board.request(f"log {number}") == lines[number]


@pytest.mark.parametrize("ending", ["yes", "no", "never"])
def test_the_button_starts_nothing_while_the_robot_is_carried_back(tmp_path, monkeypatch, ending):
    cable, started = physical_cable(tmp_path), []
    plug_in(monkeypatch, port=cable)

    def button_starts_it(after_ms):
        cable.skip(after_ms)
        cable.wait(100)
        cable.press()
        cable.wait(COUNTDOWN_MS + 500)
        return bool(cable.begun)

    def ask(question):
        cable.wait(100)
        started.append(button_starts_it(AWAY_MS if ending == "never" else AWAY_MS // 2))
        return ending == "yes"

    with gridbot.connect("port", ask=ask, tell=lambda text: None) as board:
        board.store_sapper([("N", 1)])
        with suppress(gridbot.InputError):
            board.carry_back()
    assert started == [ending == "never"]
    assert button_starts_it(0)


def test_with_the_flag_a_command_takes_over_and_the_loser_cannot_take_it_back(robot, monkeypatch):
    board = open_by("usb", robot, take_over=True)
    plug_in(monkeypatch, port=robot.transport())
    assert command("jog", "N", "--port", "port", "--take-over")[0] == 0

    winner = []

    def watch(progress):
        if progress.steps == 2:
            winner.append(open_by("wifi", robot, take_over=True))

    with pytest.raises(BoardError, match="taken over"):
        board.status()
    board = open_by("usb", robot, take_over=True)
    with pytest.raises(RunError, match="taken over"):
        board.run_boat(PROGRAM, watch=watch)
    robot.after(100, lambda: internals(winner[0]).link.send_out_of_turn("here"))
    with pytest.raises(BoardError, match="busy"):
        board.status()


def test_a_host_that_was_killed_is_waited_out_and_a_stop_waits_for_nobody(robot):
    robot.connect(speed=1).go("N")
    killed_at = robot.now()
    assert look_at("wifi://ada", robot.transport(), stop=True).progress.state == "stopped"
    assert robot.now() - killed_at < 100
    assert robot.connect().go("E")
