"""The loop of a board with Wi-Fi settings. No other board loads, or is sent, any of this."""

from gridbot_core.protocol import frame, refusals, verbs
from gridbot_core.protocol.envelope import BoardEnvelope
from gridbot_core.protocol.wifi_messages import FAILED, READY, WIFI, WifiSettings, WifiStatus
from gridbot_firmware.drivers.radio import Radio
from gridbot_firmware.drivers.radio_watchdog import allow_for_stalls
from gridbot_firmware.loop import Loop
from gridbot_firmware.transports.udp import UdpTransport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# All that the radio carries. None may run or store code, or read any file but the robot's logs.
RADIO_VERBS = (
    b"poll queue here away hello bye about wifi new add start hold resume stop run store log"
    b" chips-hide chips-play chips-show calibration calibrate test tested"
    b" sense read servo world light button sensors learn samples"
    b" readings record fault"
).split()

_TO_BOARD = b"#" + frame.TO_BOARD
_HERE = verbs.HERE.encode()
_CHECK_MS = 250  # between two looks at the radio's state
_STILL_MS = 500  # a robot that has stood for this long is not merely between two steps
_IDLE_TO_READ_MS = 2  # a datagram is read if the drive has nothing to do for this long
_LONGEST_DEAF_MS = 20  # or if none could be for this long
_EXPECT_MORE_MS = 100  # for this long after a datagram, a robot at rest hardly sleeps


class WifiLoop(Loop):
    """The radio has its turn last in a pass, when the button and the drive have had theirs.

    A datagram never wakes the loop, and a pass deals with one request at most. So no flood can
    make a moving robot's passes longer or more frequent than a host's requests do.
    """

    def start_wifi(self, stored: "Any", network: "Any", sockets: "Any", boot: bytes) -> None:
        """`stored` is the file of settings, and `boot` 8 random bytes. It may raise ValueError."""
        settings = WifiSettings.decode(stored)
        self._name = settings.name
        self._envelope = BoardEnvelope(settings.key, settings.name, boot)
        self._radio = Radio(settings, network)
        allow_for_stalls(self._robot.hardware)
        self._udp = UdpTransport(sockets)
        self._next_check = self._moved_at = self._read_at = 0
        self._request = self._line = self._verb = b""  # a datagram to answer, and what is in it
        self._heard_at = -_EXPECT_MORE_MS
        self.requests.link_features.append(WIFI)
        self.verbs[WIFI] = self.requests.for_onlookers[WIFI] = self._wifi_status

    def end_pass(self) -> None:
        now = self._clock.now()
        if self.supervisor.activity.moving:
            self._moved_at = now
            if (
                now - self._read_at < _LONGEST_DEAF_MS
                and self.supervisor.spare_ms() < _IDLE_TO_READ_MS
            ):
                return
        self._read_at = now
        if not self._request:
            self._read(now)
        # After a cut the activity is ended first, which takes less stack from the top of a pass.
        if self._request and not self._robot.hardware.cut:
            link, session = self._link, self._link.session
            request, self._request = self._request, b""
            if link.expects(self._line + b"\r\n"):
                reply = bytes(link.answer_expected(now))
            else:
                reply = link.answer(self._line, now, True)
            if link.session != session:
                self._envelope.withdraw_before(request)  # An earlier host's datagram may yet come.
            self._send(request, reply, now)
            link.expect_next()
        if now >= self._next_check:
            self._next_check = now + _CHECK_MS
            may_block = now - self._moved_at >= _STILL_MS
            if may_block and not self._radio.address:
                self.supervisor.let_go()  # A stall while it joins must not cost a held run.
            self._radio.check(now, may_block)
            self._udp.listen(self._radio.address)

    def sleep_ms(self) -> int:
        ms = Loop.sleep_ms(self)
        expects_more = self._read_at - self._heard_at < _EXPECT_MORE_MS
        if ms and expects_more and not self.supervisor.activity.moving:
            return 0 if self._heard_at == self._read_at else 1
        return ms

    def _read(self, now: int) -> None:
        """Take a datagram, and keep it if it has a frame for the link."""
        request, envelope = self._udp.read(), self._envelope
        if request is None:
            return
        self._heard_at = now
        self._receiver.requests += 2  # Its signatures leave as much again.
        if not request:
            return
        if not envelope.is_fresh(request, now):
            if challenge := envelope.challenge(request, now):
                self._udp.answer(challenge)
            return
        self._line = line = envelope.open(request, now)
        words = line.split(b" ", 3)
        if len(words) < 3 or line.rfind(b"#") != 0 or not line.startswith(_TO_BOARD):
            return
        self._verb = words[2].split(b"*")[0]
        if self._verb in RADIO_VERBS:
            self._receiver.notice_stop(line)
            self._request = request
        elif found := frame.decode(line):
            refusal = verbs.NO + " " + refusals.USB_ONLY
            self._send(request, frame.encode(frame.TO_HOST, found[0], found[1], refusal), now)

    def _send(self, request: bytes, reply: bytes, now: int) -> None:
        if reply and self._recorder:
            reply += self._recorder.lines_for(self._line)
        # An idle host needs the board's time for its next datagram.
        if reply or self._verb == _HERE:
            self._udp.answer(self._envelope.reply(request, reply, now))

    def _wifi_status(self, words: list[str]) -> str:
        radio, address = self._radio, self._udp.address
        state = FAILED if radio.state == READY and not address else radio.state
        return WifiStatus(self._name, state, address, radio.failures).encode()
