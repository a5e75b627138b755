"""Which of the sources in a folder are programs, what each needs, and which problem it is for."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from gridbot._judge.classroom.handed_in import File, Folder, Unreadable, shown
from gridbot._judge.classroom.languages import belongs_with, is_source, language_of
from gridbot._judge.problems import PROBLEMS

# Anywhere but inside a word. A capital starts one, as in BoatTest.
_EDGE = r"(?:(?<![^\W\d_])|(?![^\W\d_])|(?<=[a-z\u0430-\u045f])(?=[A-Z\u0400-\u042f]))"
_TEST_WORDS = "tests?|conftest|тест|тесты"
_TEST_LIBRARIES = {"unittest", "pytest", "junit", "gtest", "fpcunit"}


@dataclass(frozen=True)
class Program:
    """A main source, or else something unreadable that may hold one."""

    main: File | Unreadable
    parts: tuple[File, ...] = ()

    @property
    def named_for(self) -> set[str]:
        """The problems that its own name shows, or else that of the nearest folder."""
        named = (_problems_in(name) & self._possible for name in reversed(self.main.place.parts))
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
        if isinstance(self.main, Unreadable):
            return set()
        used = [part for part in self.parts if _uses(self.main, part)]
        text = "".join(file.text for file in (self.main, *used))
        return {name for name, problem in PROBLEMS.items() if re.search(problem.mark, text)}

    def may_be_for(self, problem: str) -> bool:
        return problem in self.problems


def whole_word(words: str) -> str:
    return f"{_EDGE}(?i:{words}){_EDGE}"


def _problems_in(name: str) -> set[str]:
    return {key for key, each in PROBLEMS.items() if re.search(whole_word(each.words), shown(name))}


def programs_in(folder: Folder) -> list[Program]:
    """The programs in one pupil's folder, each with the files that it may need."""
    mains = mains_in(folder)
    left_out = {*mains, *tests_in(folder)}
    programs = []
    for main in mains:
        if isinstance(main, Unreadable):
            programs.append(Program(main))
            continue
        kin = [file for file in _files(folder) if belongs_with(file.place, main.place)]
        programs.append(with_imports([main, *(each for each in kin if each not in left_out)], kin))
    return programs


def with_imports(files: list[File], kin: list[File]) -> Program:
    """The program of these files, the main one first, and of what they import among `kin`."""
    for user in files:  # which grows, for one program may import another
        files += [file for file in kin if file not in files and _imports(user, file)]
    return Program(files[0], tuple(files[1:]))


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
