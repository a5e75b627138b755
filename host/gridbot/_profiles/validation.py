"""Checking a table with pydantic, and putting its complaint into a user's words."""

import difflib
import re
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from gridbot._profiles.table import BadKeyError, Table
from gridbot._text.quoting import quoted

Model = TypeVar("Model", bound=Table)

_NEEDS_NO_QUOTES = re.compile(r"-?[0-9]+(\.[0-9]+)?|true|false")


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
