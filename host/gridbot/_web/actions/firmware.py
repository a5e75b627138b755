"""Installing the firmware from the page."""

from collections.abc import Mapping
from pathlib import Path

from gridbot._errors import InputError
from gridbot._flash.bundle import compiled_name
from gridbot._flash.install import Installer
from gridbot._flash.target import Target
from gridbot._profiles import load_profile
from gridbot._web import BYTECODE
from gridbot._web.actions.board import describe
from gridbot._web.actions.connection import connected
from gridbot._web.actions.port import PagePort
from gridbot._web.actions.request import Reply, Request


def install(request: Request) -> Reply:
    """With the profile in the opened file, or else the chosen one, or else the board's own."""
    wanted = f"./{request.file}" if request.file else request.work["profile"]
    profile = load_profile(wanted) if wanted else None
    page, port, said = request.page, PagePort(request.page), []

    def progress(text: str) -> None:
        said.append(text)
        page.progress(text)

    def require_ejected(target: Target) -> None:
        port.may_show_drive = target.is_pololu
        if reason := port.why_to_eject():
            raise InputError(reason)

    port.on_control = _give_up
    page.tell("firmware", None)  # A stop frame would now land in the middle of a file.
    page.progress("Looking at the board")
    installer = Installer(port.open, _bytecode, progress, check_target=require_ejected)
    installed = installer.install(profile)
    lines = [*said, "Installed."]
    if "uart" not in installed.profile:
        with connected(request) as board:
            lines.append(describe(board))
    return Reply(summary="\n".join(lines))


def _give_up(verb: str) -> None:
    raise InputError("stopped. The board will still start, with its old firmware or the new one.")


def _bytecode(sources: Mapping[str, Path], line_numbers: bool) -> dict[str, bytes]:
    """Pyodide has no mpy-cross, so the site has the modules compiled for the smallest board."""
    folder = Path(__file__).parents[3] / BYTECODE
    return {name: (folder / name).read_bytes() for name in map(compiled_name, sources)}
