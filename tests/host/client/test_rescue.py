"""The rescue: a dead line is no mine, and a stop ends all of it."""

import io
import os
import signal

import pytest

import gridbot
from gridbot._cli import rescue as rescue_command
from gridbot._games.sapper.formats import sapper_text
from support.cable import Cable, physical_cable, plug_in
from support.cli import EXAMPLES, command, host, invoke
from support.installing import needs_posix
from support.programs import ramble
from support.rig_cable import RigCable, profile

FILE = str(EXAMPLES / "input.txt")
PROGRAM = gridbot.read_sapper_program(FILE)
MINES = [(-2, 1)]


def cut_line(cable, after_ms, for_ms):
    cable.after(after_ms, lambda: setattr(cable.to_board, "filter", lambda data: b""))
    cable.after(after_ms + for_ms, lambda: setattr(cable.to_board, "filter", bytes))


def test_without_a_mine_there_is_no_rescue(cable):
    done = gridbot.rescue(cable.connect(), PROGRAM)
    assert (done.first.outcome, done.plan, done.second) == ("arrived", None, None)


def test_a_physical_robot_may_be_unplugged_while_it_is_carried_back(tmp_path, monkeypatch):
    cable, events = physical_cable(tmp_path), []
    plug_in(monkeypatch, port=cable)
    cable.close = lambda: events.append("closed")

    def ask(question):
        events.append("asked")
        cable.unplug()
        cable.restart()
        cable.make_physical()
        return True

    board = gridbot.connect("port", at_start=True, ask=ask, tell=lambda text: None)
    done = gridbot.rescue(board, PROGRAM, mines=MINES, planned=lambda *_: events.append("planned"))
    assert events == ["planned", "closed", "asked"]
    assert (done.second.outcome, done.second.position) == ("arrived", done.first.position)


@pytest.mark.parametrize("flags", [[], ["--rescue"], ["--rescue-port", "sim"]])
@pytest.mark.parametrize("dead_ms", [3000, 60_000])
def test_a_dead_line_is_never_reported_as_a_mine(cable, monkeypatch, flags, dead_ms):
    plug_in(monkeypatch, port=cable)
    cut_line(cable, 500, dead_ms)
    code, facts, said = command("run", "sapper", FILE, "--port", "port", "--speed", 10, *flags)
    assert (code, facts["outcome"], facts["position_known"]) == (4, "stopped", False)
    assert "the link failed" in facts["error"]
    assert "rescue" not in facts and "went silent" not in said


@pytest.mark.parametrize("answer", ["y\n", "n\n", ""])
def test_a_robot_that_never_answers_again_is_rescued_only_on_a_persons_word(
    tmp_path, monkeypatch, capsys, answer
):
    cable = physical_cable(tmp_path)
    cut_line(cable, 500, 60_000)
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    board, second = gridbot.connect(cable, speed=10, at_start=True), Cable(tmp_path)
    if answer == "y\n":
        assert gridbot.rescue(board, PROGRAM, rescuer=second.connect()).second.position == (-4, 0)
    else:
        with pytest.raises(gridbot.RunError, match="no rescue was sent") as caught:
            gridbot.rescue(board, PROGRAM, rescuer=second.connect())
        assert (caught.value.result.outcome, second.begun) == ("stopped", [])
    assert "Has it met a mine?" in capsys.readouterr().err


def test_a_mine_is_noticed_within_8_s_on_the_longest_leg(tmp_path):
    cable, muted_at = RigCable(profile("hbridge-timed"), tmp_path), []
    board = cable.connect()
    cable.each_pass = lambda: cable._firmware._link.muted and muted_at.append(cable.now())
    done = gridbot.rescue(board, [("W", 2), ("N", 19)], mines=MINES, send=False)
    assert done.plan.target == (-2, 0)
    assert cable.now() - muted_at[0] <= 8000


@pytest.mark.parametrize("who", ["first", "second"])
def test_after_a_stop_at_any_moment_neither_robot_moves(tmp_path, who):
    """The stop comes at each read of either cable in turn, until the rescue has ended sooner."""
    endings = set()
    for moment in (*range(1, 30), *range(30, 400, 9)):
        cables, reads, moves = [Cable(tmp_path), Cable(tmp_path)], [], []
        first, second = (cable.connect() for cable in cables)

        def read(cable, board=first if who == "first" else second, state=(cables, reads, moves)):
            cables, reads, moves = state
            reads.append(cable)
            if len(reads) == moment:  # noqa: B023 - it is called within this round
                board.stop()
                moves.append(len(cables[1].begun))
            return Cable.read(cable)

        for cable in cables:
            cable.read = lambda cable=cable, read=read: read(cable)
        done = gridbot.rescue(first, PROGRAM, mines=MINES, rescuer=second)
        if moves:
            endings.add((done.first.outcome, done.second and done.second.outcome))
            assert len(cables[1].begun) == 0 or moves[0] > 0
    assert {("stopped", None), ("silent", None)} <= endings


def test_a_stop_of_the_first_board_while_the_second_is_opened_counts(cable, tmp_path):
    first, other = cable.connect(), Cable(tmp_path)

    def open_second():
        first.stop()
        return other.connect()

    done = gridbot.rescue(first, PROGRAM, mines=MINES, rescuer=open_second)
    assert (done.second.outcome, other.begun) == ("stopped", [])


def test_the_end_of_the_first_boards_with_keeps_the_second_robot_at_home(cable, tmp_path):
    first, other = cable.connect(), Cable(tmp_path)
    done = gridbot.rescue(
        first, PROGRAM, mines=MINES, rescuer=other.connect(), planned=lambda *_: first.close()
    )
    assert (done.second, other.begun) == (None, [])


def test_after_a_no_the_robot_can_be_carried_back_again(tmp_path, monkeypatch):
    plug_in(monkeypatch, port=physical_cable(tmp_path))
    answers = [False, True]
    board = gridbot.connect("port", ask=lambda _: answers.pop(0), tell=lambda text: None)
    with pytest.raises(gridbot.InputError, match="has not moved"):
        board.carry_back()
    with pytest.raises(gridbot.BoardError, match=r"once carry_back\(\) has succeeded"):
        board.status()
    board.carry_back()
    assert board.go("N")


def test_a_stop_while_the_robot_is_carried_back_is_taken_and_kept(tmp_path, monkeypatch):
    cable = physical_cable(tmp_path)
    plug_in(monkeypatch, port=cable)

    def ask(question):
        cable.begun.clear()
        board.stop()
        return True

    board = gridbot.connect("port", at_start=True, ask=ask, tell=lambda text: None)
    done = gridbot.rescue(board, PROGRAM, mines=MINES)
    assert (done.second.outcome, cable.begun) == ("stopped", [])


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_a_yes_is_understood_as_any_shell_pipes_it(tmp_path, monkeypatch, encoding):
    plug_in(monkeypatch, port=physical_cable(tmp_path))
    invoke("jog", "N", "--port", "port", stdin="yes".encode(encoding), exit_code=0)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("greeting", [1, 2, 3])
def test_a_signal_during_any_greeting_ends_the_command(tmp_path, monkeypatch, name, greeting):
    needs_posix("signals")
    first, second, greetings = Cable(tmp_path), Cable(tmp_path), []
    plug_in(monkeypatch, port=first, sim=second)

    def spy(data):
        if b"hello" in data:
            greetings.append(data)
            if len(greetings) == greeting:
                signal.raise_signal(getattr(signal, name))
        return data

    first.to_board.filter = second.to_board.filter = spy
    flags = "--port", "port", "--mine", "-2,1", "--rescue-port", "sim"
    code, facts, _ = command("run", "sapper", FILE, *flags)
    assert (code, second.begun) == (130 if name == "SIGINT" else 4, [])
    assert greeting == 1 or facts["position"] == [-2, 2]


def test_the_reports_file_is_whole_after_each_report_and_seldom_rewritten(tmp_path, monkeypatch):
    program, path, written = ramble(1200, seed=1), tmp_path / "reports", []
    write_whole = rescue_command.write_whole
    monkeypatch.setattr(
        rescue_command, "write_whole", lambda *args: (written.append(args[1]), write_whole(*args))
    )
    reports = rescue_command.ReportsFile(str(path), program)
    for count in (0, 0, *range(1201)):
        reports.save(count)
        if count < 120 or count > 990:
            assert path.read_text() == sapper_text(program[:count])
    assert [text.split()[0] for text in written] == ["0", "10", "100", "1000"]


def test_a_pipe_gets_the_reports_once():
    needs_posix("/dev/stdout")
    done = host("run", "sapper", FILE, "--port", "sim", "--reports", "/dev/stdout")
    assert done.stdout == sapper_text(PROGRAM)


@pytest.mark.parametrize(
    ("args", "outcome", "position"),
    [
        (["run", "sapper", FILE, "--reports"], "stopped", [-4, 0]),
        (["run", "sapper", FILE, "--picture"], "arrived", [-2, -1]),
        (["run", "sapper", FILE, "--mine", "-2,1", "--rescue", "--picture"], "arrived", [-2, 2]),
        (["plan", "sapper", FILE, "--picture"], "arrived", [-2, -1]),
        (["run", "boat", EXAMPLES / "BOAT.SOL", "--picture"], "arrived", [39, 39]),
    ],
)
def test_a_file_that_cannot_be_written_does_not_hide_the_outcome(
    cable, tmp_path, monkeypatch, args, outcome, position
):
    folder = tmp_path / "stick"
    folder.mkdir()
    plug_in(monkeypatch, port=cable)
    cable.after(50, lambda: folder.rename(tmp_path / "pulled out"))
    code, facts, said = command(*args, folder / "out.svg", "--port", "port", "--speed", 50)
    assert (code, facts["outcome"], facts["position"]) == (2, outcome, position)
    assert "cannot write" in facts["error"] and facts["reason"] in said


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(("flags", "outcome"), [([], "arrived"), (["--mine", "-2,1"], "silent")])
def test_a_full_device_for_the_reports_does_not_hide_the_outcome(
    cable, monkeypatch, flags, outcome
):
    needs_posix("/dev/full")
    plug_in(monkeypatch, port=cable)
    flags = [*flags, "--port", "port", "--reports", "/dev/full"]
    code, facts, _ = command("run", "sapper", FILE, *flags)
    assert (code, facts["outcome"]) == (2, outcome)


def test_a_dead_line_to_a_rescuing_robot_is_no_mine_either(cable, monkeypatch):
    plug_in(monkeypatch, port=cable)
    cut_line(cable, 300, 3000)
    code, facts, _ = command("plan", "sapper", FILE, "--send", "port", "--speed", 10)
    assert (code, facts["outcome"]) == (4, "stopped")
