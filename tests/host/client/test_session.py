"""The session with no I/O, the transports under it, and what a bug report needs."""

import logging
import subprocess
import sys

import pytest

import gridbot
from gridbot._client.errors import NoAnswerError, SilenceError
from gridbot._client.session import Request, Session, State
from gridbot_core.protocol import frame
from support.cable import Cable, physical_cable
from support.cli import EXAMPLES, host
from support.installing import needs_posix
from support.programs import moves_of, ramble, wander
from support.served import served

GREETING = f"ok 2 {gridbot.__version__} boot"


def answer(session, reply, now=0):
    """Reply to the frame that the session sends now, and return that frame's request."""
    name, sequence, body = frame.decode(session.outgoing(now).splitlines()[-1])
    session.receive(frame.encode(frame.TO_HOST, name, sequence, reply), now)
    return body


@pytest.fixture
def session():
    session = Session("port")
    session.submit(Request("about"))
    assert answer(session, f"{GREETING} supports=gyro,wifi") == "hello 2"
    answer(session, "ok")
    return session


def test_requests_are_served_in_order_and_one_that_is_given_up_is_not_sent(session):
    first, second, third = (session.submit(Request(text)) for text in ("a", "b", "c"))
    second.cancelled = True
    assert [answer(session, "ok 1"), answer(session, "ok 3")] == ["a", "c"]
    assert (first.outcome, third.outcome, session.state) == (["1"], ["3"], State.IDLE)
    assert session.greeting.features == ["gyro", "wifi"]


def test_what_would_set_the_robot_going_gives_way_to_a_hold_or_a_stop(session):
    token = session.stop_token
    session.submit(Request("resume", token=token))
    session.control("hold")
    assert [answer(session, "ok") for _ in range(2)] == ["hold", "hold"]
    session.submit(Request("start", token=token))
    session.control("stop")
    session.submit(Request("start", token=session.stop_token))
    assert [answer(session, "ok") for _ in range(3)] == ["stop", "stop", "start"]


@pytest.mark.parametrize(
    ("report_due", "error", "earliest", "latest"),
    [
        (None, NoAnswerError, 5000, 5010),
        (0, SilenceError, 1000, 4000),
        (10**9, SilenceError, 6000, 7500),
    ],
)
def test_with_no_reply_the_session_lapses_and_wakes_nothing(
    session, report_due, error, earliest, latest
):
    poll, resume = session.submit(Request("poll", report_due)), session.control("resume")
    for now in range(0, 20_000, 10):
        session.outgoing(now)
        session.receive(b"", now)
        if poll.outcome:
            break
    assert isinstance(poll.outcome, error) and earliest <= now <= latest
    assert (resume.outcome, session.outgoing(now)) == (poll.outcome, b"")
    session.submit(Request("poll"))
    assert answer(session, GREETING, now).startswith("hello")


def test_a_feature_that_the_board_lacks_is_refused_by_name(cable):
    board = cable.connect()
    board.require("sapper")
    with pytest.raises(gridbot.BoardError, match=r"does not support 'sensors'"):
        board.require("sensors")


def test_the_stop_frame_stops_the_robot_whenever_it_is_written(cable):
    board = cable.connect(speed=1)
    cable.after(1500, lambda: cable.write(board.stop_frame()))
    assert board.run_sapper([("N", 9)]).outcome == "stopped"


def test_callbacks_take_the_place_of_the_terminal(tmp_path, capsys):
    cable, told, answers = physical_cable(tmp_path), [], [True, False]
    board = gridbot.connect(cable, tell=told.append, ask=lambda question: answers.pop())
    with pytest.raises(gridbot.InputError, match="has not moved"):
        board.go("E", 2)
    assert board.go("E", 2) and cable.driven == ["E", "E"]
    assert ["200 mm right" in text for text in told] == [True, True]
    assert capsys.readouterr() == ("", "")


def test_the_library_works_without_threads_or_the_libraries_that_a_browser_lacks():
    script = """
import sys, threading
for name in ("serial", "psutil", "click", "mpremote", "termios", "socket", "subprocess"):
    sys.modules[name] = None
def refuse(thread): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
import gridbot
field = gridbot.read_field("BOAT.DAT")
plan = gridbot.plan_boat(field)
with gridbot.connect("sim") as board:
    run = board.run_boat(plan, field)
    done = gridbot.rescue(board, "input.txt", mines=[(-2, 1)])
    game = gridbot.solve_chips(gridbot.ChipsGame(5, board=board))
assert "<svg" in gridbot.draw_boat(field, plan, run=run).svg()
print(run.outcome, done.second.position, game.verdict)
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=EXAMPLES,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert done.stdout == "arrived (-2, 2) Accepted\n", done.stderr


def test_frames_are_logged_with_what_is_not_printable_escaped(cable, caplog):
    cable.to_host.put(b"\x1b[2Jboot\r\n", 0)
    with caplog.at_level(logging.DEBUG, "gridbot.frames"):
        cable.connect()
    assert [" sent #>" in line for line in caplog.messages] == [True, False, False, True, False]
    assert caplog.messages[1] == r"Cable read \x1b[2Jboot"


def test_baud_sets_the_port_and_log_frames_records_the_link(tmp_path):
    needs_posix("a pseudo-terminal")
    import termios

    with served() as sim, open(sim.port) as port:
        for command in (["status"], ["jog", "N"], ["solve", "chips", "-n", 2]):
            for baud in (9600, 57600):
                flags = "--port", sim.port, "--baud", baud, "--log-frames", tmp_path / "frames"
                assert host(*command, *flags).returncode == 0
                assert termios.tcgetattr(port)[5] == getattr(termios, f"B{baud}")
    frames = (tmp_path / "frames").read_text()
    assert (frames.count(" hello 2") >= 6, " queue N1*" in frames) == (True, True)


def test_runs_and_logs_are_exact_at_9600_baud(tmp_path):
    cable, program = Cable(tmp_path, baud=9600), wander(100, seed=1)
    board = cable.connect(speed=50)
    assert board.run_boat(program).outcome == "arrived"
    assert cable.driven == moves_of(program)
    board.store_sapper(ramble(100, seed=2))
    cable.wait(2100)
    cable.press()
    cable.wait(3200 + 20 * len(moves_of(ramble(100, seed=2))))
    assert board.log().reports == ramble(100, seed=2)


def test_frames_are_never_added_to_a_file_of_another_kind(tmp_path):
    program = tmp_path / "input.txt"
    program.write_text("1\nN 1\n")
    done = host("run", "sapper", program, "--port", "sim", "--log-frames", program)
    assert (done.returncode, program.read_text()) == (2, "1\nN 1\n")
