"""Checks on the values that a script passes in. Each error names the value and what it is for."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from numbers import Integral
from typing import SupportsFloat, TypeVar

from gridbot._errors import InputError
from gridbot._text.files import STDIN, FilePath, find
from gridbot._text.quoting import described
from gridbot_core.limits import MAX_NUMBER
from gridbot_core.rules.radar import check_size

Item = TypeVar("Item")


def any_whole_number(value: object, what: str) -> int:
    """`value` as an int. NumPy's integers pass, and so does 3.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, Integral):
        raise InputError(f"{what} is {described(value)}, which is not a whole number.")
    return int(value)


def whole_number(value: object, what: str, least: int = -MAX_NUMBER, most: int = MAX_NUMBER) -> int:
    number = any_whole_number(value, what)
    if not least <= number <= most:
        raise InputError(
            f"{what} must be a whole number from {least} to {most}, not {described(number)}."
        )
    return number


def items_of(value: object, what: str) -> Iterator[object]:
    """The items of a list, or of anything that can stand for one."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list, not {described(value)}.")
    return iter(value)


def parts_of(value: object, what: str, *names: str) -> tuple[object, ...]:
    """The parts of a tuple, which must have one for each of the `names`."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        parts = tuple(islice(value, len(names) + 1))
        if len(parts) == len(names):
            return parts
    raise InputError(f"{what} must be ({', '.join(names)}), not {described(value)}.")


def cell_of(value: object, what: str) -> tuple[int, int]:
    x, y = parts_of(value, what, "x", "y")
    return whole_number(x, f"the x of {what}"), whole_number(y, f"the y of {what}")


def cells_of(values: object, noun: str) -> list[tuple[int, int]]:
    return [cell_of(value, f"a {noun}") for value in items_of(values, f"the {noun}s")]


def field_size(size: object) -> tuple[int, int]:
    """A script's (width, height), checked."""
    width, height = parts_of(size, "the size", "width", "height")
    checked = whole_number(width, "the width"), whole_number(height, "the height")
    with as_input_error():
        check_size(checked)
    return checked


def require_kind(value: object, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be a {kind.__name__}, not {described(value)}.")


def require_number(value: object, what: str) -> None:
    if not isinstance(value, SupportsFloat):
        raise InputError(f"{what} must be a number, not {described(value)}.")
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        raise InputError(f"{what} is too large: {described(value)}.")


def require_callback(value: object, what: str) -> None:
    if value is not None and not callable(value):
        raise InputError(f"{what} must be a function or None, not {described(value)}.")


def read_named(path: FilePath, read: Callable[[FilePath], Item]) -> Item:
    """Read a file whose name a script gave in place of its content."""
    if isinstance(path, str) and path != STDIN and not os.path.exists(find(path)):
        raise InputError(
            f"{described(path, longest=200)}: no such file. "
            f"A string here is the name of a file, as for {read.__name__}."
        )
    return read(path)


def each_checked(values: object, noun: str, check: Callable[[object], Item]) -> list[Item]:
    """Check each item of a list. An error says which one is at fault, as in "command 3"."""
    checked: list[Item] = []
    for value in items_of(values, f"the {noun}s"):
        try:
            checked.append(check(value))
        except InputError as error:
            raise InputError(f"{noun} {len(checked) + 1}: {error}") from None
    return checked


@contextmanager
def as_input_error() -> Iterator[None]:
    """The shared rules know nothing of InputError, and raise a plain ValueError."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{error}.") from None
