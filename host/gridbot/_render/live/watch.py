"""Watch a run or a game: live on a terminal, and in a few plain lines elsewhere."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from gridbot._render.live import on_terminal
from gridbot._render.live.rows import Room, Row

State = TypeVar("State")

_LOOK_EVERY = 0.1  # seconds, for the plain lines


class View(Protocol[State]):
    start: State

    def frame(self, state: State, room: Room, /) -> list[Row]: ...

    def line(self, state: State, /) -> tuple[object, str] | None: ...


@contextmanager
def watching(view: View[State]) -> Iterator[Callable[[State], None]]:
    """Gives a function that takes each new state.

    That only stores it, and another thread draws, so a slow terminal never slows the link.
    """
    latest, finished = view.start, threading.Event()

    def update(state: State) -> None:
        nonlocal latest
        latest = state

    def frame(room: Room) -> list[Row]:
        return view.frame(latest, room)

    def draw() -> None:
        screen.animate(frame, finished)
        if latest is not view.start:
            screen.print_frame(frame, spare_rows=2)

    def print_lines() -> None:
        printed, state = None, view.start
        while True:
            news = view.line(state)
            if news and news[0] != printed:
                printed = news[0]
                print(news[1], file=sys.stderr, flush=True)
            if finished.wait(_LOOK_EVERY):
                return
            state = latest

    if terminal := on_terminal():
        from gridbot._render.live import screen  # slow, so not once the robot is moving
    thread = threading.Thread(target=draw if terminal else print_lines, name="view", daemon=True)
    thread.start()
    try:
        yield update
    finally:
        finished.set()
        thread.join()
