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
        self._recorder: Recorder | None = None
        if robot.drive.calibrates:
            recorder = load("recorder").Recorder(self.supervisor, self._link, transport, folder)
            self._recorder, self.verbs[verbs.RECORD] = recorder, recorder.answer

    def watch_heap(self) -> None:
        """For a board, once all is loaded."""
        self.heap = load("heap").Heap(self.supervisor, self._receiver, self._clock)
        self.requests.heap = self.heap

    def serve(self) -> None:
        """Loop until a script is due. Ctrl-C or a crash stops the motors, and leads to the REPL."""
        try:
            while not self.supervisor.activity.is_due:
                self.tick()
                self.sleep()
                if self._link.lacked_memory:
                    self._restart_if_alone()
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            self.stop(states.BY_INTERRUPT if interrupted else states.BY_CRASH)
            raise
        finally:
            if self.heap:
                self.heap.release()

    def stop(self, reason: str) -> None:
        while True:
            try:
                self.supervisor.stop(reason)
                return
            except KeyboardInterrupt:
                pass  # A second Ctrl-C must not cut the stop short.

    def sleep(self) -> None:
        if self.heap:
            self.heap.fill_gaps()
        self._transport.wait(self.sleep_ms())

    def sleep_ms(self) -> int:
        """How long the loop may sleep, unless input comes."""
        activity, receiver, drive = self.supervisor.activity, self._receiver, self._robot.drive
        if receiver.had_request or drive.rolling:
            return 0
        if activity.moving:
            now = self._robot.clock.now()
            ms = 0 if activity.is_behind(now) else drive.idle_ms(now)
            return min(ms, 1) if receiver.inbox else ms
        return _RESTING_SLEEP_MS if activity.over and not receiver.inbox else 1

    def tick(self) -> None:
        """One pass. While a motor is powered, the watchdog requires one every 0.4 s.

        Each long step is followed by a `listen`, which cuts the power if a stop has come. After any
        cut, nothing may restore the power before the activity has been ended.
        """
        supervisor, robot, receiver = self.supervisor, self._robot, self._receiver
        hardware, heap, now = robot.hardware, self.heap, self._clock.now()
        receiver.had_request = False
        if hardware.watchdog:
            hardware.watchdog.feed()

        is_update = not hardware.cut and robot.control()
        if is_update and heap and heap.is_full:
            receiver.listen()
            if heap.collect_on_the_way(now):
                receiver.listen()
                heap.fill_gaps()
                is_update = not hardware.cut and robot.control()  # The next is overdue.
        if is_update:
            receiver.listen()
            if receiver.inbox and robot.motion == MOVING:
                receiver.answer_poll(now)
            robot.observe(self._listen)
        receiver.listen()
        if reason := self._watch_button(now):
            supervisor.stop(reason)

        supervisor.host_alive = self._link.alive(now)
        if not (supervisor.activity.over or hardware.cut):
            supervisor.activity.tick(now, supervisor.host_alive)
        if heap and heap.collect_if_due(now):
            receiver.listen()
        self._take_step()
        supervisor.end_pass(now)
        if self._recorder:
            self._record(self._recorder)

        if supervisor.activity.over and self.requests.runs.is_silent():
            self._link.muted = True
        if receiver.inbox:
            receiver.answer_poll(now)
        receiver.answer(now)
        self.end_pass()

    def end_pass(self) -> None:
        """For a subclass. Wrapping `tick` would take a level of calls from a script's stack."""

    def _restart_if_alone(self) -> None:
        """Nothing else joins the pieces of a small heap."""
        activity, hardware = self.supervisor.activity, self._robot.hardware
        is_wanted = activity.is_to_be_measured or self._link.has_owner(self._clock.now())
        if activity.over and not is_wanted:
            hardware.make_safe()
            hardware.machine.soft_reset()

    def _watch_button(self, now: int) -> str:
        """Returns the reason to stop, if there is one: the button's, or that of a cut."""
        supervisor, panel = self.supervisor, self._robot.panel
        down, wait = panel.button_down(), supervisor.button_wait
        if panel.button_cuts_power and not (down or wait):
            return panel.take_cut()  # The button was at rest, and still is.
        button = self._button.poll(down, now)
        panel.button_cuts_power = self._button.at_rest
        if wait and not (wait.pressed or supervisor.activity.moving or self._robot.hardware.cut):
            panel.button_cuts_power = False  # the next press is for whoever waits
            wait.follow(button, self._button.at_rest, now)
        elif reason := panel.take_cut():
            return reason
        elif button == CONTACT and not supervisor.activity.over:
            return states.BY_BUTTON
        elif button == PRESS and supervisor.button_may_start(now) and not self._link.has_owner(now):
            self.requests.make_room_if_short()
            self.requests.stored().start_countdown(now)
        return ""

    def _take_step(self) -> None:
        """Give the robot its next order, or use spare time to prepare that."""
        activity, receiver = self.supervisor.activity, self._receiver
        if activity.about_to_move and not self._robot.hardware.cut:
            activity.begin_step()
            receiver.listen()
        elif (
            activity.looks_ahead
            and not receiver.inbox
            and self.supervisor.spare_ms() >= _MS_TO_LOOK_AHEAD
        ):
            activity.look_ahead()
            receiver.listen()

    def _record(self, recorder: "Recorder") -> None:
        if self._robot.clock.now() >= recorder.due or not self.supervisor.activity.moving:
            while recorder.step(not self._receiver.inbox):
                self._receiver.listen()
                if not (recorder.session or self.supervisor.spare_ms()):
                    break  # Only a host that records needs every sample on time.
