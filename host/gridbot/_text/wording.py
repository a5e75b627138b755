"""Small pieces of English for messages."""


def count_of(count: int, noun: str) -> str:
    """As in "1 radar" and "2 radars"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def large_count_of(count: int, noun: str) -> str:
    """As in "1 step" and "20,000 steps"."""
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"


def decimal_text(value: float) -> str:
    """With up to three decimals, and no trailing zeros."""
    return f"{value:.3f}".rstrip("0").rstrip(".")


def place_text(place: tuple[float, float]) -> str:
    """A cell as in "3 4", or a place between cells as in "3 4.5"."""
    return " ".join(map(decimal_text, place))


def sentence(reason: str) -> str:
    """The reason with a capital letter and a full stop."""
    if reason.partition(" ")[0].isalpha():  # and so not a file's name
        reason = reason[0].upper() + reason[1:]
    return reason if reason.endswith((".", "?", "!")) else reason + "."
