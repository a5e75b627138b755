"""The Wi-Fi radio of a Pico W or an ESP32: joining a network, or being one."""

from gridbot_core.protocol.wifi_messages import (
    FAILED,
    JOINING,
    NO_NETWORK,
    NO_RADIO,
    READY,
    WRONG_PASSWORD,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_core.protocol.wifi_messages import WifiSettings

_RETRY_MS = 4000  # after a try that has failed
_ESP32_RETRY_MS = 10_000  # during a try, an ESP32 goes on reporting how the last one ended
_LONGEST_TRY_MS = 15_000

# What WLAN.status() gives: first on a Pico W, then on an ESP32. There, a wrong password often
# shows as a handshake that timed out (15, 204), and an unsuitable network as 210 to 212.
_UNDER_WAY = (1, 2, 1001)
_WRONG_PASSWORD = (-3, 15, 202, 204)
_NO_NETWORK = (-2, 201, 210, 211, 212)
_NO_ADDRESS = "0.0.0.0"


class Radio:
    """`network` is MicroPython's module. Making one blocks while the radio starts."""

    def __init__(self, settings: "WifiSettings", network: "Any") -> None:
        self.state = JOINING  # a failure stays until a later try succeeds
        self.address = ""
        self.failures = 0
        self._settings = settings
        self._tried_at: int | None = 0  # when the try that is under way began
        try:
            self._wlan = self._start(network)
        except (AttributeError, OSError, RuntimeError):
            self.state = NO_RADIO

    def _start(self, network: "Any") -> "Any":
        settings = self._settings
        is_esp32 = hasattr(network, "AUTH_WPA2_PSK")
        self._retry_ms = _ESP32_RETRY_MS if is_esp32 else _RETRY_MS
        network.hostname(settings.name)
        wlan = network.WLAN(network.AP_IF if settings.access_point else network.STA_IF)
        if settings.access_point:
            wlan.config(ssid=settings.network, key=settings.password)
            if is_esp32:  # whose access point would be open, even with a password
                wlan.config(security=network.AUTH_WPA2_PSK)
        wlan.active(True)
        if settings.access_point:
            if wlan.ifconfig()[0] == _NO_ADDRESS:
                raise OSError  # On a Pico, nothing else shows that the radio has not started.
            return wlan
        wlan.config(pm=wlan.PM_NONE)  # a radio that dozes answers late
        if is_esp32:
            wlan.config(reconnects=0)  # It would try for ever, and never say why it fails.
            wlan.disconnect()  # A join outlives a soft reset, and a second one would be refused.
        wlan.connect(settings.network, settings.password)
        return wlan

    def check(self, now: int, may_block: bool) -> None:
        """Look at the radio's state. A command to it can block, and is given only if it may."""
        if self.state == NO_RADIO:
            return
        wlan = self._wlan
        if self._settings.access_point or wlan.isconnected():
            if may_block or not self.address:
                self.state, self.address, self.failures = READY, wlan.ifconfig()[0], 0
            self._tried_at = None
            return
        if self.address:
            self.state, self.address = JOINING, ""
            return  # so that the caller can see that commands will follow
        if not may_block:
            return
        if self._tried_at is not None:
            status = wlan.status()
            if now - self._tried_at < (_LONGEST_TRY_MS if status in _UNDER_WAY else self._retry_ms):
                return
            self._note_failure(status)
        self._tried_at = now
        try:
            wlan.disconnect()
            wlan.connect(self._settings.network, self._settings.password)
        except (OSError, RuntimeError):  # the second is an ESP32's, for an error with no name
            pass  # The next try follows in a few seconds.

    def _note_failure(self, status: int) -> None:
        self.failures += 1
        if status in _WRONG_PASSWORD:
            self.state = WRONG_PASSWORD
        elif status in _NO_NETWORK:
            self.state = NO_NETWORK
        elif self.state == JOINING:
            self.state = FAILED
