"""The data files that a pupil's program names, such as the route that it drives."""

import glob
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from gridbot._judge.classroom.handed_in import Entry, File
from gridbot._judge.classroom.languages import is_source
from gridbot._text.decoding import decode

# The last part of a path in quotes. It may be only an ending, as in name + ".txt".
_NAME = re.compile(r"""(?<=["'/\\])[^"'/\\\n]{0,255}\.\w+(?=["'])""")
_VARIABLE_PART = re.compile(r"\{.*?\}|%\w+|^(?=\.)")
_DECODES_BY_ITSELF = re.compile(r"""encoding|["']rb["']|read_bytes""")


def named_files(sources: Sequence[File], entries: Iterable[Entry]) -> tuple[File, ...]:
    """Those in the folder of the first source, or below it. As on Windows, case is ignored."""
    patterns = {_VARIABLE_PART.sub("*", glob.escape(name.lower())) for name in _names(sources)}
    return tuple(
        each
        for each in entries
        if isinstance(each, File) and not is_source(each.place)
        if sources[0].place.parent in each.place.parents
        if any(fnmatchcase(each.name.lower(), pattern) for pattern in patterns)
    )


def contents(sources: Sequence[File], files: Iterable[File]) -> dict[PurePosixPath, bytes]:
    """By each name that the program may use. Text is in UTF-8, as its `open` here expects."""
    names = _names(sources)
    as_saved = any(_DECODES_BY_ITSELF.search(source.text) for source in sources)
    found = {}
    for file in files:
        if file.data is not None:
            text = None if as_saved else decode(file.data)
            place = file.place.relative_to(sources[0].place.parent)
            spellings = {name for name in names if name.lower() == file.name.lower()}
            for name in [place.name, *sorted(spellings - {file.name})]:
                found[place.with_name(name)] = file.data if text is None else text.encode()
    return found


def _names(sources: Sequence[File]) -> set[str]:
    return {name for source in sources for name in _NAME.findall(source.text)}
