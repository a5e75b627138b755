"""Asking, or stopping, every robot that this PC can reach, all at the same time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from gridbot._client.onlooker import RobotStatus, look_at
from gridbot._errors import GridbotError, InputError
from gridbot._games.arguments import whole_number
from gridbot._transports import open_transport, pairings, search
from gridbot._transports.base import BAUD, WIFI_SCHEME, Transport
from gridbot._transports.ports import list_ports
from gridbot._transports.wifi import WifiTransport


def status_all(*, baud: int = BAUD) -> list[RobotStatus]:
    """Ask every board on USB, and every paired robot, what it is doing. No run is disturbed."""
    return _visit_all(baud, stop=False)


def stop_all(*, baud: int = BAUD) -> list[RobotStatus]:
    """Stop every board on USB, and every paired robot, even one that is driven over Wi-Fi."""
    return _visit_all(baud, stop=True)


def _visit_all(baud: int, *, stop: bool) -> list[RobotStatus]:
    baud = whole_number(baud, "the baud rate", 1)
    usb = [port for port in list_ports() if port.is_board]
    paired, on_wifi = _load_pairings()
    finding = search.Search(paired)
    # Each robot has a thread, and is visited as soon as it is found, so that none has to wait.
    with ThreadPoolExecutor(len(usb) + len(paired) + 1) as pool:
        visit = partial(pool.submit, partial(_visit, stop=stop))
        by_usb = [visit(port.device, partial(open_transport, port.device, baud)) for port in usb]
        by_radio = {
            robot.pairing.name: visit(
                WIFI_SCHEME + robot.pairing.name, partial(WifiTransport, robot, may_move=True)
            )
            for robot in finding.run(search.SEARCH_SECONDS)
        }
    on_wifi |= {name: future.result() for name, future in by_radio.items()}
    on_wifi |= {
        name: _unreached(name, f"{WIFI_SCHEME}{name}: {finding.why_missing(name)}")
        for name in finding.missing
    }

    # A robot that is plugged in and also paired is listed once, by a way that reached it. If its
    # port is busy, the port's serial number tells which it is: on an RP2, that is the chip's.
    names = {pairing.board: pairing.name for pairing in paired if pairing.board}
    on_usb = []
    for port, future in zip(usb, by_usb, strict=True):
        wired = future.result()
        name = wired.name or names.get((port.serial_number or "").lower(), "")
        wireless = on_wifi.get(name)
        if wireless is None or _are_two_boards(wired, wireless):
            on_usb.append(wired)
        elif wireless.error:
            on_usb.append(wired)
            del on_wifi[name]
    return on_usb + [on_wifi[name] for name in sorted(on_wifi)]


def _are_two_boards(first: RobotStatus, second: RobotStatus) -> bool:
    return bool(first.info and second.info and first.info.boot_id != second.info.boot_id)


def _load_pairings() -> tuple[list[pairings.Pairing], dict[str, RobotStatus]]:
    """Those that can be read, and the error for each of the others."""
    readable, unreadable = [], {}
    for name in pairings.paired_names():
        try:
            readable.append(pairings.load(name))
        except InputError as error:
            unreadable[name] = _unreached(name, str(error))
    return readable, unreadable


def _unreached(name: str, error: str) -> RobotStatus:
    return RobotStatus(WIFI_SCHEME + name, name=name, error=error)


def _visit(port: str, open_port: Callable[[], Transport], *, stop: bool) -> RobotStatus:
    try:
        return look_at(port, open_port(), stop=stop)
    except GridbotError as error:
        return RobotStatus(port, error=str(error))
