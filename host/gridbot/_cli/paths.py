"""The types of the options and arguments that name files, and the one guard on every output.

Each type notes its path as the command line is read, so no command has a check to remember. A
command that takes a name by default gives it to `reads` or `writes`.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import click

from gridbot._text.files import (
    STDIN,
    FilePath,
    file_error,
    find,
    holds_other_data,
    refuse_overwrite,
    require_place,
)


class _GuardedPath(click.Path):
    """click only completes the names in a shell: the readers and the guard give the errors."""

    def __init__(self) -> None:
        super().__init__(readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ctx and not ctx.resilient_parsing:
            self.note(value, _guard(ctx))
        return value

    def note(self, path: str, guard: "_Guard") -> None:
        raise NotImplementedError


class Input(_GuardedPath):
    """A file that the command reads. `files` lists all that reading it involves."""

    def __init__(self, files: Callable[[str], Iterable[FilePath]] = lambda path: [path]) -> None:
        super().__init__()
        self._files = files

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # Among the words of another program's command line, "-" is that program's affair.
        is_stdin = value == STDIN and param and param.nargs == 1
        if ctx and is_stdin and ctx.meta.setdefault("gridbot.stdin", param) is not param:
            raise click.UsageError("Only one of the two files can be standard input.")
        return super().convert(value, param, ctx)

    def note(self, path: str, guard: "_Guard") -> None:
        guard.inputs.append(lambda: self._files(path))
        guard.check()


class InputFolder(_GuardedPath):
    """A file, or a folder of which the command may read any file."""

    def note(self, path: str, guard: "_Guard") -> None:
        guard.folders.append(path)
        FILE.note(path, guard)


class Script(InputFolder):
    """A program, or a folder of them. It may read any file of the folder that it lies in."""

    def note(self, path: str, guard: "_Guard") -> None:
        if os.path.isfile(find(path)):
            guard.folders.append(os.path.dirname(path) or os.curdir)
        super().note(path, guard)


class Output(_GuardedPath):
    """A file that the command writes. "-" is a standard stream.

    The pattern `signature` is found near the start of an earlier output of the same kind. No
    other file is replaced in a folder that the command reads or, with `ours_only`, anywhere.
    """

    def __init__(self, signature: bytes | None = None, *, ours_only: bool = False) -> None:
        super().__init__()
        self.signature = signature
        self.ours_only = ours_only

    def note(self, path: str, guard: "_Guard") -> None:
        if path != STDIN:
            require_place(path)
            guard.add_output(path, self)


class OutputFolder(_GuardedPath):
    """A folder that the command writes into. Its writer must replace no file but gridbot's own.

    `names` are the files in it that are known beforehand, and that no other output may take.
    """

    def __init__(self, *names: str) -> None:
        super().__init__()
        self._names = names

    def note(self, path: str, guard: "_Guard") -> None:
        guard.take(path)
        for name in self._names:
            guard.take(os.path.join(path, name))


def _profile_files(name: str) -> Iterable[FilePath]:
    from gridbot._profiles.load import profile_files  # slow to import

    return profile_files(name)


FILE = Input()
PROFILE = Input(_profile_files)
FOLDER = InputFolder()
SCRIPT = Script()
OUTPUT = Output()


def reads(path: str) -> str:
    FILE.note(path, _guard(click.get_current_context()))
    return path


def writes(path: str) -> str:
    OUTPUT.note(path, _guard(click.get_current_context()))
    return path


@dataclass
class _Guard:
    """What one command reads and writes. They may be named in any order."""

    inputs: list[Callable[[], Iterable[FilePath]]] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    outputs: dict[str, Output] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)

    def take(self, path: str) -> None:
        place = os.path.normcase(os.path.realpath(path))
        if place in self.taken:
            raise file_error(path, "that is named for two outputs. Give each its own name")
        self.taken.add(place)

    def add_output(self, path: str, kind: Output) -> None:
        self.take(path)
        self.outputs[path] = kind
        self.check()

    def check(self) -> None:
        for path, kind in self.outputs.items():
            if os.path.isfile(path):
                # Standard input may come from a file, whether or not an argument says so.
                refuse_overwrite(path, STDIN)
                for files in self.inputs:
                    refuse_overwrite(path, *files())
                if cause := self._why_kept(path, kind):
                    raise file_error(path, f"{cause}. Choose another name for the output")

    def _why_kept(self, path: str, kind: Output) -> str | None:
        if holds_other_data(path, kind.signature):
            if kind.ours_only:
                return "that file exists, and this option did not write it"
            if any(_lies_in(path, folder) for folder in self.folders):
                return "that is a file in an input folder"
        return None


def _guard(ctx: click.Context) -> _Guard:
    guard: _Guard = ctx.meta.setdefault("gridbot.guard", _Guard())
    return guard


def _lies_in(path: str, folder: str) -> bool:
    """Under any name: the folder may hold a link to the file, or to a pupil's folder."""
    from pathlib import Path  # slow to import

    places = [Path(path), *Path(path).resolve().parents]
    inside = (
        os.path.join(parent, name)
        for parent, folders, files in os.walk(find(folder))
        for name in folders + files
    )
    return any(
        os.path.samefile(each, place) for each in filter(os.path.exists, inside) for place in places
    )
