"""The board's loop: watch the button, answer the host, move the robot."""

from gridbot_core.protocol import frame, states, verbs
from gridbot_core.protocol.board_end import BoardLink
from gridbot_firmware.activities.supervisor import Supervisor
from gridbot_firmware.drivers.button import CONTACT, PRESS, Button
from gridbot_firmware.requests.handler import RequestHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.clock import Clock
    from gridbot_firmware.drivers.heap import Heap
    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.requests.terminal import Terminal
    from gridbot_firmware.transports import Transport
    from gridbot_firmware.transports.stream import StreamTransport

_LONGEST_TYPED_LINE = 80
_RESTING_SLEEP_MS = 10
_BUSY_AFTER_INPUT_MS = 50
_STOP_IN_A_FRAME = f" {verbs.STOP}*".encode()


class Loop:
    """`clock` times the link, and the robot has its own. Users' data lives in `folder`."""

    usb: "StreamTransport"  # on a board, whatever the link is on

    def __init__(
        self, robot: "Robot", transport: "Transport", clock: "Clock", boot_id: str, folder: str
    ) -> None:
        self._robot = robot
        self._transport = transport
        self._clock = clock
        self.folder = folder
        self.supervisor = Supervisor(robot)
        self.requests = RequestHandler(self.supervisor, boot_id, folder)
        self.verbs = self.requests.verbs
        self._link = BoardLink(boot_id, self.verbs, self.requests.for_onlookers)
        self._button = Button()
        self._lines = frame.Lines()
        self._unanswered = b""
        self._last_input = 0

    @property
    def moving(self) -> bool:
        return self.supervisor.activity.moving

    def serve(self) -> None:
        """Loop until a script is due. Ctrl-C or a crash stops the motors, and leads to the REPL."""
        try:
            if self._robot.heap:
                self._robot.heap.collect(self.supervisor.activity)  # whatever was done at the REPL
            while not self.supervisor.activity.is_due:
                self.tick()
                self.sleep()
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            self.stop(states.BY_INTERRUPT if interrupted else states.BY_CRASH)
            raise

    def stop(self, reason: str) -> None:
        while True:
            try:
                self.supervisor.stop(reason)
                return
            except KeyboardInterrupt:
                pass  # A second Ctrl-C must not cut the stop short.

    def sleep(self) -> None:
        self._transport.wait(self.sleep_ms())

    def sleep_ms(self) -> int:
        """How long the loop may sleep, unless input comes."""
        activity = self.supervisor.activity
        if self._unanswered or activity.behind:
            return 0
        if activity.moving:
            return self._robot.drive.idle_ms(self._robot.clock.now())
        return _RESTING_SLEEP_MS if activity.over else 1

    def tick(self) -> None:
        """One pass. While a motor is powered, the watchdog requires one every 0.4 s."""
        supervisor, robot = self.supervisor, self._robot
        now = self._clock.now()
        if robot.hardware.watchdog:
            robot.hardware.watchdog.feed()
        self._watch_button(now)
        self._receive(now)
        if self._unanswered or self._lines.pending:
            self._answer_all(now)
        self._transport.flush(supervisor.activity.over)
        self._move(now)
        if robot.heap:
            self._collect_garbage(robot.heap, now)
        self.end_pass()

    def end_pass(self) -> None:
        """For a subclass. Wrapping `tick` would take a level of calls from a script's stack."""

    def _watch_button(self, now: int) -> None:
        supervisor, panel = self.supervisor, self._robot.panel
        button = self._button.poll(self._robot.button_down(), now)
        panel.button_cuts_power = self._button.at_rest
        wait = supervisor.button_wait
        if wait and not (wait.pressed or self.moving or self._robot.hardware.cut):
            panel.button_cuts_power = False  # the next press is for whoever waits
            wait.follow(button, self._button.at_rest, now)
        elif reason := panel.take_cut():
            supervisor.stop(reason)
        elif button == CONTACT and not supervisor.activity.over:
            supervisor.stop(states.BY_BUTTON)
        elif button == PRESS and supervisor.button_may_start(now) and not self._link.has_owner(now):
            self.requests.stored().start_countdown(now)

    def _move(self, now: int) -> None:
        if self._robot.hardware.cut:
            return  # The power was cut during this pass, and the next will end the activity.
        self.supervisor.tick(now, self._link.alive(now))
        if self.requests.runs.silent:
            self._link.muted = True

    def _collect_garbage(self, heap: "Heap", now: int) -> None:
        activity = self.supervisor.activity
        heap.count_time(now, now - self._last_input < _BUSY_AFTER_INPUT_MS or not activity.over)
        if not self._robot.hardware.powered:
            heap.collect_at_rest(activity)
        elif heap.due and not activity.moving:
            heap.collect(activity)
        elif heap.due and not heap.large:
            self._collect_on_the_way(heap, now)

    def _collect_on_the_way(self, heap: "Heap", now: int) -> None:
        """A collection outlasts a control period, so the motors are updated on each side of it."""
        self._robot.update_motors()
        if self._receive(now) and not heap.overdue:
            return  # Reading took time, and it may be a stop. The next pass tries again.
        heap.collect(self.supervisor.activity)
        self._receive(now)
        if _STOP_IN_A_FRAME in self._unanswered:
            # It has waited long enough. Checking the frame, and answering it, can come later.
            self._robot.hardware.make_safe()
            self.supervisor.stop(states.BY_HOST)
        self._robot.update_motors()

    def _receive(self, now: int) -> bool:
        """Says whether anything has come."""
        data = self._transport.read()
        if data:
            self._last_input = now
            self._unanswered += data
        return bool(data)

    def _answer_all(self, now: int) -> None:
        if self._unanswered:
            data, self._unanswered = self._unanswered, b""
            for line in self._lines.feed(data):
                self._transport.write(self._answer(line, now))
        pending = self._lines.pending
        if pending and (terminal := self._terminal_for(pending)):
            self._transport.write(terminal.typing(pending, now - self._last_input))

    def _answer(self, line: bytes, now: int) -> bytes:
        if frame.mark_of(line) == frame.TO_BOARD:
            return self._link.answer(line, now)
        terminal = self._terminal_for(line)
        return terminal.line(line) if terminal else b""

    def _terminal_for(self, text: bytes) -> "Terminal | None":
        """Text is for a person's game, which must not take time from a moving robot."""
        if self._link.muted or self.moving or b"#" in text or len(text) > _LONGEST_TYPED_LINE:
            return None
        if not self.supervisor.activity.busy:
            self.supervisor.let_go()  # the game's code may have to be loaded
        return self.requests.terminal()
