"""What a later release stored on a board still opens, and its button still runs the program."""

import shutil

import pytest
from release.boards import LATER_RELEASES, each_later_release, recorded
from release.later import stored
from release.uses import holds_all_of

import gridbot
from support.micropython_image import write_image
from support.scripted import RobotOnMicroPython


@each_later_release
def test_a_profile_with_the_new_tables_means_the_same(release):
    found = gridbot.load_profile(release / "robot.toml").for_board()
    assert holds_all_of(found, recorded("profile", release))


@pytest.mark.parametrize(
    ("release", "program"),
    [(release, name) for release in LATER_RELEASES for name in recorded("stored", release)],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_stored_program_its_log_and_the_calibrations(release, program, tmp_path):
    shutil.copytree(release / program, tmp_path, dirs_exist_ok=True)
    robot, released = stored.robot_in(tmp_path, release / "robot.toml"), recorded("stored", release)
    robot.cable.restart(recorded("profile", release))  # A flash keeps the board's own profile.
    assert holds_all_of(stored.read_back(robot), released[program])
    (tmp_path / "log").unlink()
    stored.press_button(robot)
    assert holds_all_of(stored.read_back(robot), released[program])


@pytest.mark.parametrize(
    "release", [each for each in LATER_RELEASES if (each / "script").exists()], ids=lambda r: r.name
)
def test_a_stored_script_with_its_files_still_runs(release, make_board, tmp_path):
    robot = RobotOnMicroPython(make_board, tmp_path)
    robot.board.power_off()
    write_image(robot.board.image, {stored.PROGRAM_FILE: (release / "script").read_bytes()})
    robot.board.power_on()
    assert stored.run_stored_script(robot) == recorded("script", release)


@each_later_release
def test_a_field_with_a_size_and_a_list_of_games(release):
    assert holds_all_of(stored.read_texts(release), recorded("texts", release))
