"""The emulator itself."""

import json
import math
import struct
import subprocess

import pytest

from support.emulator import booted, image, tools


def test_translated_code_does_what_the_librarys_core_does():
    done = subprocess.run(
        tools.node("check_core.mjs", "4000"), capture_output=True, check=True, timeout=120
    )
    result = json.loads(done.stdout)
    assert result["compared"] > 3900 and result["differences"] == []


def test_floats_agree_with_the_pcs():
    sums = "x + y, x - y, x * y, x / y, x // y, x % y, int(x), round(x), x < y, x >= y, -x, abs(x)"
    calls = "floor(x), ceil(x), sqrt(abs(x)), sin(y), atan2(x, y), exp(y), log(abs(x)), pow(3, y)"
    pairs = [(x, y) for x in (-5_000_000.0, -2.5, 0.375, 3.5, 1000.25) for y in (-4.0, 0.5, 2.0)]
    expression = f"[float(n) for x, y in {pairs} for n in ({sums}, {calls})]"
    with booted() as emu:
        printed = emu.python(f"from math import *\nprint({expression})")
    assert json.loads(printed) == pytest.approx(eval(expression, dict(vars(math))), rel=1e-5)


def test_doubles_agree_with_the_pcs():
    program = """
import machine, struct, time
print(struct.pack("d", -1.375).hex(), struct.unpack("d", b"\\0" * 6 + b"\\x0c\\x40")[0])
ticks = []
timer = machine.Timer(freq=62.5, callback=lambda _: ticks.append(time.ticks_us()))
time.sleep_ms(200)
timer.deinit()
print(round((ticks[10] - ticks[0]) / 10_000))
"""
    with booted() as emu:
        assert emu.python(program).split() == [struct.pack("d", -1.375).hex(), "3.5", "16"]


def test_machine_code_that_is_replaced_is_translated_again():
    program = """
import gc
for n in range(6):
    exec("@micropython.viper\\ndef f() -> int: return %d" % n)
    print(f(), end="")
    del f
    gc.collect()
"""
    with booted() as emu:
        assert emu.python(program) == "012345"


def test_the_psram_costs_what_the_manual_says():
    if image().chip != "RP2350":
        pytest.skip("only the XRP has PSRAM")
    program = """
import time
a, b = bytearray(1 << 20), bytearray(1 << 20)
start = time.ticks_us()
a[:] = b
print(time.ticks_diff(time.ticks_us(), start))
"""
    with booted() as emu:
        cycles_a_line = int(emu.python(program)) * 150 / 2**17
    # Both lines are read, and one is written back. The copying itself takes the rest.
    assert 0 < cycles_a_line - (2 * 64 + 52) < 80
