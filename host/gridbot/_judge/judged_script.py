"""What `gridbot.connect` gives in a script that is being judged. Its world is in the judge.

Each call is a line on stdout: CALL, and then its name and arguments as JSON. The reply on stdin
has its result, its error, and the robot's pose. Every case starts this anew, so it imports little.
"""

import builtins
import io
import json
import sys
from functools import partial
from typing import NoReturn, Self

from gridbot_core.script import board, errors

CALL = "gridbot-call "
NO_INPUT = "the judge gives a script no input"
CALLS = {name for name, each in vars(board.Board).items() if callable(each) and name[0] != "_"}


class JudgedBoard:
    """It takes the standard streams for itself. What the script prints goes to stderr."""

    world = None

    def __init__(self) -> None:
        self.position: tuple[int, ...] = (0, 0)
        self.heading = "N"
        self._replies, sys.stdin = sys.stdin, io.StringIO()
        builtins.input = _refuse_input
        self._calls, sys.stdout = sys.stdout, sys.stderr
        self._calls.write("\n")  # The script may have begun a line.

    def connect(self, *_: object, **__: object) -> Self:
        """Whatever port or world is named, so that no script reaches a real robot."""
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass

    def __getattr__(self, name: str) -> object:
        if name not in CALLS:
            raise AttributeError(f"the board of a script that is being judged has no {name!r}")
        return partial(self._call, name)

    def _call(self, name: str, /, *arguments: object, **keywords: object) -> object:
        keywords.pop("watch", None)
        self._calls.write(f"{CALL}{json.dumps([name, arguments, keywords], default=repr)}\n")
        self._calls.flush()
        result, error, position, self.heading = json.loads(self._replies.readline())
        self.position = tuple(position)
        if error:
            raise getattr(errors, error[0], TypeError)(error[1])
        return tuple(result) if isinstance(result, list) else result


def _refuse_input(*_: object) -> NoReturn:
    """As `input` at the end of a file, but in words that will do as a verdict's reason."""
    caller = sys._getframe(1)
    module = caller.f_globals.get("__name__", "__main__")
    where = f"line {caller.f_lineno}" + ("" if module == "__main__" else f" of the module {module}")
    raise EOFError(f"{where} calls input(), but {NO_INPUT}")
