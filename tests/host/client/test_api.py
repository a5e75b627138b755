"""Plain driving, control from other threads, and the checks before a physical robot moves."""

import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import gridbot
from gridbot import BoatCommand, InputError, RunError
from gridbot._client.errors import InvalidReplyError, RefusedError, RestartError
from gridbot._client.results import RunInterrupt
from gridbot_core.protocol import frame
from support.micropython_board import wait_until

BEST = [BoatCommand("N", 0, 39), BoatCommand("E", 39, 39)]


@pytest.fixture
def physical(cable):
    return cable.make_physical()


def test_a_plan_stands_for_its_program_and_a_path_for_nothing():
    field, walled = gridbot.Field(), gridbot.Field([gridbot.Radar(0, 0, 0, 0)])
    with gridbot.connect("sim", speed="max") as board:
        assert board.run_boat(gridbot.plan_boat(field), field).outcome == "arrived"
        assert board.run_sapper(gridbot.plan_sapper([("N", 3), ("S", 1)])).steps == 2
        with pytest.raises(InputError, match="no route"):
            board.run_boat(gridbot.plan_boat(walled))
    assert gridbot.check_boat(walled, gridbot.plan_boat(walled)).valid
    for plan in (gridbot.plan_boat, gridbot.plan_sapper):
        with pytest.raises(InputError, match="read_"):
            plan("a path")


def test_plain_driving_goes_on_however_long_the_script_sleeps(cable):
    with cable.connect(speed=10) as board:
        assert board.position == (0, 0)
        board.go("N", 3)
        cable.wait(20_000)
        board.go("w")
        assert board.position == (-1, 3)
    assert cable.driven == list("NNNW")


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt, SystemExit])
def test_an_exception_in_the_script_stops_the_motors(cable, error):
    def watch(progress):
        if progress.steps:
            raise error

    with pytest.raises(error):
        cable.connect(speed=1).run_boat(BEST, watch=watch)
    assert cable.cut_at and not cable.motors_on


def test_hold_resume_and_leaving_the_with_work_from_another_thread(real_board):
    seen = []
    with ThreadPoolExecutor() as pool, gridbot.connect(real_board.port, speed=10) as board:
        run = pool.submit(board.run_boat, BEST, watch=seen.append)
        wait_until(lambda: seen and seen[-1].steps, "a step")
        board.hold()
        wait_until(lambda: seen[-1].state == "held", "the hold")
        held_at = seen[-1].steps
        board.resume()
        wait_until(lambda: seen[-1].steps > held_at, "another step")
    assert run.result().outcome == "stopped"


def test_a_stop_does_not_wait_for_a_request_that_is_stuck(real_board):
    seen, sent = [], bytearray()
    with ThreadPoolExecutor() as pool, gridbot.connect(real_board.port, speed=0.1) as board:
        run = pool.submit(board.run_boat, BEST, watch=seen.append)
        wait_until(lambda: seen and not seen[-1].on_cell, "the first step")

        def spy(data):
            sent.extend(data)
            if b" 0 stop*" in sent:
                real_board.to_host = bytes
            return data

        real_board.to_host, real_board.to_board = lambda data: b"", spy
        wait_until(lambda: sent.count(b"poll") > 1, "a resend")
        resends = sent.count(b"poll")
        holder = pool.submit(board.hold)
        wait_until(lambda: sent.count(b"poll") > resends + 1, "the hold to queue up")
        board.stop()
        holder.result(10)
        assert run.result(10).outcome == "stopped"


def test_a_signal_handler_may_stop_the_robot_in_the_middle_of_a_request(cable):
    board = cable.connect(speed=1)
    cable.after(1500, board.stop)  # the cable runs this inside the host's own read
    assert board.run_boat(BEST).outcome == "stopped"
    assert len(cable.begun) == 2


def test_a_stop_while_the_program_is_being_prepared_is_not_forgotten(cable):
    board = cable.connect()

    def program():
        yield from BEST
        board.stop()

    assert (board.run_boat(program()).outcome, cable.begun) == ("stopped", [])


@pytest.mark.parametrize("resume", [False, True])
def test_a_hold_before_the_first_step_is_kept(cable, resume):
    if resume:
        cable.after(500, cable.unplug)
        with pytest.raises(RunError):
            cable.connect(speed=10).run_boat(BEST)
    board, seen = cable.connect(speed=10), []

    def watch(progress):
        seen.append((progress.state, len(cable.begun)))
        if len(seen) == 1:
            board.hold()
        elif len(seen) == 30:
            board.resume()

    assert board.run_boat(BEST, watch=watch, resume=resume).outcome == "arrived"
    assert seen[29] == ("held", seen[0][1])


def test_after_a_link_fault_no_request_wakes_the_old_run(cable):
    board = cable.connect(speed=10)
    cable.after(500, lambda: setattr(cable.to_board, "filter", lambda data: b""))
    with pytest.raises(RunError):
        board.run_boat(BEST)
    cable.to_board.filter, begun = bytes, len(cable.begun)
    assert board.status().state == "held"
    cable.wait(900)
    assert len(cable.begun) == begun
    assert board.run_boat(BEST, resume=True).steps == len(cable.driven) == 78


def test_a_board_is_usable_again_after_a_restart(cable):
    board = cable.connect()
    cable.restart()
    with pytest.raises(gridbot.BoardError, match="restarted"):
        board.status()
    assert board.go("N")


def test_a_stop_ends_a_move_with_an_error_and_the_next_move_starts_afresh(cable):
    board = cable.connect(speed=10)
    cable.after(250, cable.press)
    with pytest.raises(RunError, match="button"):
        board.go("N", 5)
    assert board.position is None
    board.go("E")
    assert board.position == (1, 0)


def test_a_physical_robot_shows_its_floor_and_moves_only_after_a_yes(physical, monkeypatch, capsys):
    board = physical.connect()
    for answer in ("", "n\n", "\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        with pytest.raises(InputError, match="has not moved"):
            board.run_sapper([("W", 4), ("N", 2), ("S", 3)])
    assert not physical.begun
    needs = "200 mm ahead (north), 0 mm right (east), 100 mm behind, 400 mm left"
    assert needs in capsys.readouterr().err
    monkeypatch.setattr("sys.stdin", io.StringIO("Yes\n"))
    assert not board.run_boat(BEST).simulated


def test_at_start_answers_for_one_run_only(physical, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    board = physical.connect(at_start=True)
    board.go("N")
    board.go("E")
    with pytest.raises(InputError, match="--at-start"):
        board.run_boat(BEST)


def test_a_physical_robot_refuses_a_program_that_fails_unless_forced(physical):
    lost = [BoatCommand("N", 5, 5)]
    for act in ("run_boat", "store_boat"):
        with pytest.raises(InputError, match=r"leaves the field.*--force"):
            getattr(physical.connect(at_start=True), act)(lost)
    assert not physical.begun
    assert physical.connect(at_start=True, force=True).run_boat(lost).outcome == "lost"


def test_travel_limits_hold_for_programs_and_for_plain_driving(physical):
    physical.robot.travel_mm = [300, 3900, 0, 0]
    with pytest.raises(InputError, match=r"3900 mm north.*allows 300 mm"):
        physical.connect(at_start=True).run_boat(BEST)
    board = physical.connect(at_start=True)
    board.go("N", 3)
    for direction in "NW":
        with pytest.raises(InputError, match="travel"):
            board.go(direction)
    assert physical.driven == list("NNN")


@pytest.mark.parametrize("protocol", [2, 3])
def test_another_release_is_refused_with_both_versions_and_the_remedy(cable, protocol):
    cable.firmware.verbs["hello"] = lambda words: f"{protocol} 7.0.0 boot and=more"
    both = rf"7\.0\.0 with protocol {protocol}.*{gridbot.__version__} with protocol 2.*host flash"
    with pytest.raises(gridbot.BoardError, match=both):
        cable.connect()


def test_a_port_where_nothing_answers_says_what_to_do(cable):
    cable.to_board.filter = lambda data: b""
    with pytest.raises(gridbot.BoardError, match=r"no gridbot firmware answers.*host flash"):
        cable.connect()


def test_the_host_has_one_request_in_flight_and_every_frame_is_printable(cable):
    field = gridbot.generate_boat(1, radars=50)
    cable.connect().run_boat(BEST, field)
    requests, replies = cable.to_board.carried.splitlines(), cable.to_host.carried.splitlines()
    assert [frame.decode(bytes(r))[1] for r in requests] == list(range(len(replies)))
    assert max(map(len, requests)) <= 127
    assert all(line.decode().isprintable() for line in requests + replies)


@pytest.mark.parametrize("options", [{"speed": 0}, {"speed": float("nan")}, {"cell": -5}])
def test_senseless_settings_are_refused(options):
    with pytest.raises(InputError):
        gridbot.connect("sim", **options)


def test_an_error_can_come_back_from_another_process(cable):
    result = cable.connect().run_sapper([("N", 1)])
    for error in (
        RunError("a fault", result),
        RunInterrupt(result),
        RefusedError("it is busy", "busy"),
        RestartError("COM3"),
        InvalidReplyError(),
        InputError("a slip"),
    ):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_a_call_after_the_with_block_says_so(cable):
    with cable.connect() as board:
        pass
    for call in (lambda: board.go("N"), board.way_is_free):
        with pytest.raises(gridbot.BoardError, match="outside the `with` block"):
            call()
