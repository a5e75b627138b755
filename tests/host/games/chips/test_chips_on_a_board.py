"""The board's jury on real MicroPython, over a serial port."""

import pytest
import serial

import gridbot
from gridbot_core.rules.chips import placement_text, seeded_placement
from gridbot_core.rules.chips_solver import solve
from support.cli import HOST, host, host_json


def test_the_solver_beats_the_board_at_its_worst_placement(real_board):
    facts = host_json("solve", "chips", "--port", real_board.port, "-n", 50, "--chips", "1,49,1,50")
    assert (facts["verdict"], facts["moves"]) == ("Accepted", 149)
    assert facts["answer"] == facts["chips"] == [[1, 49], [1, 50]]


def test_a_frame_sent_twice_moves_a_chip_once(real_board):
    with gridbot.connect(real_board.port) as board:
        real_board.to_board = lambda data: data + data
        played = gridbot.solve_chips(gridbot.ChipsGame(20, seed=5, board=board))
        assert played == gridbot.solve_chips(gridbot.ChipsGame(20, seed=5))
        assert played.chips == seeded_placement(20, 5)

        # The board counts the moves too: exactly 6n are answered.
        game = gridbot.ChipsGame(2, board=board)
        while not game.transcript.verdict:
            game.move(1, "L")
        assert (len(game.transcript.moves), game.transcript.verdict) == (12, "Wrong Answer")


def test_a_person_plays_the_simulated_board():
    flags = "--port", "sim", "-n", 2, "--chips", "1,1,2,2"
    done = host("play", "chips", *flags, stdin="1 u\n1 r\n1 1 1 2 2\n")
    assert done.stdout.startswith("2\n1\n0\nAccepted")


@pytest.mark.thorough
def test_a_program_is_judged_by_the_board(real_board):
    done = host("judge", "chips", "--port", real_board.port, "-n", 6, "--", *HOST, "solve", "chips")
    assert done.stdout.startswith("Accepted"), done.stderr


def test_a_serial_terminal_is_enough_to_play(real_board):
    with serial.Serial(real_board.port, timeout=30) as terminal:

        def send(line):
            terminal.write(f"{line}\r".encode())
            # On a loaded machine the line may sit long enough to be echoed.
            while (reply := terminal.readline().decode()).strip() == line:
                pass
            assert reply.endswith("\r\n")
            return reply.strip()

        terminal.write(b"AT+CGMI\r")
        assert send("chips 8") == "8"
        assert send("0 1 up").startswith("Presentation Error")
        found = solve(8, lambda chip, way: {"1": True, "0": False}[send(f"0 {chip} {way}")])
        assert send(f"1 {placement_text(found)}").startswith("Accepted")
