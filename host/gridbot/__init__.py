"""Plan programs for grid robots, check them, and run them on MicroPython boards.

The names in `__all__` are the whole public API; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gridbot._games.notebook import Drawable as _Drawable

# The public names, by module. Each is imported on first use, so that a command starts quickly.
_PUBLIC = {
    "gridbot._client.all_robots": ["status_all", "stop_all"],
    "gridbot._client.board": ["Board"],
    "gridbot._client.calibration.calibrator": ["Calibrator"],
    "gridbot._client.chips.game": ["RobotChipsGame"],
    "gridbot._client.connect": ["connect"],
    "gridbot._client.log": ["Log"],
    "gridbot._client.onlooker": ["RobotStatus"],
    "gridbot._client.rescue": ["Rescue", "rescue"],
    "gridbot._client.results": ["BoardInfo", "RunError", "ScriptResult"],
    "gridbot._errors": ["BoardError", "GridbotError", "InputError", "UndecidedError"],
    "gridbot._flash.flash": ["FlashResult", "flash"],
    "gridbot._flash.pair": ["pair"],
    "gridbot._games.boat.check": ["BoatCheck", "check_boat"],
    "gridbot._games.boat.formats": ["read_boat_program", "read_field"],
    "gridbot._games.boat.generate": ["generate_boat"],
    "gridbot._games.boat.long_wait": ["generate_long_wait"],
    "gridbot._games.boat.model": ["BoatCommand", "Field"],
    "gridbot._games.boat.plan": ["BoatPlan", "plan_boat"],
    "gridbot._games.chips.game": ["ChipsGame", "solve_chips"],
    "gridbot._games.chips.generate": ["generate_chips"],
    "gridbot._games.chips.transcript": ["ChipsMove", "Transcript", "read_transcript"],
    "gridbot._games.runs": ["Progress", "RunResult"],
    "gridbot._games.sapper.check": ["SapperCheck", "check_sapper"],
    "gridbot._games.sapper.formats": ["read_sapper_program"],
    "gridbot._games.sapper.generate": ["generate_sapper"],
    "gridbot._games.sapper.model": ["SapperCommand"],
    "gridbot._games.sapper.plan": ["SapperPlan", "plan_sapper"],
    "gridbot._games.world.model": ["World", "read_world"],
    "gridbot._games.world.track": ["TrackStep"],
    "gridbot._judge.classroom.grading": [
        "ClassProgress",
        "ClassResult",
        "SubmissionResult",
        "judge_class",
    ],
    "gridbot._judge.classroom.report": ["write_report"],
    "gridbot._judge.classroom.table": ["class_csv"],
    "gridbot._judge.export.package": ["export_problem"],
    "gridbot._judge.judging": ["CaseResult", "Judgement", "judge"],
    "gridbot._judge.limits": ["Limits"],
    "gridbot._judge.problems.boat": ["boat_suite"],
    "gridbot._judge.problems.chips": ["chips_suite"],
    "gridbot._judge.problems.sapper": ["sapper_suite"],
    "gridbot._judge.stress": ["stress"],
    "gridbot._judge.suite": ["Suite"],
    "gridbot._profiles": ["Profile", "load_profile", "shipped_profiles"],
    "gridbot._render.pictures.boat": ["draw_boat"],
    "gridbot._render.pictures.chips": ["draw_chips"],
    "gridbot._render.pictures.floor": ["draw_floor"],
    "gridbot._render.pictures.picture": ["Picture"],
    "gridbot._render.pictures.sapper": ["draw_sapper"],
    "gridbot._render.pictures.world": ["draw_world"],
    "gridbot._render.worksheets.boat": ["boat_worksheet"],
    "gridbot._render.worksheets.chips": ["chips_worksheet"],
    "gridbot._render.worksheets.sapper": ["sapper_worksheet"],
    "gridbot._transports.base": ["Transport"],
    "gridbot._transports.ports": ["PortInfo", "list_ports"],
    "gridbot._transports.search": ["list_robots"],
    "gridbot_core": ["__version__"],
    "gridbot_core.rules.radar": ["Radar"],
}

if TYPE_CHECKING:
    # The same names for type checkers and editors, which cannot read the table.
    from gridbot._client.all_robots import status_all as status_all
    from gridbot._client.all_robots import stop_all as stop_all
    from gridbot._client.board import Board as Board
    from gridbot._client.calibration.calibrator import Calibrator as Calibrator
    from gridbot._client.chips.game import RobotChipsGame as RobotChipsGame
    from gridbot._client.connect import connect as connect
    from gridbot._client.log import Log as Log
    from gridbot._client.onlooker import RobotStatus as RobotStatus
    from gridbot._client.rescue import Rescue as Rescue
    from gridbot._client.rescue import rescue as rescue
    from gridbot._client.results import BoardInfo as BoardInfo
    from gridbot._client.results import RunError as RunError
    from gridbot._client.results import ScriptResult as ScriptResult
    from gridbot._errors import BoardError as BoardError
    from gridbot._errors import GridbotError as GridbotError
    from gridbot._errors import InputError as InputError
    from gridbot._errors import UndecidedError as UndecidedError
    from gridbot._flash.flash import FlashResult as FlashResult
    from gridbot._flash.flash import flash as flash
    from gridbot._flash.pair import pair as pair
    from gridbot._games.boat.check import BoatCheck as BoatCheck
    from gridbot._games.boat.check import check_boat as check_boat
    from gridbot._games.boat.formats import read_boat_program as read_boat_program
    from gridbot._games.boat.formats import read_field as read_field
    from gridbot._games.boat.generate import generate_boat as generate_boat
    from gridbot._games.boat.long_wait import generate_long_wait as generate_long_wait
    from gridbot._games.boat.model import BoatCommand as BoatCommand
    from gridbot._games.boat.model import Field as Field
    from gridbot._games.boat.plan import BoatPlan as BoatPlan
    from gridbot._games.boat.plan import plan_boat as plan_boat
    from gridbot._games.chips.game import ChipsGame as ChipsGame
    from gridbot._games.chips.game import solve_chips as solve_chips
    from gridbot._games.chips.generate import generate_chips as generate_chips
    from gridbot._games.chips.transcript import ChipsMove as ChipsMove
    from gridbot._games.chips.transcript import Transcript as Transcript
    from gridbot._games.chips.transcript import read_transcript as read_transcript
    from gridbot._games.runs import Progress as Progress
    from gridbot._games.runs import RunResult as RunResult
    from gridbot._games.sapper.check import SapperCheck as SapperCheck
    from gridbot._games.sapper.check import check_sapper as check_sapper
    from gridbot._games.sapper.formats import read_sapper_program as read_sapper_program
    from gridbot._games.sapper.generate import generate_sapper as generate_sapper
    from gridbot._games.sapper.model import SapperCommand as SapperCommand
    from gridbot._games.sapper.plan import SapperPlan as SapperPlan
    from gridbot._games.sapper.plan import plan_sapper as plan_sapper
    from gridbot._games.world.model import World as World
    from gridbot._games.world.model import read_world as read_world
    from gridbot._games.world.track import TrackStep as TrackStep
    from gridbot._judge.classroom.grading import ClassProgress as ClassProgress
    from gridbot._judge.classroom.grading import ClassResult as ClassResult
    from gridbot._judge.classroom.grading import SubmissionResult as SubmissionResult
    from gridbot._judge.classroom.grading import judge_class as judge_class
    from gridbot._judge.classroom.report import write_report as write_report
    from gridbot._judge.classroom.table import class_csv as class_csv
    from gridbot._judge.export.package import export_problem as export_problem
    from gridbot._judge.judging import CaseResult as CaseResult
    from gridbot._judge.judging import Judgement as Judgement
    from gridbot._judge.judging import judge as judge
    from gridbot._judge.limits import Limits as Limits
    from gridbot._judge.problems.boat import boat_suite as boat_suite
    from gridbot._judge.problems.chips import chips_suite as chips_suite
    from gridbot._judge.problems.sapper import sapper_suite as sapper_suite
    from gridbot._judge.stress import stress as stress
    from gridbot._judge.suite import Suite as Suite
    from gridbot._profiles import Profile as Profile
    from gridbot._profiles import load_profile as load_profile
    from gridbot._profiles import shipped_profiles as shipped_profiles
    from gridbot._render.pictures.boat import draw_boat as draw_boat
    from gridbot._render.pictures.chips import draw_chips as draw_chips
    from gridbot._render.pictures.floor import draw_floor as draw_floor
    from gridbot._render.pictures.picture import Picture as Picture
    from gridbot._render.pictures.sapper import draw_sapper as draw_sapper
    from gridbot._render.pictures.world import draw_world as draw_world
    from gridbot._render.worksheets.boat import boat_worksheet as boat_worksheet
    from gridbot._render.worksheets.chips import chips_worksheet as chips_worksheet
    from gridbot._render.worksheets.sapper import sapper_worksheet as sapper_worksheet
    from gridbot._transports.base import Transport as Transport
    from gridbot._transports.ports import PortInfo as PortInfo
    from gridbot._transports.ports import list_ports as list_ports
    from gridbot._transports.search import list_robots as list_robots
    from gridbot_core import __version__ as __version__
    from gridbot_core.rules.radar import Radar as Radar
else:
    _MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'gridbot' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)

    def __dir__() -> list[str]:
        return __all__


def _draw_svg(drawable: _Drawable) -> str:
    from gridbot._render.pictures.notebook import svg_of

    return svg_of(drawable)


_Drawable._draw_svg = _draw_svg
