"""Finding the pupils' programs in a folder."""

import os
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gridbot._errors import InputError
from gridbot._judge.classroom.languages import LANGUAGES, language_of
from gridbot._judge.listing import children, files_below
from gridbot._text.files import FilePath, file_error, read_bytes
from gridbot._text.quoting import printable
from gridbot._text.reader import SMALL_FILE, Text

MAX_SOURCE_BYTES = SMALL_FILE
MAX_SOURCES = 100  # in one pupil's folder
MAX_DEPTH = 50  # of the folders in one pupil's
_HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".inc")
# Archivers, editors and build tools leave these, and some of them hold sources.
_TOOL_FOLDERS = {"__MACOSX", "__pycache__", "CMakeFiles", "site-packages", "venv", "backup"}


@dataclass(frozen=True)
class Submission:
    """One program to judge."""

    name: str  # safe to print
    path: Path  # its main source, or the pupil's folder if there is an `error`
    folder: Path  # the one that holds all of its files
    parts: tuple[Path, ...] = ()  # the headers, units and modules that it may use
    error: str = ""  # why it cannot be judged

    @property
    def language(self) -> str | None:
        language = None if self.error else language_of(self.path)
        return language.name if language else None


class Found(NamedTuple):
    submissions: list[Submission]
    skipped: list[str]  # the names of files that are not judged, though they might be meant to be


def find_submissions(place: FilePath, problem: str, exclude: Collection[FilePath] = ()) -> Found:
    """Each source in the folder `place` is a submission, and each folder in it is a pupil's."""
    root = Path(place)
    if not os.path.exists(root):
        raise file_error(place, "no such folder. Check the name")
    paths = children(root) if root.is_dir() else [root]
    excluded = {os.path.realpath(path) for path in exclude}
    found = Found([], [])
    for path in paths:
        if path.name in _TOOL_FOLDERS or os.path.realpath(path) in excluded:
            continue
        if path.is_dir():
            _add_pupil(found, path, problem)
        elif path.is_file() and language_of(path):
            found.submissions.append(Submission(_shown(path.name), path, path.parent))
        else:
            found.skipped.append(_shown(path.name))
    if not found.submissions:
        endings = ", ".join(language.suffixes[0] for language in LANGUAGES)
        raise file_error(place, f"no program to judge. A source file's name must end in {endings}")
    return found


def read_source(path: Path) -> str:
    """The text of a source, however it was saved."""
    data = read_bytes(path, MAX_SOURCE_BYTES)[1]
    return Text.decode(_shown(path.name), data).content.removeprefix("\ufeff") + "\n"


def _add_pupil(found: Found, folder: Path, problem: str) -> None:
    try:
        programs, parts = _programs_and_parts(folder)
    except InputError as error:
        reason = printable(str(error)).removesuffix(".")
        found.submissions.append(Submission(_shown(folder.name), folder, folder, error=reason))
        return

    def full_name(path: Path) -> str:
        return _shown(path.relative_to(folder.parent).as_posix())

    def named_for_problem(path: Path) -> bool:
        return problem in [part.lower().split(".")[0] for part in path.relative_to(folder).parts]

    # At a contest, a pupil's folder holds a program for each problem.
    chosen = [path for path in programs if named_for_problem(path)] or programs
    found.skipped.extend(full_name(path) for path in programs if path not in chosen)
    for path in chosen:
        name = _shown(folder.name) if len(chosen) == 1 else full_name(path)
        found.submissions.append(Submission(name, path, folder, tuple(parts)))


def _programs_and_parts(folder: Path) -> tuple[list[Path], list[Path]]:
    def enter(inner: Path) -> bool:
        if len(inner.parts) - len(folder.parts) > MAX_DEPTH:
            raise InputError(f"its folders are nested more than {MAX_DEPTH} deep.")
        return inner.name not in _TOOL_FOLDERS

    files = files_below(folder, enter)
    sources = {path: language for path in files if (language := language_of(path))}
    if not sources:
        raise InputError("the folder holds no source file in C, C++, Java, Pascal or Python.")
    if len(sources) > MAX_SOURCES:
        raise InputError(f"the folder holds more than {MAX_SOURCES} source files.")
    texts = dict.fromkeys(sources, "")
    for path in sources:
        with suppress(InputError):  # building it will say what is wrong
            texts[path] = read_source(path)
    programs = []
    for path, language in sources.items():
        others = [texts[other] for other in sources if other != path and sources[other] is language]
        if not texts[path] or language.is_program(texts[path], path.stem, others):
            programs.append(path)
    programs = programs or list(sources)
    headers = [path for path in files if path.suffix.lower() in _HEADER_SUFFIXES]
    return programs, [*headers, *(path for path in sources if path not in programs)]


def _shown(name: str) -> str:
    # An archive from Windows may leave a name in bytes that are not UTF-8.
    text = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return printable(unicodedata.normalize("NFC", text))
