"""Compile one submission, alone in a fresh folder and within limits."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gridbot._errors import InputError
from gridbot._games.verdicts import COMPILATION_ERROR, NOT_JUDGED, RUNTIME_ERROR, RejectedError
from gridbot._judge.classroom.handed_in import File
from gridbot._judge.classroom.languages import STAND_INS, Build, Language, language_of, suffix_of
from gridbot._judge.classroom.submissions import Submission
from gridbot._judge.folder import fresh_folder, write_files
from gridbot._judge.judging import CommandWithData
from gridbot._judge.limits import Limits
from gridbot._judge.program import readable, running
from gridbot._text.quoting import printable

COMPILER_LIMITS = Limits(seconds=60, memory_mib=2048)
_STAND_INS = Path(__file__).with_name("stand_ins")
_KEPT_LOG = 20_000  # bytes of each stream
_ERROR_LINE = re.compile(r"error\b|fatal\b|undefined reference", re.IGNORECASE)


class CompileError(RejectedError):
    def __init__(self, reason: str, log: str = "", verdict: str = COMPILATION_ERROR) -> None:
        super().__init__(verdict, printable(reason).removesuffix("."))
        self.log = log


def find_compiler(language: Language) -> str:
    compiler = next(filter(None, map(shutil.which, language.compilers)), None)
    if compiler is None:
        reason = f"{language.name} needs {language.compilers[0]}, which is not installed"
        raise RejectedError(NOT_JUDGED, reason)
    return os.path.abspath(compiler)


@contextmanager
def built(
    submission: Submission, language: Language, limits: Limits, *, interactive: bool
) -> Iterator[list[str]]:
    """The command that runs it, for as long as the `with` lasts. Raises RejectedError."""
    compiler = find_compiler(language)
    with fresh_folder() as folder:
        try:
            main, helpers = _copy_sources(submission.files, language, folder)
            # On Windows, Pascal's own units need the real one.
            ignore = shutil.ignore_patterns("windows.pas") if os.name == "nt" else None
            shutil.copytree(_STAND_INS, folder / STAND_INS, ignore=ignore)
            # Where a case is a file, a pupil's own input.txt or output.txt must not pass for it.
            data = submission.data_contents() if interactive else {}
            write_files(data, folder / main.parent)  # for a program that looks beside itself
        except InputError as error:
            raise CompileError(str(error)) from None
        except OSError as error:
            raise CompileError(f"its files cannot be copied: {error.strerror}") from None
        build = Build(compiler, folder, main, helpers, interactive, limits)
        if (log := _compile(language.compile_commands(build), folder)) is not None:
            source = language.portable(submission.files[0].text)
            verdict, reason = language.explain(source, _first_error(log) or "the compiler failed")
            raise CompileError(reason, log, verdict)
        yield CommandWithData(language.run_command(build), data)


def _copy_sources(
    files: Sequence[File], language: Language, folder: Path
) -> tuple[Path, list[Path]]:
    top = posixpath.commonpath([file.place.parent for file in files])

    def save(file: File, name: str) -> Path:
        path = Path(file.place.parent.relative_to(top), name)
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(language.portable(file.text).encode())
        return path

    first, *parts = files
    if not (first.text or first.read()).strip():
        raise CompileError("the file is empty")
    # A part that cannot be read is left empty. If the program needs it, the compiler will say so.
    copies = [save(part, part.place.name) for part in parts]
    main = save(first, language.file_name(first.text, suffix_of(first.place)))
    return main, [copy for copy in copies if language_of(copy) and copy != main]


def _compile(commands: list[list[str]], folder: Path) -> str | None:
    """Run the commands until one succeeds. If none does, return what the first one said."""
    logs = []
    for command in commands:
        with running(command, folder, COMPILER_LIMITS, Path(os.devnull)) as compiler:
            try:
                compiler.finish()
            except RejectedError as rejected:
                if rejected.verdict != RUNTIME_ERROR:
                    raise CompileError(f"the compiler was stopped, as {rejected}") from None
                logs.append(readable(compiler.output[:_KEPT_LOG] + compiler.errors[:_KEPT_LOG]))
            else:
                return None
    return logs[0]


def _first_error(log: str) -> str:
    lines = log.strip().splitlines()
    error = next((line for line in lines if _ERROR_LINE.search(line) and line[:1] != " "), "")
    error = " ".join(error.removeprefix("./").split())[:200]
    # Python gives the place on a line of its own.
    place = re.match(r'\s*File ".*", (line \d+)', log)
    return f"{place[1]}: {error}" if place else error
