"""The watchdog, and the button's interrupt, on the rig. tests/emulator times them."""

from types import SimpleNamespace

import pytest

import gridbot
from gridbot_core.protocol.wifi_messages import WifiSettings
from gridbot_firmware.wifi import WifiLoop
from support import rig_cable
from support.micropython_side.fake_network import Network
from support.rig_cable import RigCable, motors_are_safe, profile
from support.rp2_on_rig import give_rigs_an_rp2
from support.wifi import KEY, NETWORK, PASSWORD

KINDS = ["gantry", "28byj48", "hbridge", "hbridge-timed"]


@pytest.mark.parametrize("name", KINDS)
def test_it_is_armed_and_fed_just_while_a_motor_is_powered(monkeypatch, tmp_path, name):
    give_rigs_an_rp2(monkeypatch)
    cable = RigCable(profile(name), tmp_path)
    rp2, seen = cable.rig.rp2, set()

    def look():
        assert not rp2.watchdog_is_due
        seen.add((any(motor.powered() for motor in cable.rig.motors), rp2.fed_us is not None))

    cable.each_pass = look
    with cable.connect() as board:
        board.go("E")
        cable.wait(1000)
        assert (rp2.fed_us is not None) == (name == "gantry")  # which holds its carriage
    assert rp2.fed_us is None
    assert (True, True) in seen and (True, False) not in seen


def test_it_is_disarmed_while_a_holding_gantry_loads_code(monkeypatch, tmp_path):
    give_rigs_an_rp2(monkeypatch)
    cable = RigCable(profile("gantry"), tmp_path)
    with cable.connect() as board:
        board.go("E")
        board.request("chips-hide 3")
        assert cable.rig.rp2.fed_us is None
        assert board.go("E") and board.position == (2, 0)
    assert cable.rig.pose[0] == pytest.approx(20)


def test_the_host_says_that_it_fired_until_the_next_run(monkeypatch, tmp_path):
    give_rigs_an_rp2(monkeypatch)
    data = profile("hbridge")
    cable = RigCable(data, tmp_path)

    def hang(progress):
        if progress.steps:
            cable.rig.advance(500)
            cable.rig.rp2.fire_watchdog()
            cable.restart(data, boot_id="again")

    def notes_and_position():
        notes = []
        with gridbot.connect(cable, tell=notes.append) as board:
            return notes, board.position

    assert notes_and_position() == ([], (0, 0))
    with cable.connect() as board:
        with pytest.raises(gridbot.RunError, match=r"(?s)watchdog.*position is unknown") as error:
            board.go("N", 3, watch=hang)
        assert not error.value.result.position_known and board.position is None
    (note,), position = notes_and_position()
    assert "watchdog" in note and position is None

    with cable.connect() as board:
        board.go("N")
    assert notes_and_position() == ([], (0, 0))
    cable.restart(data)  # as by a soft reset, which leaves the registers as they are
    assert notes_and_position() == ([], (0, 0))


def test_an_esp32_rests_with_a_timeout_of_days(tmp_path):
    data, timeouts = profile("hbridge-timed", chip="esp32"), []
    cable = RigCable(data, tmp_path)
    machine = cable.rig.machine
    machine.WDT = lambda timeout: timeouts.append(timeout) or SimpleNamespace(feed=lambda: None)
    machine.WDT_RESET, machine.reset_cause = 3, lambda: 3
    cable.restart(data)
    with gridbot.connect(cable, at_start=True, tell=print) as board:
        assert board.position is None and not timeouts
        board.go("N")
    assert timeouts == [400, 5 * 24 * 3600 * 1000]


@pytest.mark.parametrize("name", KINDS)
def test_the_button_cuts_the_motors_without_waiting_for_the_loop(tmp_path, name):
    data = profile(name)
    cable = RigCable(data, tmp_path)
    button = cable.rig.chip.line(data["button"])
    button.reader, button.level = None, 1

    def tap(progress):
        if progress.steps:
            assert not motors_are_safe(cable.rig, data)
            cable.rig.chip.signal(button, 0)
            cable.rig.chip.signal(button, 1)
            cable.rig.advance(50)
            assert motors_are_safe(cable.rig, data)

    with cable.connect() as board, pytest.raises(gridbot.RunError, match="button was pressed"):
        board.go("N", 3, watch=tap)


@pytest.mark.parametrize("name", ["gantry", "hbridge"])
def test_a_press_that_a_script_waits_for_is_no_stop(tmp_path, name):
    data = profile(name)
    cable = RigCable(data, tmp_path)
    chip = cable.rig.chip
    button = chip.line(data["button"])
    button.reader, button.level = None, 1
    with cable.connect() as board:
        board.go("N")
        chip.after(1_000_000, lambda: chip.signal(button, 0))
        chip.after(1_200_000, lambda: chip.signal(button, 1))
        board.wait_for_button()
        assert board.position == (0, 1)


def with_a_radio(monkeypatch, data, folder):
    """A board that has joined a network. Its host is on USB all the same."""
    give_rigs_an_rp2(monkeypatch, radio_id=4)
    network = Network({NETWORK: PASSWORD}, "127.0.0.1")

    def boot(*parts):
        loop = WifiLoop(*parts)
        settings = WifiSettings("ada", KEY, NETWORK, PASSWORD, False)
        loop.start_wifi(settings.encode(), network, None, bytes(8))
        loop._udp.listen = lambda address: None
        return loop

    monkeypatch.setattr(rig_cable, "Firmware", boot)
    return RigCable(data, folder), network


def stall(rig, data, ms):
    """Block the loop. Returns when the motors went off, and when the watchdog fired, or None."""
    off_at = None
    for now in range(10, ms + 1, 10):
        rig.advance(10)
        off_at = (off_at or now) if motors_are_safe(rig, data) else None
        if rig.rp2.watchdog_is_due:
            return off_at, now
    return off_at, None


@pytest.mark.parametrize("name", [*KINDS, "xrp-beta"])
def test_a_stall_of_the_radio_cuts_the_motors_and_restarts_nothing(monkeypatch, tmp_path, name):
    data, times = profile(name), []
    cable, _ = with_a_radio(monkeypatch, data, tmp_path)

    def block(progress):
        if progress.steps and not (progress.on_cell or times):
            times.extend(stall(cable.rig, data, 2000))

    with cable.connect() as board, pytest.raises(gridbot.RunError, match="radio") as error:
        board.go("N", 5, watch=block)
    assert times == [350, None] and not error.value.result.position_known
    with cable.connect() as board:
        assert board.go("N")
    assert stall(cable.rig, data, 1000)[1] is None and not cable.robot.hardware.cut


def test_a_board_with_a_radio_that_hangs_for_good_restarts(monkeypatch, tmp_path):
    data = profile("hbridge")
    cable, _ = with_a_radio(monkeypatch, data, tmp_path)
    cable.robot.drive.motors.start(True)
    off_at, fired_at = stall(cable.rig, data, 6000)
    assert off_at == 350 and fired_at == pytest.approx(5200, abs=50)


def test_a_holding_gantry_keeps_its_place_when_joining_again_stalls(monkeypatch, tmp_path):
    data, fired = profile("gantry"), []
    cable, network = with_a_radio(monkeypatch, data, tmp_path)
    with cable.connect() as board:
        board.go("E")
        cable.wait(1000)
        network.on_command = lambda command: fired.append(stall(cable.rig, data, 1000)[1])
        network.air.clear()
        cable.wait(600)
        network.on_command = None
        assert fired == [None, None]
        assert board.go("E") and board.position == (2, 0)
