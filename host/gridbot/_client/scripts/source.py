"""A script's text, checked before anything is sent or moved."""

import ast
import re
import traceback
import warnings
from dataclasses import dataclass
from importlib.util import decode_source
from os import PathLike
from pathlib import Path
from types import CodeType

from gridbot._errors import InputError
from gridbot._games.arguments import require_kind
from gridbot._text.files import FilePath, file_error, read_bytes
from gridbot._text.quoting import described, printable
from gridbot._text.reader import SMALL_FILE, Text
from gridbot_core.limits import MAX_SCRIPT_NAME

# A comment on the first or the second line, as in "# coding: cp1252".
_DECLARATION = r"\A((?:[ \t\f]*(?:#[^\r\n]*)?\r?\n)??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)[-\w.]+"


def read_script(path: FilePath, limit: int = SMALL_FILE) -> Text:
    return decode_script(*read_bytes(path, limit))


def decode_script(name: str, data: bytes) -> Text:
    """A Python file that declares its encoding is read as Python reads it."""
    if re.match(_DECLARATION.encode(), data):
        try:
            # From here on it is sent and saved in UTF-8, and must not claim otherwise.
            data = re.sub(_DECLARATION, r"\1utf-8", decode_source(data)).encode("utf-8-sig")
        except (SyntaxError, UnicodeError, LookupError) as error:
            cause = f"it cannot be read in the encoding that it declares: {printable(str(error))}"
            raise file_error(name, cause) from None
    return Text.decode(name, data)


@dataclass(frozen=True)
class Source:
    """`name` is what tracebacks call it. Its own modules and data files are in `folder`."""

    name: str
    text: str
    code: CodeType
    folder: Path | None

    @classmethod
    def check(cls, text: str, name: str, folder: FilePath | None = None) -> "Source":
        require_kind(text, str, "the script's text")
        require_kind(name, str, "the script's name")
        if folder is not None and not (
            isinstance(folder, str | PathLike) and Path(folder).is_dir()
        ):
            raise InputError(
                f"the script's folder must be one that exists, not {described(folder)}."
            )
        name = printable(name).encode()[-MAX_SCRIPT_NAME:].decode(errors="ignore") or "script.py"
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") or "\n"
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(text, name, "exec", dont_inherit=True)
            return cls(name, text, code, None if folder is None else Path(folder).resolve())
        except SyntaxError as error:
            shown = "".join(traceback.format_exception_only(error)).rstrip()
            where = f"{name}, line {error.lineno or 1}"
            raise InputError(
                f"{where}: Python cannot read this, so nothing ran.\n{shown}"
            ) from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{name}: Python cannot read this, so nothing ran: {error}.") from None

    def tree(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(self.text)
