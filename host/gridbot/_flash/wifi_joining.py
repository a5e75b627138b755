"""Watching, over USB, whether a board that has just been restarted joins its network."""

import time
from collections.abc import Callable
from contextlib import closing, suppress

from gridbot._flash.causes import NO_RADIO
from gridbot._flash.errors import FlashError, LinkLostError
from gridbot._flash.handshake import ask_about_wifi
from gridbot._flash.line import Line
from gridbot._text import hints
from gridbot._text.quoting import quoted
from gridbot._transports import pairings
from gridbot._transports.base import WIFI_SCHEME, Transport
from gridbot._transports.pairings import Pairing
from gridbot_core.protocol import wifi_messages
from gridbot_core.protocol.wifi_messages import WifiSettings, WifiStatus

JOIN_SECONDS = 35.0
TRIES_TO_JOIN = 2  # at the edge of a network's range, a right password can fail once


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
            return NO_RADIO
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
