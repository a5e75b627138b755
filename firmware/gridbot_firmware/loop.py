"""The board's loop. A pass is a short list of steps, and each is called from the top.

A script's calls make passes too, on what is left of a small stack, so no step may go deep. While
the robot moves a pass leaves next to no garbage, so that no collection delays a stop.
"""

from gridbot_core.protocol import states, verbs
from gridbot_core.protocol.board_end import BoardLink
from gridbot_firmware.activities.supervisor import Supervisor
from gridbot_firmware.drivers.button import CONTACT, PRESS, Button
from gridbot_firmware.loading import load
from gridbot_firmware.motion.drive import MOVING
from gridbot_firmware.receiver import Receiver
from gridbot_firmware.requests.handler import RequestHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.clock import Clock
    from gridbot_firmware.heap import Heap
    from gridbot_firmware.motion.robot import Robot
    from gridbot_firmware.recorder import Recorder
    from gridbot_firmware.transports import Transport
    from gridbot_firmware.transports.stream import StreamTransport

_RESTING_SLEEP_MS = 10
_MS_TO_LOOK_AHEAD = 3
_MS_TO_FILL_GAPS = 2


class Loop:
    """`clock` times the link, and the robot has its own. Users' data lives in `folder`."""

    usb: "StreamTransport"  # on a board, whatever the link is on
    heap: "Heap | None" = None
    stack_margin: object = None  # only held, so that nothing else takes its place in the heap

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
        self._receiver = Receiver(transport, self._link, self.requests, self.supervisor, clock)
        self._listen = self._receiver.listen  # Each look-up of a method to pass would take heap.
        self._had_request = False  # in the last pass, so that the next may have work to do
        self._recorder: Recorder | None = None
        if robot.drive.calibrates:
            recorder = load("recorder").Recorder(self.supervisor, self._link, transport, folder)
            self._recorder, self.verbs[verbs.RECORD] = recorder, recorder.answer

    def watch_heap(self) -> None:
        """For a board with motors, once all is loaded."""
        self.heap = load("heap").Heap(self.supervisor, self._clock.now())

    def serve(self) -> None:
        """Loop until a script is due. Ctrl-C or a crash stops the motors, and leads to the REPL."""
        try:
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
        if self.heap and self.heap.has_gaps:
            self.heap.fill_gaps(self.supervisor.spare_ms() >= _MS_TO_FILL_GAPS)
        self._transport.wait(self.sleep_ms())

    def sleep_ms(self) -> int:
        """How long the loop may sleep, unless input comes."""
        activity = self.supervisor.activity
        if self._had_request or self._robot.drive.rolling or activity.behind:
            return 0
        if activity.moving:
            ms = self._robot.drive.idle_ms(self._robot.clock.now())
            return min(ms, 1) if self._receiver.inbox else ms
        return _RESTING_SLEEP_MS if activity.over and not self._receiver.inbox else 1

    def tick(self) -> None:
        """One pass. While a motor is powered, the watchdog requires one every 0.4 s.

        Once a stop or an interrupt has cut the power, nothing may restore it before the activity
        has been ended.
        """
        supervisor, robot, receiver = self.supervisor, self._robot, self._receiver
        hardware, listen, inbox = robot.hardware, self._listen, receiver.inbox
        now = self._clock.now()
        if hardware.watchdog:
            hardware.watchdog.feed()
        if not hardware.cut and robot.control():
            listen()
            if (
                self.heap
                and self.heap.is_full
                and robot.motion == MOVING
                and not hardware.cut
                and self.heap.collect_on_the_way(self._clock.now() - now)
            ):
                return  # The motors' next update is overdue.
            if inbox and robot.motion == MOVING and receiver.take_expected(now, False):
                self._transport.write(self._link.answer_expected(now))
                self._transport.flush(False)
                self._link.expect_next()
                listen()
            robot.observe(listen)
        listen()
        down = robot.panel.button_down()
        if down or supervisor.button_wait or not robot.panel.button_cuts_power:
            reason = self._watch_button(down, now)
        else:
            reason = robot.panel.take_cut()  # The button was at rest, and still is.
        if reason:
            supervisor.stop(reason)

        activity = supervisor.activity
        supervisor.host_alive = self._link.alive(now)
        if not (activity.over or hardware.cut):
            activity.tick(now, supervisor.host_alive)
        if self.heap and self.heap.collect_if_due(now):
            listen()
        if activity.about_to_move and not hardware.cut:
            activity.begin_step()
            listen()
        elif activity.looks_ahead and not inbox and supervisor.spare_ms() >= _MS_TO_LOOK_AHEAD:
            activity.look_ahead()
            listen()
        supervisor.end_pass(now)
        if self._recorder and (robot.clock.now() >= self._recorder.due or not activity.moving):
            while self._recorder.step(not inbox):
                listen()

        if activity.over and self.requests.runs.is_silent():
            self._link.muted = True
        is_expected = receiver.take_expected(now, robot.motion == MOVING)
        if is_expected:
            self._transport.write(self._link.answer_expected(now))
        elif receiver.has_taken or not activity.moving:
            for line in receiver.take_frames(now):
                self._transport.write(self._link.answer(line, now))
        # A moving robot's poll changes nothing.
        self._had_request = receiver.has_taken and not (is_expected and activity.moving)
        self._transport.flush(activity.over)
        if self._had_request and self.heap:
            self.heap.count_requests(1)
        if receiver.has_taken:
            self._link.expect_next()
            listen()
        self.end_pass()

    def end_pass(self) -> None:
        """For a subclass. Wrapping `tick` would take a level of calls from a script's stack."""

    def _watch_button(self, down: bool, now: int) -> str:
        """Returns the reason to stop, if there is one: the button's, or that of a cut."""
        supervisor, panel = self.supervisor, self._robot.panel
        button, wait = self._button.poll(down, now), supervisor.button_wait
        panel.button_cuts_power = self._button.at_rest
        if wait and not (wait.pressed or supervisor.activity.moving or self._robot.hardware.cut):
            panel.button_cuts_power = False  # the next press is for whoever waits
            wait.follow(button, self._button.at_rest, now)
        elif reason := panel.take_cut():
            return reason
        elif button == CONTACT and not supervisor.activity.over:
            return states.BY_BUTTON
        elif button == PRESS and supervisor.button_may_start(now) and not self._link.has_owner(now):
            self.requests.stored().start_countdown(now)
        return ""
