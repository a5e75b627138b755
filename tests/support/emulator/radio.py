"""Wi-Fi on the emulator. All of the firmware is real, but the radio and its socket are not."""

import ast
import contextlib
import os
from collections import deque

import gridbot
from gridbot._flash.bundle import PROFILE, SLOTS
from gridbot._transports.pairings import Pairing
from gridbot._transports.search import Found
from gridbot._transports.wifi import WifiTransport
from gridbot_core.protocol.host_envelope import HostEnvelope
from support.emulator.boards import flashed, has_line_numbers
from support.micropython_board import BOARD_SIDE
from support.wifi import KEY, wifi_files

STAND_IN = {"boot.py": (BOARD_SIDE / "mailbox_radio.py").read_bytes()}
_LAST_WORDS_MS = 1000


class Mailboxes:
    """In place of the host's Datagrams. `sent` keeps all that hosts have sent."""

    def __init__(self, emu):
        self.sent = []
        self._emu = emu
        self._waiting = deque()
        self._inbox, self._outbox, self._flood = ast.literal_eval(emu.python("print(mailboxes())"))
        emu.serve()

    def transport(self):
        robot = Found(Pairing("ada", KEY), "127.0.0.1", HostEnvelope(KEY, os.urandom(8)))
        transport = WifiTransport(robot, may_move=False, network=self)
        transport.lockstep = True
        return transport

    def flood(self, datagram):
        """From now on this is there to be read, whenever the host's own datagram is not."""
        self._put(self._flood, datagram)

    def send(self, datagram, addresses):
        self.sent.append(datagram)
        self._waiting.append(datagram)
        self._deliver()

    def receive(self, until_ms):
        while self._emu.now < until_ms:
            self._emu.run(0.5)
            self._deliver()
            box = self._read(self._outbox, 512)
            if box[0]:
                self._put(self._outbox, b"")
                yield box[3 : 3 + int.from_bytes(box[1:3])], "127.0.0.1"

    def close(self):
        """A host's last words are still on their way, as a real socket's would be."""
        deadline = self._emu.now + _LAST_WORDS_MS
        while self._emu.now < deadline and (self._waiting or self._read(self._inbox, 1)[0]):
            list(self.receive(self._emu.now + 10))

    def _deliver(self):
        if self._waiting and not self._read(self._inbox, 1)[0]:
            self._put(self._inbox, self._waiting.popleft())

    def _read(self, box, size):
        return bytes.fromhex(self._emu.command("readRam", address=box, size=size)["hex"])

    def _put(self, box, datagram):
        self._emu.command("writeRam", address=box, hex=(bytes([len(datagram)]) + datagram).hex())


@contextlib.contextmanager
def flashed_with_wifi(profile):
    """As `flashed`, but `emu.connect` goes over Wi-Fi, through `emu.radio`."""
    files = wifi_files("ada", KEY, profile, has_line_numbers()) | STAND_IN
    del files[f"{SLOTS[0]}/{PROFILE}"]  # `flashed` adapts the profile to the image
    with flashed(profile, files=files) as emu:
        emu.radio = Mailboxes(emu)
        unasked = {"force": True, "ask": lambda question: True, "tell": lambda text: None}
        emu.connect = lambda **options: gridbot.connect(emu.radio.transport(), **unasked | options)
        yield emu
