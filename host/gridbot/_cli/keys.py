"""The keys that hold, resume and stop a run, and Ctrl-Z."""

import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Protocol

import click

from gridbot._cli.keyboard import Keyboard
from gridbot._cli.signals import on_ctrl_z, suspend
from gridbot._errors import BoardError
from gridbot._render.live import on_terminal

Action = Callable[[], None]

_STOP_PRESSED = "gridbot.stop_pressed"
_ESCAPE = "\x1b"
_RUSSIAN_LAYOUT = str.maketrans("\u044b\u0440\u043a", "shr")  # the same three keys
_LOOK_S = 0.02
_HOLD_S = 0.5  # before Ctrl-Z takes effect. Without that hold, the robot holds by itself.


class Steerable(Protocol):
    """A board, or the two of a game of chips."""

    def hold(self) -> None: ...
    def resume(self) -> None: ...
    def stop(self) -> None: ...


def stop_pressed() -> threading.Event:
    """Set by a stop key, for the rest of the command."""
    meta = click.get_current_context().meta
    pressed: threading.Event = meta.setdefault(_STOP_PRESSED, threading.Event())
    return pressed


@contextmanager
def control_keys(board: Steerable, others: Mapping[str, Action] | None = None) -> Iterator[None]:
    """Space or h holds, space or r resumes, s or Esc stops. Without a terminal, nothing.

    Enter it before the robot sets out: a stop key from any earlier moment counts too.
    """
    if not (os.isatty(0) or on_terminal()):  # Ctrl-Z also reaches a command that reads a pipe.
        yield
        return
    keys = _Keys(board, stop_pressed(), others or {})
    with keys.listening(), on_ctrl_z(keys.on_ctrl_z):
        if stop_pressed().is_set():
            board.stop()
        yield


class _Keys:
    def __init__(
        self, board: Steerable, stop_pressed: threading.Event, others: Mapping[str, Action]
    ) -> None:
        self._board = board
        self._others = others
        self._stop_pressed = stop_pressed
        self._keyboard = Keyboard()
        self._keyboard_lock = threading.RLock()
        self._held = False
        self._may_suspend = False
        # On a bad link a hold may wait for seconds, and a stop must not wait behind it.
        self._holds: queue.SimpleQueue[Action | None] = queue.SimpleQueue()

    @contextmanager
    def listening(self) -> Iterator[None]:
        done = threading.Event()
        listener = threading.Thread(target=self._listen, args=(done,), daemon=True)
        try:
            self._note_unread_stop()
            threading.Thread(target=self._do_holds, daemon=True).start()
            listener.start()
            yield
        finally:
            done.set()
            self._holds.put(None)
            with self._keyboard_lock:
                self._note_unread_stop()
                self._keyboard.release()

    def on_ctrl_z(self) -> None:
        """A signal handler cannot wait for the board, so a thread does, and then signals again."""
        if not self._may_suspend:
            threading.Thread(target=self._hold_and_signal, daemon=True).start()
            return
        self._may_suspend = False
        with self._keyboard_lock:
            self._keyboard.release()
            suspend()
        if not self._held:
            self._holds.put(self._board.resume)

    def _read(self, seconds: float) -> str:
        # Taken anew each time, since a shell resets the terminal while a job is suspended.
        self._keyboard.take()
        with suppress(OSError):
            return self._keyboard.read(seconds).lower().translate(_RUSSIAN_LAYOUT)
        return ""

    def _note_unread_stop(self) -> None:
        if {"s", _ESCAPE} & set(self._read(0)):
            self._stop_pressed.set()

    def _listen(self, done: threading.Event) -> None:
        while not done.wait(0.001):  # The pause lets the main thread have the lock.
            with self._keyboard_lock:
                for key in "" if done.is_set() else self._read(_LOOK_S):
                    self._press(key)

    def _press(self, key: str) -> None:
        if key in ("s", _ESCAPE):
            self._stop_pressed.set()
            threading.Thread(target=_attempt, args=(self._board.stop,), daemon=True).start()
        elif key in "hr ":
            self._held = key == "h" or (key == " " and not self._held)
            self._holds.put(self._board.hold if self._held else self._board.resume)
        elif key in self._others:
            self._others[key]()

    def _do_holds(self) -> None:
        while action := self._holds.get():
            _attempt(action)

    def _hold_and_signal(self) -> None:
        answered = threading.Event()
        self._holds.put(self._board.hold)
        self._holds.put(answered.set)
        answered.wait(_HOLD_S)
        self._may_suspend = True
        if sys.platform != "win32":
            os.kill(os.getpid(), signal.SIGTSTP)


def _attempt(action: Action) -> None:
    with suppress(BoardError):  # the run meets a fault of the link too, and reports it
        action()
