"""The table of all requests. What many users never ask for is loaded when it is first asked for."""

from gridbot_core import __version__, versions
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.messages import (
    RECORDS,
    SCRIPTS,
    SCRIPTS_ON_HOST,
    SENSORS,
    About,
    Greeting,
)
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.loading import load, unload
from gridbot_firmware.requests.run import RunRequests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.requests.stored import StoredRequests
    from gridbot_firmware.requests.terminal import Terminal
    from gridbot_firmware.requests.virtual import WorldRequests

    class Heap(Protocol):
        def is_short(self) -> bool: ...
        def unload_later_modules(self) -> None: ...


# Modules of this folder, and their verbs. See `_load`.
_LOADED_ON_FIRST_USE = {
    "calibration": (verbs.CALIBRATION, verbs.CALIBRATE, verbs.TEST, verbs.TESTED, verbs.SAMPLES),
    "chips": (verbs.CHIPS_HIDE, verbs.CHIPS_PLAY, verbs.CHIPS_SHOW),
    "driving": (verbs.SENSE, verbs.READ, verbs.SERVO, verbs.LIGHT, verbs.BUTTON),
    "readings": (verbs.READINGS, verbs.FAULT),
    "script": (verbs.SCRIPT,),
    "sensors": (verbs.SENSORS, verbs.LEARN),
    "virtual": (verbs.WORLD,),  # Only a board with the drive of this name is given it.
}
# No module that a script needs imports any of these.
_NOT_FOR_SCRIPTS = """
firmware.activities.calibration_motion firmware.activities.floor_survey
core.protocol.calibration_messages core.protocol.sensor_report core.protocol.readings
firmware.storage.calibration firmware.storage.sensors firmware.games.boat firmware.games.sail
firmware.games.sapper core.rules.boat core.rules.radar firmware.requests.terminal
firmware.requests.typed_chips core.protocol.chips_messages core.rules.chips
"""


class RequestHandler:
    """Loading code takes many passes' worth of time, so it is done only at rest."""

    heap: "Heap | None" = None  # on a board

    def __init__(self, supervisor: "Supervisor", boot_id: str, folder: str) -> None:
        self._supervisor, self._boot_id, self._folder = supervisor, boot_id, folder
        self.on_a_board = False  # and not simulated on a PC
        self.link_is_usb = False  # A UART's is not. The radio has its own list of requests.
        self.runs = RunRequests(supervisor)
        self.link_features: list[str] = []  # which the loop adds, such as Wi-Fi
        self._stored: StoredRequests | None = None
        self._terminal: Terminal | None = None
        self._world: WorldRequests | None = None
        self.verbs: Verbs = {
            verbs.HELLO: self._hello,
            verbs.ABOUT: self._about,
            verbs.STORE: lambda words: self.stored().store(words),
            verbs.LOG: lambda words: self.stored().log(words),
        }
        self.verbs.update(self.runs.verbs())
        self.verbs[verbs.NEW] = self._new
        self.for_onlookers: Verbs = {
            verbs.HELLO: self._greeting,
            verbs.ABOUT: self._about,
            verbs.POLL: self.runs.status_for_onlookers,
            verbs.STOP: self.verbs[verbs.STOP],
        }
        for verb in (verbs.LOG, verbs.READINGS, verbs.FAULT):
            self.for_onlookers[verb] = self._between_runs(verb)
        for module in _LOADED_ON_FIRST_USE:
            self._offer(module)
        if supervisor.robot.drive.calibrates:
            load("storage.calibration").Calibration(supervisor.robot, folder)
        if supervisor.robot.instruments:
            load("storage.sensors").apply_stored(supervisor.robot, folder)

    def make_room_if_short(self) -> None:
        """Before a new host or a run. A small heap cannot hold all that a lesson asks for.

        What this drops, or the next method, is loaded again when it is asked for.
        """
        if self.heap and self._supervisor.activity.over and self.heap.is_short():
            self._drop_requests()
            self._offer("script")
            if self._stored and not self._stored.trouble:
                self._stored.drop_draft()
                self._stored = None
            self._supervisor.keep_only_the_outcome()
            self.heap.unload_later_modules()

    def make_room_for_a_script(self) -> None:
        self._drop_requests()
        for name in _NOT_FOR_SCRIPTS.split():
            unload("gridbot_" + name)
        floor = self._supervisor.robot.instruments.get("line")
        if floor and not floor.on_lines:
            unload("gridbot_firmware.motion.lines")
            unload("gridbot_core.protocol.lanes")

    def stored(self) -> "StoredRequests":
        self._leave_world()
        if self._stored is None:
            self._supervisor.require_rest()
            self._stored = load("requests.stored").StoredRequests(self._supervisor, self._folder)
        return self._stored

    def terminal(self) -> "Terminal | None":
        """What answers text outside frames. None while it cannot be loaded."""
        if self._terminal is None and not self._supervisor.activity.is_busy():
            self._terminal = load("requests.terminal").Terminal()
        return self._terminal

    def _drop_requests(self) -> None:
        for module in ("calibration", "chips", "driving", "readings", "sensors"):
            self._offer(module)
            unload("gridbot_firmware.requests." + module)
        self._terminal = None

    def _offer(self, module: str) -> None:
        """Enter the verbs of a module that is not loaded, if this robot has any use for them."""
        robot = self._supervisor.robot
        needs = {
            "calibration": robot.drive.calibrates,
            "sensors": robot.instruments,
            "virtual": robot.drive.simulated,
        }
        if needs.get(module, True):
            for verb in _LOADED_ON_FIRST_USE[module]:
                self.verbs[verb] = self._stand_in(module, verb)

    def _stand_in(self, module: str, verb: str) -> "Callable[[list[str]], str]":
        def handle(words: list[str]) -> str:
            # Plain driving between two moves is busy, and yet loses nothing by a wait.
            if self._supervisor.activity.moving:
                raise Refusal(refusals.BUSY)
            self._supervisor.let_go()
            self.verbs.update(self._load(module))
            return self.verbs[verb](words)

        return handle

    def _load(self, name: str) -> "Verbs":
        if name == "script" and not self.link_is_usb:
            raise Refusal(refusals.USB_ONLY)
        module = load("requests." + name)
        if name == "script":
            return {verbs.SCRIPT: module.ScriptRequests(self._supervisor, self._folder).answer}
        if name == "virtual":
            world = self._world = module.WorldRequests(self._supervisor)
            return {verbs.WORLD: world.answer}
        table: Verbs = module.make(self._supervisor, self._folder)
        return table

    def _between_runs(self, verb: str) -> "Callable[[list[str]], str]":
        """Reading is slow and unpowers the motors, which even a held run would notice."""

        def handle(words: list[str]) -> str:
            if not self._supervisor.activity.over:
                raise Refusal(refusals.BUSY)
            return self.verbs[verb](words)

        return handle

    def _leave_world(self) -> None:
        """A world is for the host that sent it, and not for the next or for a stored program."""
        if self._world:
            self._world.leave()

    def _new(self, words: list[str]) -> str:
        self.make_room_if_short()
        return self.runs.new(words)

    def _hello(self, words: list[str]) -> str:
        self.runs.new_host()
        self._supervisor.new_host()
        self._leave_world()
        if self._terminal:
            self._terminal.end_game()
        if self._stored and not self._supervisor.activity.is_busy():
            self._stored.drop_draft()
        if not self._supervisor.activity.is_to_be_measured:
            self.make_room_if_short()
        return self._greeting(words)

    def _greeting(self, words: list[str]) -> str:
        """It takes any words: a host of any release must be able to learn the board's."""
        features = [SCRIPTS if self.on_a_board else SCRIPTS_ON_HOST] + self.link_features
        if self._supervisor.robot.instruments:
            features.append(SENSORS)
        if verbs.RECORD in self.verbs:
            features.append(RECORDS)
        return Greeting(versions.PROTOCOL, __version__, self._boot_id, features).encode()

    def _about(self, words: list[str]) -> str:
        robot = self._supervisor.robot
        return About(
            robot.name,
            robot.simulated,
            robot.estimated,
            robot.cell_mm,
            robot.travel_mm,
            robot.has_button,
            self._stored.trouble if self._stored else "",
        ).encode()
