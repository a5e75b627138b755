"""The board as an executor, in simulated time."""

import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridbot
from gridbot import BoatCommand, RunError
from gridbot._client.errors import RefusedError
from gridbot_core.protocol.board_end import HEARTBEAT_MS
from gridbot_firmware.games.boat import BoatGame
from support.boat_cases import cases
from support.cable import Cable
from support.programs import end_of, moves_of, to_and_fro, wander

BEST = [BoatCommand("N", 0, 39), BoatCommand("E", 39, 39)]


def gaps(cable):
    times = [time for time, _ in cable.begun]
    return [later - earlier for earlier, later in pairwise(times)]


@pytest.mark.parametrize("speed", [None, 300])
def test_every_program_ends_on_the_board_as_the_judge_says(cable, speed):
    board, chance, outcomes = cable.connect(speed), random.Random(1), set()
    fields = [case[-1] for case in cases("ordinary", "blocked")]
    for seed in range(150):
        field = gridbot.Field(chance.choice(fields).radars[: chance.choice((0, 3, 50))])
        program = wander(12, seed, longest=12)
        at = chance.randrange(len(program))
        program = chance.choice(
            [
                program,
                program[: at + 1],
                [*program[: at + 1], *program[at:]],
                [*program[:at], program[at]._replace(direction=chance.choice("NESW"))],
            ]
        )
        judged = gridbot.check_boat(field, program).voyage
        cable.driven.clear()
        run = board.run_boat(program, field)
        assert (run.outcome, run.steps, run.radar) == (judged.outcome, judged.steps, judged.radar)
        assert run.position == end_of(cable.driven[: run.steps])
        if run.outcome in ("hit", "lost"):
            assert (run.seconds, run.commands_done + 1) == (judged.seconds, judged.command)
        outcomes.add(run.outcome)
    assert outcomes == {"arrived", "short", "hit", "lost", "stopped"}


def test_a_hit_cuts_the_motors_at_its_instant(cable):
    program = [BoatCommand("E", 3, 0)]
    field = next(
        field
        for field in (gridbot.Field([gridbot.Radar(3, 3, x, 0)]) for x in range(1, 7))
        if gridbot.check_boat(field, program).seconds % 1
    )
    run = cable.connect(speed=1).run_boat(program, field)
    assert (run.outcome, run.position_known) == ("hit", False)
    assert cable.cut_at - cable.begun[0][0] == pytest.approx(run.seconds * 1000, abs=1)


@pytest.mark.parametrize("start_ms", [0, 2**30 - 9000])
def test_steps_keep_a_fixed_schedule_even_across_the_wrap_of_the_ticks(tmp_path, start_ms):
    cable = Cable(tmp_path, start_ms=start_ms)
    cable.connect(speed=30).run_boat(to_and_fro(600))
    first = cable.begun[0][0]
    assert [time - first for time, _ in cable.begun] == [n * 33_333 // 1000 for n in range(600)]


def test_a_streamed_program_never_waits_at_50_cells_a_second(tmp_path):
    cable = Cable(tmp_path, baud=115_200, delay_ms=20)
    program = wander(500, seed=1, longest=1)
    assert cable.connect(speed=50).run_boat(program).outcome == "arrived"
    assert cable.driven == moves_of(program)
    assert set(gaps(cable)) == {20}


def test_a_hold_stops_on_a_cell_and_freezes_the_radars(cable):
    _, _, seconds, _, field = max(cases("ordinary")[:38], key=lambda case: case[2])
    program = gridbot.plan_boat(field).commands
    board, held = cable.connect(speed=100), []

    def watch(progress):
        if progress.state == "running" and progress.steps >= 30 and not held:
            board.hold()
        elif progress.state == "held":
            held.append(progress)
            assert progress.on_cell and not cable.motors_on
            if len(held) == 35:
                board.resume()

    run = board.run_boat(program, field, watch=watch)
    assert (run.outcome, run.steps) == ("arrived", seconds)
    assert len(set(held)) == 1
    assert sorted(gaps(cable))[:-1] == [10] * (seconds - 2), "no rush to catch up after the hold"
    assert max(gaps(cable)) > 600


def test_a_stop_cuts_the_motors_in_the_pass_that_reads_it(cable):
    board, asked = cable.connect(speed=1), []

    def watch(progress):
        if progress.steps == 2 and not asked:
            asked.append(cable.now())
            board.stop()

    run = board.run_boat(BEST, watch=watch)
    assert cable.cut_at - asked[0] == 1
    assert (run.outcome, run.position, run.position_known) == ("stopped", (0, 2), False)
    assert board.position is None
    with pytest.raises(gridbot.BoardError, match=r"cannot resume.*position is unknown"):
        cable.connect().run_boat(BEST, resume=True)


def test_any_press_of_the_button_is_a_stop_and_its_bounce_starts_nothing(cable):
    board = cable.connect(speed=1)
    board.store_boat(BEST)
    cable.after(2500, cable.press)
    pressed_at = cable.now() + 2501
    run = board.run_boat(BEST)
    assert (run.outcome, cable.cut_at) == ("stopped", pressed_at)
    assert "button" in run.reason
    cable.wait(5000)
    assert len(cable.begun) == 3


def test_without_its_host_the_robot_halts_on_a_cell_and_resumes_exactly(cable):
    program = wander(100, seed=2)
    cable.after(3000, cable.unplug)
    with pytest.raises(RunError, match="gone away") as caught, cable.connect(speed=10) as board:
        board.run_boat(program)
    unplugged = cable.now()
    assert not caught.value.result.position_known
    cable.wait(4000)
    assert not cable.motors_on and cable.cut_at is None
    assert cable.begun[-1][0] <= unplugged + HEARTBEAT_MS

    board = cable.connect()
    assert board.status()[:2] == ("held", end_of(cable.driven))
    cable.wait(500)
    assert not cable.motors_on, "a look at the status must not set it going"
    with pytest.raises(gridbot.BoardError, match="another program or field"):
        board.run_boat(BEST, resume=True)
    assert board.run_boat(program, resume=True).outcome == "arrived"
    assert cable.driven == moves_of(program)


def test_a_host_that_cannot_hear_the_board_does_not_keep_it_moving(cable):
    cable.after(1000, lambda: setattr(cable.to_host, "filter", lambda data: b""))
    with pytest.raises(RunError, match="no valid reply"):
        cable.connect(speed=10).run_boat(BEST)
    assert cable.begun[-1][0] <= 1100 + HEARTBEAT_MS


def test_a_restart_is_told_from_a_gap_and_no_move_is_replayed(cable):
    cable.after(1000, cable.restart)
    with pytest.raises(RunError, match=r"restarted(.|\n)*cannot be resumed") as caught:
        cable.connect(speed=10).run_boat(BEST)
    assert caught.value.result.position == (0, 9)
    assert len(cable.begun) == 10
    with pytest.raises(gridbot.BoardError, match="restarted"):
        cable.connect().run_boat(BEST, resume=True)


def test_a_ctrl_c_in_the_middle_of_a_request_still_gives_the_position(cable, monkeypatch):
    firmware, poll = cable.firmware, cable.firmware.verbs["poll"]
    tick = firmware.tick

    def interrupted_once(words):
        firmware.verbs["poll"] = poll
        raise KeyboardInterrupt

    def served():
        try:
            tick()
        except KeyboardInterrupt:
            firmware.stop("interrupt")

    monkeypatch.setattr(firmware, "tick", served)
    cable.after(2500, lambda: firmware.verbs.update(poll=interrupted_once))
    with pytest.raises(RunError, match="0x03") as caught:
        cable.connect(speed=1).run_boat(BEST)
    assert caught.value.result.position == (0, 2)


def test_a_stop_as_the_robot_rolls_over_a_cell_leaves_its_position_unknown(cable):
    board = cable.connect()
    drive = cable.robot.drive
    board.go("N")
    drive.rolling, drive.stop = True, lambda: None
    board.go("N")
    cable.firmware.stop("interrupt")
    assert not board.status().on_cell


def test_on_a_straight_no_pass_looks_at_more_than_a_few_radars(cable, monkeypatch):
    looks, touches = Counter(), gridbot.Radar.touches
    monkeypatch.setattr(
        gridbot.Radar, "touches", lambda *args: looks.update([cable.now()]) or touches(*args)
    )
    field = gridbot.Field([gridbot.Radar(20, 20, 21, 21)] * 200)
    assert cable.connect(speed=20).run_boat(BEST, field).outcome == "arrived"
    assert sorted(looks.values())[-3:] == [8, 200, 200], "all at once only at rest, for a turn"


def test_a_blocked_step_ends_a_program_but_not_plain_driving(cable):
    board = cable.connect()
    cable.block_move = 3
    run = board.run_boat(BEST)
    assert (run.outcome, run.position, run.position_known) == ("blocked", (0, 2), True)
    cable.block_move = 5
    assert (board.go("W", 5), board.position) == (False, (-1, 0))
    assert (board.go("S", 2), board.position) == (True, (-1, -2))


def test_junk_and_echoes_neither_move_the_robot_nor_upset_a_run(cable):
    junk = b"AT\r\nATE0 V1\r\nets Jun  8 2016 rst:0x1\r\nN 5\r\nstart\r\n\xff\xfe\x00"
    cable.to_board.put(junk, 0)
    cable.wait(100)
    assert (cable.begun, cable.to_host.carried) == ([], b"")

    def echo(lane):
        def relay(data):
            if data.startswith(b"#>") == (lane is cable.to_host):
                cable.after(1, lambda: lane.put(junk + data, cable.now()))
            return data

        return lambda data: data if data.startswith(junk) else relay(data)

    cable.to_board.filter, cable.to_host.filter = echo(cable.to_host), echo(cable.to_board)
    assert cable.connect(speed=100).run_boat(BEST).outcome == "arrived"
    assert cable.driven == moves_of(BEST)
    assert b"#<" in cable.to_board.carried and b"#>" in cable.to_host.carried


WORDS = """
boat sapper free new add queue end first next 0 1 -1 7 99999999999 x
N3 N0,39 E, N-1 1,1 3,3,1,1 0,0,9,9 , - 1e9
"""
words = st.sampled_from(WORDS.split())


@settings(max_examples=60)
@given(st.data())
def test_a_sound_frame_with_senseless_content_is_refused(tmp_path_factory, data):
    cable = Cable(tmp_path_factory.getbasetemp() / "senseless")
    board = cable.connect()
    board.request("new boat 2 0 0 x")
    verbs = st.sampled_from([*cable.firmware.verbs, "", "nonsense"])
    for verb, rest in data.draw(
        st.lists(st.tuples(verbs, st.lists(words, max_size=6)), max_size=9)
    ):
        try:
            board.request(" ".join([verb, *rest]))
        except RefusedError as refusal:
            assert "refused a request" not in str(refusal), "every refusal has its own message"
    board.stop()
    assert board.run_boat(BEST).outcome == "arrived"


def test_an_event_that_the_state_does_not_allow_is_refused_and_changes_nothing(cable):
    board = cable.connect()
    for request in ("new free -1 0 0 x", "start", "hold", "hold"):
        board.request(request)
    with pytest.raises(gridbot.BoardError, match="started already"):
        board.request("start")
    assert board.status().state == "held"


def test_radars_cleared_for_one_step_are_checked_again_for_another():
    """After a blocked move, the same second of the radars' clock is spent on another way."""
    game = BoatGame()
    game.add(["6,5,6,5"])
    assert not game.look_ahead(1, (5, 5), "N")
    assert game.wreck(1, (5, 5), "N") is None
    assert game.wreck(1, (5, 5), "E").outcome == "hit"
