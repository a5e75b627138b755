"""Signals: those that end a program stop the robot first, and Ctrl-Z gives the screen back."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from gridbot._errors import BoardError
from gridbot._render.live import on_terminal

# Each system has only some of them.
_ENDING = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@contextmanager
def signals_stop_the_robot() -> Iterator[None]:
    """Inside the block they act as Ctrl-C does. Outside it, that becomes a BoardError."""
    signalled = False

    def interrupt(*_: object) -> NoReturn:
        nonlocal signalled
        signalled = True
        raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in _ENDING if hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    except KeyboardInterrupt:
        if signalled:
            raise BoardError("this program was told to end.") from None
        raise
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def suspend() -> None:
    """Stop this program as Ctrl-Z would, and return when the shell continues it."""
    if sys.platform == "win32":
        return
    with ExitStack() as stack:
        if on_terminal():
            from gridbot._render.live.screen import suspended

            stack.enter_context(suspended())
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        stack.callback(signal.signal, signal.SIGTSTP, handler)
        signal.raise_signal(signal.SIGTSTP)


@contextmanager
def on_ctrl_z(action: Callable[[], None] = suspend) -> Iterator[None]:
    """Inside the block, Ctrl-Z calls `action`. Where it is ignored, it stays so."""
    with ExitStack() as stack:
        if sys.platform != "win32" and signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
            stack.callback(signal.signal, signal.SIGTSTP, signal.SIG_DFL)
            signal.signal(signal.SIGTSTP, lambda *_: action())
        yield
