"""Stops, the watchdog and timing on MicroPython's real build. Emulated time is steady."""

from statistics import median

import pytest

import gridbot
from support.emulator import PORT, XRP, flashed, trials


@pytest.fixture(scope="module", params=[XRP, "hbridge", "gantry"])
def emu(request):
    with flashed(request.param) as emu:
        trials.watch(emu)
        yield emu


def test_the_loop_keeps_time_and_answers_soon(emu):
    driving = trials.driving(emu, lambda board: board.go("N", 2))
    assert round(median(driving.periods)) == 10 and max(driving.periods) <= 20
    assert median(driving.round_trips) <= 10


@pytest.mark.parametrize(("by", "ms"), [("button", 2), ("host", 20)])
def test_a_stop_at_the_busiest_moments_is_in_time(emu, by, ms):
    assert max(trials.stop_times(emu, by)) <= ms


def test_a_port_that_nobody_reads_does_not_stall_the_robot(emu):
    def look_away(progress):
        if not (progress.on_cell or progress.steps):
            emu.set_reading(False)
            request = next(data for _, way, data in reversed(emu.transcript) if way == ">")
            for _ in range(30):  # far more in replies than the board's buffers hold
                emu.run(25, request)
            emu.set_reading(True)
            emu.run(25)

    driving = trials.driving(emu, lambda board: board.go("N", 2, watch=look_away))
    assert max(driving.periods) <= 20


def test_the_watchdog_leaves_the_repl_alone(emu):
    resets = emu.resets

    def interrupt(progress):
        if not progress.on_cell:
            emu.python("import time; time.sleep(1)")

    with emu.connect() as board, pytest.raises(gridbot.RunError, match="Ctrl-C"):
        board.go("N", 2, watch=interrupt)
    emu.run(1000)
    assert emu.resets == resets


@pytest.mark.parametrize("profile", [XRP, "hbridge", "gantry"])
def test_a_hang_restarts_the_board_and_the_host_says_so(profile):
    with flashed(profile) as emu:
        ms, error = trials.hang_time(emu)
        assert ms <= 500 and not any(emu.world()["powers"])
        assert "watchdog" in str(error) and not error.result.position_known

        notes = []
        with emu.connect(tell=notes.append) as board:
            assert board.position is None and "watchdog" in notes[0]

        # A restart that a program asks for is no hang.
        emu.python("import machine; machine.Timer(period=300, callback=lambda _: machine.reset())")
        emu.wait_until_idle()
        with gridbot.connect(PORT) as board:
            assert emu.resets == 2 and board.position == (0, 0)


def test_sixteenth_microsteps_are_all_made_and_even(tmp_path):
    (path := tmp_path / "fast.toml").write_text(trials.FAST_GANTRY)
    with flashed(path) as emu:
        gaps, cruising = trials.step_gaps(emu, 10)
    least, greatest = trials.spread(cruising)
    assert len(gaps) + 1 == 8000 and round(1000 / min(gaps)) <= 10_000
    assert round(1000 / median(cruising)) == 10_000 and least >= 0.8 and greatest <= 1.2


def test_fine_encoders_lose_no_edge(tmp_path):
    (path := tmp_path / "fine.toml").write_text(trials.FINE_ENCODERS)
    with flashed(path) as emu, emu.connect() as board:
        assert board.go("N", 2)
        assert emu.world()["y"] == pytest.approx(300, abs=3)


def test_pins_that_pio_cannot_serve_get_steps_that_never_come_too_fast(tmp_path):
    (path := tmp_path / "odd.toml").write_text(
        'extends = "28byj48"\ndrive.right.pins = [6, 8, 7, 9]'
    )
    with flashed(path) as emu:
        gaps, _ = trials.step_gaps(emu, 1)
    assert len(gaps) + 1 == 1086 and 1000 / min(gaps) <= 550
