"""Pupils' programs on MicroPython's real build, which has a small stack and 32-bit floats."""

import io
from contextlib import redirect_stdout

import gridbot
from support.beginners import PROGRAMS, TRACING
from support.emulator import PORT, flashed, memory
from support.scripted import printed_on_board

# Each of these lands on a whole number or a half, or just misses one, for many of its terms.
CLOSE_CALLS = """
for total in (8, 40, 100):
    print([int(done / total * 100) for done in range(total)])
    print([round(done / total * 100) for done in range(total)])
print([int(mm * 0.7) for mm in range(0, 900, 10)], [mm for mm in range(99) if mm * 0.1 >= 3])
print([n for n in range(-50, 50) if n * 0.1 - n / 10 > 0])
print([(n * 1.1) // 11 for n in range(0, 99, 10)])
shares = [n / 100 * 100 for n in range(60)]
print([share < n for n, share in enumerate(shares)].count(True))
"""


def test_each_beginners_program_agrees_with_the_simulator_or_is_stopped(tmp_path):
    simulated = {}
    for name, program in PROGRAMS.items():
        (tmp_path / name).mkdir()
        simulated[name] = program.simulate(tmp_path / name)
    with flashed("pico", files=TRACING) as emu:

        def said():
            data = b"".join(data for _, way, data in emu.transcript if way == "<")
            emu.transcript.clear()
            return data

        for name, program in PROGRAMS.items():
            program.assert_it_meets_its_fate(tmp_path / name, PORT, said, simulated[name])
        assert emu.resets == 0


def test_a_formula_of_exact_numbers_is_decided_as_on_the_pc():
    with redirect_stdout(io.StringIO()) as printed:
        exec(CLOSE_CALLS, {})  # noqa: S102
    with flashed("pico"):
        result, on_the_board = memory.run_on_board(CLOSE_CALLS)
    assert on_the_board.splitlines() == printed.getvalue().splitlines(), result.traceback


def test_recursion_goes_as_deep_as_a_maze_has_cells():
    with flashed("pico") as emu, emu.connect(world=gridbot.World((0, 0), (7, 7))) as board:
        assert printed_on_board(board, PROGRAMS["recursive_explorer"].text) == "64 cells\n"
