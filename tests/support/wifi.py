"""Robots on Wi-Fi for tests: real MicroPython and real sockets, on loopback addresses only."""

import heapq
import itertools
import json
import os
import random
import select
import socket
import threading
import time
from contextlib import closing, suppress

from gridbot import load_profile
from gridbot._flash.bundle import MAIN, POINTER, PROFILE, SLOTS, main_script
from gridbot._flash.wifi import SETTINGS
from gridbot._transports import pairings
from gridbot_core.protocol.envelope import PORT
from gridbot_core.protocol.wifi_messages import WifiSettings
from support.micropython_image import firmware_files, slot_files, write_image

NETWORK, PASSWORD = "School", "correct horse"
KEY = bytes(range(32))

_serial = itertools.count(1)


def loopback_address():
    """One that no other test uses. On Linux, all of 127.x.x.x is this machine."""
    process, number = os.getpid(), next(_serial)
    return f"127.{process // 250 % 250 + 1}.{process % 250 + 1}.{number % 250 + 1}"


def with_radio(address, chip="pico", air=None):
    """Set-up that gives a supervised board a `network` module, and a chip's number of its own."""
    air = air or {NETWORK: PASSWORD}
    return f"""
import sys, fake_network
sys.modules["network"] = fake_network.Network({air!a}, {address!r}, {chip!r})
machine.unique_id = lambda: bytes([{address.replace(".", ",")}])
"""


def wifi_files(name, key, profile="pico", line_numbers=True):
    """A board's files as `host flash --wifi` leaves them."""
    profile = load_profile(profile).for_board()
    settings = json.dumps(WifiSettings(name, key, NETWORK, PASSWORD, False).encode())
    files = slot_files(firmware_files(True, profile, wifi=True, line_numbers=line_numbers))
    files[f"{SLOTS[0]}/{PROFILE}"] = json.dumps(profile)
    return files | {POINTER: SLOTS[0], MAIN: main_script(), SETTINGS: settings}


def paired_board(make_board, image, name):
    """A running board that this PC is paired with. It gets an `address` and a `key`."""
    address, key = loopback_address(), os.urandom(32)
    board = make_board(image=write_image(image, wifi_files(name, key)), setup=with_radio(address))
    board.address, board.key = address, key
    pairings.save(pairings.Pairing(name, key, socket.inet_aton(address).hex(), address))
    return board


def udp_socket(address="127.0.0.1", port=0):
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind((address, port))
    return closing(made)


class Relay:
    """Stands at an address of its own for a robot, and loses, doubles and delays its datagrams.

    Each of the three happens with probability `rate`. `requests` keeps those that hosts sent.
    """

    def __init__(self, robot_address, rate=0.0, seed=0):
        self.address = loopback_address()
        self.rate = rate
        self.in_range = True
        self.requests = []
        self._robot = (robot_address, PORT)
        self._random = random.Random(seed)
        self._open = True
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind((self.address, PORT))
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join(10)
        self._socket.close()

    def _carry(self):
        hosts, under_way = {}, []
        while self._open:
            if select.select([self._socket], [], [], 0.002 if under_way else 0.05)[0]:
                datagram, source = self._socket.recvfrom(512)
                sender = datagram[4:12]
                if source != self._robot:
                    hosts[sender] = source
                    self.requests.append(datagram)
                target = hosts[sender] if source == self._robot else self._robot
                for delay in self._delays():
                    heapq.heappush(under_way, (time.monotonic() + delay, datagram, target))
            while under_way and under_way[0][0] <= time.monotonic():
                with suppress(OSError):
                    self._socket.sendto(*heapq.heappop(under_way)[1:])

    def _delays(self):
        """One for each copy that arrives."""
        chance = self._random
        if not self.in_range or chance.random() < self.rate:
            return []
        late = chance.uniform(0, 0.05)
        return [late if chance.random() < self.rate else 0] + [late] * (chance.random() < self.rate)
