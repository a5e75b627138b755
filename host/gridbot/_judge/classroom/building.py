"""Compile one submission, alone in a fresh folder and within limits."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gridbot._errors import InputError
from gridbot._games.verdicts import COMPILATION_ERROR, NOT_JUDGED, RUNTIME_ERROR, RejectedError
from gridbot._judge.classroom.languages import Build, Language, language_of, suffix_of
from gridbot._judge.classroom.submissions import Submission, read_source
from gridbot._judge.folder import fresh_folder
from gridbot._judge.limits import Limits
from gridbot._judge.program import readable, running
from gridbot._text.quoting import printable

COMPILER_LIMITS = Limits(seconds=60, memory_mib=2048)
_KEPT_LOG = 20_000  # bytes of each stream
_ERROR_LINE = re.compile(r"error\b|fatal\b|undefined reference", re.IGNORECASE)


class CompileError(RejectedError):
    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(COMPILATION_ERROR, printable(reason).removesuffix("."))
        self.log = log


@contextmanager
def built(submission: Submission, language: Language, *, interactive: bool) -> Iterator[Build]:
    """The compiled submission, for as long as the `with` lasts. Raises RejectedError."""
    compiler = next(filter(None, map(shutil.which, language.compilers)), None)
    if compiler is None:
        reason = f"{language.name} needs {language.compilers[0]}, which is not installed"
        raise RejectedError(NOT_JUDGED, reason)
    with fresh_folder() as folder:
        try:
            main, helpers = _copy_sources(submission, language, folder)
        except InputError as error:
            raise CompileError(str(error)) from None
        except OSError as error:
            raise CompileError(f"its files cannot be copied: {error.strerror}") from None
        build = Build(os.path.abspath(compiler), folder, main, helpers, interactive)
        _compile(language.compile_commands(build), folder)
        yield build


def _copy_sources(
    submission: Submission, language: Language, folder: Path
) -> tuple[Path, list[Path]]:
    def save(source: str, path: Path) -> Path:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(language.as_utf8(source).encode())
        return path

    helpers = []
    for part in submission.parts:
        with suppress(InputError):  # if the program needs it, the compiler will say so
            copy = save(read_source(part), part.relative_to(submission.folder))
            if language_of(part) is language:
                helpers.append(copy)
    source = read_source(submission.path)
    if not source.strip():
        raise CompileError("the file is empty")
    name = language.file_name(source, suffix_of(submission.path))
    main = save(source, submission.path.relative_to(submission.folder).with_name(name))
    return main, [helper for helper in helpers if helper != main]


def _compile(commands: list[list[str]], folder: Path) -> None:
    """Run the commands until one succeeds. If none does, the first one's error is the reason."""
    errors = []
    for command in commands:
        with running(command, folder, COMPILER_LIMITS, Path(os.devnull)) as compiler:
            try:
                compiler.finish()
            except RejectedError as rejected:
                if rejected.verdict != RUNTIME_ERROR:
                    raise CompileError(f"the compiler was stopped, as {rejected}") from None
                log = readable(compiler.output[:_KEPT_LOG] + compiler.errors[:_KEPT_LOG])
                errors.append(CompileError(_first_error(log) or "the compiler failed", log))
            else:
                return
    raise errors[0]


def _first_error(log: str) -> str:
    lines = log.strip().splitlines()
    error = next((line for line in lines if _ERROR_LINE.search(line) and line[:1] != " "), "")
    error = " ".join(error.removeprefix("./").split())[:200]
    # Python gives the place on a line of its own.
    place = re.match(r'\s*File ".*", (line \d+)', log)
    return f"{place[1]}: {error}" if place else error
