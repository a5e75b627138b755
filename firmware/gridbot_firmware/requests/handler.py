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

    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.supervisor import Supervisor
    from gridbot_firmware.requests.stored import StoredRequests
    from gridbot_firmware.requests.terminal import Terminal
    from gridbot_firmware.requests.virtual import WorldRequests

_UNWIRED = "virtual"  # Only a board with that drive is given the module of this name.
_CHIPS_VERBS = (verbs.CHIPS_HIDE, verbs.CHIPS_PLAY, verbs.CHIPS_SHOW)
_DRIVING_VERBS = (verbs.SENSE, verbs.READ, verbs.SERVO, verbs.LIGHT, verbs.BUTTON)
_CALIBRATION_VERBS = (verbs.CALIBRATION, verbs.CALIBRATE, verbs.TEST, verbs.TESTED, verbs.SAMPLES)
_READING_VERBS = (verbs.READINGS, verbs.FAULT)
_SENSOR_VERBS = (verbs.SENSORS, verbs.LEARN)
# No module that a script needs imports any of these.
_NOT_FOR_SCRIPTS = """
firmware.requests.calibration firmware.activities.calibration_motion
firmware.activities.floor_survey core.protocol.calibration_messages firmware.requests.sensors
core.protocol.sensor_report firmware.requests.readings core.protocol.readings firmware.games.boat
firmware.games.sail firmware.games.sapper core.rules.boat core.rules.radar
"""


class RequestHandler:
    """Loading code takes many passes' worth of time, so it is done only at rest."""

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
        self.for_onlookers: Verbs = {
            verbs.HELLO: self._greeting,
            verbs.ABOUT: self._about,
            verbs.POLL: self.runs.status_for_onlookers,
            verbs.STOP: self.verbs[verbs.STOP],
        }
        for verb in (verbs.LOG,) + _READING_VERBS:
            self.for_onlookers[verb] = self._between_runs(verb)
        self._load_on_first_use(_CHIPS_VERBS, _jury_verbs)
        self._load_on_first_use(_DRIVING_VERBS, self._driving_verbs)
        self._load_on_first_use((verbs.SCRIPT,), self._script_verbs)
        if supervisor.robot.drive.simulated:
            self._load_on_first_use((verbs.WORLD,), self._world_verbs)
        if supervisor.robot.drive.calibrates:
            from gridbot_firmware.storage.calibration import Calibration

            self._calibration = Calibration(supervisor.robot, folder)
        if supervisor.robot.instruments:
            from gridbot_firmware.storage.sensors import apply_stored

            apply_stored(supervisor.robot, folder)
        self._offer_sensors_and_calibration()

    def make_room(self) -> None:
        """For a script on a small heap. What this drops is loaded again when it is asked for."""
        self._offer_sensors_and_calibration()
        for name in _NOT_FOR_SCRIPTS.split():
            unload("gridbot_" + name)

    def _offer_sensors_and_calibration(self) -> None:
        self._load_on_first_use(_READING_VERBS, self._reading_verbs)
        if self._supervisor.robot.drive.calibrates:
            self._load_on_first_use(_CALIBRATION_VERBS, self._calibration_verbs)
        if self._supervisor.robot.instruments:
            self._load_on_first_use(_SENSOR_VERBS, self._sensor_verbs)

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

    def _load_on_first_use(self, names: tuple[str, ...], make: "Callable[[], Verbs]") -> None:
        def stand_in(name: str) -> "Callable[[list[str]], str]":
            def handle(words: list[str]) -> str:
                # Plain driving between two moves is busy, and yet loses nothing by a wait.
                if self._supervisor.activity.moving:
                    raise Refusal(refusals.BUSY)
                self._supervisor.let_go()
                self.verbs.update(make())
                return self.verbs[name](words)

            return handle

        for name in names:
            self.verbs[name] = stand_in(name)

    def _between_runs(self, verb: str) -> "Callable[[list[str]], str]":
        """Reading is slow and unpowers the motors, which even a held run would notice."""

        def handle(words: list[str]) -> str:
            if not self._supervisor.activity.over:
                raise Refusal(refusals.BUSY)
            return self.verbs[verb](words)

        return handle

    def _reading_verbs(self) -> "Verbs":
        requests = load("requests.readings").ReadingRequests
        table: Verbs = requests(self._supervisor, self._folder).verbs
        return table

    def _driving_verbs(self) -> "Verbs":
        table: Verbs = load("requests.driving").DrivingRequests(self._supervisor).verbs()
        return table

    def _script_verbs(self) -> "Verbs":
        if not self.link_is_usb:
            raise Refusal(refusals.USB_ONLY)
        requests = load("requests.script").ScriptRequests(self._supervisor, self._folder)
        return {verbs.SCRIPT: requests.answer}

    def _world_verbs(self) -> "Verbs":
        requests = self._world = load("requests." + _UNWIRED).WorldRequests(self._supervisor)
        return {verbs.WORLD: requests.answer}

    def _leave_world(self) -> None:
        """A world is for the host that sent it, and not for the next or for a stored program."""
        if self._world:
            self._world.leave()

    def _calibration_verbs(self) -> "Verbs":
        requests = load("requests.calibration").CalibrationRequests
        table: Verbs = requests(self._supervisor, self._calibration).verbs()
        return table

    def _sensor_verbs(self) -> "Verbs":
        requests = load("requests.sensors").SensorRequests
        table: Verbs = requests(self._supervisor, self._folder).verbs
        return table

    def _hello(self, words: list[str]) -> str:
        self.runs.new_host()
        self._supervisor.new_host()
        self._leave_world()
        if self._terminal:
            self._terminal.end_game()
        if self._stored and not self._supervisor.activity.is_busy():
            self._stored.drop_draft()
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


def _jury_verbs() -> "Verbs":
    table: Verbs = load("requests.chips").Jury().verbs
    return table
