"""Finding paired robots on the network. No name is looked up, and no robot is disturbed."""

import errno
import ipaddress
import os
import random
import socket
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import psutil

from gridbot._clock import monotonic_ms
from gridbot._errors import BoardError, InputError
from gridbot._text import hints
from gridbot._text.quoting import described
from gridbot._transports import pairings
from gridbot._transports.base import WIFI_SCHEME, is_wifi
from gridbot._transports.datagrams import Datagrams
from gridbot._transports.pairings import Pairing
from gridbot._transports.ports import PortInfo, same_port
from gridbot_core.protocol.envelope import COUNT, SENDER
from gridbot_core.protocol.host_envelope import HostEnvelope, call, claimed_name

SEARCH_VARIABLE = "GRIDBOT_WIFI_SEARCH"
SEARCH_SECONDS = 4.0
LISTING_SECONDS = 1.5
REJOINING_SECONDS = 30.0  # for a robot that may have been switched on just now

_CALL_EVERY_MS = (100, 200)  # at random, or one PC's calls could always come just after another's


class Found(NamedTuple):
    """A robot that has proved that it has the key. `envelope` holds its challenge."""

    pairing: Pairing
    address: str
    envelope: HostEnvelope


def search_addresses() -> list[str]:
    """Those that the user has set, or else the broadcast address of each of the PC's networks."""
    if chosen := os.environ.get(SEARCH_VARIABLE):
        try:
            return [str(ipaddress.IPv4Address(word)) for word in chosen.replace(",", " ").split()]
        except ValueError:
            raise InputError(
                f"{SEARCH_VARIABLE} must be addresses such as 192.168.1.255, with commas between"
                f" them, not {described(chosen)}."
            ) from None
    networks = {
        ipaddress.IPv4Network(f"{each.address}/{each.netmask}", strict=False)
        for interface in psutil.net_if_addrs().values()
        for each in interface
        if each.family == socket.AF_INET and each.netmask
    }
    return sorted(str(each.broadcast_address) for each in networks if not each.is_loopback)


class Search:
    """For these robots, at one `address` or wherever they are."""

    def __init__(self, wanted: Iterable[Pairing], address: str | None = None) -> None:
        self.missing = {pairing.name: pairing for pairing in wanted}
        self._address = address
        self._sender = os.urandom(COUNT - SENDER)
        self._envelopes = {
            name: HostEnvelope(pairing.key, self._sender) for name, pairing in self.missing.items()
        }
        self._unproven: set[str] = set()  # the names in answers that no key here has signed
        self._refusals: dict[str, OSError] = {}

    def run(self, seconds: float) -> Iterator[Found]:
        """Each robot as soon as it answers. It ends when all have, or the time is up."""
        if not (self.missing or self._address):
            return
        everywhere = [self._address] if self._address else search_addresses()
        deadline = monotonic_ms() + round(seconds * 1000)
        with closing(Datagrams()) as network:
            self._refusals = network.refusals
            while monotonic_ms() < deadline:
                for name, pairing in self.missing.items():
                    if pairing.address and self._address in (None, pairing.address):
                        # A robot answers what is signed however busy strangers keep it.
                        network.send(self._envelopes[name].request(b""), [pairing.address])
                network.send(call(self._sender), everywhere)
                until = monotonic_ms() + random.Random().randint(*_CALL_EVERY_MS)
                for datagram, address in network.receive(until):
                    if found := self._identify(datagram, address):
                        yield found
                        if not self.missing:
                            return

    def why_missing(self, name: str) -> str:
        """Why the robot of that name, or else the one at the address, has not been found."""
        if name in self._unproven or (self._address and self._unproven):
            return (
                "the robot answers, but this PC does not have its key: it was never paired, or the"
                f" key has been revoked. {hints.PAIR}"
            )
        return (
            "the robot does not answer. Check that it is switched on and in range, and that this PC"
            f" is on its network. {hints.SHOW_WIFI}{self.what_was_refused()}"
        )

    def what_was_refused(self) -> str:
        """A line for each address to which the system would not send, each after a newline."""
        said = "".join(
            f"\nThis PC could not send to {address}: {error.strerror}."
            for address, error in sorted(self._refusals.items())
        )
        numbers = {error.errno for error in self._refusals.values()}
        if sys.platform == "darwin" and errno.EHOSTUNREACH in numbers:
            said += (
                "\nmacOS says that until you allow this terminal or editor in System Settings,"
                " under Privacy & Security, Local Network."
            )
        return said

    def _identify(self, datagram: bytes, address: str) -> Found | None:
        if self._address not in (None, address):
            return None  # A broadcast address was named, and it stands for no one robot.
        name = claimed_name(datagram, self._sender)
        if name is None or not (name in self.missing or self._address):
            return None
        if pairing := self.missing.get(name):
            envelope = self._envelopes[name]
            if envelope.open(datagram) is not None:
                del self.missing[name]
                pairings.note_address(pairing, address)
                return Found(pairing, address, envelope)
        self._unproven.add(name if pairing else "")
        return None


def find(port: str, *, rejoining: bool = False) -> Found:
    """The robot that wifi://NAME or wifi://ADDRESS stands for."""
    if address := address_in(port):
        name, search = "", Search(pairings.readable_pairings(), address)
    else:
        name = _paired_name(port)
        search = Search([pairings.load(name)])
    for found in search.run(REJOINING_SECONDS if rejoining else SEARCH_SECONDS):
        return found
    raise BoardError(f"{port}: {search.why_missing(name)}")


def same_board(first: str, second: str) -> bool:
    """Are these two names for one serial port, or for one robot on Wi-Fi?"""
    if is_wifi(first) and is_wifi(second):
        return find(first).pairing.name == find(second).pairing.name
    return same_port(first, second)


def address_in(port: str) -> str | None:
    try:
        return str(ipaddress.IPv4Address(_target(port)))
    except ValueError:
        return None


def list_robots() -> list[PortInfo]:
    """The paired robots that answer over Wi-Fi within a second or two. No run is disturbed."""
    return robots_and_trouble()[0]


def robots_and_trouble() -> tuple[list[PortInfo], str]:
    """As `list_robots`, and what this PC did to keep any of the others from being found."""
    search = Search(pairings.readable_pairings())
    found = search.run(LISTING_SECONDS)
    robots = sorted(
        PortInfo(WIFI_SCHEME + robot.pairing.name, None, f"paired robot at {robot.address}", True)
        for robot in found
    )
    return robots, search.what_was_refused().strip() if search.missing else ""


def _target(port: str) -> str:
    return port[len(WIFI_SCHEME) :].removesuffix("/")


def _paired_name(port: str) -> str:
    try:
        name = pairings.robot_name(_target(port))
    except InputError:
        raise InputError(
            f"{described(port)} is neither a robot's name, as in wifi://ada, nor an address, as in"
            " wifi://192.168.4.1."
        ) from None
    if name not in (names := pairings.paired_names()):
        others = f" It is paired with: {', '.join(names)}." if names else ""
        raise BoardError(
            f"{port}: this PC is not paired with a robot of that name.{others} {hints.PAIR}"
            f" {hints.SET_UP_WIFI}"
        )
    return name
