"""How a source in each language is recognised, compiled and run."""

import re
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, NamedTuple

from gridbot._games.verdicts import COMPILATION_ERROR, RejectedError
from gridbot._judge.limits import Limits

# A pupil's own file name may upset a compiler or, like random.py, hide a library.
_STEM = "submission"
_EXECUTABLE = "program.exe" if sys.platform == "win32" else "program"
_C_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)


class Build(NamedTuple):
    """A submission's files in a fresh folder. Their paths are relative to it."""

    compiler: str
    folder: Path
    main: Path
    helpers: list[Path]  # sources in the same language that are not programs themselves
    interactive: bool  # will it talk with a jury?


class Language(ABC):
    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    compilers: ClassVar[tuple[str, ...]]  # the first that is installed is used
    # What its runtime takes beyond the memory that the program is allowed.
    runtime_mib: ClassVar[int] = 0

    @abstractmethod
    def is_program(self, source: str, stem: str, others: list[str]) -> bool:
        """Is this source a program, and not just a part of one of the `others` in its folder?"""

    def file_name(self, source: str, suffix: str) -> str:
        """The name under which a program's source is compiled."""
        return _STEM + self.suffixes[0]

    def as_utf8(self, source: str) -> str:
        """The source, made fit to be saved in UTF-8."""
        return source

    @abstractmethod
    def compile_commands(self, build: Build) -> list[list[str]]:
        """Commands to try in turn, until one succeeds."""

    def run_command(self, build: Build, limits: Limits) -> list[str]:
        return [str(build.folder / _EXECUTABLE)]


def _with_and_without_helpers(command: list[str], build: Build, *last: str) -> list[list[str]]:
    """A helper may be only a broken draft, or already be included by the main file."""
    alone = [*command, f"./{build.main}"]
    together = [*alone, *(f"./{helper}" for helper in build.helpers)]
    return [[*together, *last], [*alone, *last]] if build.helpers else [[*alone, *last]]


def _code_only(source: str) -> str:
    return _C_COMMENT_OR_STRING.sub(" ", source)


class C(Language):
    name: ClassVar[str] = "C"
    suffixes: ClassVar[tuple[str, ...]] = (".c",)
    compilers: ClassVar[tuple[str, ...]] = ("gcc", "clang", "cc")
    standard: ClassVar[str] = "gnu11"

    def is_program(self, source: str, stem: str, others: list[str]) -> bool:
        return re.search(r"\bmain\s*\(", _code_only(source)) is not None

    def compile_commands(self, build: Build) -> list[list[str]]:
        command = [build.compiler, f"-std={self.standard}", "-O2", "-w", "-o", _EXECUTABLE]
        return _with_and_without_helpers(command, build, "-lm")


class Cpp(C):
    name = "C++"
    suffixes = (".cpp", ".cc", ".cxx", ".c++")
    compilers = ("g++", "clang++", "c++")
    standard = "gnu++17"

    def compile_commands(self, build: Build) -> list[list[str]]:
        # C++20 adds names, such as `erase` and `concept`, that break some older programs.
        commands = super().compile_commands(build)
        return [*commands, [*commands[0], "-std=gnu++2a"]]


class Java(Language):
    name = "Java"
    suffixes = (".java",)
    compilers = ("javac",)
    runtime_mib = 128

    def is_program(self, source: str, stem: str, others: list[str]) -> bool:
        return re.search(r"\bvoid\s+main\s*\(", _code_only(source)) is not None

    def file_name(self, source: str, suffix: str) -> str:
        """Java requires the name of the public class that is inside no other."""
        depth = 0
        public = r"\bpublic\s+(?:(?:final|abstract|strictfp)\s+)*(?:class|enum|record|interface)"
        for found in re.finditer(rf"[{{}}]|{public}\s+([\w$]+)", _code_only(source)):
            if found[1] and depth == 0:
                return f"{found[1]}.java"
            depth += {"{": 1, "}": -1}.get(found[0], 0)
        return f"{_STEM}.java"

    def compile_commands(self, build: Build) -> list[list[str]]:
        (build.folder / "classes").mkdir(exist_ok=True)
        command = [build.compiler, "-J-XX:-UsePerfData", "-encoding", "UTF-8", "-nowarn"]
        return _with_and_without_helpers([*command, "-d", "classes"], build)

    def run_command(self, build: Build, limits: Limits) -> list[str]:
        # The `java` on the path may be older than the compiler, so its own is used.
        compiler = Path(build.compiler).resolve()
        java = compiler.with_name("java" + compiler.suffix)
        options = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m"]
        if limits.memory_mib:
            options.append(f"-Xmx{max(round(limits.memory_mib), 8)}m")
        return [str(java), *options, "-cp", str(build.folder / "classes"), self._main_class(build)]

    def _main_class(self, build: Build) -> str:
        """A class file holds the name and the type of each of its methods as plain bytes."""
        classes = build.folder / "classes"
        found = [path for path in classes.rglob("*.class") if b"\0\4main" in path.read_bytes()]
        if not found:
            raise RejectedError(COMPILATION_ERROR, "no class has a method main")

        def rank(path: Path) -> tuple[bool, bool, str]:
            takes_arguments = b"([Ljava/lang/String;)V" in path.read_bytes()
            return not takes_arguments, path.stem != build.main.stem, path.stem

        return ".".join(min(found, key=rank).relative_to(classes).with_suffix("").parts)


class Pascal(Language):
    name = "Pascal"
    suffixes = (".pas", ".pp", ".dpr", ".lpr")
    compilers = ("fpc",)

    # Free Pascal flushes after each writeln only on a terminal, by setting this same field.
    _FLUSHING_UNIT = (
        "unit gridbot_flush;\ninterface\nimplementation\nbegin\n"
        "  TextRec(Output).FlushFunc := TextRec(Output).InOutFunc;\nend.\n"
    )

    def is_program(self, source: str, stem: str, others: list[str]) -> bool:
        return re.search(r"^[ \t]*unit\s+[\w.]+\s*;", source, re.IGNORECASE | re.MULTILINE) is None

    def file_name(self, source: str, suffix: str) -> str:
        return _STEM + suffix

    def compile_commands(self, build: Build) -> list[list[str]]:
        command = [build.compiler, "-O2", "-l-", "-v0e", "-FE.", f"-o{_EXECUTABLE}"]
        command += sorted({f"-Fu{helper.parent}" for helper in build.helpers})
        if build.interactive:
            (build.folder / "gridbot_flush.pas").write_text(self._FLUSHING_UNIT, encoding="ascii")
            command += ["-Fu.", "-Fagridbot_flush"]
        # The mode decides, among other things, whether `integer` has 16 bits or 32.
        modes = {".dpr": ["delphi"], ".lpr": ["objfpc"]}.get(build.main.suffix, ["fpc", "delphi"])
        return [[*command, f"-M{mode}", str(build.main)] for mode in modes]


class Python(Language):
    name = "Python"
    suffixes = (".py", ".py3", ".pyw")
    compilers = (sys.executable,)

    def is_program(self, source: str, stem: str, others: list[str]) -> bool:
        imported = re.compile(rf"^[ \t]*(?:from|import) .*\b{re.escape(stem)}\b", re.MULTILINE)
        return stem != "__init__" and not any(imported.search(other) for other in others)

    def as_utf8(self, source: str) -> str:
        """A declaration of the old encoding, on one of the first two lines, is no longer true."""
        lines = source.split("\n", 2)
        declaration = re.compile(r"^[ \t]*#.*?coding[:=].*")
        return "\n".join([*(declaration.sub("#", line) for line in lines[:2]), *lines[2:]])

    def compile_commands(self, build: Build) -> list[list[str]]:
        return [[build.compiler, "-I", "-m", "py_compile", f"./{build.main}"]]

    def run_command(self, build: Build, limits: Limits) -> list[str]:
        # The statement of an interactive problem promises that `print` flushes.
        unbuffered = ["-u"] if build.interactive else []
        return [build.compiler, "-E", "-X", "utf8", *unbuffered, str(build.folder / build.main)]


LANGUAGES: tuple[Language, ...] = (C(), Cpp(), Java(), Pascal(), Python())


def suffix_of(path: Path) -> str:
    """The ending that tells a source's language. Notepad may have added ".txt" after it."""
    return Path(path.name.lower().removesuffix(".txt")).suffix


def language_of(path: Path) -> Language | None:
    return next((each for each in LANGUAGES if suffix_of(path) in each.suffixes), None)
