"""The stored program, and the log of its last run.

A stored program is the fingerprint of its profile, and then the `new`, `add` and `queue` requests
that would have run it. A last line may say that it was forced past the travel. For a script, the
requests are those that `storage.script` takes. Each version only added to the one before.
"""

from gridbot_core import versions
from gridbot_core.protocol import refusals, verbs
from gridbot_core.protocol.log_messages import HEAD, encode_reports
from gridbot_core.protocol.messages import NewRun
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.games import make_game
from gridbot_firmware.games.base import Game
from gridbot_firmware.storage.files import Reader, Writer, remove, reserve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gridbot_core.protocol.log_messages import LogHead
    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.storage.travel import TravelCheck

_PROGRAM = "program"
_LOG = "log"
_LOG_ROOM = "log.room"  # keeps room for the log while the program runs
_FORCED = "forced"  # then the cell and the travel with which that was allowed
_SCRIPT_LOG_BYTES = 6000  # at most


def _travel_check(robot: "Robot", game: "Game", request: NewRun) -> "TravelCheck | None":
    if not (robot.travel_mm and robot.cell_mm):
        return None
    from gridbot_firmware.storage.travel import TravelCheck

    return TravelCheck(game, request.cell_mm or robot.cell_mm, robot.travel_mm)


def _profile_line(robot: "Robot") -> str:
    """The host checked the program against this profile's drive, and no other."""
    return ("profile " + robot.fingerprint).strip()


def _new_file(folder: str, robot: "Robot", request: NewRun) -> Writer:
    writer = Writer(folder, _PROGRAM, versions.STORED_PROGRAM)
    writer.line(_profile_line(robot))
    writer.line(verbs.NEW + " " + request.encode())
    return writer


class ProgramWriter:
    """Checks each request as a run would. The old program stays in place until `finish`."""

    def __init__(self, folder: str, robot: "Robot", request: NewRun) -> None:
        self._game = make_game(request)
        self._travel = _travel_check(robot, self._game, request)
        self._expected = request.commands
        self._commands = 0
        self._writer = _new_file(folder, robot, request)

    def write(self, verb: str, words: list[str]) -> None:
        if verb == verbs.ADD and self._commands == 0:
            self._game.add(words)
        elif verb == verbs.QUEUE:
            for word in words:
                command = self._game.command(word)
                if self._travel:
                    self._travel.follow(command)
            self._commands += len(words)
        else:
            raise ValueError
        self._writer.line(" ".join([verb] + words))

    def finish(self) -> None:
        if self._commands != self._expected:
            raise ValueError
        # Every host refuses such a route unless its user forces it.
        if self._travel and self._travel.exceeded:
            self._writer.line(" ".join([_FORCED] + self._travel.limits))
        self._writer.finish()

    def discard(self) -> None:
        self._writer.discard()


class ProgramReader:
    def __init__(self, folder: str, robot: "Robot") -> None:
        self._reader = Reader(folder, _PROGRAM, versions.STORED_PROGRAM)
        if self._reader.line() != _profile_line(robot):
            raise Refusal(refusals.FOREIGN)
        self.size = self._reader.size
        self._forced: list[str] = []
        self.request = NewRun.decode(self.next_request()[1])
        self._first_request = self._reader.offset
        self.is_script = self.request.game == verbs.SCRIPT
        self.game = Game() if self.is_script else make_game(self.request)
        self._travel = None if self.is_script else _travel_check(robot, self.game, self.request)

    def next_request(self) -> tuple[str, list[str]]:
        """The verb and the other words. After the last request, the verb is END."""
        words = (self._reader.line() or verbs.END).split()
        if words[0] == _FORCED:
            self._forced = words[1:]
            return verbs.END, []
        return words[0], words[1:]

    def check_next_line(self) -> bool:
        """Hold a little more of the route to the travel. True once all of it has passed.

        The profile may have another cell or travel than when the program was stored.
        """
        travel = self._travel
        if travel is None:
            return True
        verb, words = self.next_request()
        if verb == verbs.QUEUE:
            for word in words:
                travel.follow(self.game.command(word))
        elif verb == verbs.END:
            if travel.exceeded and self._forced != travel.limits:
                raise Refusal(refusals.TRAVEL)
            self._travel = None
            self._reader.offset = self._first_request
        return verb == verbs.END


class ProgramStore:
    def __init__(self, folder: str, robot: "Robot") -> None:
        self.trouble = ""  # the refusal that the button last met
        self.battery_mv: int | None = None  # as the stored program last started, for its log
        self.folder = folder
        self._robot = robot
        self._log: Reader | None = None
        self._line_number = self._line_offset = 0  # of the log's line that was read last

    def note_trouble(self, error: Refusal | OSError) -> None:
        self.trouble = str(error) if isinstance(error, Refusal) else refusals.STORAGE

    def new_program(self, request: NewRun) -> ProgramWriter:
        self.free_log_room()  # which a power cut may have left
        return ProgramWriter(self.folder, self._robot, request)

    def new_file(self, request: NewRun) -> Writer:
        """The next stored program's file, with its head, for lines that need no check."""
        self.free_log_room()
        return _new_file(self.folder, self._robot, request)

    def open_program(self) -> ProgramReader:
        return ProgramReader(self.folder, self._robot)

    def reserve_log_room(self, program: ProgramReader) -> None:
        """Raises OSError unless the longest log that this program can leave will fit."""
        # A line of reports is at most a quarter longer than the line that it is taken from.
        size = program.size * 5 // 4 if program.game.reports_commands else 0
        reserve(self.folder + "/" + _LOG_ROOM, _SCRIPT_LOG_BYTES if program.is_script else size)

    def free_log_room(self) -> None:
        remove(self.folder + "/" + _LOG_ROOM)

    def write_log(self, head: "LogHead", lines: "Iterable[str]" = ()) -> None:
        self._log, head = None, head.replace(battery_mv=self.battery_mv)
        with Writer(self.folder, _LOG, versions.LOG) as log:
            log.line(HEAD + " " + head.encode())
            for line in lines:
                log.line(line)
            log.finish()

    def reports(self, count: int) -> "Iterable[str]":
        """A log's lines for the first `count` commands of the stored program."""
        program = self.open_program()
        while count:
            verb, words = program.next_request()
            if verb == verbs.QUEUE:
                reported = words[:count]
                yield encode_reports(reported)
                count -= len(reported)

    def log_line(self, number: int) -> str:
        """Line 0 opens the log, and there is nothing after the last. Readers may take turns."""
        log = self._log
        if log is None and number:
            raise Refusal(refusals.CHANGED)
        if log is None or number == 0 or number < self._line_number:
            log = self._log = Reader(self.folder, _LOG, versions.LOG)
            self._line_number, self._line_offset = 0, log.offset
        log.offset = self._line_offset
        while self._line_number < number and log.line() is not None:
            self._line_number, self._line_offset = self._line_number + 1, log.offset
        return log.line() or ""
