"""The robot at the other end of the link, for the calls of a program on the PC."""

from collections.abc import Sequence
from functools import cached_property

from gridbot._client.connection import POLL_MS
from gridbot._client.results import progress_of, result_of, run_error
from gridbot._client.runner import Runner
from gridbot._client.session import StopToken
from gridbot._errors import RunError
from gridbot._games.job import FreeJob
from gridbot._games.route import Cell
from gridbot._games.runs import Watch
from gridbot_core.protocol import driving_messages as messages
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.driving_messages import Senses
from gridbot_core.protocol.messages import SCRIPTS_ON_HOST, Status
from gridbot_core.script.task import BLINK_MS, Task

_FRESH_MS = 50


class LinkRobot:
    """See gridbot_core.script.robot. `watch` sees every move, turn and look."""

    def __init__(self, runner: Runner, watch: Watch | None = None) -> None:
        self._watch = watch
        self._link = runner.link
        self._runner = runner

    def position(self) -> Cell | None:
        return self._runner.position()

    def heading(self) -> str:
        return self._runner.heading or self._senses().heading

    def ready(self) -> tuple[Cell, str]:
        return self._runner.next_start()

    def limits(self) -> tuple[int, Sequence[int]]:
        runner = self._runner
        return runner.cell_mm, () if runner.preflight.force else runner.info.travel_mm or ()

    def has(self, part: str) -> bool:
        return part in self._parts

    def do(self, command: str, cells: int, watch: Watch | None = None) -> bool:
        return self._runner.drive(command, cells, self._watch if watch is None else watch)

    def read(self, part: str) -> list[int]:
        if self._runner.info.simulated and not self._runner.has_run:
            self.do("N", 0)  # A simulated robot is put at its start only when a run begins.
        return self._link.ask(f"{verbs.READ} {part}", lambda words: [int(w) for w in words])

    def servo(self, angle: int) -> None:
        if not self._runner.is_driving_plainly:
            self.do("N", 0)  # The board takes the signal away when that run ends.
        with self._runner.use(keep_hold=True):
            self._link.wait(self._link.ask(f"{verbs.SERVO} {angle}", lambda words: int(words[0])))
            self._runner.require_not_stopped()

    def light(self, on: bool | None) -> None:
        """None gives the light back to the firmware."""
        self._link.request(verbs.LIGHT if on is None else f"{verbs.LIGHT} {on:d}")
        self._runner.chosen_light = on

    def blink(self) -> None:
        if not self._link.supports(SCRIPTS_ON_HOST):  # whose light nobody sees
            chosen = self._runner.chosen_light
            self.light(not chosen)
            self._link.wait(BLINK_MS)
            self.light(chosen)

    def task(self) -> Task:
        return self._runner.task

    def wait_for_button(self) -> None:
        with self._runner.use(keep_hold=True) as token:
            self._runner.require_not_stopped()
            self._link.request(verbs.BUTTON, token=token)
            self._link.press_button()
            while (button := self._senses().button) == messages.WAITING:
                self._link.wait(POLL_MS)
            if button != messages.PRESSED:
                self._runner.require_not_stopped()
                raise self._stopped(states.BY_HOST if token.stopped else states.BY_BUTTON)

    def stop(self) -> None:
        self._runner.control(verbs.STOP)

    def close(self) -> None:
        try:
            self._runner.close()
        finally:
            self._link.close()

    @cached_property
    def _parts(self) -> Sequence[str]:
        return self._senses().parts

    def _senses(self) -> Senses:
        return self._link.ask(verbs.SENSE, Senses.decode)

    def _stopped(self, reason: str) -> RunError:
        """The error for a stop that came between two moves."""
        cell = self._runner.position()
        status = Status(0, states.STOPPED, *(cell or (0, 0)), cell is not None, detail=[reason])
        return run_error(result_of(status, self._runner.info))


class ScriptRobot(LinkRobot):
    """For a script that `run_script` runs. After a stop or a fault, it moves no more."""

    def __init__(self, runner: Runner, watch: Watch | None) -> None:
        super().__init__(runner, watch)
        self._token: StopToken = runner.link.session.stop_token
        self._heard_at = runner.link.now()

    def show(self) -> None:
        if self._watch:
            self._watch(progress_of(self._runner.last_status())._replace(state=states.RUNNING))

    def ready(self) -> tuple[Cell, str]:
        """A move hears of a stop by itself, so one that follows another need not ask first."""
        if self._link.now() - self._heard_at > _FRESH_MS:
            self._runner.ask_if_over()
            self._heard_at = self._link.now()
            self.show()
        ended = self._runner.last_result()
        if ended and (ended.outcome == states.STOPPED or self._runner.free_job is not FreeJob):
            raise run_error(ended)
        if self._token.stopped:
            raise self._stopped(states.BY_HOST)
        return super().ready()

    def do(self, command: str, cells: int, watch: Watch | None = None) -> bool:
        free = super().do(command, cells, watch)
        self._heard_at = self._link.now()
        return free

    def wait_for_button(self) -> None:
        self.show()
        super().wait_for_button()

    def stop(self) -> None:
        """Between two calls the robot stands already, and keeps its place."""
        if self._runner.in_use:
            super().stop()

    def close(self) -> None:
        """The link stays open, for whoever runs the script."""
