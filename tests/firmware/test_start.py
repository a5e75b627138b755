"""From power-on to a serving board, on real MicroPython."""

import os
import select
import threading

import pytest

import gridbot
from gridbot._profiles import load_profile
from support.installing import needs_posix
from support.micropython_image import firmware_image
from support.usb import Usb

# Prints each change of a pin, and when the bulk of the firmware is first imported.
WATCHED_PINS = """
import builtins
class Pin(machine.Pin):
    def __init__(self, name, mode=-1, pull=-1, *, value=None):
        super().__init__(name, mode, pull, value=value)
        self.name = name
        if value is not None: print("pin", name, value)
    def value(self, level=None):
        if level is not None: print("pin", self.name, int(level))
        return super().value(level)
class Timer:
    PERIODIC = ONE_SHOT = 0
    def __init__(self, *_, **__): pass
    init = deinit = __init__
machine.Pin, machine.Timer = Pin, Timer
def watched(name, *rest, real=builtins.__import__):
    if name == "gridbot_firmware.loop": print("importing")
    return real(name, *rest)
builtins.__import__ = watched
"""


def boot_id(port):
    with gridbot.connect(port) as board:
        return board.info.boot_id


def pin_levels(output):
    lines = (line.split() for line in output.decode(errors="replace").splitlines())
    return {words[1]: int(words[2]) for words in lines if len(words) == 3 and words[0] == "pin"}


@pytest.fixture
def gantry(make_board):
    profile = load_profile("gantry").for_board()
    board = make_board(image=firmware_image(profile), setup=WATCHED_PINS)
    board.safe = {str(pin): level for pin, level in profile["motor_pins"]}
    return board


def test_each_boot_has_its_own_id(real_board):
    first = boot_id(real_board.port)
    assert boot_id(real_board.port) == first
    real_board.power_cycle()
    assert boot_id(real_board.port) != first


# Fragmentation strikes at some sizes and not at others, so one size would prove little.
# A word is twice as long here as on a Pico, so these are less than it has.
@pytest.mark.parametrize("heap", ["190K", "200K", "210K", "220K"])
def test_it_starts_from_source_in_a_picos_heap(make_board, heap):
    image = firmware_image(load_profile("28byj48").for_board(), compiled=False)
    board = make_board(image=image, setup=WATCHED_PINS, heap=heap)
    with gridbot.connect(board.port) as connected:
        assert connected.info.profile == "28byj48"
    assert b"MemoryError" not in board.output


def test_the_motor_pins_are_safe_before_the_rest_is_loaded(gantry):
    gantry.wait_for(b"importing")
    assert pin_levels(gantry.output.partition(b"importing")[0]).items() >= gantry.safe.items()


def test_ctrl_c_stops_the_motors_and_gives_the_repl(gantry):
    with gridbot.connect(gantry.port, at_start=True) as board:

        def interrupt_once_powered(_):
            powered = not pin_levels(gantry.output).items() >= gantry.safe.items()
            if powered and b"KeyboardInterrupt" not in gantry.output:
                gantry.interrupt()
                gantry.wait_for(b">>> ")
                levels.append(pin_levels(gantry.output))

        levels = []
        with pytest.raises(gridbot.BoardError):
            board.run_sapper([gridbot.SapperCommand("N", 3)], watch=interrupt_once_powered)
    assert levels[0].items() >= gantry.safe.items()
    assert gantry.mpremote("exec", "print(6 * 7)").split()[-1] == "42"


def test_after_ctrl_c_the_same_board_is_served_again(real_board):
    with gridbot.connect(real_board.port) as board:
        first = board.info.boot_id
        board.run_sapper([gridbot.SapperCommand("N", 3)])
    real_board.interrupt()
    real_board.wait_for(b">>> ")
    real_board.inject(b"gridbot()\r")
    with gridbot.connect(real_board.port) as board:
        assert (board.info.boot_id, board.status().position) == (first, (0, 3))


@pytest.fixture
def radio():
    """Two pseudo-terminals, joined: the path of the board's end, and of the PC's."""
    needs_posix("a pseudo-terminal")
    import tty

    (left, board_end), (right, pc_end) = os.openpty(), os.openpty()
    tty.setraw(board_end)
    tty.setraw(pc_end)
    done = threading.Event()

    def relay():
        while not done.is_set():
            for source in select.select([left, right], [], [], 0.05)[0]:
                os.write(left if source == right else right, os.read(source, 4096))

    thread = threading.Thread(target=relay)
    thread.start()
    yield os.ttyname(board_end), os.ttyname(pc_end)
    done.set()
    thread.join()
    for end in (left, right, board_end, pc_end):
        os.close(end)


@pytest.mark.thorough
def test_a_link_on_a_uart_leaves_usb_free_for_flashing(make_board, radio, tmp_path, monkeypatch):
    Usb(monkeypatch, tmp_path)
    setup = f"""
line = open({radio[0]!r}, "r+b")
def uart(number, baudrate, tx, rx):
    print("uart", number, baudrate)
    return line
machine.UART = uart
"""
    board = make_board(image=firmware_image(), setup=setup)
    profile = tmp_path / "radio.toml"
    profile.write_text('extends = "pico"\n[uart]\nid = 1\ntx = 4\nrx = 5\nbaud = 9600\n')
    gridbot.flash(board.port, board=profile)
    with gridbot.connect(radio[1]) as connected:
        board.inject(b"left unread, this would hide a Ctrl-C")
        assert connected.info.profile == "radio"
        assert connected.go("E", 2)
    assert b"uart 1 9600" in board.output

    assert gridbot.flash(board.port, board="pico").profile == "pico"
    assert b"left unread" not in board.output  # the REPL would have echoed it
