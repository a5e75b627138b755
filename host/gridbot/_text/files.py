"""Finding, reading and writing users' files, with errors that name the cause.

Every command loads this module, so it does without pathlib, which is slow to import.
"""

import errno
import os
import re
import sys
from contextlib import suppress
from stat import S_ISREG

from gridbot._errors import InputError
from gridbot._text.quoting import described, printable

FilePath = str | os.PathLike[str]
STDIN = "-"

_ANY_WRITE_BIT = 0o222
_SIGNATURE_BYTES = 2**16
_MAX_LINKS = 40  # as many as Linux follows


def file_name(path: object) -> str:
    """A script's path as a string, if it can be a file's name."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise InputError(f"expected the name of a file, not {described(path)}.")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise InputError(f"{described(name)} cannot be the name of a file.")
    return name


def find(path: FilePath) -> str:
    """The path itself or, failing that, the one file whose name differs only in case."""
    folder, name = os.path.split(path)
    with suppress(OSError, ValueError):
        if not os.path.exists(path):
            twins = [each for each in os.listdir(folder or ".") if each.lower() == name.lower()]
            if len(twins) == 1:
                return os.path.join(folder, twins[0])
    return os.fspath(path)


def read_bytes(path: FilePath, limit: int) -> tuple[str, bytes]:
    """The name that the file was found under, and its content. "-" is standard input."""
    name = "standard input" if path == STDIN else find(file_name(path))
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(name, "rb") as file:
                data = file.read(limit + 1)
    except FileNotFoundError:
        raise file_error(name, "no such file. Check the name and the folder") from None
    except OSError as error:
        raise file_error(name, f"cannot read it: {error.strerror}") from None
    if len(data) > limit:
        raise file_error(name, f"larger than the limit of {limit / 2**20:g} MiB")
    return name, data


def file_error(path: FilePath, cause: str) -> InputError:
    return InputError(f"{printable(os.fspath(path))}: {cause}.")


def refuse_overwrite(output: FilePath | None, *inputs: FilePath | None) -> None:
    """Raise if writing `output` would destroy one of the files that were read."""
    for source in filter(None, inputs):
        with suppress(OSError):
            # Standard input may be redirected from that very file.
            read = os.stat(0 if source == STDIN else find(source))
            if output and S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(output)):
                raise file_error(
                    output, "that is an input file. Choose another name for the output"
                )


def holds_other_data(path: FilePath, signature: bytes | None) -> bool:
    """Is something there that gridbot did not write? Its own has this pattern near the start."""
    if not os.path.isfile(path):
        return os.path.exists(path)
    try:
        with open(path, "rb") as file:
            start = file.read(_SIGNATURE_BYTES)
    except OSError:
        return True
    return bool(start) and not (signature and re.search(signature, start))


def require_ours(path: FilePath, signature: bytes) -> None:
    """For a file whose name gridbot chooses, in a folder that the user named."""
    if holds_other_data(path, signature):
        name = printable(os.fspath(path))
        raise InputError(f"{name} is not gridbot's. Name another folder to write to.")


def require_place(path: FilePath) -> None:
    """Refuse now what could otherwise be refused only after the work is done."""
    name = file_name(path)
    if os.path.isdir(name):
        raise file_error(name, "that is a folder. Name a file to write")
    if not os.path.isdir(os.path.dirname(name) or os.curdir):
        raise file_error(name, "its folder does not exist. Make the folder first")
    _refuse_read_only(name)


def write_whole(path: FilePath, text: str) -> None:
    """Write a file whole or not at all. A stream, such as /dev/stdout, is added to instead."""
    name = file_name(path)
    _refuse_read_only(name)
    try:
        if (descriptor := _descriptor(name)) is not None:
            sys.stdout.flush()
            with open(descriptor, "w", encoding="utf-8", closefd=False) as stream:
                stream.write(text)
        elif os.path.exists(name) and not os.path.isfile(name):
            with open(name, "w", encoding="utf-8") as device:
                device.write(text)
        else:
            _replace(os.path.realpath(name), text)
    except OSError as error:
        cause = f"cannot write it: {error.strerror}"
        if os.name == "nt" and isinstance(error, PermissionError) and os.path.isfile(name):
            cause += ". If another program has it open, such as a spreadsheet, close it there"
        raise file_error(name, cause) from None


def _refuse_read_only(name: str) -> None:
    # Replacing a file needs leave to write only its folder, so the system would not object.
    # The mode is looked at too, since os.access lets root write anything.
    if not os.path.isfile(name) or _descriptor(name) is not None:
        return
    if not (os.access(name, os.W_OK) and os.stat(name).st_mode & _ANY_WRITE_BIT):
        raise file_error(name, "cannot write it: it is read-only. Name another file")


def _descriptor(name: str) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for.

    The shell may have opened it on a log, which must be neither replaced nor cut short.
    """
    for _ in range(_MAX_LINKS):
        folder, last = os.path.split(name)
        if re.fullmatch("[0-9]{1,9}", last) and _lists_descriptors(folder):
            return int(last)
        if not os.path.islink(name):
            return None
        name = os.path.join(folder, os.readlink(name))
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def _lists_descriptors(folder: str) -> bool:
    return os.path.realpath(folder) in map(os.path.realpath, ("/dev/fd", "/proc/self/fd"))


def _replace(target: str, text: str) -> None:
    draft = os.path.join(os.path.dirname(target), f".gridbot-{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            _copy_owner_and_mode(os.stat(target), draft)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _copy_owner_and_mode(old: os.stat_result, draft: str) -> None:
    # Under sudo, the user's file would otherwise become root's. Only root may give one away.
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    os.chmod(draft, old.st_mode)
