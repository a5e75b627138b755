"""Scripts on MicroPython's real rp2 build, with its timers, its small stack and its heap."""

import contextlib

import pytest

import gridbot
from gridbot_core.limits import MAX_SCRIPT_BYTES
from gridbot_firmware.stack_margin import MARGIN_BYTES
from support import scripted
from support.emulator import PORT, XRP, flashed, image, memory, trials
from support.emulator.radio import flashed_with_wifi
from support.emulator.trials import CONNECT

SWALLOWS = """\
print("under way")
while True:
    try:
        while True:
            try:
                board.go("N", 50)
            except BaseException:
                time.sleep_ms(5)
    except BaseException:
        pass
"""
# `deep(n, work)` does the work from n calls deep, and `room` is the most that MicroPython allows.
# A function that is used as a value stays on the stack, however deep it goes.
DEEP = """\
def deep(calls, work):
    return deep(calls - 1, work) if calls > 2 else work()
def count(calls):
    try:
        return count(calls + 1)
    except RuntimeError:
        return calls
irq = __import__("mach" + "ine")  # An import that the PC sees would lead to a restart.
before = irq.disable_irq()  # A tick during the overflow would be MicroPython's last.
room = count(1)
irq.enable_irq(before)
on_the_stack = deep, count
"""


def run(emu, script, stop_after_ms=None):
    with emu.connect() as board:
        stops = [emu.now + stop_after_ms] if stop_after_ms else []

        def watch(progress):
            if stops and emu.now > stops[0]:
                stops.clear()
                board.stop()

        return scripted.run(board, script, watch=watch, on_board=True)


def assert_it_stands(emu):
    emu.run(500)
    before = emu.world()["y"]
    emu.run(300)
    assert emu.world()["y"] == pytest.approx(before, abs=0.5)


def test_every_ending_but_a_swallowed_interrupt_needs_no_restart():
    comment = "    # Add them up, unless the first is too large for it.\n"
    function = f"def f(a, b):\n{comment}    return a + b if a < 9 else b\n"
    longest = function * (MAX_SCRIPT_BYTES // len(function) - 1) + "print('long')"
    nested = "def f(n):\n    return f(n - 1) if n else board.go('N')\nprint(f(4))\nboard.oops"
    with flashed(XRP) as emu:
        resets = emu.resets
        result, printed = run(emu, CONNECT + nested)
        assert (result.outcome, result.position, printed) == ("failed", (0, 1), "True\n")
        assert emu.world()["y"] == pytest.approx(150, abs=10)
        assert run(emu, longest)[1] == "long\n"
        for endless in ("while True: pass", "import time; time.sleep(99)", "while True: print(1)"):
            result, _ = run(emu, endless, 600)
            assert result.outcome == "stopped"
            assert "line 1, in <module>\nKeyboardInterrupt" in result.traceback
        assert emu.resets == resets


@pytest.mark.xfail(
    XRP == "xrp",
    reason="collections of 8 MB leave the board deaf for longer than a host waits",
    raises=gridbot.RunError,
    strict=True,
)
def test_a_script_that_fills_the_heap_is_told_so_and_needs_no_restart():
    with flashed(XRP) as emu:
        assert "MemoryError" in run(emu, "a = []\nwhile True: a = [a, 1]")[0].traceback
        assert run(emu, "print('again')")[1] == "again\n" and emu.resets == 0


def test_one_script_after_another_has_room_on_a_small_heap_with_wifi(tmp_path):
    if XRP == "xrp":
        pytest.skip("an XRP's heap has room for any number of names")
    (tmp_path / "greedy.py").write_text("a = []\nwhile True: a.append(bytearray(64))")
    with flashed_with_wifi(XRP) as emu:
        for number in range(4):
            names = "".join(f"cell{number}_{each} = {each}\n" for each in range(120))
            result, _ = memory.run_on_board(CONNECT + names + "board.go('N')")
            assert (result.outcome, result.position) == ("finished", (0, 1)), result.traceback
        with gridbot.connect(PORT, at_start=True) as board:
            result = board.run_script("import greedy", on_board=True, folder=tmp_path)
        assert "too little free memory" in result.traceback
        assert memory.run_on_board("print('again')")[1] == "again\n" and emu.resets == 0


def test_a_script_drives_and_is_stopped_from_15_calls_deep_and_no_deeper_call_moves_it():
    with flashed(XRP) as emu:
        resets, calls = emu.resets, trials.script_depth(emu)
        assert calls >= 15
        emu.carry_back()
        shallower = """
for calls in range(room + 1, 0, -1):
    try:
        deep(calls, lambda: board.go("N"))
        break
    except RuntimeError as error:
        print(board.position, "has not moved" in str(error))
"""
        result, printed = run(emu, CONNECT + DEEP + shallower)
        assert (result.outcome, result.position) == ("finished", (0, 1))
        assert (
            printed.endswith("(0, 0) True\n") and printed.count("(0, 0)") == printed.count("\n") > 5
        )
        assert emu.world()["y"] == pytest.approx(150, abs=10)
        emu.carry_back()

        emu.transcript.clear()
        far = f"deep({calls}, board.way_is_free)\ndeep({calls}, lambda: board.go('N', 50))"
        result, _ = run(emu, CONNECT + DEEP + far, 5000)
        assert result.outcome == "stopped" and "told to stop" in result.reason
        assert_it_stands(emu)
        assert emu.world()["y"] > 100 and emu.resets == resets
        assert b"Error" not in b"".join(data for _, _, data in emu.transcript)


def test_a_stack_that_is_used_to_its_limit_overwrites_no_object():
    script = """
import gridbot_firmware.start as start
for calls in range(16, room + 2):
    try:
        deep(calls, lambda: board.go("N"))
    except RuntimeError:
        pass
print(id(start._loops[0].stack_margin))
"""
    with flashed(XRP) as emu:
        result, printed = run(emu, CONNECT + DEEP + script)
        assert result.outcome == "finished", result.traceback
        margin = int(printed)
        assert margin + 16 < emu.trace().lowest_sp < margin + 2 * MARGIN_BYTES


def test_a_script_sleeps_for_7_s_at_any_depth_and_then_drives():
    sleeps = """
for calls in (room - 13, 18, room - 3, room - 1, room):
    deep(calls, lambda: time.sleep(7))
print(board.go("N"))
"""
    with flashed(XRP) as emu:
        resets = emu.resets
        result, printed = run(emu, CONNECT + DEEP + sleeps)
        assert (result.outcome, result.position, printed) == ("finished", (0, 1), "True\n")
        assert emu.resets == resets


def test_a_script_whose_overflow_ends_all_callbacks_leaves_none_of_that_to_the_next():
    overflows = """
import time
schedule = __import__("micro" + "python").schedule
ran = [1]
while ran:
    count(1)
    ran.clear()
    try:
        schedule(ran.append, 1)
    except RuntimeError:
        pass
    time.sleep(0.001)
"""
    with flashed(XRP) as emu:
        assert run(emu, DEEP + overflows, stop_after_ms=20_000)[0].outcome == "finished"
        assert run(emu, "import time\ntime.sleep(7)")[0].outcome == "finished"


def test_a_script_that_is_too_deep_for_a_pass_is_still_ended_by_a_stop():
    with flashed(XRP) as emu:
        resets = emu.resets
        with emu.connect() as board:
            emu.send_later(trials.STOP_FRAME.encode(), 4000)
            result = board.run_script(
                CONNECT + DEEP + "deep(room - 6, lambda: time.sleep(99))", on_board=True
            )
        assert (result.outcome, result.position_known) == ("stopped", True)
        assert emu.resets == resets


def test_the_button_starts_and_stops_a_stored_script_that_swallows_everything():
    with flashed(XRP) as emu:
        with emu.connect() as board:
            board.store_script(CONNECT + SWALLOWS)
        resets = emu.resets
        emu.press_button(200)
        emu.run(6000)
        assert emu.world()["y"] > 20
        emu.press_button()
        assert_it_stands(emu)
        emu.run(1500)
        assert emu.resets == resets + 1
        emu.wait_until_idle()
        with emu.connect() as board:
            log = board.log()
        assert log.output == "under way\n" and "button was pressed" in log.result.reason


def test_at_the_repl_of_a_board_that_was_installed_as_source():
    with flashed(XRP, compiled=False) as emu:
        emu.run(200, b"\r\x03")
        emu.run(500, b"\r\x01\x04")  # the soft reset with which mpremote and Thonny begin
        emu.read_until(b"soft reboot")
        emu.read_until(b"CTRL-B to exit\r\n>")
        script = "print(board.go('N'), board.position)\nwhile True: time.sleep(1)"
        emu.run(0, (CONNECT + script).encode() + b"\x04")
        emu.read_until(b"True (0, 1)", 60_000)
        assert emu.world()["y"] == pytest.approx(150, abs=10)
        # mpremote has gone, and left the script running.
        if "Beta" in image().board:  # Its heap may not compile more until it has restarted.
            with contextlib.suppress(gridbot.BoardError):
                run(emu, "pass")
            emu.run(500)
            emu.wait_until_idle()
        assert run(emu, "print('mine')")[1] == "mine\n"


def test_names_can_be_imported_without_a_soft_reset():
    with flashed("pico") as emu:
        emu.run(200, b"\r\x03")
        emu.run(0, b"from gridbot import *\rprint(connect().go('N'), 6 * 7)\r")
        emu.read_until(b"True 42", 60_000)
        emu.run(500, b"from gridbot import connect\rfrom gridbot import *\r")
        emu.run(0, b"print(plan_sapper([('N', 3)]).length * 111)\r")
        assert "Error" not in emu.read_until(b"333", 60_000)
        assert run(emu, "from gridbot import *\nprint(ChipsGame(3).n)")[1] == "3\n"


def test_a_script_on_the_board_is_recorded_and_its_fault_is_kept_in_the_flash():
    with flashed(XRP, gains=[0, 1]) as emu, emu.connect() as board:
        with board.record() as recording:
            result = board.run_script(CONNECT + "board.go('N', 2)", on_board=True)
        assert recording.fault == "stall-left" and recording.fault in result.reason
        assert board.last_fault() == recording
        with pytest.raises(gridbot.RunError):  # A small heap's restart has zeroed the counts.
            board.go("N")
        assert board.readings().encoders[0] == 0 < board.readings().encoders[1]
