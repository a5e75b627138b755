"""The stored program, run with no host: a countdown, then a run that ends in the log."""

from gridbot_core.protocol import faults, states, verbs
from gridbot_core.protocol.log_messages import LogHead
from gridbot_core.protocol.messages import Status
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities import transitions
from gridbot_firmware.activities.activity import Activity
from gridbot_firmware.activities.run import Run
from gridbot_firmware.loading import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.storage.program import ProgramReader, ProgramStore

COUNTDOWN_MS = 3000
_BLINK_MS = 500
_COMMANDS_A_PASS = 2  # reading more would hold up the control loop


class Countdown(Activity):
    """Blinks while it checks the route, and then hands the robot to the stored program.

    If it is stopped, or the run must not start, it leaves no trace but the store's `trouble`.
    Only a flat battery is logged too, since the board will lose its power before anybody asks.
    """

    hosted = False

    def __init__(self, robot: "Robot", previous: Activity, store: "ProgramStore", now: int) -> None:
        super().__init__(robot, previous.number)
        self._store = store
        self._program = store.open_program()
        store.reserve_log_room(self._program)
        self._ends_at = now + COUNTDOWN_MS
        self._next = previous

    def tick(self, now: int, host_alive: bool) -> None:
        self._robot.light((self._ends_at - now) % _BLINK_MS > _BLINK_MS // 2)
        try:
            if self._program.check_next_line() and now >= self._ends_at:
                self._check_battery()
                self._hand_over()
        except (Refusal, OSError) as error:
            self._store.note_trouble(error)
            self.end(states.STOPPED)
            self._store.free_log_room()

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        if not self.over:
            super().end(outcome, detail)
            if outcome == states.STOPPED:
                self._store.free_log_room()

    def _check_battery(self) -> None:
        """This comes last, since the cable may be pulled out during the countdown."""
        battery, request = self._robot.instruments.get("battery"), self._program.request
        if not battery:
            return
        trouble = battery.trouble()
        hidden = trouble == faults.BATTERY_HIDDEN
        self._store.battery_mv = None if hidden else round(1000 * battery.volts())
        if trouble and not request.forced:
            if trouble == faults.BATTERY_FLAT:
                status = Status(0, states.STOPPED, on_cell=True, detail=(states.BY_FAULT, trouble))
                self._store.write_log(LogHead(request.game, request.label, False, status))
            raise Refusal(trouble)

    def _hand_over(self) -> None:
        held = self.state == transitions.READY_HELD
        self.end(states.ARRIVED)
        robot, number = self._robot, self.number + 1
        if self._program.is_script:
            script = load("activities.script").Script
            text = load("storage.stored_script").read(self._program, self._store.folder)
            self._next = script(robot, number, text, store=self._store)
        else:
            self._next = StoredRun(robot, number, self._store, self._program)
        if held:
            self._next.hold()

    def successor(self) -> Activity:
        return self._next if self.over else self

    def status(self) -> Status:
        return Status(0, states.COUNTDOWN)


class StoredRun(Run):
    """It feeds itself from the file, a line at a time."""

    hosted = False

    def __init__(
        self, robot: "Robot", number: int, store: "ProgramStore", program: "ProgramReader"
    ) -> None:
        super().__init__(robot, number, program.request)
        self._store = store
        self._program = program
        self._commands: list[str] = []  # read from the file, and not yet queued
        self._all_read = False
        # If the power fails on the way, the log must not show an earlier run.
        if not self._write_log():
            super().end(states.STOPPED, (states.BY_STORAGE,))
            store.free_log_room()

    def tick(self, now: int, host_alive: bool) -> None:
        try:
            self._feed()
        except (Refusal, OSError) as error:
            self._store.note_trouble(error)
            self.end(states.STOPPED, (states.BY_STORAGE,))
            return
        super().tick(now, True)

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        if not self.over:
            super().end(outcome, detail)
            self._store.free_log_room()
            self._write_log()

    def _feed(self) -> None:
        if not self._commands:
            if self._all_read:
                return
            verb, words = self._program.next_request()
            if verb == verbs.ADD:
                self.add(words)
                return
            if not self.has_started():
                self.start()
            self._commands, self._all_read = words, verb == verbs.END
        room = min(self.room, _COMMANDS_A_PASS)
        if room:
            self.take(self._commands[:room])
            self._commands = self._commands[room:]

    def _write_log(self) -> bool:
        request = self._request
        head = LogHead(request.game, request.label, self._robot.simulated, self.status())
        try:
            reports = self._done if self._game.reports_commands else 0
            self._store.write_log(head, self._store.reports(reports) if reports else ())
        except (Refusal, OSError) as error:
            self._store.note_trouble(error)
            return False
        return True
