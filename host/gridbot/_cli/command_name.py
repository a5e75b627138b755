"""Hints and examples are written with `host`, and shown with the name that the user typed."""

import os
import re
import sys

import click

_name = "host"


def use_typed_name() -> str:
    """Take the name from how this process was started, and return it."""
    global _name
    script = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    python = "py" if os.name == "nt" else "python"
    _name = script if script in ("host", "gridbot") else f"{python} -m gridbot"
    click.Context.formatter_class = _HelpFormatter
    return _name


def as_typed(text: str) -> str:
    """A command is recognised by the backquote or the colon before it."""
    if os.name == "nt":
        text = text.replace("-- python3 ", "-- python ")  # there, python3 opens the Store
    return re.sub(r"(`|: )host(?=\s+[a-z-])", lambda found: found[1] + _name, text)


class _HelpFormatter(click.HelpFormatter):
    def getvalue(self) -> str:
        return as_typed(super().getvalue())
