"""Every error that gridbot raises on purpose. Each message names the cause and the remedy."""

from gridbot_core.script.errors import BoardError, GridbotError, InputError, RunError

__all__ = ["BoardError", "GridbotError", "InputError", "RunError", "UndecidedError"]


class UndecidedError(GridbotError):
    """The time limit came before either a route or a proof that there is none."""

    exit_code = 3
