"""A board's Wi-Fi: the change that is asked for, making it, and seeing the board join.

The settings and the key are read and written at its REPL, over USB. No request of the firmware's
can do either, so they never reach the radio or a log of frames.
"""

import json
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field

from gridbot._errors import InputError
from gridbot._flash.errors import CodeFailedError, FlashError, LinkLostError
from gridbot._flash.handshake import ask_about_wifi
from gridbot._flash.line import Line
from gridbot._flash.repl import Repl
from gridbot._flash.slots import Slots
from gridbot._text import hints
from gridbot._text.quoting import described, quoted
from gridbot._transports import pairings
from gridbot._transports.base import WIFI_SCHEME, Transport
from gridbot._transports.pairings import Pairing
from gridbot_core.protocol import wifi_messages
from gridbot_core.protocol.envelope import KEY_BYTES
from gridbot_core.protocol.wifi_messages import WifiSettings, WifiStatus

PASSWORD_VARIABLE = "GRIDBOT_WIFI_PASSWORD"

_LONGEST_NETWORK = 32  # bytes

SETTINGS = "gridbot/data/wifi"

JOIN_SECONDS = 35.0
TRIES_TO_JOIN = 2  # at the edge of a network's range, a right password can fail once

_NO_RADIO = (
    "the board has no Wi-Fi radio, or its build of MicroPython does not support it. A Pico W, an"
    " XRP and an ESP32 all have Wi-Fi."
)


@dataclass(frozen=True)
class WifiChange:
    """What a flash is to change. With no `password`, the network stays as it is."""

    network: str | None = None
    password: str | None = field(default=None, repr=False)
    access_point: bool = False
    name: str | None = None
    remove: bool = False

    @property
    def pairs(self) -> bool:
        return self.password is not None or self.name is not None


def checked_change(wifi: object, name: object, password: object, access_point: bool) -> WifiChange:
    """From the arguments of `flash`."""
    if wifi is False:
        if access_point or name is not None or password is not None:
            raise InputError("Wi-Fi cannot be both removed and set up in one flash.")
        return WifiChange(remove=True)
    checked_name = None if name is None else pairings.robot_name(name)
    if wifi is None and not access_point:
        if password is not None:
            raise InputError("a password needs a network to join, or an access point.")
        return WifiChange(name=checked_name)
    network = None if wifi is None else checked_network(wifi)
    return WifiChange(network, checked_password(password, access_point), access_point, checked_name)


def checked_network(network: object) -> str:
    with suppress(UnicodeError):
        if isinstance(network, str) and 1 <= len(network.encode()) <= _LONGEST_NETWORK:
            return network
    raise InputError(
        f"a network's name is text of 1 to {_LONGEST_NETWORK} bytes, not {described(network)}."
    )


def checked_password(password: object, access_point: bool) -> str:
    """None stands for the one in the variable. No message may quote it."""
    if password is None and (password := os.environ.get(PASSWORD_VARIABLE)) is None:
        raise InputError(f"no Wi-Fi password was given. Put it in {PASSWORD_VARIABLE}.")
    if isinstance(password, str):
        if password.isprintable() and 8 <= len(password.encode()) <= 63:
            return password
        if not access_point and re.fullmatch("([0-9a-fA-F]{64})?", password):
            return password  # an open network, or the key itself
    otherwise = "An access point must have one." if access_point else "An open network has none."
    raise InputError(f"a Wi-Fi password has 8 to 63 printable characters. {otherwise}")


class BoardWifi:
    """The settings of the board at this REPL. `settings` is None if it has none."""

    def __init__(self, repl: Repl, slots: Slots) -> None:
        self._repl = repl
        self._slots = slots
        self._file = slots.read(SETTINGS)
        self.settings: WifiSettings | None = None
        with suppress(ValueError):
            self.settings = WifiSettings.decode(json.loads(self._file or b""))
        self._stored = self.settings

    @property
    def is_damaged(self) -> bool:
        return self._file is not None and self._stored is None

    def require_settings(self) -> WifiSettings:
        if self.settings is None:
            has = "damaged" if self.is_damaged else "no"
            raise FlashError(f"the board has {has} Wi-Fi settings. {hints.SET_UP_WIFI}")
        return self.settings

    def plan(self, change: WifiChange) -> None:
        """Work out the new settings, and raise if they cannot be had. Nothing is written."""
        if change.remove:
            self.settings = None
        elif change.password is not None:
            self._require_radio()
            old = self.settings
            name = change.name or (old.name if old else _unused_name())
            key = old.key if old else secrets.token_bytes(KEY_BYTES)
            network = change.network or f"gridbot-{name}"
            self.settings = WifiSettings(name, key, network, change.password, change.access_point)
        elif change.name:
            self._change(name=change.name)
        if change.pairs:
            pairings.require_free(self.pairing())

    def warnings(self, change: WifiChange) -> Iterator[str]:
        if self.is_damaged and not (self.settings or change.remove):
            yield (
                "Warning: the board's Wi-Fi settings are damaged, or from a newer gridbot, so its"
                f" Wi-Fi stays off. {hints.SET_UP_WIFI}"
            )
        if self.settings and re.search(rb"(?m)^[^#\n]*webrepl", self._slots.read("boot.py") or b""):
            yield (
                "Warning: boot.py seems to start WebREPL, through which others on the network could"
                " read the robot's key. Remove that line."
            )

    def new_key(self) -> None:
        self._change(key=secrets.token_bytes(KEY_BYTES).hex())

    def pairing(self) -> Pairing:
        settings = self.require_settings()
        board = self._repl.value("getattr(__import__('machine'), 'unique_id', bytes)()")
        return Pairing(settings.name, settings.key, board.hex())

    def save_and_pair(self) -> Pairing:
        """The board first: its key can always be read again, if this PC fails to keep it."""
        settings, pairing = self.require_settings(), self.pairing()
        # MicroPython's JSON cannot read an escaped character that takes two escapes.
        data = json.dumps(settings.encode(), ensure_ascii=False).encode()
        if data != self._file:
            self._slots.write_data(SETTINGS, data)
        pairings.save(pairing)
        if self._stored:
            pairings.forget(self._stored.key, but=pairing.name)
        return pairing

    def remove(self) -> None:
        if self._file is not None:
            self._repl.run(f"os.remove({SETTINGS!r})")
        if self._stored:
            pairings.forget(self._stored.key)

    def _change(self, **changes: str) -> None:
        self.settings = WifiSettings.decode(self.require_settings().encode() | changes)

    def _require_radio(self) -> None:
        try:
            self._repl.run("import network\nnetwork.WLAN")
        except CodeFailedError:
            raise FlashError(_NO_RADIO) from None


def _unused_name() -> str:
    while (name := f"robot-{secrets.token_hex(2)}") in pairings.paired_names():
        pass
    return name


def see_it_join(reopen: Callable[[], Transport], settings: WifiSettings, pairing: Pairing) -> str:
    """Ask the restarted board over USB until it is on the network, and say so, or raise why not."""
    status = _last_status(reopen)
    network, port = quoted(settings.network), WIFI_SCHEME + settings.name
    if status is None or status.state != wifi_messages.READY:
        raise FlashError(f"{settings.name} is set up and paired, but {_trouble(status, network)}")
    pairings.note_address(pairing, status.address)
    if settings.access_point:
        return f"{settings.name} makes the network {network}. Join that, and use the port {port}."
    return f"{settings.name} has joined {network} as {status.address}. Its port is {port}."


def _last_status(reopen: Callable[[], Transport]) -> WifiStatus | None:
    status, deadline = None, time.monotonic() + JOIN_SECONDS
    while time.monotonic() < deadline:
        # The port may be opened just before a restart takes it away.
        with closing(Line(reopen())) as line, suppress(LinkLostError):
            while answer := ask_about_wifi(line, deadline):
                status = answer
                is_settled = status.state in (wifi_messages.READY, wifi_messages.NO_RADIO)
                if is_settled or status.failures >= TRIES_TO_JOIN:
                    return status
                line.listen(0.1)
            break
    return status


def _trouble(status: WifiStatus | None, network: str) -> str:
    match status and status.state:
        case None:
            return f"its firmware does not answer. {hints.FLASH}"
        case wifi_messages.NO_RADIO:
            return _NO_RADIO
        case wifi_messages.WRONG_PASSWORD:
            return f"the password for {network} is wrong. {hints.SET_UP_WIFI}"
        case wifi_messages.NO_NETWORK:
            return (
                f"it finds no network named {network}. Check the spelling and the capitals. It must"
                " be in range, and on 2.4 GHz."
            )
    return (
        f"it could not join {network}. The network must be open or have one shared password (WPA2),"
        f" and must give the robot an address. {hints.ACCESS_POINT}"
    )
