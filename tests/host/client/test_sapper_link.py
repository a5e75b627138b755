"""Reports and silence: the rescue must never aim at the wrong cell."""

import pytest

import gridbot
from gridbot import RunError, SapperCommand
from support.cable import Noise
from support.cli import EXAMPLES

PROGRAM = gridbot.read_sapper_program(EXAMPLES / "input.txt")


@pytest.mark.parametrize(
    ("mine", "reports", "position"),
    [((-1, 0), 0, (0, 0)), ((-4, 0), 0, (0, 0)), ((-4, 1), 1, (-4, 0)), ((-2, -1), 3, (-2, 2))],
)
def test_only_reported_commands_count(cable, mine, reports, position):
    run = cable.connect(speed=5).run_sapper(PROGRAM, mines=[mine])
    assert (run.outcome, run.commands_done, run.position) == ("silent", reports, position)
    assert run.steps == sum(command.cells for command in PROGRAM[:reports])


def test_a_blown_up_robot_sends_not_one_byte_until_a_new_handshake(cable):
    board, sent = cable.connect(speed=1), []
    cable.after(1100, lambda: sent.append(len(cable.to_host.carried)))
    board.run_sapper(PROGRAM, mines=[(-1, 0)])
    assert cable.now() > 4000 + 3000, "silence counts only once the report is due"
    cable.to_board.put(b"chips 8\r\n#>damaged\r\n", cable.now())
    cable.wait(100)
    assert len(cable.to_host.carried) == sent[0]
    assert board.run_sapper(PROGRAM).outcome == "arrived"


def test_a_command_starts_only_once_the_report_before_it_is_taken(cable):
    seen = {}

    def watch(progress):
        if progress.commands_done not in seen:
            cable.wait(300)  # a slow disk
            seen[progress.commands_done] = len(cable.begun)

    cable.connect(speed=100).run_sapper(PROGRAM, watch=watch)
    assert seen == {0: 0, 1: 4, 2: 6, 3: 8, 4: 11}


@pytest.mark.parametrize("lane", ["to_host", "to_board"])
def test_damage_is_a_link_fault_and_never_silence(cable, lane):
    def spoil(data):
        return data[:12] + b"?" + data[13:]

    cable.after(300, lambda: setattr(getattr(cable, lane), "filter", spoil))
    with pytest.raises(RunError, match="no valid reply"):
        cable.connect(speed=0.1).run_sapper(PROGRAM)
    assert cable.now() < 6000, "it does not wait for the report to be due"


def test_a_board_that_is_slow_to_restart_is_not_taken_for_a_silent_one(cable):
    def brown_out():
        cable.to_board.filter = lambda data: b""
        cable.to_host.put(b"ets Jun  8 2016\r\nrst:0xf (BROWNOUT_RST)\r\n", cable.now())
        cable.restart()
        cable.after(6000, lambda: setattr(cable.to_board, "filter", bytes))

    cable.after(300, brown_out)
    with pytest.raises(RunError, match="restarted"):
        cable.connect(speed=10).run_sapper(PROGRAM)


def test_a_stop_still_reaches_a_board_after_its_silence(cable):
    board = cable.connect(speed=1)
    board.store_sapper(PROGRAM)
    board.run_sapper(PROGRAM, mines=[(-1, 0)])
    cable.wait(2100)  # The PC is suspended, and so loses the robot.
    cable.press()
    cable.wait(3500)
    assert cable.motors_on
    board.stop()
    assert not cable.motors_on


def test_a_gap_shorter_than_the_silence_is_ridden_out(cable):
    cable.after(300, lambda: setattr(cable.to_host, "filter", Noise(0.9, 1)))
    cable.after(1000, lambda: setattr(cable.to_host, "filter", lambda data: b""))
    cable.after(2500, lambda: setattr(cable.to_host, "filter", bytes))
    assert cable.connect(speed=10).run_sapper(PROGRAM).outcome == "arrived"


@pytest.mark.parametrize(("fault", "message"), [("restart", "restarted"), ("unplug", "gone away")])
def test_a_new_boot_or_a_vanished_port_is_a_link_fault(cable, fault, message):
    cable.after(300, getattr(cable, fault))
    with pytest.raises(RunError, match=message):
        cable.connect(speed=10).run_sapper(PROGRAM)


def test_a_mine_met_while_the_host_was_away_is_still_a_silence(cable):
    cable.after(500, cable.unplug)
    with pytest.raises(RunError):
        cable.connect(speed=10).run_sapper(PROGRAM, mines=[(-4, 2)])
    cable.wait(1000)
    run = cable.connect().run_sapper(PROGRAM, mines=[(-4, 2)], resume=True)
    assert (run.outcome, run.position, run.commands_done) == ("silent", (-4, 0), 1)


def test_a_host_that_only_looks_on_is_answered_after_the_mine(cable):
    cable.after(500, cable.unplug)
    with pytest.raises(RunError):
        cable.connect(speed=1).run_sapper(PROGRAM, mines=[(-1, 0)])
    board = cable.connect()
    assert board.status().state == "holding"
    cable.wait(1000)
    assert board.status().state == "silent"


def test_a_mine_input_ends_the_run(cable):
    cable.robot.on_mine = lambda: len(cable.begun) == 5
    run = cable.connect(speed=10).run_sapper(PROGRAM)
    assert (run.outcome, run.commands_done, cable.motors_on) == ("silent", 1, False)


@pytest.mark.parametrize(
    ("program", "mines", "message"),
    [
        (PROGRAM, [(0, 0)], "under the robot's start"),
        (PROGRAM, [(n, 1) for n in range(201)], "limit of 200"),
        ([SapperCommand("N 3\r\nimport os", 1)], [], "not a direction"),
        ([SapperCommand("N", "3")], [], "not a whole number"),
        ([SapperCommand("N", 0)], [], "at least 1"),
    ],
)
def test_bad_input_never_reaches_the_board(cable, program, mines, message):
    board = cable.connect()
    sent = len(cable.to_board.carried)
    with pytest.raises(gridbot.InputError, match=message):
        board.run_sapper(program, mines=mines)
    assert len(cable.to_board.carried) == sent
