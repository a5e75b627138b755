"""A board has one robot and one jury, and a calibration motion ends as a run does."""

import threading

import pytest

import gridbot
from gridbot import BoardError, Calibrator, GridbotError
from support.rig_cable import RigCable, motors_are_safe, profile


def test_a_second_thread_is_told_why_it_cannot_move_and_the_first_goes_on(cable):
    board, errors = cable.connect(speed=10), []

    def intrude():
        for act in (lambda: board.go("E"), lambda: board.run_sapper([("E", 1)])):
            with pytest.raises(BoardError) as caught:
                act()
            errors.append(str(caught.value))

    def watch(progress):
        if progress.steps and not errors:
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join(30)

    assert board.go("N", 3, watch=watch)
    assert ["another thread" in error for error in errors] == [True, True]
    assert cable.driven == list("NNN")


def test_the_end_of_the_with_during_the_question_keeps_the_robot_still(cable):
    cable.make_physical()
    board = gridbot.connect(cable, tell=print, ask=lambda question: board.close() or True)
    with pytest.raises(BoardError, match="closed"):
        board.go("N")
    assert not cable.begun


def test_a_second_game_of_chips_ends_the_first_with_an_error_and_no_verdict(cable):
    board = cable.connect()
    first = gridbot.ChipsGame(3, chips=((1, 1), (3, 3)), board=board)
    second = gridbot.ChipsGame(3, chips=((2, 1), (2, 3)), board=board)
    for act in (lambda: first.move(1, "U"), lambda: first.answer((1, 1), (3, 3))):
        with pytest.raises(BoardError, match="another was started"):
            act()
    assert not first.transcript.verdict
    assert gridbot.solve_chips(second).verdict == "Accepted"


def test_a_game_of_chips_does_not_go_on_after_a_move_whose_reply_was_lost(cable):
    game = gridbot.ChipsGame(3, chips=((2, 2), (3, 3)), board=cable.connect())
    cable.to_host.filter = lambda data: b""
    with pytest.raises(BoardError):
        game.move(1, "L")
    cable.to_host.filter = bytes
    with pytest.raises(BoardError, match="the chip may have moved"):
        game.move(1, "L")
    assert not game.transcript.moves


@pytest.fixture
def xrp(tmp_path):
    cable = RigCable(profile("xrp"), tmp_path)
    cable.stands = lambda: motors_are_safe(cable.rig, profile("xrp"))
    return cable


def after_100_mm(cable, action):
    def each_pass():
        if cable.rig.pose[1] > 100:
            cable.each_pass = None
            action()

    cable.each_pass = each_pass


@pytest.mark.parametrize("how", [SystemExit, ZeroDivisionError, "stop", "hold", "close"])
def test_nothing_outlives_a_calibration_motion(xrp, how):
    board = xrp.connect()

    def act():
        if not isinstance(how, str):
            raise how
        getattr(board, how)()

    after_100_mm(xrp, act)
    with pytest.raises(GridbotError if isinstance(how, str) else how):
        Calibrator(board).drive_straight()
    xrp.wait(20)
    assert xrp.stands() and xrp.rig.pose[1] < 130


def test_a_new_host_ends_a_calibration_motion(xrp):
    xrp.connect().request("test straight 1000")
    assert not xrp.stands()
    assert xrp.connect().status().state == "stopped"
    assert xrp.stands()


def test_after_a_calibration_motion_no_position_is_trusted(xrp):
    program, board = [("N", 5)], xrp.connect()
    board.go("N")
    Calibrator(board, 50).drive_straight()
    assert (board.position, xrp.connect().status().on_cell) == (None, False)
    with pytest.raises(BoardError, match=r"cannot resume.*calibration"):
        xrp.connect().run_sapper(program, resume=True)


def test_a_game_of_chips_may_come_between_two_moves(cable):
    board = cable.connect()
    board.go("N")
    assert gridbot.solve_chips(gridbot.ChipsGame(3, board=board)).verdict == "Accepted"
    assert (board.go("N"), board.position) == (True, (0, 2))


def test_a_hold_by_a_script_that_never_moved_ends_with_it(cable):
    def watch(progress):
        assert progress.state != "held"

    board = cable.connect()
    assert board.run_script("import gridbot\ngridbot.connect().hold()").outcome == "finished"
    assert board.go("N", watch=watch)
