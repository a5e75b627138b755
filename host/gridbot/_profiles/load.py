"""Finding a profile, and merging in what it extends."""

import functools
import os
import re
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from gridbot._errors import InputError
from gridbot._profiles.drives import DRIVES, Drive
from gridbot._profiles.microcontrollers import CHIPS, ClashError
from gridbot._profiles.profile import Profile
from gridbot._profiles.source import Source
from gridbot._profiles.table import BadKeyError, Table, validated
from gridbot._text.files import FilePath, file_name, find
from gridbot._text.quoting import quoted
from gridbot._text.reader import Text
from gridbot_core import versions

MAX_FILE = 2**16
MAX_DEPTH = 8
_SHIPPED = resources.files("gridbot_boards")
_NOT_INHERITED = ("name", "description")


def shipped_profiles() -> list[str]:
    files = (file.name for file in _SHIPPED.iterdir())
    return sorted(name.removesuffix(".toml") for name in files if name.endswith(".toml"))


def load_profile(name_or_path: FilePath) -> Profile:
    """A shipped profile by its name, or a TOML file. Raises InputError, naming the key."""
    sources = _inheritance_chain(name_or_path)
    data: dict[str, Any] = {}
    for source in reversed(sources):
        data = _merged({k: v for k, v in data.items() if k not in _NOT_INHERITED}, source.data)
    data.pop("extends", None)
    stem = sources[0].path.stem
    named_by_file = "name" not in data
    if named_by_file:
        data["name"] = _board_name(_in_latin_letters(stem) or stem)
    try:
        profile = _checked(validated(Profile, data | {"drive": _drive(data)}), sources)
    except BadKeyError as error:
        raise _blame(sources, error) from None
    if named_by_file and profile.name != _board_name(stem):
        profile._fingerprint_name = _board_name(stem)
    return profile


def profile_files(name_or_path: FilePath) -> list[Path]:
    """The user's files that make up a profile: its own, and those that it extends."""
    return [source.path for source in _inheritance_chain(name_or_path) if not source.shipped]


def _checked(profile: Profile, sources: list[Source]) -> Profile:
    """An inherited sensor that gives way is left out if it does not fit the user's robot."""
    try:
        profile.check()
    except BadKeyError as error:
        users = [source for source in sources if not source.shipped]
        for name in (fault.key.split(".")[0] for fault in _both_ways(error)):
            sensor = profile.sensors().get(name)
            if sensor and sensor.gives_way and users and not any(user.sets(name) for user in users):
                return _checked(profile.model_copy(update={name: None}), sources)
        raise
    return profile


def _both_ways(error: BadKeyError) -> list[BadKeyError]:
    return [error, error.turned_round()] if isinstance(error, ClashError) else [error]


def _board_name(text: str) -> str:
    """A name goes over the link, so it is short and has only plain characters."""
    return re.sub(r"[^A-Za-z0-9_.+-]", "_", text)[:24]


def _in_latin_letters(text: str) -> str:
    from anyascii import anyascii

    return anyascii(text)


def _blame(sources: list[Source], error: BadKeyError) -> InputError:
    """Point at a line that the user wrote, where there is one."""
    for source in sources:
        for fault in _both_ways(error):
            if source.sets(fault.key) and not source.shipped:
                return source.error(fault.key, fault.cause)
    return sources[0].error(error.key, error.cause)


def _inheritance_chain(name_or_path: FilePath) -> list[Source]:
    """The file itself, then what it extends, and so on."""
    sources = [_read(file_name(name_or_path), Path())]
    while True:
        child = sources[-1]
        _check_version(child)
        parent = child.data.get("extends")
        if parent is None:
            return sources
        if not isinstance(parent, str) or not parent.isprintable():
            raise child.error("extends", "it must be a profile's name or file, in quotes")
        if len(sources) == MAX_DEPTH:
            raise child.error(
                "extends",
                f"the files form a circle, or a chain of over {MAX_DEPTH} that extend each other",
            )
        try:
            sources.append(_read(parent, child.path.parent))
        except InputError as error:
            raise child.error("extends", str(error).removesuffix(".")) from None


def _check_version(source: Source) -> None:
    known = versions.PROFILE
    version = source.data.get("version", known)
    if version == known:
        return
    if isinstance(version, int) and version > known:
        raise source.error("version", f"this gridbot reads version {known}. Upgrade gridbot")
    raise source.error("version", f"it must be the number {known}, without quotes")


def _read(wanted: str, folder: Path) -> Source:
    names = shipped_profiles()
    if wanted.lower() in names:
        file = f"{wanted.lower()}.toml"
        return Source(
            Text.decode(file, _SHIPPED.joinpath(file).read_bytes()), Path(file), shipped=True
        )
    path = Path(find(folder / wanted))
    if re.fullmatch(r"[\w+-]*", wanted) and not os.path.isfile(path):
        remedy = f"Give a .toml file, or one of {', '.join(names)}"
        raise InputError(f"there is no profile {quoted(wanted)}. {remedy}.")
    return Source(Text.read(path, MAX_FILE), path)


def _merged(parent: dict[str, Any], child: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    merged = dict(parent)
    for key, value in child.items():
        inherited = parent.get(key)
        value = _as_keyword(key, value)
        if value is False and key in _optional_keys():
            merged.pop(key, None)  # TOML has no null
        elif isinstance(value, dict) and depth < MAX_DEPTH:
            base = inherited if isinstance(inherited, dict) else {}
            same_kind = _as_keyword("kind", value.get("kind", base.get("kind"))) == base.get("kind")
            merged[key] = _merged(base if same_kind else {}, value, depth + 1)
        else:
            merged[key] = value
    return merged


def _as_keyword(key: str, value: object) -> Any:
    """A word from a key's fixed list, such as a chip's name, may be written in either case."""
    if isinstance(value, str):
        return _keywords().get((key, value.lower()), value)
    return value


@functools.cache
def _keywords() -> dict[tuple[str, str], str]:
    words = [("chip", chip) for chip in CHIPS] + [("kind", kind) for kind in DRIVES]
    for key, field in _all_fields():
        for option in (field.annotation, *get_args(field.annotation)):
            if get_origin(option) is Literal:
                words += [(key, word) for word in get_args(option) if isinstance(word, str)]
    return {(key, word.lower()): word for key, word in words}


def _all_fields(table: type[Table] = Table) -> Iterator[tuple[str, FieldInfo]]:
    yield from table.model_fields.items()
    for subclass in table.__subclasses__():
        yield from _all_fields(subclass)


@functools.cache
def _optional_keys() -> set[str]:
    """The keys of any table that may be absent altogether, as against having a default."""
    return {key for key, field in _all_fields() if field.default is None}


def _drive(data: dict[str, Any]) -> Drive:
    table = data.get("drive", {"kind": "virtual"})
    kind = table.get("kind") if isinstance(table, dict) else None
    if not isinstance(kind, str) or kind not in DRIVES:
        raise BadKeyError("drive.kind", f"it must be one of {', '.join(DRIVES)}")
    return validated(DRIVES[kind], table, "drive.")
