"""Watch a run or a game: live on a terminal, and in a few plain lines elsewhere."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Generic, Protocol, TypeVar

from gridbot._render.live import on_terminal
from gridbot._render.live.rows import Room, Row

State = TypeVar("State")

_LOOK_EVERY = 0.1  # seconds, for the plain lines


class View(Protocol[State]):
    start: State

    def frame(self, state: State, room: Room, /) -> list[Row]: ...

    def line(self, state: State, /) -> tuple[object, str] | None: ...


class Watcher(Generic[State]):
    """`update` only stores, and another thread draws, so a slow terminal never slows the link."""

    def __init__(self, start: State) -> None:
        self.latest = start

    def update(self, state: State) -> None:
        self.latest = state


def watching(view: View[State]) -> AbstractContextManager[Watcher[State]]:
    """Does the slow part at once: the result may be entered when the robot is already moving."""
    watcher = Watcher(view.start)
    if not on_terminal():
        return _in_thread(watcher, partial(_print_lines, view, watcher))

    from gridbot._render.live.screen import animate, print_frame

    def frame(room: Room) -> list[Row]:
        return view.frame(watcher.latest, room)

    def show(finished: threading.Event) -> None:
        animate(frame, finished)
        if watcher.latest is not view.start:
            print_frame(frame, spare_rows=2)

    return _in_thread(watcher, show)


@contextmanager
def _in_thread(
    watcher: Watcher[State], show: Callable[[threading.Event], None]
) -> Iterator[Watcher[State]]:
    finished = threading.Event()
    thread = threading.Thread(target=show, args=[finished], name="view", daemon=True)
    thread.start()
    try:
        yield watcher
    finally:
        finished.set()
        thread.join()


def _print_lines(view: View[State], watcher: Watcher[State], finished: threading.Event) -> None:
    printed, state = None, view.start
    while True:
        news = view.line(state)
        if news and news[0] != printed:
            printed = news[0]
            print(news[1], file=sys.stderr, flush=True)
        if finished.wait(_LOOK_EVERY):
            return
        state = watcher.latest
