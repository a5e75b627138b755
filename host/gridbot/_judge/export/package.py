"""Write a problem package."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from gridbot._errors import InputError
from gridbot._judge.export.formats import FORMATS
from gridbot._judge.export.problems import PROBLEMS
from gridbot._text.files import FilePath, file_error, file_name
from gridbot._text.quoting import described


def export_problem(
    problem: str, folder: FilePath, *, format: str, trail: str | None = None
) -> list[Path]:
    """Write "boat", "sapper" or "chips" into a new or empty folder, and return the files.

    `format` is "kattis" or "testlib". The sapper also takes `trail="cells"`.
    """
    _require_one_of(PROBLEMS, problem, "problem")
    _require_one_of(FORMATS, format, "format")
    root = Path(file_name(folder))
    try:
        if root.exists() and (not root.is_dir() or any(root.iterdir())):
            raise file_error(root, "that is not an empty folder. Name a new or an empty one")
        texts = dict(FORMATS[format](PROBLEMS[problem](trail)))
        _write_all(root, texts)
    except OSError as error:
        raise file_error(error.filename or root, f"cannot write it: {error.strerror}") from None
    return [root / name for name in texts]


def _require_one_of(names: Iterable[str], value: object, noun: str) -> None:
    if value not in list(names):
        raise InputError(f"{described(value)} is not a {noun}. There are: {', '.join(names)}.")


def _write_all(root: Path, texts: dict[str, str]) -> None:
    """Write every file or none: a package that lacks some tests would look whole to a judge."""
    root.mkdir(parents=True, exist_ok=True)
    try:
        for name, text in texts.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            if text.startswith("#!"):
                path.chmod(path.stat().st_mode | 0o111)
    except BaseException:
        for top in {root / Path(name).parts[0] for name in texts}:
            if top.is_dir():
                shutil.rmtree(top)
            else:
                top.unlink(missing_ok=True)
        raise
