"""What a flash is asked to change in a board's Wi-Fi settings, and the checks on that."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field

from gridbot._errors import InputError
from gridbot._text.quoting import described
from gridbot._transports import pairings

PASSWORD_VARIABLE = "GRIDBOT_WIFI_PASSWORD"

_LONGEST_NETWORK = 32  # bytes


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
