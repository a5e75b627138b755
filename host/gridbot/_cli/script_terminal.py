"""The terminal while a script runs: its output, its input, the stop keys and Ctrl-C."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn, TextIO

import gridbot
from gridbot._cli.main import INTERRUPTED
from gridbot._cli.output import result, say, wants_json
from gridbot._cli.running import Attendant, OpenView

_KEPT_OUTPUT = 10_000_000  # characters, so that an endless loop cannot fill the memory
_SECONDS_TO_END = 4.0


class ScriptTerminal:
    """The keys and the view give way while the script reads a line, until its next call.

    If the view or the JSON has standard output, what the script prints is kept for the end.
    """

    def __init__(self, board: "gridbot.Board", view: OpenView, *, keeps_output: bool) -> None:
        self._board, self._keeps_output = board, keeps_output
        self._stdout = sys.stdout
        self.watch = Attendant(board, view)
        self._kept = io.StringIO()
        self._printed = self._echoed = 0  # characters

    @contextmanager
    def opened(self) -> Iterator[None]:
        stdin = sys.stdin
        if stdin and stdin.isatty():
            sys.stdin = _Typed(stdin, self._give_way)
        try:
            yield
        finally:
            sys.stdin = stdin
            self.watch.close()
            self._show_kept()

    def output(self, text: str) -> None:
        if not self._keeps_output:
            self._stdout.write(text)
            self._stdout.flush()
            return
        self._printed += self._kept.write(text)
        if self._kept.tell() > 2 * _KEPT_OUTPUT:
            last, self._kept = self._kept.getvalue()[-_KEPT_OUTPUT:], io.StringIO()
            self._kept.write(last)

    @contextmanager
    def ended_by_signals(self) -> Iterator[None]:
        """A script on the PC may catch KeyboardInterrupt. Then this program ends without it."""
        token = self._board.stop_token()

        def give_up() -> NoReturn:
            with suppress(Exception):  # Only the main thread can put all of it back.
                self.watch.close()
            say("Error: the script did not end when it was interrupted. The robot has stopped.")
            os._exit(INTERRUPTED)

        timer = threading.Timer(_SECONDS_TO_END, give_up)
        timer.daemon = True
        handlers = {int(number): signal.getsignal(number) for number in signal.valid_signals()}
        earlier = {number: handler for number, handler in handlers.items() if callable(handler)}

        def interrupt(number: int, frame: FrameType | None) -> None:
            if not timer.ident:
                timer.start()
            if not token.stopped:
                with suppress(gridbot.BoardError):
                    self._board.stop()
            earlier[number](number, frame)

        for number in earlier:
            signal.signal(number, interrupt)
        try:
            yield
        finally:
            timer.cancel()
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def _give_way(self) -> None:
        self.watch.close()
        if unseen := self._printed - self._echoed:  # The question is in there.
            sys.stderr.write(self._kept.getvalue()[-unseen:])
            sys.stderr.flush()
            self._echoed = self._printed
        if not wants_json():
            self._kept, self._printed, self._echoed = io.StringIO(), 0, 0

    def _show_kept(self) -> None:
        shown = self._kept.getvalue()[-_KEPT_OUTPUT:]
        if omitted := self._printed - len(shown):
            say(f"The first {omitted:,} characters of the output are left out.")
        result(shown.expandtabs(), output=shown, output_omitted=omitted)


class _Typed(io.TextIOBase):
    """Standard input, which is first taken back from the stop keys."""

    def __init__(self, stdin: TextIO, take_back: Callable[[], None]) -> None:
        self._stdin, self._take_back = stdin, take_back

    def isatty(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> str:
        self._take_back()
        return self._stdin.read(-1 if size is None else size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self._take_back()
        return self._stdin.readline(size)
