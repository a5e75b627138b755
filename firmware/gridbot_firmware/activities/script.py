"""A user's script, as the supervisor sees it. The folder `scripts` runs its code."""

from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.messages import ENDLESS, Status
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities.activity import Activity
from gridbot_firmware.activities.run import Run
from gridbot_firmware.activities.script_output import NO_MEMORY, ScriptOutput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.storage.program import ProgramStore
    from gridbot_firmware.storage.script import ScriptText


class Script(Activity):
    """It holds the robot until its code has ended, and drives by a run of plain driving.

    A stop cuts the motors at once and for good, but only `finish` makes it over. One that is
    `attached` has a host, which fetches what it prints. One with a `store` leaves that in the log.
    """

    hosted = False
    restarts = False  # the board, once the host has fetched how it ended

    def __init__(
        self,
        robot: "Robot",
        number: int,
        text: "ScriptText",
        attached: bool = False,
        store: "ProgramStore | None" = None,
    ) -> None:
        super().__init__(robot, number)
        self.text = text
        self.attached = attached
        self.is_due = text.head.commands > 0
        self.run: Run | None = None
        self.output = ScriptOutput()
        self._store = store
        self.start()

    def is_behind(self, robot_now: int) -> bool:
        return self.run is not None and self.run.is_behind(robot_now)

    def begin_run(self) -> Run:
        """Take the robot to be at its start, facing north."""
        request = self.text.head.replace(game="free", commands=ENDLESS)
        self.run = Run(self._robot, self.number, request)
        self.run.start()
        return self.run

    def tick(self, now: int, host_alive: bool) -> None:
        run = self.run
        if run and not run.over:
            run.tick(now, self.state == states.RUNNING and (host_alive or not self.attached))
            self.moving, self.about_to_move = run.moving, run.about_to_move
        if not self.about_to_move:
            self._finish_hold()

    def begin_step(self) -> None:
        if self.run:
            self.run.begin_step()
            self.moving, self.about_to_move, self._report = self.run.moving, False, ""

    def host_changed(self) -> None:
        if self.attached and not self.over:
            self._robot.hardware.cut_power(states.BY_HOST)  # Nobody would fetch its output.

    def end(self, outcome: str, detail: "Sequence[str]" = ()) -> None:
        if not (self.over or self.stop_reason):
            if self.run:
                self.run.end(outcome, detail)
            self.moving = self.about_to_move = False
            self.stop_reason = detail[0]

    def lacks_memory(self) -> None:
        """There was no room to start it, or to say how it ended."""
        self.output.traceback = NO_MEMORY

    def finish(self, failed: bool) -> None:
        """Its code has ended, or is about to be ended by a restart."""
        self.is_due = False
        if self.over:
            return
        fault = self.run.status().fault() if self.run else ""
        if self.run:
            self.run.end(states.STOPPED, (states.BY_HOST,))
        if self.stop_reason and not (failed and self.stop_reason == states.BY_CRASH):
            super().end(states.STOPPED, (self.stop_reason,))
        elif failed and fault:
            super().end(states.STOPPED, (states.BY_FAULT, fault))
        else:
            super().end(states.FAILED if failed else states.FINISHED)
        self.write_log()

    def status(self) -> Status:
        state, detail = self._reported_state(), self._detail
        if self.stop_reason and not self.over:
            state, detail = states.HOLDING, (self.stop_reason,)
        if self.run:
            return Status(self.number, state, *self.run.progress(), 0, detail, *self.run.ending)
        return Status(self.number, state, 0, 0, True, 0, 0, 0, detail)

    def write_log(self) -> None:
        if not self._store:
            return
        from gridbot_core.protocol.log_messages import LogHead  # which the store has loaded

        head = LogHead(verbs.SCRIPT, self.text.head.label, self._robot.simulated, self.status())
        try:
            self._store.free_log_room()
            self._store.write_log(head, self.output.log_lines())
        except (Refusal, OSError) as error:
            self._store.note_trouble(error)
