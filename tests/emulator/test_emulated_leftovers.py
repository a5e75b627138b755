"""A script leaves no hardware running, and gridbot takes turns with a program that fills PIO."""

import pytest

import gridbot
from support.emulator import XRP, flashed
from support.scripted import printed_on_board

# As XRPLib does: 32 instructions in block 0, and a timer that waits for its state machine.
FILLS_PIO = """
import machine, rp2
@rp2.asm_pio()
def counter():
    for _ in range(32):
        push(noblock)
reader = rp2.StateMachine(0, counter)
reader.active(1)
timer = machine.Timer(-1, period=20, callback=lambda _: reader.get())
print("filled", reader.get())
"""
LEAVES_ALL = """
from machine import *
import rp2, time
Timer(-1, period=30, callback=lambda _: print("timer"))
Pin(17, Pin.IN, Pin.PULL_UP).irq(lambda _: print("pin"))
PWM(Pin(16), freq=1000, duty_u16=65535)
@rp2.asm_pio()
def idle():
    nop()
rp2.StateMachine(0, idle).active(1)
time.sleep_ms(100)
"""
LOOKS = """
import machine, rp2, time
for pull in (machine.Pin.PULL_UP, machine.Pin.PULL_DOWN) * 2:
    machine.Pin(17, machine.Pin.IN, pull)
    time.sleep_ms(50)
print(machine.Pin(16).value(), rp2.StateMachine(0).active())
"""


def assert_it_drives(emu, board):
    before = emu.world()["y"]
    assert board.go("N") and emu.world()["y"] - before == pytest.approx(150, abs=10)


def test_gridbot_and_a_program_that_fills_a_pio_block_take_turns():
    with flashed(XRP) as emu:
        assert emu.python("print('only a look')").strip() == "only a look"
        for _ in range(2):
            with emu.connect() as board:
                assert_it_drives(emu, board)
            assert emu.python(FILLS_PIO).strip() == "filled 0"
        assert emu.resets == 0


def test_timers_interrupts_pwm_and_state_machines_end_with_their_script():
    with flashed("pico") as emu, emu.connect(force=False) as board:
        assert "timer" in printed_on_board(board, LEAVES_ALL)
        assert printed_on_board(board, LOOKS) == "0 False\n"


def test_a_robot_keeps_its_state_machines_and_drives_after_a_script_has_had_its_pins():
    with flashed(XRP) as emu, emu.connect(force=False) as board:
        pins = [number for number, _ in emu.profile["motor_pins"]]
        printed_on_board(
            board, f"import machine\nfor n in {pins}: machine.PWM(machine.Pin(n), freq=50)"
        )
        with pytest.raises(gridbot.InputError, match="line 2: this robot uses state machine 0"):
            printed_on_board(board, "import rp2\nrp2.StateMachine(0)")
        assert_it_drives(emu, board)
        assert emu.resets == 0
