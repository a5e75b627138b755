"""Which of the sources in a folder are programs, what each needs, and which problem it is for."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath

from gridbot._judge.classroom.handed_in import Entry, File, Folder, Unreadable, shown
from gridbot._judge.classroom.languages import belongs_with, is_source, language_of
from gridbot._judge.problems import PROBLEMS
from gridbot._text.decoding import decode

# Anywhere but inside a word. A capital starts one, as in BoatTest.
_EDGE = r"(?:(?<![^\W\d_])|(?![^\W\d_])|(?<=[a-z\u0430-\u045f])(?=[A-Z\u0400-\u042f]))"
_TEST_WORDS = "tests?|conftest|тест|тесты"
_TEST_LIBRARIES = {"unittest", "pytest", "junit", "gtest", "fpcunit"}
# The last part of a path in quotes. It may be only an ending, as in name + ".txt".
_FILE_NAME = re.compile(r"""(?<=["'/\\])[^"'/\\\n]{0,255}\.\w+(?=["'])""")
_VARIABLE_PART = re.compile(r"\{.*?\}|%\w+|^(?=\.)")
_DECODES_BY_ITSELF = re.compile(r"""encoding|["']rb["']|read_bytes""")


@dataclass(frozen=True)
class Submission:
    """One program to judge, or else something unreadable that may hold one."""

    name: str  # safe to print: its place among all that was handed in, or its pupil's name
    path: Path  # its main source, or what could not be judged if there is an `error`
    pupil: str = ""  # safe to print
    # Its main source, and then the headers, units and modules that it may use.
    files: tuple[File, ...] = field(default=(), repr=False, compare=False)
    error: str = ""  # why it cannot be judged
    data: tuple[File, ...] = field(default=(), repr=False, compare=False)  # files that it names

    @classmethod
    def of(cls, main: File | Unreadable, *parts: File) -> "Submission":
        if isinstance(main, Unreadable):
            return cls(shown(main.place), main.path, error=main.reason)
        return cls(shown(main.place), main.path, files=(main, *parts))

    @property
    def language(self) -> str | None:
        language = None if self.error else language_of(self.path)
        return language.name if language else None

    @property
    def named_for(self) -> set[str]:
        """The problems that its own name shows, or else that of the nearest folder."""
        named = (_problems_in(name) & self._possible for name in reversed(self.name.split("/")))
        return next(filter(None, named), set())

    @property
    def shown_for(self) -> set[str]:
        """The problems that its name or else its text shows. Empty if that is unclear."""
        return self.named_for or self._marked_for

    @property
    def problems(self) -> set[str]:
        """Those that it may be for."""
        return self.shown_for or self._possible

    @property
    def _possible(self) -> set[str]:
        return self._marked_for | {name for name, each in PROBLEMS.items() if not each.needs_mark}

    @cached_property
    def _marked_for(self) -> set[str]:
        used = self.files[:1] + tuple(part for part in self.files[1:] if _uses(self.files[0], part))
        text = "".join(file.text for file in used)
        return {name for name, problem in PROBLEMS.items() if re.search(problem.mark, text)}

    @cached_property
    def _file_names(self) -> set[str]:
        return {name for source in self.files for name in _FILE_NAME.findall(source.text)}

    def with_data(self, entries: Iterable[Entry]) -> "Submission":
        """With the files that it names, in its folder or below. As on Windows, case is ignored."""
        patterns = {_VARIABLE_PART.sub("*", glob.escape(name.lower())) for name in self._file_names}
        named = (
            each
            for each in entries
            if isinstance(each, File) and not is_source(each.place)
            if any(fnmatchcase(each.name.lower(), pattern) for pattern in patterns)
            if self.files[0].place.parent in each.place.parents
        )
        return replace(self, data=tuple(named))

    def data_contents(self) -> dict[PurePosixPath, bytes]:
        """By each name that the program may use. Text is in UTF-8, as its `open` here expects."""
        as_saved = any(_DECODES_BY_ITSELF.search(source.text) for source in self.files)
        found = {}
        for file in self.data:
            if file.data is not None:
                text = None if as_saved else decode(file.data)
                place = file.place.relative_to(self.files[0].place.parent)
                spellings = {name for name in self._file_names if name.lower() == file.name.lower()}
                for name in [place.name, *sorted(spellings - {file.name})]:
                    found[place.with_name(name)] = file.data if text is None else text.encode()
        return found


def whole_word(words: str) -> str:
    return f"{_EDGE}(?i:{words}){_EDGE}"


def _problems_in(name: str) -> set[str]:
    return {key for key, each in PROBLEMS.items() if re.search(whole_word(each.words), name)}


def programs_in(folder: Folder) -> list[Submission]:
    """The programs in one pupil's folder, each with the files that it may need."""
    mains = mains_in(folder)
    left_out = {*mains, *tests_in(folder)}
    programs = []
    for main in mains:
        if isinstance(main, Unreadable):
            programs.append(Submission.of(main))
            continue
        kin = [file for file in _files(folder) if belongs_with(file.place, main.place)]
        programs.append(with_imports([main, *(each for each in kin if each not in left_out)], kin))
    return programs


def with_imports(files: list[File], kin: list[File]) -> Submission:
    """The program of these files, the main one first, and of what they import among `kin`."""
    for user in files:  # which grows, for one program may import another
        files += [file for file in kin if file not in files and _imports(user, file)]
    return Submission.of(*files)


def mains_in(folder: Folder) -> list[File | Unreadable]:
    """The sources that are programs. If none looks like one, each is tried."""
    tests = tests_in(folder)
    sources = [file for file in sources_in(folder) if file not in tests]
    importers = defaultdict(list)
    for user in sources:
        if not _is_named_as_test(user, folder):
            for name in user.imports:
                importers[name].append(user)

    def is_main(file: File) -> bool:
        language = language_of(file.place)
        if not (language and file.text):
            return file.place.stem != "__init__"  # building it will say what is wrong
        users = (user for name in _import_names(file) for user in importers[name])
        is_used = file.place.stem == "__init__" or any(_imports(user, file) for user in users)
        return language.is_program(file.text, is_used)

    unreadable = [each for each in folder.below() if isinstance(each, Unreadable)]
    return [*unreadable, *(list(filter(is_main, sources)) or sources)]


def tests_in(folder: Folder) -> list[File]:
    """A pupil may well call a solution test.py, so a test must also test something."""
    named = [file for file in sources_in(folder) if _is_named_as_test(file, folder)]
    others = [file for file in sources_in(folder) if file not in named]

    def tests(file: File, other: File) -> bool:
        checks = "assert" in file.text or other.place.stem in file.place.stem
        return bool(file.imports & _TEST_LIBRARIES) or (checks and _uses(file, other))

    return [file for file in named if any(tests(file, other) for other in others)]


def _is_named_as_test(file: File, folder: Folder) -> bool:
    inner = file.place.parts[len(folder.place.parts) :]
    return re.search(whole_word(_TEST_WORDS), "/".join(inner)) is not None


def _imports(user: File, file: File) -> bool:
    """A file is looked for in its user's folder and below, and never in another pupil's."""
    if user is file or user.imports.isdisjoint(_import_names(file)):
        return False
    return user.place.parent in file.place.parents


def _import_names(file: File) -> tuple[str, str]:
    module = file.place.parent if file.place.stem == "__init__" else file.place
    return module.stem, f"{module.parent.name}.{module.stem}"


def _uses(file: File, other: File) -> bool:
    """Does it import the other, or name it as in Grid(), Grid.read() or "grid.py"?"""
    stem = other.place.stem
    return stem in file.imports or bool(re.search(rf"\b{re.escape(stem)}(\.\w|\()", file.text))


def sources_in(folder: Folder) -> list[File]:
    return [file for file in _files(folder) if language_of(file.place)]


def _files(folder: Folder) -> list[File]:
    return [each for each in folder.below() if isinstance(each, File) and is_source(each.place)]
