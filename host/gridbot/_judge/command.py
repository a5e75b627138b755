"""The user's COMMAND, made to work from another folder."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Collection, Sequence
from itertools import pairwise

from gridbot._errors import InputError
from gridbot._text.files import FilePath
from gridbot._text.quoting import described, printable

_CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")


def with_absolute_paths(given: Sequence[FilePath], case_files: Collection[str] = ()) -> list[str]:
    """Make each word that is a path from here absolute, except those of the case's own files."""
    command = _words(given)
    program = shutil.which(command[0]) or command[0]
    if os.path.isdir(program):
        raise InputError(f"{printable(command[0])}: that is a folder, not a program.")
    if not os.path.isfile(program):
        raise InputError(
            f"{printable(command[0])}: no such program. Give the command as separate words."
        )
    kept = {name.lower() for name in case_files}
    # abspath leaves links alone: a virtual environment's python is known by its link.
    words = [os.path.abspath(program)]
    is_java = os.path.basename(program).lower() in ("java", "java.exe")
    if is_java:
        # Java looks for classes in the present folder. An option later in the command wins.
        words += ["-cp", _absolute_class_path(os.environ.get("CLASSPATH", os.curdir))]
    for before, word in pairwise(command):
        option, equals, path = word.partition("=")
        if not (option.startswith("-") and equals):
            option, equals, path = "", "", word
        if is_java and (option or before) in _CLASS_PATH_OPTIONS:
            word = option + equals + _absolute_class_path(path)
        elif os.path.normpath(path).lower() not in kept and _is_path(path, option or before):
            word = option + equals + os.path.join(os.getcwd(), path)
        words.append(word)
    return words


def shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _words(command: object) -> list[str]:
    if isinstance(command, str | bytes) or not isinstance(command, Sequence) or not command:
        raise InputError(
            f"A command is a list of words, such as ['python3', 'a.py'], not {described(command)}."
        )
    for word in command:
        if not isinstance(word, str | os.PathLike) or "\0" in os.fsdecode(word):
            raise InputError(
                f"A command's word is a string with no NUL, or a path, not {described(word)}."
            )
    return [os.fsdecode(word) for word in command]


def _absolute_class_path(paths: str) -> str:
    return os.pathsep.join(os.path.join(os.getcwd(), path) for path in paths.split(os.pathsep))


def _is_path(word: str, before: str) -> bool:
    if before == "-m":  # a Python module, whatever else here has its name
        return False
    if os.path.isdir(word):
        # A bare word that is also a folder's name is as likely a subcommand: "entry plan boat".
        written_as_path = word in (os.curdir, os.pardir) or os.path.basename(word) != word
        return written_as_path or before.startswith("-")
    return os.path.isfile(word)
