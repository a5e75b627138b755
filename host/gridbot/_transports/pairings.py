"""The keys of the robots that this PC is paired with: one private file for each."""

import ipaddress
import json
import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from gridbot._errors import InputError
from gridbot._text import hints
from gridbot._text.files import file_error
from gridbot._text.quoting import described
from gridbot_core import versions
from gridbot_core.protocol.envelope import KEY_BYTES

FOLDER_VARIABLE = "GRIDBOT_CONFIG"

_NAME = "[a-z]([a-z0-9-]{0,22}[a-z0-9])?"  # it is also the robot's host name
_PREFIX, _SUFFIX = "wifi-", ".json"


@dataclass(frozen=True)
class Pairing:
    """`board` is the chip's own number, and `address` where the robot last answered, if known."""

    name: str
    key: bytes = field(repr=False)
    board: str = ""
    address: str = ""


def robot_name(name: object) -> str:
    """The name in small letters, if a robot can have it."""
    if not (isinstance(name, str) and name.isascii() and re.fullmatch(_NAME, name.lower())):
        raise InputError(
            f"{described(name)} cannot be a robot's name. Use up to 24 plain letters, digits and"
            " hyphens. Begin with a letter, and do not end with a hyphen."
        )
    return name.lower()


def paired_names() -> list[str]:
    files = _folder().glob(f"{_PREFIX}*{_SUFFIX}")
    names = (file.name.removeprefix(_PREFIX).removesuffix(_SUFFIX) for file in files)
    return sorted(name for name in names if re.fullmatch(_NAME, name))


def readable_pairings() -> list[Pairing]:
    pairings = []
    for name in paired_names():
        with suppress(InputError):  # It is reported when that robot is asked for.
            pairings.append(load(name))
    return pairings


def load(name: str) -> Pairing:
    path = path_of(name)
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > versions.PAIRING:
            raise file_error(path, "a newer gridbot wrote this pairing. Upgrade gridbot")
        key, address = bytes.fromhex(stored["key"]), stored["address"]
        if len(key) != KEY_BYTES:
            raise ValueError
        address = str(ipaddress.IPv4Address(address)) if address else ""
        return Pairing(name, key, str(stored["board"]), address)
    except OSError as error:
        raise file_error(path, f"cannot read it: {error.strerror}") from None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        cause = f"this pairing is damaged. {hints.PAIR}"
        raise file_error(path, cause.removesuffix(".")) from None


def require_free(pairing: Pairing) -> None:
    """Raise if saving it would lose the key of another robot."""
    for other in readable_pairings():
        is_same_robot = other.key == pairing.key or (other.board and other.board == pairing.board)
        if other.name == pairing.name and not is_same_robot:
            raise InputError(
                f"this PC is paired with another robot named {pairing.name}. Give this one another"
                f" name or, if that robot is gone, delete {path_of(pairing.name)}."
            )


def save(pairing: Pairing) -> None:
    path = path_of(pairing.name)
    stored = {
        "version": versions.PAIRING,
        "key": pairing.key.hex(),
        "board": pairing.board,
        "address": pairing.address,
    }
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # which only its owner can read
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                json.dump(stored, file)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise file_error(path, f"cannot save the robot's key there: {error.strerror}") from None


def note_address(pairing: Pairing, address: str) -> None:
    """The next search tries it first, and does without it if it cannot be saved."""
    with suppress(InputError):
        if address != pairing.address and load(pairing.name) == pairing:
            save(replace(pairing, address=address))


def forget(key: bytes, *, but: str = "") -> None:
    """Delete the pairings that have this key, but for the one of that name."""
    for pairing in readable_pairings():
        if pairing.key == key and pairing.name != but:
            path_of(pairing.name).unlink(missing_ok=True)


def path_of(name: str) -> Path:
    return _folder() / f"{_PREFIX}{name}{_SUFFIX}"


def _folder() -> Path:
    import platformdirs  # A browser, which pairs with nothing, does not have it.

    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen or platformdirs.user_config_dir("gridbot", appauthor=False), "robots")
