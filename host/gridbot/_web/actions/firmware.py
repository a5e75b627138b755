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

_EJECTED = (
    "This board is also a USB drive. Installing while that is mounted can damage its files.\n"
    "Have you ejected that drive, with the cable left in?"
)


def install(request: Request) -> Reply:
    """With the profile in the opened file, or else the chosen one, or else the board's own."""
    wanted = f"./{request.file}" if request.file else request.work["profile"]
    profile = load_profile(wanted) if wanted else None
    page, port, said = request.page, PagePort(request.page), []

    def progress(text: str) -> None:
        said.append(text)
        page.progress(text)

    def require_ejected(target: Target) -> None:
        """A page cannot see the computer's drives, so it asks."""
        if target.is_pololu and not port.ask("question", {"text": _EJECTED}):
            raise InputError("nothing was installed. Eject the drive, and press Install again.")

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
