"""What a board with Wi-Fi settings adds to the protocol, and the file of those settings."""

from gridbot_core import versions
from gridbot_core.protocol.codec import NUMBER, WORD, Message, field, message
from gridbot_core.protocol.envelope import KEY_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIFI = "wifi"  # the feature, and the request for a WifiStatus

JOINING = "joining"
READY = "ready"
WRONG_PASSWORD = "wrong-password"
NO_NETWORK = "no-network"
FAILED = "failed"
NO_RADIO = "no-radio"


@message
class WifiStatus(Message):
    """The robot's name and network. The address is `-` while there is none."""

    name: str = field(WORD)
    state: str = field(WORD)  # joining, ready, wrong-password, no-network, failed or no-radio
    address: str = field((lambda address: address or "-", lambda word: word.strip("-")))
    failures: int = field(NUMBER)  # the tries to join since it was last ready


class WifiSettings:
    """The file `wifi`, as JSON. An `access_point` makes the network instead of joining it."""

    def __init__(
        self, name: str, key: bytes, network: str, password: str, access_point: bool
    ) -> None:
        self.name = name
        self.key = key
        self.network = network
        self.password = password
        self.access_point = access_point

    def encode(self) -> "dict[str, Any]":
        return {
            "version": versions.WIFI_SETTINGS,
            "name": self.name,
            "key": self.key.hex(),
            "network": self.network,
            "password": self.password,
            "access_point": self.access_point,
        }

    @staticmethod
    def decode(stored: "Any") -> "WifiSettings":
        try:
            name, network, password = stored["name"], stored["network"], stored["password"]
            key = bytes.fromhex(stored["key"])
            texts = all(isinstance(text, str) for text in (name, network, password))
            if texts and len(key) == KEY_BYTES and stored["version"] == versions.WIFI_SETTINGS:
                return WifiSettings(name, key, network, password, bool(stored["access_point"]))
        except (KeyError, TypeError):
            pass
        raise ValueError
