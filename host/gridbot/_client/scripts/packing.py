"""The set of files that a board gets for a script."""

import sys
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO

from gridbot._client.bytecode import CompileError, compile_source
from gridbot._client.scripts import support
from gridbot._client.scripts.deep_calls import DeepCalls
from gridbot._client.scripts.differences import Problem
from gridbot._client.scripts.names import name_of
from gridbot._client.scripts.project import Project
from gridbot._client.scripts.rewriting import Rewriter, as_function
from gridbot._client.scripts.source import Source
from gridbot._errors import InputError
from gridbot_core.limits import MAX_SCRIPT_BYTES, MAX_SCRIPT_NAME
from gridbot_core.protocol import script_messages as messages
from gridbot_core.protocol import verbs
from gridbot_core.protocol.messages import NewRun
from gridbot_core.script import sending

_NO_HARDWARE = {*sys.stdlib_module_names, "gridbot", "utime", "urandom", "micropython"} - {
    "_thread",
    "threading",
    "socket",
}


@dataclass
class FileSet:
    """A board restarts after one that `uses_hardware` by itself."""

    name: str
    files: dict[str, bytes] = field(default_factory=dict)
    uses_hardware: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def head(self, beat_us: int, cell_mm: int) -> NewRun:
        label = crc32(b"".join(self.files.values()))
        return NewRun(verbs.SCRIPT, self.size, beat_us, cell_mm, f"{label:08x}")

    def requests(self, force: bool) -> Iterator[str]:
        yield sending.label_request(self.name, force, self.uses_hardware)
        for name, data in self.files.items():
            yield from sending.file_requests(name, BytesIO(data).read)


class Packing:
    """`texts` has each rewritten module by its file's name, and first the script."""

    def __init__(self, source: Source) -> None:
        size = len(source.text.encode(errors="replace"))
        if size > MAX_SCRIPT_BYTES:
            raise InputError(
                f"{source.name}: its {size} bytes are past the limit of {MAX_SCRIPT_BYTES} for a"
                " script on a board. Move some of it into a module."
            )
        self.name = source.name
        self.project = project = Project(source)
        # Under such names, no data file can be taken for a module.
        self._data_names = {name: f"{number}.data" for number, name in enumerate(project.data)}
        self.deep_calls = DeepCalls(project)
        rewriter = Rewriter(project, self.deep_calls.on_heap)
        self.texts = {each.file: rewriter.rewrite(each) for each in project.modules.values()}
        self._modules = {  # the texts that a board gets, by its names for their files
            self._on_board(file): as_function(text) if file == self.name else text
            for file, text in self.texts.items()
        }
        if needed := support.module_text(self.texts.values(), self._data_names):
            self._modules[f"{messages.SUPPORT}.py"] = needed
        self._bytecode: dict[str, bytes] = {}

    def compile(self) -> Iterator[Problem]:
        """Where mpy-cross does not run, the board gets the text."""
        with suppress(OSError):
            for file, text in self._modules.items():
                try:
                    self._bytecode[file] = compile_source(file, text.encode())
                except CompileError as error:
                    cause = f"MicroPython cannot read this: {error.cause}."
                    if file == self._on_board(self.name):
                        yield Problem(self.name, error.line - messages.LINES_BEFORE_MAIN, cause)
                    else:
                        yield Problem(file, error.line, cause)

    def uncompiled(self, version: int) -> list[str]:
        """The modules that a board with this version of the bytecode must compile itself."""
        return [file for file in self.texts if not self._fits(self._on_board(file), version)]

    def file_set(self, version: int) -> FileSet:
        files = {}
        for file, text in self._modules.items():
            if self._fits(file, version):
                files[file.removesuffix(".py") + ".mpy"] = self._bytecode[file]
            else:
                files[file] = text.encode()
        files |= {self._data_names[name]: data for name, data in self.project.data.items()}
        result = FileSet(self.name, files, self._uses_hardware())
        if long := [name for name in files if len(name.encode()) > MAX_SCRIPT_NAME]:
            raise InputError(f"{long[0]}: a board takes names of at most {MAX_SCRIPT_NAME} bytes.")
        if result.size > messages.MAX_SET_BYTES:
            names = ", ".join([*self.texts, *self.project.data])
            raise InputError(
                f"{self.name}: with its files it has {result.size} bytes, which is past the limit"
                f" of {messages.MAX_SET_BYTES} for a board. They are {names}."
            )
        return result

    def _on_board(self, file: str) -> str:
        return f"{messages.MAIN_MODULE}.py" if file == self.name else file

    def _fits(self, file: str, version: int) -> bool:
        return self._bytecode.get(file, b"")[1:2] == bytes([version])

    def _uses_hardware(self) -> bool:
        """Any module that is not known may, since it can import `machine`."""
        project = self.project
        names = {name for module in project.modules.values() for _, name in module.imports()}
        others = {name.partition(".")[0] for name in names} - _NO_HARDWARE - set(project.modules)
        return bool(others) or "__import__" in map(name_of, project.nodes)
