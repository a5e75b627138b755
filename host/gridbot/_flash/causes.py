"""The words for each way in which a flash can fail: the cause, and the remedy."""

from collections.abc import Callable, Iterator

from gridbot._errors import BoardError
from gridbot._flash.errors import CodeFailedError, LinkLostError, PrintingError
from gridbot._flash.handshake import Running
from gridbot._flash.repl import sample
from gridbot._flash.target import Target, how_to_install
from gridbot._text import hints
from gridbot._text.quoting import quoted
from gridbot._transports.base import BAUD

_INSTALLED = "the firmware is installed, but"
_SLOW_BOOT = "Its boot.py takes too long, or never ends. Shorten or remove that file."


def warnings(
    target: Target, read: Callable[[str], bytes | None], *, boot_is_slow: bool
) -> Iterator[str]:
    """What else on the board will get in the firmware's way. `read` gives a file's start."""
    if boot_is_slow:
        yield "Warning: the board's boot.py is slow, and gridbot starts only after it."
    if b"WDT(" in (read("boot.py") or b""):
        yield (
            "Warning: boot.py seems to start a watchdog, which would keep restarting gridbot."
            " Remove that line."
        )
    if target.is_pololu and read("main_menu.py") is not None:
        yield (
            "Warning: Pololu's menu delays gridbot by 7 s at each start. To skip it, rename"
            " main_menu.py on the robot."
        )


def link_is_on_uart(baud: int) -> str:
    speed = "" if baud == BAUD else f" {hints.SET_BAUD} It is {baud}."
    return f"This profile talks to the PC over the board's UART. {hints.TRY_UART}{speed}"


def no_repl(heard: str) -> str:
    if "CircuitPython" in heard:
        return f"the board runs CircuitPython. {how_to_install(heard)}"
    sends = ""
    if heard.strip():
        sends = (
            f" The port sends other text, such as {sample(heard.encode())}: is this the board's"
            " port?"
        )
    return (
        f"no answer from MicroPython.{sends} If the board has MicroPython, its boot.py has not"
        " ended, or a program there ignores Ctrl-C. Try again, or else erase the board's flash, as"
        f" the manual's page on flashing says. {hints.NOT_THE_SIM} If the board has no"
        " MicroPython: " + how_to_install("")
    )


def refused_step(failure: CodeFailedError) -> str:
    error = str(failure)
    if "ENOSPC" in error or error == "OSError: 28":
        return (
            "the board's flash is full. Remove some files (mpremote ls, rm), then flash again. If"
            " mip installed gridbot there, remove lib/gridbot_core and lib/gridbot_firmware."
        )
    if "EROFS" in error or error == "OSError: 30":
        return (
            "the board's files are read-only. Look in its boot.py for the code that makes them"
            " read-only."
        )
    if name := error.partition("not a folder: ")[2]:
        return f"the board has a file named {name}, where gridbot needs a folder. Rename that file."
    if error.startswith("MemoryError"):
        return "the board is out of memory. Look in its boot.py for code that uses a lot of memory."
    return f"the board refused a step ({error}). Look at its files with mpremote ls."


def lost_board(error: LinkLostError) -> str:
    if isinstance(error, PrintingError):
        return (
            f"something on the board keeps printing ({error}), which garbles the transfer."
            " Look in its boot.py for a timer or a thread, take that out, and flash again."
        )
    return (
        f"lost the board while flashing ({error}). It will still start, with either its old"
        " firmware or the new one. Check the cable and the power, then flash again."
    )


def port_not_back(error: BoardError, boot_is_slow: bool) -> str:
    if boot_is_slow:
        return f"{_INSTALLED} the board's port has not come back since its restart. {_SLOW_BOOT}"
    return f"{_INSTALLED} the port has not come back: {error}"


def no_answer(busy_in: str | None, boot_is_slow: bool) -> str:
    """`busy_in` is the file that the board was running when it was interrupted."""
    if busy_in == "boot.py" or (busy_in is None and boot_is_slow):
        remedy = _SLOW_BOOT
    elif busy_in not in (None, "main.py"):
        remedy = f"It runs {quoted(str(busy_in))} instead. Rename that file."
    else:
        remedy = f"Switch it off and on. {hints.CHECK_BOARD}"
    return f"{_INSTALLED} the board does not answer since its restart. {remedy}"


def boot_fails(error: str) -> str:
    return (
        f"{_INSTALLED} the board's boot.py fails with {quoted(error, 120)}, so MicroPython skips"
        " main.py. Fix or remove that file."
    )


def does_not_start(error: str) -> str:
    if error.startswith("MemoryError"):
        remedy = "Look in the board's boot.py for code that uses a lot of memory."
    elif error.startswith("ImportError"):
        remedy = "This build of MicroPython lacks a module. Install the latest for this board."
    else:
        remedy = f"Check that the profile is the right one for this board. {hints.LIST_PROFILES}"
    return f"{_INSTALLED} does not start: {error}. {remedy}"


def something_else_runs(running: Running | None) -> str:
    if running is None:
        return (
            f"{_INSTALLED} the board stops at MicroPython's prompt after a restart. Look in its"
            " boot.py for what keeps main.py from running."
        )
    return (
        f"{_INSTALLED} gridbot {running.version} with profile {running.profile} answers."
        " Look in the board's boot.py for what starts that instead."
    )
