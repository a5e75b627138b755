"""How a source in each language is recognised, compiled and run."""

import re
import sys
from abc import ABC, abstractmethod
from pathlib import Path, PurePath
from typing import ClassVar, NamedTuple

from gridbot._games.verdicts import COMPILATION_ERROR, NOT_JUDGED, RejectedError
from gridbot._judge.limits import MIB, Limits

# In a build's folder: what stands in for headers and units that only some systems have.
STAND_INS = "gridbot-stand-ins"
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
    limits: Limits


class Language(ABC):
    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    header_suffixes: ClassVar[tuple[str, ...]] = ()
    compilers: ClassVar[tuple[str, ...]]  # the first that is installed is used
    # What its runtime takes beyond the memory that the program is allowed.
    runtime_mib: ClassVar[int] = 0

    @abstractmethod
    def is_program(self, source: str, is_imported: bool) -> bool:
        """Is this source a program, and not just a part of one?"""

    def file_name(self, source: str, suffix: str) -> str:
        """The name under which a program's source is compiled."""
        return _STEM + self.suffixes[0]

    def portable(self, source: str) -> str:
        """The source, made fit for UTF-8 and for this system. Each line keeps its number."""
        return source

    def explain(self, source: str, error: str) -> tuple[str, str]:
        """The verdict and its reason, when the compiler has refused a source with this error."""
        return COMPILATION_ERROR, error

    @abstractmethod
    def compile_commands(self, build: Build) -> list[list[str]]:
        """Commands to try in turn, until one succeeds."""

    def run_command(self, build: Build) -> list[str]:
        return [str(build.folder / _EXECUTABLE)]


def _with_and_without_helpers(command: list[str], build: Build, *last: str) -> list[list[str]]:
    """A helper may be a broken draft, another version's, or included by the main file."""
    near = [helper for helper in build.helpers if build.main.parent in helper.parents]
    choices = dict.fromkeys([tuple(near), tuple(build.helpers), ()])
    return [[*command, *(f"./{path}" for path in (build.main, *each)), *last] for each in choices]


def _code_only(source: str) -> str:
    return _C_COMMENT_OR_STRING.sub(" ", source)


class C(Language):
    name: ClassVar[str] = "C"
    suffixes: ClassVar[tuple[str, ...]] = (".c",)
    header_suffixes = (".h", ".hpp", ".hh", ".inc")
    compilers: ClassVar[tuple[str, ...]] = ("gcc", "clang", "cc")
    standard: ClassVar[str] = "gnu11"

    def is_program(self, source: str, is_imported: bool) -> bool:
        return re.search(r"\bmain\s*\(", _code_only(source)) is not None

    def portable(self, source: str) -> str:
        """Windows also finds a system's header as <Windows.h> or <bits\\stdc++.h>."""
        header = re.compile(r"^[ \t]*# *include *<[^>\n]*\.[hH]>", re.MULTILINE)
        return header.sub(lambda line: line[0].lower().replace("\\", "/"), source)

    def explain(self, source: str, error: str) -> tuple[str, str]:
        header = re.search(r"include *<((windows|conio|tchar|dos|io|direct)\.h)>", source)
        if header and sys.platform != "win32":
            error += f". It includes <{header[1]}>, most of which only Windows has"
        return COMPILATION_ERROR, error

    def compile_commands(self, build: Build) -> list[list[str]]:
        command = [build.compiler, f"-std={self.standard}", "-O2", "-w", "-DONLINE_JUDGE"]
        command += ["-idirafter", STAND_INS, "-o", _EXECUTABLE]
        if sys.platform == "win32":
            command.append(f"-Wl,--stack={build.limits.stack_mib * MIB}")
        elif sys.platform == "darwin":
            command.append(f"-Wl,-stack_size,{min(build.limits.stack_mib, 512) * MIB:#x}")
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

    def is_program(self, source: str, is_imported: bool) -> bool:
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

    def run_command(self, build: Build) -> list[str]:
        # The `java` on the path may be older than the compiler, so its own is used.
        compiler = Path(build.compiler).resolve()
        java = compiler.with_name("java" + compiler.suffix)
        options = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-DONLINE_JUDGE=true"]
        if memory_mib := build.limits.memory_mib:
            options += [f"-Xss{build.limits.stack_mib}m", f"-Xmx{max(round(memory_mib), 8)}m"]
        else:
            # An overflow takes seven times the stack's size, and here nothing would stop that.
            options.append("-Xss64m")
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
    header_suffixes = (".inc",)
    compilers = ("fpc",)

    _DELPHI_PREFIX = re.compile(
        r"(?i)\b(?:System|Winapi)\."
        r"(?=(?:SysUtils|StrUtils|DateUtils|Math|Classes|Types|Variants|Generics|Windows)\b)"
    )
    _COMMENT_OR_STRING = re.compile(r"//.*|\{[^}]*\}?|'[^'\n]*'?")
    _PASCAL_ABC = re.compile(
        r"(?im)^##|\b(?:for var|foreach|var \w+ *:=|var *\(|Read(?:ln)?(?:Integer|String|Char)\d?\b"
        r"|Println\b|new \w+ *[<\[]|GraphABC)"
    )

    def is_program(self, source: str, is_imported: bool) -> bool:
        return re.search(r"^[ \t]*unit\s+[\w.]+\s*;", source, re.IGNORECASE | re.MULTILINE) is None

    def file_name(self, source: str, suffix: str) -> str:
        return _STEM + suffix

    def portable(self, source: str) -> str:
        """Delphi's units have longer names, and its projects name a file of resources."""
        source, renamed = self._DELPHI_PREFIX.subn("", source)
        if renamed and "{$mode" not in source.lower():
            source = "{$mode delphi}" + source
        return re.sub(r"(?i)\{\$R +\*\.res *\}", "", source)

    def explain(self, source: str, error: str) -> tuple[str, str]:
        if found := self._PASCAL_ABC.search(self._COMMENT_OR_STRING.sub(" ", source)):
            words = " ".join(found[0].split())
            return NOT_JUDGED, f"it is PascalABC.NET, which Free Pascal cannot build: {words!r}"
        if re.search(r"(?i)\buses\b[^;]*\bwindows\b", source) and sys.platform != "win32":
            error += ". It uses the unit Windows, most of which only Windows has"
        return COMPILATION_ERROR, error

    def compile_commands(self, build: Build) -> list[list[str]]:
        command = [build.compiler, "-O2", "-l-", "-v0e", "-FE.", f"-o{_EXECUTABLE}"]
        # Only Windows takes the stack's size from the file, and fpc allows just under 64 MiB.
        command += ["-dONLINE_JUDGE", f"-Cs{min(build.limits.stack_mib, 63) * MIB}"]
        command += [*sorted({f"-Fu{helper.parent}" for helper in build.helpers}), f"-Fu{STAND_INS}"]
        if build.interactive:
            command.append("-Fagridbot_flush")
        # The mode decides, among other things, whether `integer` has 16 bits or 32.
        modes = {".dpr": ["delphi"], ".lpr": ["objfpc"]}.get(build.main.suffix, ["fpc", "delphi"])
        return [[*command, f"-M{mode}", str(build.main)] for mode in modes]


class Python(Language):
    name = "Python"
    suffixes = (".py", ".py3", ".pyw")
    compilers = (sys.executable,)

    def is_program(self, source: str, is_imported: bool) -> bool:
        return not is_imported or "__main__" in source

    def portable(self, source: str) -> str:
        """A declaration of the old encoding, on one of the first two lines, is no longer true."""
        lines = source.split("\n", 2)
        declaration = re.compile(r"^[ \t]*#.*?coding[:=].*")
        return "\n".join([*(declaration.sub("#", line) for line in lines[:2]), *lines[2:]])

    def compile_commands(self, build: Build) -> list[list[str]]:
        return [[build.compiler, "-I", "-m", "py_compile", f"./{build.main}"]]

    def run_command(self, build: Build) -> list[str]:
        # The statement of an interactive problem promises that `print` flushes.
        unbuffered = ["-u"] if build.interactive else []
        return [build.compiler, "-E", "-X", "utf8", *unbuffered, str(build.folder / build.main)]


LANGUAGES: tuple[Language, ...] = (C(), Cpp(), Java(), Pascal(), Python())


def suffix_of(path: PurePath) -> str:
    """The ending that tells a source's language. Notepad may have added ".txt" after it."""
    return Path(path.name.lower().removesuffix(".txt")).suffix


def language_of(path: PurePath) -> Language | None:
    return next((each for each in LANGUAGES if suffix_of(path) in each.suffixes), None)


def is_source(path: PurePath) -> bool:
    return any(suffix_of(path) in each.suffixes + each.header_suffixes for each in LANGUAGES)


def belongs_with(path: PurePath, main: PurePath) -> bool:
    """Is it a source or a header in the language of `main`?"""
    language = language_of(main)
    return language is not None and suffix_of(path) in language.suffixes + language.header_suffixes
