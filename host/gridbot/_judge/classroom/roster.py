"""Whose each program is that was handed in.

No program is left out silently. One that may be for a problem is judged as that problem's, and
any other is listed as skipped.
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

from gridbot._judge.classroom.handed_in import (
    Entry,
    File,
    Folder,
    Unreadable,
    beside,
    handed_in,
    shown,
    without_suffix,
)
from gridbot._judge.classroom.languages import LANGUAGES, belongs_with, language_of
from gridbot._judge.classroom.submissions import (
    Submission,
    mains_in,
    programs_in,
    sources_in,
    tests_in,
    whole_word,
    with_imports,
)
from gridbot._judge.problems import PROBLEMS
from gridbot._text.files import FilePath, file_error, find

MAX_SOURCES = 100  # in one pupil's folder

_MOODLE = re.compile(r"(?P<name>.*?)(?P<number>_\d+)?_assignsubmission_")
# What pupils and their editors put in names, and is nobody's name.
_ORDINARY = (
    r"(?i:main|src|source|code|lib|tests?|solutions?|solver?|program|project|console|app|"
    r"application|task|problem|my|new|old|final|fixed|copy|version|v|задача|задание|решение|"
    r"программа|проект|копия|новая|папка|[\W\d_])*"
)
_PROBLEM_WORD = whole_word("|".join(problem.words for problem in PROBLEMS.values()))


@dataclass
class Pupil:
    name: str
    folder: Entry | None = None  # the first, if not all of the files lie among other pupils'
    programs: list[Submission] = field(default_factory=list)
    within_reach: list[Entry] = field(default_factory=list)  # what may be her programs' data

    def candidates(self, problem: str) -> list[Submission]:
        """Every program that may be for it, each under the name of its file."""
        return [self._row(program) for program in self.programs if problem in program.problems]

    def submissions(self, problem: str) -> list[Submission]:
        """For a class that was set just this problem. A folder always gets a row."""
        rows = self.candidates(problem)
        if len(self.programs) == 1 and not self.programs[0].named_for:
            rows = [self._row(self.programs[0])]  # whatever its text suggests
        if self.folder is None or len(rows) > 1:
            return rows
        if rows:
            return [replace(rows[0], name=self.name)]
        missing = f"program for {problem}" if self.programs else "source file"
        reason = f"the folder holds no {missing} in C, C++, Java, Pascal or Python"
        return [Submission(self.name, self.folder.path, self.name, error=reason)]

    def _row(self, program: Submission) -> Submission:
        return replace(program.with_data(dict.fromkeys(self.within_reach)), pupil=self.name)


class Roster:
    """The pupils in the folder or zip `place`."""

    def __init__(self, place: FilePath, exclude: Collection[FilePath] = ()) -> None:
        self._place = Path(place)
        self._coachs = {Path(find(each)).resolve() for each in exclude}
        self._pupils: dict[str, Pupil] = {}
        self._others: list[Entry] = []  # neither programs nor parts, though they may be meant to be
        self._add_group(handed_in(place, exclude), "")
        if not self._pupils:
            endings = ", ".join(language.suffixes[0] for language in LANGUAGES)
            raise file_error(
                place, f"no program to judge. A source file's name must end in {endings}"
            )

    @property
    def pupils(self) -> list[Pupil]:
        return list(self._pupils.values())

    @property
    def problems(self) -> list[str]:
        """Those that any program may be for."""
        programs = [program for pupil in self.pupils for program in pupil.programs]
        return [name for name in PROBLEMS if any(name in each.problems for each in programs)]

    def skipped(self, judged: Collection[Submission]) -> list[str]:
        paths = {submission.path for submission in judged}
        names = [(each.name, each.path) for pupil in self.pupils for each in pupil.programs]
        names += [(shown(each.place), each.path) for each in self._others]
        return sorted(name for name, path in names if path not in paths)

    def _add_group(self, group: Folder, prefix: str) -> None:
        """Add a folder in which each file and folder may be another pupil's."""
        for entry, owner in _owners(group).items():
            name = prefix + (owner or entry.name)
            if isinstance(entry, Folder) and _is_group(entry):
                self._add_group(entry, f"{name}/" if owner else prefix)
            elif isinstance(entry, Folder):
                self._add_own_folder(self._pupil(name), entry)
            elif isinstance(entry, Unreadable):
                self._pupil(name).programs.append(Submission.of(entry))
            elif isinstance(entry, File) and language_of(entry.place):
                # A file that is named by itself is no class, so its neighbours may be its own.
                near = beside(entry) if entry.path == self._place else []
                kin = [file for file in near if belongs_with(file.place, entry.place)]
                self._pupil(name).programs.append(with_imports([entry], kin))
                self._pupil(name).within_reach += self._not_the_coachs(near or group.entries)
            else:
                self._others.append(entry)

    def _add_own_folder(self, pupil: Pupil, folder: Folder) -> None:
        pupil.folder = pupil.folder or folder
        if len(sources_in(folder)) > MAX_SOURCES:
            reason = f"the folder holds more than {MAX_SOURCES} source files"
            pupil.programs.append(Submission(shown(folder.place), folder.path, error=reason))
        else:
            pupil.programs += programs_in(folder)
            pupil.within_reach += self._not_the_coachs(folder.below())
            self._others += tests_in(folder)

    def _not_the_coachs(self, entries: Iterable[Entry]) -> list[Entry]:
        """The cases may lie in one folder with a program, which must not be given them."""
        paths = {entry: Path(os.path.realpath(entry.path)) for entry in entries}
        return [each for each, at in paths.items() if self._coachs.isdisjoint([at, *at.parents])]

    def _pupil(self, name: str) -> Pupil:
        return self._pupils.setdefault(name.casefold(), Pupil(name))


def _is_group(folder: Folder) -> bool:
    """Does it hold the work of several pupils? In doubt it does: that mixes up nobody's marks."""
    if any(_MOODLE.match(entry.name) for entry in folder.entries):
        return True
    owners = _owners(folder)
    by_name = {entry.place.name: entry for entry in folder.entries}
    held: dict[Entry, set[str]] = {}  # the problems of the programs in each entry that has any
    for main in mains_in(folder):
        entry = by_name[main.place.parts[len(folder.place.parts)]]
        held.setdefault(entry, set()).update(Submission.of(main).shown_for or PROBLEMS)
    named = [entry for entry in held if owners[entry]]
    has_own_file = any(isinstance(entry, File) and not owners[entry] for entry in held)

    def are_two_pupils(one: Entry, other: Entry) -> bool:
        if owners[one].casefold() == owners[other].casefold():
            return False
        one_problem = bool(held[one] & held[other])
        # A pupil may call the problems A and B, or 1 and 2.
        like_names = len(owners[one]) > 1 and len(owners[other]) > 1
        if isinstance(one, File) or isinstance(other, File):
            return one_problem and like_names and not has_own_file
        return one_problem or like_names

    if any(are_two_pupils(*pair) for pair in combinations(named, 2)):
        return True
    if has_own_file:
        return False
    # As in boat/anna.py beside chips/anna.py.
    is_for_a_problem = len(folder.place.parts) == 1 and re.fullmatch(_PROBLEM_WORD, folder.name)
    return bool(named and is_for_a_problem) or any(
        isinstance(entry, Folder) and _is_group(entry) for entry in folder.entries
    )


def _owners(folder: Folder) -> dict[Entry, str]:
    """For each entry, the part of its name that may be a pupil's. It can be empty."""
    moodle = {entry: found for entry in folder.entries if (found := _MOODLE.match(entry.name))}
    # Moodle's number differs between assignments, so it is kept only to tell namesakes apart.
    namesakes = Counter(name for name, _ in {found.groups("") for found in moodle.values()})
    owners = {}
    for entry in folder.entries:
        if found := moodle.get(entry):
            owners[entry] = found["name"] + (found["number"] or "") * (namesakes[found["name"]] > 1)
        else:
            owners[entry] = _personal_part(without_suffix(entry))
    return owners


def _personal_part(name: str) -> str:
    if name.isdigit():
        return name
    # What follows the problem's name tells its versions apart, as in "boat (2)".
    name = re.sub(rf"[ _.-]*{_PROBLEM_WORD}({_ORDINARY}$)?", "", name).strip(" _-")
    return "" if re.fullmatch(_ORDINARY, name) else name
