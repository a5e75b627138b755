"""Plain driving from the PC: moves, turns, the senses, the light and the button."""

from gridbot._client.connection import POLL_MS, Connection
from gridbot._client.results import RunError, result_of, run_error
from gridbot._client.runner import Runner
from gridbot._errors import BoardError
from gridbot._games.runs import Watch
from gridbot_core.protocol import driving_messages as messages
from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.driving_messages import Senses
from gridbot_core.protocol.messages import Status


class Driving:
    """`Board` explains each call. `watch` sees every move, turn and look."""

    def __init__(self, link: Connection, runner: Runner, watch: Watch | None) -> None:
        self._link = link
        self._runner = runner
        self._watch = watch

    def go(self, direction: str, cells: int) -> bool:
        return self._runner.go(direction, cells, self._watch)

    def face(self, direction: str) -> None:
        self._runner.act_on_the_spot(direction, self._watch)

    def heading(self) -> str | None:
        if self._runner.position() is None:
            return None
        return self._runner.heading or self._senses().heading

    def way_is_free(self) -> bool:
        if not self._senses().can_look:
            raise BoardError(messages.NO_SONAR)
        free = self._runner.act_on_the_spot(messages.LOOK, self._watch)
        return free and self._runner.may_go(self._runner.heading or self._senses().heading)

    def on_mine(self) -> bool:
        if self._runner.info.simulated and not self._runner.has_run:
            self.face("N")  # A simulated robot is put at its start only when a run begins.
        on_mine = self._senses().on_mine
        if on_mine is None:
            raise BoardError(messages.NO_MINE_INPUT)
        return on_mine

    def light(self, on: bool) -> None:
        self._link.request(f"{verbs.LIGHT} {on:d}")

    def wait_for_button(self) -> None:
        if not self._runner.info.has_button:
            raise BoardError(messages.NO_BUTTON)
        with self._runner.use(keep_hold=True) as token:
            self._runner.require_not_stopped()
            self._link.request(verbs.BUTTON, token=token)
            self._link.press_button()
            while (button := self._senses().button) == messages.WAITING:
                self._link.wait(POLL_MS)
            if button != messages.PRESSED:
                self._runner.require_not_stopped()
                raise self.stopped(states.BY_HOST if token.stopped else states.BY_BUTTON)

    def _senses(self) -> Senses:
        return self._link.ask(verbs.SENSE, Senses.decode)

    def stopped(self, reason: str) -> RunError:
        """The error for a stop that came between two moves."""
        cell, info = self._runner.position(), self._runner.info
        status = Status(0, states.STOPPED, *(cell or (0, 0)), cell is not None, detail=[reason])
        result = result_of(status, simulated=info.simulated, estimated=info.estimated)
        return run_error(result)
