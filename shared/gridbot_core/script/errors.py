"""The errors that gridbot raises on purpose. Each message names the cause and the remedy."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class GridbotError(Exception):
    """The base of them all. `exit_code` is what the command line exits with."""

    exit_code = 1

    def __reduce__(self) -> "tuple[object, ...]":
        """For a process pool. By default pickle would call a subclass with the message alone."""
        return _without_init, (type(self), self.args), self.__dict__


def _without_init(kind: "type[GridbotError]", args: "tuple[object, ...]") -> GridbotError:
    return kind.__new__(kind, *args)


# MicroPython, which has no __mro__, lets only one of a class's bases be an exception.
_SecondBase = GridbotError if hasattr(Exception, "__mro__") else type("Plain", (), {})


class InputError(ValueError, _SecondBase):  # type: ignore[misc, valid-type]
    """A file, an argument or a profile is not usable."""

    exit_code = 2


class BoardError(GridbotError):
    """A fault of the port, the link or the board."""

    exit_code = 4


class RunError(BoardError):
    """A stop or a fault ended a run. `result` has the last position that is certain."""

    def __init__(self, message: str, result: "Any") -> None:
        super().__init__(message)
        self.result = result
