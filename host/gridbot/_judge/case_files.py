"""A coach's folders: listing them, and finding the cases there or among the built-in suites."""

import os
import re
from collections.abc import Collection, Iterator
from importlib.resources import files
from pathlib import Path, PurePath

from gridbot._text.files import FilePath, file_error, file_name, find
from gridbot._text.reader import Row, Text

# What else lies beside the inputs.
_OTHER_SUFFIXES = {
    *(".a", ".ans", ".out", ".sol", ".corr", ".res"),  # answers
    *(".desc", ".hint", ".interaction", ".yaml", ".yml"),  # Kattis's notes and settings
    *(".inf", ".tgz", ".cfg", ".xml"),  # ejudge's
    *(".md", ".svg", ".html", ".png", ".jpg", ".jpeg", ".pdf"),  # notes and pictures
    *(".py", ".c", ".cpp", ".h", ".java", ".pas", ".dpr", ".sh"),  # generators and checkers
}
_OTHER_STEMS = {"output", "answer", "readme", "desktop", "thumbs", "makefile"}
# Kattis keeps inputs that are malformed on purpose in folders that start so.
_INVALID_DATA = ("invalid_input", "invalid_output", "valid_output")
# One of these beside a folder "tests" shows a whole problem of ejudge or Polygon.
_PROBLEM_STEMS = {"statement", "problem", "check", "checker", "interactor"}


def built_in_rows(problem: str) -> Iterator[Row]:
    """The lines of a suite that ships with gridbot. Each starts with its case's name."""
    name = f"{problem}.txt"
    return Text.decode(name, (files(__package__) / "suites" / name).read_bytes()).rows()


def case_files(place: FilePath) -> list[Path]:
    """The input files in a folder and below it, in natural order; or the one file named."""
    root = Path(find(file_name(place)))
    if not root.is_dir():
        return [root]
    found = sorted(_inputs_below(_tests_in(root)), key=natural_order)
    if not found:
        raise file_error(root, "the folder holds no test case. Put each input in a file of its own")
    return found


def cases_by_problem(place: FilePath, problems: Collection[str]) -> dict[str, Path]:
    """The folders of a contest's cases, each of which has its problem's name."""
    folders = {path.name.lower(): path for path in children(Path(place)) if path.is_dir()}
    if not folders or folders.keys() - problems:
        raise file_error(
            place, f"it must hold folders of cases, each called {' or '.join(problems)}"
        )
    return folders


def _tests_in(root: Path) -> Path:
    """The folder of tests if `root` is a whole problem of a contest judge, or else `root`."""
    if (root / "problem.yaml").is_file() and (root / "data").is_dir():
        return root / "data"
    stems = {path.stem.lower() for path in children(root)}
    if (root / "tests").is_dir() and stems & _PROBLEM_STEMS:
        return root / "tests"
    return root


def _inputs_below(folder: Path) -> Iterator[Path]:
    for path in children(folder):
        if os.path.isfile(path) and _is_input(path):
            yield path
        elif os.path.isdir(path) and not os.path.islink(path) and _may_hold_inputs(path):
            yield from _inputs_below(path)


def _may_hold_inputs(folder: Path) -> bool:
    # NAME.files and NAME.dir hold what Kattis and ejudge put beside a program for one test.
    return not (folder.name.startswith(_INVALID_DATA) or folder.suffix in (".files", ".dir"))


def _is_input(path: Path) -> bool:
    return not (
        path.name.endswith("~")
        or path.suffix.lower() in _OTHER_SUFFIXES
        or path.stem.lower() in _OTHER_STEMS
    )


def children(folder: Path) -> list[Path]:
    """What a folder holds, in natural order and without hidden files."""
    try:
        names = os.listdir(folder)
    except OSError as error:
        raise file_error(folder, f"cannot read it: {error.strerror}") from None
    return sorted((folder / name for name in names if not name.startswith(".")), key=natural_order)


def natural_order(path: PurePath) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), path.as_posix())
