"""Writes recorded/ from the release itself. With the release checked out in the folder $R:

PYTHONPATH=$R/host:$R/shared:$R/firmware:$R/boards:$R/tests:tests python -m release.record
"""

import time
import zipfile
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from release import interface, uses
from release.boards import CLUB, RECORDED, pico_setup, released_image, write_recorded

import gridbot
from gridbot._board.link import Link
from support.micropython_board import MicroPythonBoard
from support.micropython_image import read_image


@contextmanager
def started(profile):
    """A board with the recorded files and this profile or, for None, an empty one."""
    with TemporaryDirectory() as folder:
        image = profile and released_image(folder, profile)
        with MicroPythonBoard(folder, image=image, setup=pico_setup(folder)) as board:
            yield board


def record_board():
    with started(None) as board:
        gridbot.flash(board.port, board=CLUB)
        with gridbot.connect(board.port) as connected:
            gridbot.Calibrator(connected, length=100).correct(ahead=97, right=2)
            connected.store_sapper(uses.TRAIL, mines=[(-2, 1)])
        for level, seconds in (("1", 3), ("0", 0.5), ("1", 10)):
            Path(board.folder, "button").write_text(level)
            time.sleep(seconds)
        files = read_image(board.image)
    with zipfile.ZipFile(RECORDED / "board.zip", "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)


def record_conversation(use):
    """The board comes to rest after each request, so that no reply depends on timing."""
    said, exchange = [], Link._exchange

    def note(link, request, report_due):
        if said and said[-1][0] == request and request in ("poll", "tested"):
            said.pop()
        said.append([request, None])  # which stays if the board is silent
        reply = exchange(link, request, report_due)
        said[-1][1] = " ".join(reply[:2] if request.startswith("hello") else reply)
        return reply

    def note_and_settle(link, request, report_due):
        reply = note(link, request, report_due)
        if request.split()[0] in ("start", "queue", "hold", "resume", "stop"):
            time.sleep(0.8 if uses.USES[use] == "club" else 0.2)
            note(link, "poll", report_due)
        return reply

    with started(uses.USES[use]) as board:
        Link._exchange = note_and_settle
        try:
            uses.results(use, board.port)
        finally:
            Link._exchange = exchange
    return said


def main():
    write_recorded(
        "profiles", {n: gridbot.load_profile(n).for_board() for n in gridbot.shipped_profiles()}
    )
    write_recorded("api", interface.describe_api())
    write_recorded("options", interface.describe_options())
    record_board()
    with started("club") as board, TemporaryDirectory() as folder, chdir(folder):
        write_recorded("commands", interface.run_command_lines(board.port))
    conversations = {}
    for use, profile in uses.USES.items():
        conversations[f"{use.__name__} said"] = record_conversation(use)
        with started(profile) as board:
            conversations[f"{use.__name__} returned"] = uses.results(use, board.port)
    write_recorded("conversations", conversations)


if __name__ == "__main__":
    main()
