"""How much of a board's heap is free, at the moments that decide what fits."""

import gridbot
from support.emulator import trials
from support.emulator.process import PORT

_PRINT_FREE = "import gc; gc.collect(); print(gc.mem_free())"


def free_bytes(emu):
    free = int(emu.python(_PRINT_FREE))
    emu.serve()
    return free


def follow_lines(emu):
    """One cell north along a tape, after which the robot is put back."""
    trials.lay_lines(emu)
    with emu.connect(lines=True) as board:
        assert board.go("N")
    emu.carry_back()


def run_on_board(script):
    """Over USB, since the radio takes no code. Returns the result, and what was printed."""
    printed = []
    with gridbot.connect(PORT, at_start=True, force=True) as board:
        result = board.run_script(script, output=printed.append, on_board=True)
    return result, "".join(printed)


def free_for_a_script():
    """Once it has connected."""
    return int(run_on_board(trials.CONNECT + _PRINT_FREE)[1])
