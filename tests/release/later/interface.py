"""The parts of the public interface that the first release did not have."""

import csv
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from release import interface

import gridbot
from gridbot._judge.classroom.submissions import Submission
from gridbot._transports import open_transport
from gridbot_core.protocol import states
from gridbot_firmware.scripts import api, games, robot
from support.cli import EXAMPLES, ROOT
from support.floors import FloorRobot
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_files
from support.usb import Usb
from support.wifi import paired_board

# What the next recording adds, to run in order, in one folder.
# BOARD is the USB port of a bare board that is paired as wifi://ada, and
# the port xrp leads to a robot with every sensor, and with the log of a stored script.
COMMAND_LINES = """
examples .
run script flood_fill.py --port sim --world loops.world --picture track.html
run script find_wall.py --port sim --world loops.world
run script find_wall.py --port sim --field BOAT.DAT
run script failing.py --port BOARD --on-board
run mouse --world loops.world --port sim -- PYTHON -c pass
jog N 1 --port xrp --at-start --record run.csv
show run run.csv -o run.html --from 0 --to 1
status --port xrp --watch
log --port xrp
jog N 1 --port wifi://ada --take-over
generate world --seed 7 --kind loops --size 5x5 -o five.txt
show world five.txt --board xrp -o plan.html
show world five.txt -o five.world
judge script flood_fill.py --worlds five.txt
judge script find_wall.py --case loops-2 --max-moves 100
generate chips --seed 7 -n 3 --games 2 -o cases/chips/games.txt
judge chips --cases cases/chips --submissions class --csv class.csv
judge all --submissions class --problem chips --cases cases --rejudge
""".strip().splitlines()


def run_command_lines(folder, lines):
    """As `interface.run_command_lines`, with the boards and the files that these lines need."""
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setenv("GRIDBOT_CONFIG", str(folder / "config"))
        patch.setenv("GRIDBOT_CACHE", str(folder / "cache"))
        patch.setenv("GRIDBOT_WIFI_SEARCH", "127.0.0.1")
        patch.setattr(
            "gridbot._flash.flash.compile_modules", lambda *_: firmware_files(True, wifi=True)
        )
        _write_programs(folder)
        (folder / "xrp").mkdir()
        shutil.copy(Path(ROOT, "tests/cases/board-data-script/log"), folder / "xrp")
        robot = FloorRobot("xrp", 1, folder / "xrp")
        robot.floor.only_a_strip = True
        for module in ("gridbot._client.connect", "gridbot._transports"):
            patch.setattr(
                f"{module}.open_transport",
                lambda port, baud: robot.cable if port == "xrp" else open_transport(port, baud),
            )
        with paired_board(_board_in(folder / "ada"), folder / "ada.img", "ada") as board:
            Usb(patch, folder / "ada").add(board.port)
            return interface.run_command_lines(board.port, lines)


def _board_in(folder):
    return lambda **options: MicroPythonBoard(folder, **options)


def _write_programs(folder):
    (folder / "failing.py").write_text("print('about to fail')\n1 / 0\n")
    (folder / "cases/chips").mkdir(parents=True)
    (folder / "class").mkdir()
    shutil.copy(EXAMPLES / "chips_player.py", folder / "class/right.py")
    (folder / "class/wrong.py").write_text("print(1, 1, 1, 1, 1)\n")
    (folder / "class/broken.py").write_text("def\n")
    (folder / "class/notes.txt").write_text("not a program\n")


def csv_headings(folder):
    """Of the class's results, which the command lines have written."""
    return next(csv.reader((folder / "class.csv").read_text(encoding="utf-8-sig").splitlines()))


def describe_api():
    """With what users read of a result's `submission` and `case`, whose classes are private."""
    table = interface.describe_api()
    parts = {
        "Submission": Submission("a", Path("a.py"), Path()),
        "Case": gridbot.chips_suite().cases[0],
    }
    for name in (
        "Submission.name",
        "Submission.path",
        "Submission.language",
        "Submission.error",
        "Case.name",
    ):
        kind, attribute = name.split(".")
        if hasattr(parts[kind], attribute):
            table[name] = None
    return table


def describe_board_api():
    """What `import gridbot` gives a script on a board, and what those calls return."""
    game = games.ChipsGame(2, seed=1)
    samples = {
        "ChipsGame": game,
        "Transcript": games.solve_chips(game),
        "SapperPlan": games.plan_sapper([("N", 1)]),
        "RunError": api.RunError("", robot.RunResult(states.STOPPED, (0, 0), True, 0)),
    }
    samples["RunResult"] = samples["RunError"].result
    # `api` has only loaders for the games' names.
    things = {name: getattr(games, name, None) or getattr(api, name) for name in api.__all__}
    things["GridbotError"] = api.GridbotError[0]  # The other is InputError.
    things |= {name: type(sample) for name, sample in samples.items()}
    things |= {"SapperCommand": games.SapperCommand, "ChipsMove": games.ChipsMove}
    table = interface.describe_names(things, samples)
    # A script gets these from a call, and cannot make them itself.
    return table | dict.fromkeys(things.keys() - set(api.__all__))


def names_in_links():
    """Such as "boat?field", for the page's link that ends in #boat?field=..."""
    sections = sorted(Path(ROOT, "host/gridbot/_web/page").rglob("*.html"))
    markup = "".join(path.read_text(encoding="utf-8") for path in sections)
    forms = re.findall(r'data-name="(\w+)"\s+data-linked="([\w ]+)"', markup)
    return [f"{page}?{name}" for page, names in forms for name in names.split()]
