"""Pairing this PC with a robot that has Wi-Fi settings already."""

from collections.abc import Callable

from gridbot._errors import BoardError
from gridbot._flash import causes, with_mpremote
from gridbot._flash.errors import CodeFailedError, FlashError, LinkLostError, NoReplError
from gridbot._flash.flash import UsbPort, usb_port_name
from gridbot._flash.line import Line
from gridbot._flash.patience import Patience
from gridbot._flash.repl import Repl
from gridbot._flash.slots import Slots
from gridbot._flash.target import identify
from gridbot._flash.usb_drive import require_ejected
from gridbot._flash.wifi import BoardWifi
from gridbot._flash.wifi_joining import see_it_join
from gridbot._games.arguments import require_callback
from gridbot._transports import pairings
from gridbot._transports.base import WIFI_SCHEME


def pair(
    port: str = "auto", *, revoke: bool = False, progress: Callable[[str], None] | None = None
) -> str:
    """Copy the key of the robot on a USB port to this PC, and return its port, as in wifi://ada.

    `revoke` gives the robot a new key first, so that every other PC must pair again. The board
    restarts. `progress` is told whether it has joined its network.
    """
    require_callback(progress, "progress")
    say = progress or (lambda _: None)
    usb, patience = UsbPort(usb_port_name(port, "pairing")), Patience()
    try:
        with Repl(Line(usb.open()), with_mpremote.execute, patience) as repl:
            target, slots = identify(repl), Slots(repl, say)
            wifi = BoardWifi(repl, slots)
            settings = wifi.require_settings()
            pairings.require_free(wifi.pairing())
            if revoke:
                require_ejected(target)
                wifi.new_key()
            pairing = wifi.save_and_pair()
            answers_on_usb = b'"uart"' not in (slots.stored_profile() or b"")
            repl.restart()
    except NoReplError as error:
        raise BoardError(f"{usb.device}: {causes.no_repl(error.heard)}") from None
    except CodeFailedError as error:
        raise BoardError(f"{usb.device}: {causes.refused_step(str(error))}") from None
    except LinkLostError as error:
        raise BoardError(
            f"{usb.device}: lost the board while pairing ({error}). Check the cable, and retry."
        ) from None
    except FlashError as error:
        raise BoardError(f"{usb.device}: {error}") from None
    if answers_on_usb:
        try:
            say(see_it_join(lambda: patience.retry(usb.open), settings, pairing))
        except BoardError as error:  # Pairing needs no network, and may be done far from it.
            say(f"Warning: {error}")
    return WIFI_SCHEME + pairing.name
