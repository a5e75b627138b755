"""The heap on MicroPython's real build: what fits, what a drive leaves, and its collection."""

from functools import partial

import pytest

import gridbot
from gridbot import read_recording
from gridbot._client.connection import POLL_MS
from gridbot_firmware.heap import BYTES_A_MS, BYTES_A_POLL, BYTES_A_STEP
from support.cli import EXAMPLES
from support.emulator import XRP, flashed, image, memory, trials
from support.emulator.profiler import watch_functions
from support.emulator.radio import flashed_with_wifi

POLLED_BYTES_A_MS = BYTES_A_MS + BYTES_A_POLL / POLL_MS


def is_large():
    return image().chip == "RP2350"


@pytest.fixture
def small_heap():
    if is_large():
        pytest.skip("an XRP's heap does not fill in a test's time")


def test_a_drive_leaves_no_more_garbage_than_the_firmware_counts_on(small_heap):
    with flashed(XRP, **trials.OPEN_FLOOR) as emu:
        assert trials.garbage(emu, 600, 1) <= POLLED_BYTES_A_MS
        cells_a_ms = emu.profile["drive"]["speed_mm_s"] / 60 / 1000
        assert trials.garbage(emu, 60, 10) <= POLLED_BYTES_A_MS + BYTES_A_STEP * cells_a_ms


def test_a_long_straight_has_no_halt_and_few_collections():
    with flashed(XRP, **trials.OPEN_FLOOR) as emu:
        trials.watch(emu)
        driving = trials.driving(emu, lambda board: board.go("N", 40), cell=75)
        assert emu.world()["y"] == pytest.approx(3000, abs=20)
    assert not driving.halts
    assert len(driving.collections) <= (0 if is_large() else 4)
    assert max(driving.periods) <= (22 if driving.collections else 20)


def test_a_stop_that_comes_in_a_collection_is_obeyed_within_20_ms(small_heap):
    with flashed("gantry") as emu:
        trials.watch(emu)
        assert 0 < max(trials.stop_times(emu, "host", moments=["gc"])) <= 20


def test_over_wifi_a_small_heap_is_collected_on_the_way(small_heap):
    with flashed_with_wifi(XRP) as emu:
        trials.watch(emu)
        driving = trials.driving(emu, lambda board: board.go("N", 4))
    assert driving.collections and not driving.halts
    assert max(driving.periods) <= 20


def test_an_idle_board_does_not_collect():
    with flashed(XRP) as emu:
        trials.watch(emu)
        memory.free_bytes(emu)  # which collects what the REPL has left
        emu.trace()
        emu.run(10_000)
        assert "gc" not in [name for name, _, _ in emu.trace().calls]


def test_a_recording_leaves_no_more_garbage_and_does_not_slow_a_stop(small_heap, tmp_path):
    with flashed(XRP, **trials.OPEN_FLOOR) as emu:
        emu.connect = partial(emu.connect, record=tmp_path / "run.csv")
        assert trials.garbage(emu, 600, 1) <= POLLED_BYTES_A_MS
        recording = read_recording(tmp_path / "run.csv")
        assert len(recording.samples) / recording.seconds >= 20
        watch_functions(emu, ("Sampler.pack", "encode_into"))
        stops = trials.stop_times(emu, "host", moments=["Sampler.pack", "encode_into"])
        assert 0 < min(stops) <= max(stops) < 6


def test_with_wifi_on_a_robot_follows_lines_and_then_runs_examples_on_the_board(small_heap):
    with flashed_with_wifi(XRP) as emu:
        resets = emu.resets
        memory.follow_lines(emu)
        emu.change_model(sonarMm=60)  # a wall, whichever way it turns
        result, printed = memory.run_on_board((EXAMPLES / "explore_maze.py").read_text("utf-8"))
        assert (result.outcome, result.position) == ("finished", (0, 0)), result.traceback
        assert printed == "o---o\n| S |\no---o\n"
        result, printed = memory.run_on_board((EXAMPLES / "find_wall.py").read_text("utf-8"))
        assert printed == "The wall is just past (0, 0)\n", result.traceback
        assert emu.resets == resets


def test_a_script_gets_the_room_of_a_voyages_code_which_comes_back_when_it_is_needed(small_heap):
    loaded = "import sys; print([name for name in sys.modules if 'boat' in name])"
    with flashed(XRP) as emu:
        for _ in range(2):
            with emu.connect() as board:
                assert board.run_boat([gridbot.BoatCommand("N", 0, 1)]).steps == 1
                assert board.request("calibration") and board.request("sensors")
            assert "boat" in emu.python(loaded)
            emu.serve()
            assert memory.run_on_board(loaded)[1] == "[]\n"
