from pathlib import Path

import pytest

from support.emulator import NO_IMAGE, image

# What runs with the other tests, when there is an image. The rest of this folder is thorough.
SHORT_SET = (
    "test_translated_code",
    "test_a_robot_that_its_own_main_py_drives_stops_at_once_and_is_flashed[None",
    "test_a_refused_flash",
    "test_the_sapper_falls_silent",
    "test_a_stored_program_outlives",
    "test_the_loop_keeps_time_and_answers_soon[xrp",
    "test_a_stop_at_the_busiest_moments_is_in_time[xrp",
    "test_a_hang_restarts_the_board_and_the_host_says_so[xrp",
    "test_a_gantry_makes_every_step",
    "test_the_button_starts_and_stops_a_stored_script",
    "test_a_robot_drives_on_signed_requests",
)


def pytest_runtest_setup(item):
    """These tests skip in CI too, since no package holds an image."""
    if image() is None:
        pytest.skip(NO_IMAGE)


def pytest_itemcollected(item):
    if item.path.parent == Path(__file__).parent:
        item.add_marker(pytest.mark.timeout(900))  # the emulator may be slower than a chip
        if not item.name.startswith(SHORT_SET):
            item.add_marker(pytest.mark.thorough)
