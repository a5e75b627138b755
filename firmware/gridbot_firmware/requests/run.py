"""The requests by which a host loads, feeds and steers a run."""

from gridbot_core.protocol import refusals, states, verbs
from gridbot_core.protocol.messages import NewRun, RunCreated
from gridbot_core.protocol.refusals import Refusal
from gridbot_firmware.activities.run import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.board_end import Verbs
    from gridbot_firmware.activities.activity import Activity
    from gridbot_firmware.activities.supervisor import Supervisor


class RunRequests:
    def __init__(self, supervisor: "Supervisor") -> None:
        self._supervisor = supervisor
        self._driven: Activity | None = None  # what the present host set going

    def verbs(self) -> "Verbs":
        return {
            verbs.ADD: self._add,
            verbs.QUEUE: self._queue,
            verbs.START: self._start,
            verbs.HOLD: self._hold,
            verbs.RESUME: self._resume,
            verbs.STOP: self._stop,
            verbs.POLL: self._poll,
            verbs.RUN: self._describe,
        }

    def is_silent(self) -> bool:
        """Has the present host's robot met a mine? A host that only looks on is still answered."""
        return self._driven is not None and self._driven.outcome == states.SILENT

    def new_host(self) -> None:
        self._driven = None

    def status_for_onlookers(self, words: list[str]) -> str:
        activity = self._supervisor.activity
        status = activity.status()
        if activity.hosted and status.state == states.RUNNING and not self._supervisor.host_alive:
            # It waits for its host, and the next host's hello will make that a hold.
            status = status.replace(state=states.HOLDING if activity.moving else states.HELD)
        return status.encode()

    def new(self, words: list[str]) -> str:
        request, supervisor = NewRun.decode(words), self._supervisor
        supervisor.require_rest()
        try:
            run = Run(supervisor.robot, supervisor.activity.number + 1, request)
        except Refusal as refusal:
            if refusal.args[0] != refusals.CELL:
                supervisor.end_held_run()  # Trying the lines has reset the drive.
            raise
        supervisor.begin(run)
        self._driven = None
        robot = supervisor.robot
        blind = not (robot.senses_obstacles or robot.drive.simulated)
        return RunCreated(run.number, run.beat_us, blind, blind and robot.in_a_world).encode()

    def _add(self, words: list[str]) -> str:
        self._supervisor.require_host_in_charge().add(words)
        return self._supervisor.activity.report()

    def _queue(self, words: list[str]) -> str:
        self._supervisor.require_host_in_charge().take(words)
        return self._supervisor.activity.report()

    def _start(self, words: list[str]) -> str:
        activity = self._supervisor.require_host_in_charge()
        activity.start()
        self._driven = activity
        return self._supervisor.activity.report()

    def _hold(self, words: list[str]) -> str:
        self._supervisor.activity.hold()
        return self._supervisor.activity.report()

    def _resume(self, words: list[str]) -> str:
        activity = self._supervisor.activity
        if not activity.over:
            activity.resume()
            self._driven = activity if activity.hosted else None
        return self._supervisor.activity.report()

    def _stop(self, words: list[str]) -> str:
        # The loop has mostly seen it coming, and a script may have left no stack to stop twice.
        if not self._supervisor.activity.stop_reason:
            self._supervisor.stop(states.BY_HOST)
        return self._supervisor.activity.report()

    def _poll(self, words: list[str]) -> str:
        return self._supervisor.activity.report()

    def _describe(self, words: list[str]) -> str:
        return self._supervisor.require_host_in_charge().info().encode()
