"""Every error that gridbot raises on purpose. Each message names the cause and the remedy."""


class GridbotError(Exception):
    """The base of them all. `exit_code` is what the command line exits with."""

    exit_code = 1

    def __reduce__(self) -> tuple[object, ...]:
        """For a process pool. By default pickle would call a subclass with the message alone."""
        return _without_init, (type(self), self.args), vars(self)


def _without_init(kind: type[GridbotError], args: tuple[object, ...]) -> GridbotError:
    return kind.__new__(kind, *args)


class InputError(GridbotError, ValueError):
    """A file, an argument or a profile is not usable."""

    exit_code = 2


class UndecidedError(GridbotError):
    """The time limit came before either a route or a proof that there is none."""

    exit_code = 3


class BoardError(GridbotError):
    """A fault of the port, the link or the board."""

    exit_code = 4
