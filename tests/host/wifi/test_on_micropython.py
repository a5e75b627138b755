"""Paired robots on real MicroPython, reached through real sockets on loopback addresses."""

import errno
import json
import os
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import gridbot
from gridbot import BoardError, InputError
from gridbot._transports import pairings, search
from gridbot_core.protocol import frame
from gridbot_core.protocol.envelope import PORT, Signer
from support.cli import EXAMPLES, HOST, host_json, invoke
from support.micropython_board import wait_until
from support.programs import end_of, moves_of, wander
from support.terminal import Terminal
from support.wifi import KEY, Relay, loopback_address, udp_socket

CASES = Path(__file__).parents[2] / "cases/wifi"


def command(*args, exit_code=0):
    return json.loads(invoke(*args, "--json", exit_code=exit_code).stdout)


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_SECONDS", 1.5)


def test_the_games_run_by_name_and_by_address_and_usb_works_beside(robot, tmp_path):
    ada = robot()
    log = tmp_path / "frames.log"
    boat = host_json(
        "plan", "boat", EXAMPLES / "BOAT.DAT", "--send", "wifi://Ada", "--log-frames", log
    )
    assert (boat["outcome"], boat["position"]) == ("arrived", [39, 39])
    assert "queue" in log.read_text() and ada.key.hex() not in log.read_text()
    port = f"wifi://{ada.address}"
    assert command("solve", "chips", "-n", 8, "--seed", 1, "--port", port)["verdict"] == "Accepted"
    status = command("status", "--port", ada.port)
    assert (status["position"], status["name"], status["address"]) == ([39, 39], "ada", ada.address)
    assert command("jog", "E", 2, "--port", ada.port)["position"] == [2, 0]

    listening = psutil.Process(ada._child.pid).net_connections()
    assert [(each.type, *each.laddr) for each in listening] == [
        (socket.SOCK_DGRAM, ada.address, PORT)
    ]


def test_a_run_is_exact_through_a_bad_network_and_its_replay_does_nothing(robot):
    ada, program = robot(), wander(300, seed=1)
    with Relay(ada.address, rate=0.1) as relay, gridbot.connect(f"wifi://{relay.address}") as board:
        result = board.run_boat(program)
    assert (result.position, result.steps) == (end_of(moves_of(program)), len(moves_of(program)))

    for state in ("arrived", "idle"):
        gridbot.connect(ada.port).close()
        with udp_socket() as replayer:
            for datagram in relay.requests:
                replayer.sendto(datagram, (ada.address, PORT))
        status = command("status", "--port", f"wifi://{ada.address}")
        assert (status["state"], status["steps"]) == (state, result.steps * (state == "arrived"))
        ada.power_cycle()


def test_a_class_is_listed_asked_and_stopped_while_one_robot_is_driven(robot, usb, short_search):
    ada, bob = robot("ada"), robot("bob")
    usb.add(ada.port)
    driving = threading.Event()
    with ThreadPoolExecutor() as pool, gridbot.connect("wifi://bob", speed=5) as board:
        run = pool.submit(
            board.run_boat, wander(200, seed=1), watch=lambda p: p.steps and driving.set()
        )
        assert driving.wait(30)
        devices = [port["device"] for port in command("ports")["ports"]]
        assert devices == [ada.port, "wifi://ada", "wifi://bob"]
        assert gridbot.list_ports()[0].device == ada.port and len(gridbot.list_ports()) == 1
        robots = command("status", "--all")["robots"]
        assert [(r["port"], r["state"]) for r in robots] == [
            ("wifi://ada", "idle"),
            ("wifi://bob", "running"),
        ]
        assert command("status", "--port", bob.port)["state"] == "running"
        assert not run.done()

        pairings.save(pairings.Pairing("cyd", KEY, "", loopback_address()))
        stopped = command("stop", "--all", exit_code=4)
        assert "told to stop" in run.result(30).reason
    assert [each.get("state") for each in stopped["robots"]] == ["idle", "stopped", None]
    assert (
        "1 of 3 did not confirm the stop:\nwifi://cyd: the robot does not answer"
        in stopped["error"]
    )


def test_the_question_about_a_silent_sapper_can_be_answered_on_a_terminal(robot, tmp_path):
    ada, program = robot(), tmp_path / "input.txt"
    program.write_text("8\n" + "E 19\nN 1\nW 19\nN 1\n" * 2)
    with Terminal([*HOST, "run", "sapper", program, "--port", "wifi://ada"]) as terminal:
        wait_until(lambda: command("status", "--port", "wifi://ada")["steps"] > 3, "some steps")
        ada.power_off()
        terminal.wait_for("Has it met a mine?", timeout=60)
        terminal.press("n\r")
        assert terminal.finish() == 4 and "no rescue was sent" in terminal.text


def test_the_second_sapper_may_be_another_robot_or_the_first_under_another_name(robot):
    ada, bob = robot("ada"), robot("bob")
    story = ("run", "sapper", EXAMPLES / "input.txt", "--mine", "-2,1", "--rescue")
    ended = command(*story, "--port", "wifi://ada", "--rescue-port", "wifi://bob")
    assert (ended["first"]["outcome"], ended["position"]) == ("silent", [-2, 2])
    assert [command("status", "--port", each.port)["state"] for each in (ada, bob)] == [
        "silent",
        "arrived",
    ]
    assert search.same_board("wifi://ada", f"wifi://{ada.address}")


def test_a_script_comes_only_over_usb_and_can_be_seen_and_stopped_over_wifi(robot):
    ada, seen = robot(), []
    script = "import gridbot\nboard = gridbot.connect()\nprint('go')\nwhile True: board.go('N')"
    with gridbot.connect("wifi://ada") as board:
        on_board = partial(board.run_script, on_board=True)
        for way in (on_board, board.store_script, lambda _: board.request("script start")):
            with pytest.raises(BoardError, match="only over USB"):
                way(script)

    def look_then_stop(text):
        if not seen:
            seen.extend(
                command(verb, "--port", "wifi://ada")["state"] for verb in ("status", "stop")
            )

    with gridbot.connect(ada.port, speed=5) as board:
        result = board.run_script(script, output=look_then_stop, on_board=True)
    assert (seen, result.outcome) == (["running", "stopped"], "stopped")


def test_a_robot_with_a_new_address_is_found_and_auto_never_picks_it(robot, monkeypatch):
    ada = robot()
    pairings.save(replace(pairings.load("ada"), address=loopback_address()))
    monkeypatch.setenv("GRIDBOT_WIFI_SEARCH", f"{loopback_address()}, {ada.address}")
    gridbot.connect("wifi://ada").close()
    assert pairings.load("ada").address == ada.address
    with pytest.raises(BoardError, match="no board found"):
        gridbot.connect("auto")


def test_an_open_connection_follows_its_robot_to_a_new_address(robot, monkeypatch):
    ada = robot()
    monkeypatch.setattr("gridbot._transports.wifi._OUT_OF_TOUCH_MS", 100)
    with Relay(ada.address) as relay:
        pairings.save(replace(pairings.load("ada"), address=relay.address))
        board = gridbot.connect("wifi://ada")
    monkeypatch.setenv("GRIDBOT_WIFI_SEARCH", ada.address)
    with board:
        assert board.go("N", 2) and board.position == (0, 2)


def test_a_robot_that_was_carried_back_is_given_time_to_join(robot, monkeypatch):
    ada = robot()
    with Relay(ada.address) as relay, gridbot.connect(f"wifi://{relay.address}") as board:
        monkeypatch.setattr(search, "SEARCH_SECONDS", 0.05)
        with board._link.released():
            relay.in_range = False
            threading.Timer(0.4, setattr, (relay, "in_range", True)).start()
        assert board.status().state == "idle"


def test_an_address_that_any_robot_may_answer_stands_for_none(robot, monkeypatch):
    ada, send = robot(), search.Datagrams.send
    search.find("wifi://ada")
    monkeypatch.setattr(search, "SEARCH_SECONDS", 0.5)
    monkeypatch.setattr(search.Datagrams, "send", lambda s, data, _: send(s, data, [ada.address]))
    with pytest.raises(BoardError, match="does not answer"):
        gridbot.connect(f"wifi://{loopback_address()}")


def test_a_pc_without_the_key_is_told_to_pair(robot, short_search):
    ada = robot()
    gridbot.connect("wifi://ada").close()
    pairings.save(replace(pairings.load("ada"), key=KEY))
    assert gridbot.list_robots() == []
    for port in ("wifi://ada", f"wifi://{ada.address}"):
        with pytest.raises(BoardError, match="does not have its key"):
            gridbot.connect(port)


def test_fuzzing_what_listens_neither_moves_nor_ends_the_firmware(robot):
    ada, chance = robot(), random.Random(1)
    found = search.find("wifi://ada")
    boot_id = command("status", "--port", "wifi://ada")["boot_id"]
    words = ["hello", "about", "wifi", "add", "hold", "stop", "poll", "run", "log", "store"]
    words += ["#", "*", "onlooker=1", "-1", "9e9", "\0", "\x03", "é"]

    def garbage():
        body = " ".join(chance.choices(words, k=chance.randint(0, 4)))
        line = frame.encode(frame.TO_BOARD, "fuzz", chance.randint(0, 10**11), body).strip()
        match chance.randrange(6):
            case 0:
                return chance.randbytes(chance.choice((0, 1, 45, 46, 173, 174, 1400)))
            case 1:
                return b"gb1>" + chance.randbytes(chance.randint(0, 200))
            case 2:  # right in all but its key
                return Signer(KEY).signed(found.envelope.request(line)[:-16])
            case 3:  # from a paired PC that has gone wrong
                return found.envelope.request(chance.randbytes(chance.randint(0, 127)))
            case 4:
                return found.envelope.request(line[: chance.randint(0, len(line))])
        return found.envelope.request(line)

    with udp_socket() as fuzzer:
        for _ in range(20):
            for _ in range(100):
                fuzzer.sendto(garbage(), (ada.address, PORT))
            found = search.find("wifi://ada")  # which waits until the board has read them
    status = command("status", "--port", "wifi://ada")
    assert (status["boot_id"], status["state"], bytes(ada.output)) == (boot_id, "idle", b"")


def test_usb_drives_and_stops_the_robot_during_a_flood(robot):
    ada, flooding = robot(), threading.Event()
    forged = search.find("wifi://ada").envelope.request(b"#>a 1 stop")[:-16] + bytes(16)

    def flood():
        with udp_socket() as stranger:
            while not flooding.wait(0.005):
                for datagram in [forged, os.urandom(60)] * 20:
                    stranger.sendto(datagram, (ada.address, PORT))

    with ThreadPoolExecutor() as pool, gridbot.connect(ada.port, speed=50) as board:
        flooder = pool.submit(flood)
        try:
            result = board.run_boat(
                wander(200, seed=2), watch=lambda p: p.steps > 20 and board.stop()
            )
        finally:
            flooding.set()
    flooder.result()
    assert result.steps > 20 and "told to stop" in result.reason


@pytest.mark.parametrize(
    ("port", "kind", "cause"),
    [
        ("wifi://", InputError, "neither a robot's name"),
        ("wifi://../x", InputError, "neither a robot's name"),
        ("wifi://robot.example", InputError, "neither a robot's name"),
        ("wifi://127.0.0.300", InputError, "neither a robot's name"),
        ("wifi://bob", BoardError, "not paired with a robot of that name. It is paired with: ada"),
        ("wifi://ada", InputError, "this pairing is damaged"),
    ],
)
def test_a_wrong_port_is_named_at_once(port, kind, cause):
    pairings.save(pairings.Pairing("ada", b"short"))
    with pytest.raises(kind, match=cause):
        gridbot.connect(port)


@pytest.mark.parametrize(
    ("system", "number", "says_to_allow"),
    [
        ("darwin", errno.EHOSTUNREACH, True),
        ("darwin", errno.ENETDOWN, False),
        ("linux", errno.EHOSTUNREACH, False),
    ],
)
def test_a_pc_that_may_not_send_says_so(monkeypatch, system, number, says_to_allow):
    def refuse(*_):
        raise OSError(number, "Refused here")

    pairings.save(pairings.Pairing("ada", KEY))
    monkeypatch.setattr(socket.socket, "sendto", refuse)
    monkeypatch.setattr(search, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(search, "SEARCH_SECONDS", 0.1)
    with pytest.raises(BoardError, match=r"could not send to 127\.0\.0\.1: Refused here") as caught:
        gridbot.connect("wifi://ada")
    assert ("Local Network" in str(caught.value)) == says_to_allow
    monkeypatch.setattr(search, "LISTING_SECONDS", 0.1)
    done = invoke("ports")
    assert done.exit_code == 0 and "could not send to 127.0.0.1: Refused here" in done.stderr
    assert ("Local Network" in done.stderr) == says_to_allow


def test_with_no_paired_robot_nothing_is_sent(monkeypatch):
    monkeypatch.setattr(search, "Datagrams", pytest.fail)
    assert gridbot.list_robots() == gridbot.status_all() == []


def test_the_search_goes_to_the_broadcast_address_of_each_network(monkeypatch):
    def card(address, netmask, family=socket.AF_INET):
        return [type("Card", (), {"family": family, "address": address, "netmask": netmask})]

    cards = {
        "lo": card("127.0.0.1", "255.0.0.0"),
        "wlan": card("192.0.2.7", "255.255.255.0") + card("fe80::1", "ffff::", socket.AF_INET6),
        "cable": card("198.51.100.9", "255.255.255.240") + card("203.0.113.1", None),
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    monkeypatch.delenv("GRIDBOT_WIFI_SEARCH")
    assert search.search_addresses() == ["192.0.2.255", "198.51.100.15"]  # and none is sent to


def test_a_stored_pairing_keeps_opening(config):
    (config / "robots").mkdir(parents=True)
    pairings.path_of("ada").write_bytes((CASES / "wifi-ada.json").read_bytes())
    assert pairings.load("ada") == pairings.Pairing("ada", KEY, "e6614104032a5b2c", "127.0.0.9")
