"""Records a later release into a new folder. With that release checked out:

PYTHONPATH=tests python -m release.later.record tests/release/recorded-N
"""

import shutil
import sys
import zipfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from release.boards import (
    LATER_RELEASES,
    RECORDED,
    pico_setup,
    recorded,
    released_image,
    write_recorded,
)
from release.interface import describe_options, documented
from release.later import interface, stored

import gridbot
from gridbot_core import versions
from support.cli import ROOT
from support.floors import FloorRobot
from support.micropython_board import MicroPythonBoard
from support.micropython_image import read_image
from support.scripted import RobotOnMicroPython


@contextmanager
def scratch():
    with TemporaryDirectory() as folder:
        yield Path(folder)


def not_yet_recorded(name, table):
    earlier = [recorded(name, release) for release in (RECORDED, *LATER_RELEASES)]
    return {
        key: facts
        for key, facts in table.items()
        if not any((key, facts) in each.items() for each in earlier)
    }


def record_stored_programs(release):
    profile_file, read_back = release / "robot.toml", {}
    profile_file.write_text(stored.PROFILE, encoding="utf-8")
    for store in stored.PROGRAMS:
        with scratch() as folder:
            calibrated = FloorRobot(profile_file.as_posix(), 7, folder)
            calibrated.calibrate_wheels()
            calibrated.calibrate_floor()
            robot = stored.robot_in(folder, profile_file)
            store(robot)
            stored.press_button(robot)
            read_back[store.__name__] = stored.read_back(robot)
            shutil.copytree(
                folder, release / store.__name__, ignore=shutil.ignore_patterns("*.toml")
            )
    write_recorded("profile", robot.profile, release)
    write_recorded("stored", read_back, release)


def record_stored_script(release):
    with scratch() as folder:
        for name, text in stored.SCRIPT_FILES.items():
            (folder / name).write_text(text)
        robot = RobotOnMicroPython(partial(MicroPythonBoard, folder), folder)
        with robot.board:
            world = gridbot.World.parse(stored.SCRIPTS_WORLD)
            with gridbot.connect(robot.port, world=world) as board:
                board.store_script(stored.SCRIPT_FILES["main.py"], "main.py", folder=folder)
            (release / "script").write_bytes(read_image(robot.board.image)[stored.PROGRAM_FILE])
            write_recorded("script", stored.run_stored_script(robot), release)


def record_board(release):
    """The first release's board, flashed with this one."""
    with scratch() as folder:
        image = released_image(folder)
        with MicroPythonBoard(folder, image=image, setup=pico_setup(folder)) as board:
            gridbot.flash(board.port)
        with zipfile.ZipFile(release / "board.zip", "w") as archive:
            for name, data in sorted(read_image(board.image).items()):
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def main(release):
    release.mkdir()  # which fails for one that has been recorded
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    api = documented(interface.describe_api(), pages)
    write_recorded("api", not_yet_recorded("api", api), release)
    write_recorded("options", not_yet_recorded("options", describe_options()), release)
    write_recorded("board_api", documented(interface.describe_board_api(), pages), release)
    write_recorded("links", interface.names_in_links(), release)
    with scratch() as folder:
        outcomes = interface.run_command_lines(folder, interface.COMMAND_LINES)
        write_recorded("commands", outcomes, release)
        write_recorded("headings", interface.csv_headings(folder), release)
    write_recorded("versions", {k: v for k, v in vars(versions).items() if k.isupper()}, release)
    record_stored_programs(release)
    record_stored_script(release)
    record_board(release)
    for name, text in stored.TEXTS.items():
        (release / name).write_text(text, encoding="utf-8")
    write_recorded("texts", stored.read_texts(release), release)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
