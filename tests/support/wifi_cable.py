"""The host's Wi-Fi transport and the board's Wi-Fi loop, joined in simulated time."""

import heapq
import itertools
import os
import random
from collections import deque

from gridbot import connect
from gridbot._transports.pairings import Pairing
from gridbot._transports.search import Found
from gridbot._transports.wifi import WifiTransport
from gridbot_core.protocol.envelope import is_request
from gridbot_core.protocol.host_envelope import HostEnvelope
from gridbot_core.protocol.wifi_messages import WifiSettings
from gridbot_firmware.wifi import WifiLoop
from support.cable import Cable
from support.micropython_side.fake_network import Network
from support.wifi import KEY, NETWORK, PASSWORD

ADDRESS = "127.0.0.1"


class AirLane:
    """One direction. Each datagram has its own delay, so one can overtake another.

    With probability `rate` it is lost, and with the same a copy comes up to 4 s later.
    """

    def __init__(self, seed):
        self.filter = bytes
        self.delay_ms = 0
        self.rate = 0
        self.carried = []
        self._random = random.Random(seed)
        self._serial = itertools.count()
        self._under_way = []

    def put(self, datagram, now):
        self.carried.append(datagram)
        copies = [(self.filter(datagram), self.delay_ms)]
        if self._random.random() < self.rate:
            copies = []
        if self._random.random() < self.rate:
            copies.append((datagram, self._random.randint(0, 4000)))
        for data, delay in copies:
            heapq.heappush(self._under_way, (now + delay, next(self._serial), data))

    def take(self, now):
        while self._under_way and self._under_way[0][0] <= now:
            yield heapq.heappop(self._under_way)[2]


class BoardSocket:
    """In place of the board's UdpTransport."""

    def __init__(self, cable):
        self.address = ""
        self.waiting = deque()
        self._cable = cable

    def listen(self, address):
        self.address = address

    def read(self):
        datagram = self.waiting.popleft() if self.waiting else None
        return datagram and (datagram if is_request(datagram) else b"")

    def answer(self, datagram):
        self._cable.to_host.put(datagram, self._cable.now())


class HostSocket:
    """In place of a host's Datagrams. Reading it lets time pass."""

    def __init__(self, cable):
        self.waiting = deque(maxlen=64)
        self._cable = cable

    def send(self, datagram, addresses):
        self._cable._require_plug()
        self._cable.to_board.put(datagram, self._cable.now())

    def receive(self, until_ms):
        while self._cable.now() < until_ms:
            self._cable.wait(1)
            self._cable._require_plug()
            while self.waiting:
                yield self.waiting.popleft(), ADDRESS

    def close(self):
        pass


class WifiCable(Cable):
    """A Cable whose hosts come over Wi-Fi. Each hears all that the board sends, to any of them.

    To unplug it is to end its host. `network` is the board's fake module.
    """

    is_wireless = True

    def __init__(self, folder, *, rate=0, chip="pico", access_point=False, **options):
        self.network = Network({NETWORK: PASSWORD}, ADDRESS, chip)
        self._settings = WifiSettings("ada", KEY, NETWORK, PASSWORD, access_point)
        self._hosts = []
        super().__init__(folder, **options)
        self.to_board, self.to_host = AirLane(self._now), AirLane(-self._now - 1)
        self.to_board.rate = self.to_host.rate = rate

    def boot(self, *parts):
        loop = WifiLoop(*parts)
        loop.start_wifi(self._settings.encode(), self.network, None, os.urandom(8))
        self.socket = loop._udp = BoardSocket(self)
        return loop

    def transport(self):
        self.plugged = True
        self._hosts = [*self._hosts[-3:], HostSocket(self)]
        robot = Found(Pairing("ada", KEY), ADDRESS, HostEnvelope(KEY, os.urandom(8)))
        transport = WifiTransport(robot, may_move=False, network=self._hosts[-1])
        transport.name, transport.now, transport.lockstep = "wifi://ada", self.now, True
        return transport

    def connect(self, ask=lambda _: False, **options):
        return connect(self.transport(), ask=ask, **options)

    def read(self):
        """The cable itself is the board's USB."""
        self.wait(1)
        data, self._pipe.to_host = self._pipe.to_host, b""
        return data

    def write(self, data):
        self._pipe.to_board.append(data)

    def _pass(self):
        self._now += 1
        while self._events and self._events[0][0] <= self._now:
            heapq.heappop(self._events)[2]()
        in_range = self.socket.address and NETWORK in self.network.air
        self.socket.waiting += [each for each in self.to_board.take(self._now) if in_range]
        self.firmware.tick()
        for datagram in self.to_host.take(self._now):
            for host in self._hosts:
                host.waiting.append(datagram)
