"""The link's guarantees over Wi-Fi, with the real code of both ends in simulated time."""

import os
from functools import partial

import pytest

import gridbot
from gridbot import BoardError, RunError, SapperCommand
from gridbot._client.onlooker import look_at
from gridbot_core.protocol import frame
from gridbot_core.protocol.envelope import BODY
from gridbot_firmware.wifi import RADIO_VERBS
from support.ordeal import ordeal
from support.programs import moves_of, wander
from support.rig_cable import RigCable, profile
from support.wifi import NETWORK, PASSWORD
from support.wifi_cable import WifiCable

PROGRAM = wander(12, seed=3)
LEGS = [SapperCommand("N", 2), SapperCommand("E", 19), SapperCommand("S", 1)]


@pytest.fixture
def cable(tmp_path):
    return WifiCable(tmp_path)


def look(cable, stop=False):
    return look_at("wifi://ada", cable.transport(), stop=stop)


def leave_range(cable):
    cable.network.air.clear()


def come_back(cable):
    cable.network.air[NETWORK] = PASSWORD


def once_at(steps, action):
    """A `watch` that acts when the robot has taken that many steps. Returns it and a list."""
    results = []

    def watch(progress):
        if progress.steps >= steps and not results:
            results.append(action())

    return watch, results


@pytest.mark.parametrize("seed", range(3, 11))
def test_a_run_is_exact_when_datagrams_are_lost_doubled_reordered_and_late(seed, tmp_path):
    ordeal(seed, tmp_path, 60, partial(WifiCable, rate=0.05))


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("wait_ms", [0, 3000])
def test_a_replayed_session_moves_nothing(cable, restart, wait_ms):
    with cable.connect() as board:
        board.run_boat(PROGRAM)
    recorded = cable.to_board.carried[:]
    look(cable)
    cable.connect().close()  # after another hello, a replayed one would begin its session anew
    if restart:
        cable.restart()
    cable.wait(wait_ms)
    cable.to_host.carried.clear()
    for datagram in recorded:
        cable.to_board.put(datagram, cable.now())
        cable.wait(25)
    assert cable.driven == moves_of(PROGRAM)
    assert {answer[:4] for answer in cable.to_host.carried} <= {b"gb1!"}


def test_a_late_hello_does_not_take_the_robot_from_the_next_host(cable):
    held_back = []
    dead_host = cable.transport()
    cable.wait(10)
    dead_host.write(frame.encode(frame.TO_BOARD, "a", 0, "poll"))
    assert any(dead_host.read() for _ in range(10))
    cable.to_board.filter = lambda datagram: held_back.append(datagram) or b""
    dead_host.write(frame.encode(frame.TO_BOARD, "a", 0, "hello 2"))
    cable.to_board.filter = bytes
    cable.wait(30)
    watch, _ = once_at(1, lambda: cable.to_board.put(*held_back, cable.now()))
    assert cable.connect(speed=20).run_boat(PROGRAM, watch=watch).outcome == "arrived"


@pytest.mark.parametrize("chip", ["pico", "esp32"])
def test_out_of_range_it_holds_then_joins_again_at_rest_and_resumes(tmp_path, chip):
    cable = WifiCable(tmp_path, chip=chip)
    while_moving = []
    cable.network.on_command = lambda _: while_moving.append(
        cable.firmware.supervisor.activity.moving
    )
    watch, _ = once_at(3, partial(leave_range, cable))
    with pytest.raises(RunError, match=r"(?s)in range.*--resume"):
        cable.connect(speed=5).run_boat(PROGRAM, watch=watch)
    assert not cable.motors_on and len(cable.driven) <= 3 + 6

    come_back(cable)
    cable.wait(10_000)
    seen = look(cable).progress
    assert (seen.state, seen.steps) == ("held", len(cable.driven))
    assert cable.connect().run_boat(PROGRAM, resume=True).outcome == "arrived"
    assert cable.driven == moves_of(PROGRAM)
    assert while_moving and not any(while_moving)


def test_the_radio_gets_no_command_during_a_stored_run(cable):
    cable.connect(speed=20).store_boat(PROGRAM)
    cable.wait(2500)
    cable.press()
    while not cable.begun:
        cable.wait(10)
    leave_range(cable)
    cable.network.commands.clear()
    while len(cable.driven) < len(moves_of(PROGRAM)):
        assert not cable.network.commands
        cable.wait(50)
    cable.wait(1000)
    assert "connect" in cable.network.commands


@pytest.mark.parametrize("way", ["usb", "wifi"])
def test_a_look_leaves_a_run_alone_and_a_stop_ends_it(cable, way):
    def visit(stop):
        return look_at(way, cable if way == "usb" else cable.transport(), stop=stop).progress

    watch, seen = once_at(2, partial(visit, False))
    with cable.connect(speed=10) as board:
        assert board.run_boat(PROGRAM, watch=watch).outcome == "arrived"
        starts = [time for time, _ in cable.begun]
        assert starts == list(range(starts[0], starts[-1] + 1, 100))
        assert seen[0].state == "running"

        watch, seen = once_at(2, partial(visit, True))
        result = board.run_boat(PROGRAM, watch=watch)
    assert (result.outcome, seen[0].state, cable.motors_on) == ("stopped", "stopped", False)


@pytest.mark.parametrize(("body", "reply"), [("", b"stranger"), ("hello 2", b"ok")])
def test_an_onlookers_cut_frame_does_not_change_the_next(cable, body, reply):
    cable.write(frame.encode(frame.TO_BOARD, "a", 0, "poll onlooker=1").strip())
    for sequence, text in enumerate((body, "poll")):
        cable.write(frame.encode(frame.TO_BOARD, "b", sequence, text))
    cable.wait(5)
    assert [line.split()[2] for line in cable.read().splitlines()] == [reply, reply]


def test_a_stop_counts_even_if_a_script_then_makes_the_board_restart(cable):
    status = cable.firmware.supervisor.activity.status()
    status = status.replace(state="holding")  # as a stopped script is, until its code has ended
    cable.firmware.supervisor.activity.status = lambda: status
    cable.after(1500, cable.unplug)
    assert look(cable, stop=True).progress.state == "stopped"


@pytest.mark.parametrize("state", ["countdown", "running"])
def test_a_look_leaves_a_stored_run_alone_and_a_stop_ends_it(cable, state):
    cable.connect(speed=5).store_boat(PROGRAM)
    cable.wait(2500)
    cable.press()
    assert any(look(cable).progress.state == state for _ in range(50) if not cable.wait(200))
    assert look(cable).progress.state == state
    look(cable, stop=True)
    begun = cable.begun[:]
    cable.wait(4000)
    assert (cable.begun, cable.motors_on) == (begun, False)


def test_looking_on_is_no_heartbeat(cable):
    watch, _ = once_at(1, cable.unplug)
    with pytest.raises(RunError):
        cable.connect(speed=5).run_boat(PROGRAM, watch=watch)
    states = [look(cable).progress.state for _ in range(80) if not cable.wait(20)]
    assert (states[0], states[-1]) == ("running", "held")
    assert len(cable.driven) <= 1 + 6


def test_a_stop_gets_through_after_a_long_pause(cable):
    board = cable.connect()
    board.go("N")
    cable.wait(60_000)
    board.stop()
    assert board.status().state == "stopped"


def test_a_mine_is_known_without_a_question(cable):
    board = cable.connect(ask=pytest.fail)
    ended = gridbot.rescue(board, LEGS, mines=[(5, 2)])
    assert (ended.first.outcome, ended.second.position) == ("silent", (0, 2))


def test_a_rescuer_that_is_the_first_robot_on_another_port_is_carried_back(cable):
    cable.make_physical()
    told = []
    options = {"at_start": True, "ask": lambda _: True, "tell": told.append}
    on_usb = partial(gridbot.connect, cable, **options)
    gridbot.rescue(cable.connect(**options), LEGS, mines=[(1, 2)], rescuer=on_usb)
    assert "Carry the robot back to the start." in told


def test_one_robot_on_two_ports_is_not_two_chips(cable):
    with pytest.raises(gridbot.InputError, match="these are one board"):
        gridbot.RobotChipsGame(4, cable.connect(), gridbot.connect(cable))


@pytest.mark.parametrize("answer", [True, False, None])
def test_the_person_is_asked_about_a_sapper_that_is_out_of_range(cable, answer):
    cable.make_physical()
    asked = []

    def ask(question):
        asked.append(question)
        if answer is None:
            raise gridbot.InputError("nobody is there")
        return answer

    board = cable.connect(speed=5, at_start=True, ask=ask, tell=lambda _: None)
    watch, _ = once_at(4, partial(leave_range, cable))
    if answer:
        assert gridbot.rescue(board, LEGS, watch=watch, send=False).plan
    else:
        with pytest.raises(RunError, match="no rescue was sent") as caught:
            gridbot.rescue(board, LEGS, watch=watch)
        assert caught.value.result.outcome == "stopped"
    assert len(asked) == 1 and "mine" in asked[0]


def test_the_radio_carries_only_the_listed_requests(cable, tmp_path):
    known = {verb.encode() for verb in RigCable(profile("xrp"), tmp_path)._firmware.verbs}
    assert known - set(RADIO_VERBS) <= {b"script"}

    calls = []
    cable.firmware.verbs["secret"] = lambda words: calls.append(words) or "done"
    board = cable.connect()
    for text in ("secret", " secret", "secret onlooker=1"):
        with pytest.raises(BoardError, match="only over USB"):
            board.request(text)
    session = cable.to_board.carried[-1][BODY + 2 :].split()[0].decode()
    hidden = b"#>a 1 poll " + frame.encode(frame.TO_BOARD, session, 99, "secret")
    cable.transport().write(hidden)
    board._link.wait(100)
    board._link._transport.write(hidden)
    board._link.wait(100)
    assert calls == []
    assert gridbot.connect(cable).request("secret") == ["done"]


def test_a_flood_takes_one_signature_a_pass_and_the_button_still_stops_at_once(cable):
    def flood():
        latest = cable.to_board.carried[-1]
        forged = latest[:12] + b"\xff" * 4 + latest[16:-16] + os.urandom(16)
        cable.socket.waiting += [forged] * 5000
        cable.press()
        return cable.now()

    watch, pressed = once_at(2, flood)
    board = cable.connect(speed=2)
    cable.after(2000, lambda: pressed.append(len(cable.socket.waiting)))
    cable.after(2001, cable.socket.waiting.clear)
    result = board.run_boat(PROGRAM, watch=watch)
    assert "button" in result.reason and cable.cut_at - pressed[0] <= 2
    assert pressed[1] > 5000 - 2000


@pytest.mark.parametrize("chip", ["pico", "esp32"])
def test_an_access_point_has_its_password_before_it_is_switched_on(tmp_path, chip):
    cable = WifiCable(tmp_path, chip=chip, access_point=True)
    wpa2 = {"security": 3} if chip == "esp32" else {}
    assert cable.network.wlan.settings == {"ssid": NETWORK, "key": PASSWORD} | wpa2
    assert cable.network.commands[-1] == "active"
    assert look(cable).wifi == "ready"


@pytest.mark.parametrize("chip", ["pico", "esp32"])
@pytest.mark.parametrize(
    ("air", "state"), [({}, "no-network"), ({NETWORK: "another one"}, "wrong-password")]
)
def test_each_chips_reason_for_not_joining_is_named(tmp_path, chip, air, state):
    cable = WifiCable(tmp_path, chip=chip)
    cable.network.air = air
    cable.restart()
    cable.wait(4500 if chip == "pico" else 10_500)
    assert look_at("usb", cable, stop=False).wifi == state
    assert cable.network.wlan.settings["pm"] == cable.network.wlan.PM_NONE


@pytest.mark.parametrize("chip", ["pico", "esp32"])
def test_it_joins_again_after_a_soft_reset(tmp_path, chip):
    cable = WifiCable(tmp_path, chip=chip)
    cable.restart()
    assert look(cable).wifi == "ready"


@pytest.mark.parametrize("error", [OSError, RuntimeError])
def test_a_join_that_the_radio_refuses_is_tried_again(tmp_path, error):
    def refuse(command):
        raise error

    cable = WifiCable(tmp_path, chip="esp32")
    cable.wait(10)
    leave_range(cable)
    cable.network.on_command = refuse
    cable.wait(1000)
    cable.network.on_command = None
    come_back(cable)
    cable.wait(10_000)
    assert look(cable).wifi == "ready"


@pytest.mark.parametrize("access_point", [False, True])
def test_usb_works_when_the_radio_does_not(tmp_path, access_point):
    cable = WifiCable(tmp_path, chip="broken", access_point=access_point)
    assert look_at("usb", cable, stop=False).wifi == "no-radio"
    assert gridbot.connect(cable).run_boat(PROGRAM).outcome == "arrived"
