"""What every table of a profile has in common, and pydantic's complaints in a user's words."""

import difflib
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from gridbot._text.quoting import quoted

# A switch needs the chip's pull-up. An emitter is an output only while it is lit, so the battery,
# which is an analogue input, may share its pin.
Role = Literal["output", "pwm", "input", "switch", "analog", "emitter", "battery"]

Model = TypeVar("Model", bound="Table")

_NEEDS_NO_QUOTES = re.compile(r"-?[0-9]+(\.[0-9]+)?|true|false")


class Wire(NamedTuple):
    """One use of a pin. A motor's pin has the `safe` level at which the motor is off."""

    key: str
    pin: int
    role: Role
    goes_to: str
    safe: int | None = None


class BadKeyError(Exception):
    """A value that is of the right type, but cannot work."""

    def __init__(self, key: str, cause: str) -> None:
        self.key = key
        self.cause = cause


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    def wires(self) -> Iterator[Wire]:
        yield from ()

    def check(self) -> None:
        """Raise BadKeyError if the values do not fit each other."""


def validated(model: type[Model], data: dict[str, Any], prefix: str = "") -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and is the better thing to report.
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    problem = problems[0]
    path, known = _follow(model, problem["loc"])
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(path[-1].lower(), known, 1)
        hint = f"The nearest is {close[0]}" if close else f"This table takes {', '.join(known)}"
        cause = f"unknown key. {hint}"
    elif problem["type"] == "missing":
        cause = "it is missing"
    elif problem["type"] == "string_pattern_mismatch":
        cause = "it may have only letters from A to Z, digits and _ . + -, and 24 of them at most"
    elif problem["type"] == "model_type":
        cause = "it should be a table"
    else:
        wanted = [p["msg"] for p in problems if _follow(model, p["loc"])[0] == path]
        cause = " or ".join(dict.fromkeys(wanted)).replace(" or Input should be", " or")
        cause = re.sub("^(Input|List|String)", "it", cause).replace(" after validation", "")
        if "not" not in cause:
            cause += f", not {quoted(str(problem['input']))}"
        if isinstance(problem["input"], str) and _NEEDS_NO_QUOTES.fullmatch(problem["input"]):
            cause += ". Write it without quotes"
    raise BadKeyError(prefix + ".".join(path), cause)


def _follow(model: type[Table], location: tuple[int | str, ...]) -> tuple[list[str], list[str]]:
    """The keys in one of pydantic's locations, and those that the last one's table takes."""
    path: list[str] = []
    for part in map(str, location):
        path.append(part)
        annotation = model.model_fields[part].annotation if part in model.model_fields else None
        options = (annotation, *get_args(annotation))
        inner = [kind for kind in options if isinstance(kind, type) and issubclass(kind, Table)]
        if not inner:
            break
        model = inner[0]
    return path, list(model.model_fields)
