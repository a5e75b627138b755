"""How the library asks and tells unless it is given callbacks: on the terminal."""

import sys
from collections.abc import Callable

from gridbot._errors import InputError
from gridbot._text import hints

Ask = Callable[[str], bool]
Tell = Callable[[str], None]
Output = Callable[[str], object]  # takes what a script prints, in pieces


def show_on_terminal(text: str) -> None:
    print(text, end="", flush=True)


def tell_on_terminal(text: str) -> None:
    print(text, file=sys.stderr)


def _script_line() -> str:
    """Read as `input` does, since a script's standard input may be IDLE's, which has no bytes."""
    return sys.stdin.readline() if sys.stdin else ""


def ask_on_terminal(question: str, read_line: Callable[[], str | None] = _script_line) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    try:
        answer = read_line()
    except (OSError, ValueError):
        answer = ""
    if not answer:
        print(file=sys.stderr)
        raise InputError(
            "nobody confirmed that the robot stands at the start, so it has not moved."
            f" {hints.AT_START}"
        )
    return answer.strip().lower() in ("y", "yes")
