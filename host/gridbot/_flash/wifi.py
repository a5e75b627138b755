"""A board's Wi-Fi settings and its key. They are read and written at its REPL, over USB.

No request of the firmware's can do either, so they never reach the radio or a log of frames.
"""

import json
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress

from gridbot._flash.causes import NO_RADIO
from gridbot._flash.errors import CodeFailedError, FlashError
from gridbot._flash.repl import Repl
from gridbot._flash.slots import Slots
from gridbot._flash.wifi_change import WifiChange
from gridbot._text import hints
from gridbot._transports import pairings
from gridbot._transports.pairings import Pairing
from gridbot_core.protocol.envelope import KEY_BYTES
from gridbot_core.protocol.wifi_messages import WifiSettings

SETTINGS = "gridbot/data/wifi"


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
            raise FlashError(NO_RADIO) from None


def _unused_name() -> str:
    while (name := f"robot-{secrets.token_hex(2)}") in pairings.paired_names():
        pass
    return name
