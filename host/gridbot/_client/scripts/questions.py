"""What a script takes for granted, which only its board can confirm. A small script asks it."""

import ast
import builtins
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from io import TextIOWrapper

from gridbot._client.scripts.differences import Problem, sure_nodes
from gridbot._client.scripts.names import bound_names, name_of
from gridbot._client.scripts.project import (
    MAIN,
    Module,
    Project,
    is_open,
    opened_name,
    opens_to_read,
)
from gridbot_core.protocol.script_messages import MAIN_FILE, MAIN_MODULE, SUPPORT

# micropython-lib's packages, by the module or the name that each adds. `collections` finds
# defaultdict only with both of its two.
_MODULES = """
    abc argparse base64 bisect cmd colorsys contextlib copy datetime fnmatch functools gzip hmac
    html inspect itertools keyword locale logging operator pathlib pickle pprint shutil stat string
    tempfile textwrap threading traceback types unittest uuid warnings zlib
"""
_PACKAGES = {name: name for name in _MODULES.split()} | {
    "collections.defaultdict": "collections collections-defaultdict",
    "os.path": "os-path",
    "random.shuffle": "random",
    "time.strftime": "time",
}
_INSTEAD = {"FileNotFoundError": " Use OSError.", "RecursionError": " Use RuntimeError."}
_GRIDBOTS = ("gridbot_core", "gridbot_firmware", SUPPORT, MAIN_MODULE)
# The firmware gives these, or needs them itself. Each question takes the board time and memory.
_SURE = """
    exit quit __file__ __name__ gridbot gridbot.connect sys time time.sleep print input open range
    len int str bool list tuple dict set abs min max any all sorted enumerate isinstance round
    Exception ValueError
"""
_GIVEN = set(_SURE.split())
_SURE_METHODS = "append pop get add items keys values update join split strip format"
_STARRED = ("math", "random", "time", "collections", "heapq", "json", "re", "os", "sys", "gridbot")
_TYPES = (str, list, dict, set, tuple, int, float, deque, TextIOWrapper)

_LINE_BY_LINE = b"""\
import sys
with open(sys.path[0] + "/lines") as lines:
    for line in lines:
        exec(line.replace("\\t", "\\n"))
"""
# Importing a file of the user's could do anything, so such a module is only looked for.
_ASKING = """\
import builtins, collections, os
def exists(path):
    try:
        return os.stat(path)
    except OSError:
        pass
def imports(name, path):
    earlier = sys.path[:]
    sys.path[:] = path
    try:
        return __import__(name)
    except (ImportError, AttributeError):
        pass
    finally:
        sys.path[:] = earlier
def has(name, standard):
    parts = name.split(".")
    if standard and not exists(parts[0] + ".py"):
        found = imports(parts[0], [each for each in sys.path if each.strip("/")])
    elif any(exists((each and each + "/") + parts[0] + end)
             for each in sys.path for end in ("", ".py", ".mpy")):
        return True
    else:
        found = imports(parts[0], [".frozen"])
    if found and len(parts) > 1:
        return hasattr(found, parts[1]) or imports(name, sys.path[:])
    return found
def method(name):
    kinds = str, list, dict, set, tuple, int, float, collections.deque, lines
    return any(hasattr(kind, name) for kind in kinds)
"""


class Questions:
    """Each is an expression that is true on a board where all is well."""

    def __init__(self, project: Project, first_free_machine: int) -> None:
        self._first_free_machine = first_free_machine
        self._project = project
        self._set = {n.attr for n in project.nodes if isinstance(n, ast.Attribute) and _is_set(n)}
        self._own = self._set | project.own_names
        self._problems: dict[str, Problem] = {}
        for module in project.modules.values():
            found = [*self._of_modules(module), *self._of_names(module), *self._of_files(module)]
            for node, question, cause in sorted(found, key=lambda each: _line(each[0])):
                self._problems.setdefault(question, Problem(module.file, _line(node), cause))

    def ask(self, printed_by: Callable[[dict[str, bytes]], str]) -> list[Problem]:
        """`printed_by` runs a set of files on the board."""
        if not self._problems:
            return []
        statements = [f"print('?', int(bool({each})))" for each in self._problems]
        for each in reversed(ast.parse(_ASKING).body):
            if not isinstance(each, ast.FunctionDef) or f"{each.name}(" in "".join(statements):
                statements.insert(0, ast.unparse(each))
        # The board compiles one statement at a time, which needs little room.
        lines = "".join(each.replace("\n", "\t") + "\n" for each in statements)
        printed = printed_by({MAIN_FILE: _LINE_BY_LINE, "lines": lines.encode()})
        answers = re.findall(r"\? ([01])$", printed, re.MULTILINE)  # A module may print too.
        pairs = zip(self._problems.values(), answers, strict=True)
        return [problem for problem, answer in pairs if answer == "0"]

    def _of_modules(self, module: Module) -> Iterator[tuple[ast.AST, str, str]]:
        nodes = list(sure_nodes(module))
        sure = set(map(id, nodes))
        for node, name in module.imports():
            top = name.partition(".")[0]
            if self._project.owns(top) and top != MAIN:
                is_taken = top in sys.stdlib_module_names or top in _GRIDBOTS
                question = "False" if is_taken else f"not imports({top!r}, ['.frozen'])"
                cause = f"{self._project.modules[top].file} has the name of a built-in module."
                yield node, f"{question} and {top!r}", f"{cause} Rename it."
            elif id(node) in sure and top == "XRPLib":
                cause = "XRPLib and gridbot cannot both have the motors. Run this with mpremote."
                yield node, "False", cause
            elif id(node) in sure:
                yield from _of_import(node, name)
        aliases = {
            alias.asname or alias.name: alias.name
            for node in nodes
            if isinstance(node, ast.Import)
            for alias in node.names
            if not self._project.owns(alias.name)
        }
        bound = list(bound_names(n for n in nodes if not isinstance(n, ast.alias)))
        imported = (name.partition(".") for node, name in module.imports() if id(node) in sure)
        starred = [top for top, _, rest in imported if rest == "*" and top in _STARRED]
        for each in nodes:
            match each:
                case ast.Name(name) if name not in self._own and not hasattr(builtins, name):
                    for top in (top for top in starred if hasattr(__import__(top), name)):
                        yield from _of_import(each, f"{top}.{name}", with_module=False)
                case ast.Attribute(ast.Name(owner), name, ast.Load()) if owner in aliases:
                    if owner not in bound and name not in self._set:
                        yield from _of_import(each, f"{aliases[owner]}.{name}", with_module=False)
                case ast.Call(function, [ast.Constant(int(number)), *_]):
                    if name_of(function) == "StateMachine":
                        cause = f"this robot uses state machine {number} itself. Take a later one."
                        yield each, f"{number} >= {self._first_free_machine}", cause

    def _of_names(self, module: Module) -> Iterator[tuple[ast.AST, str, str]]:
        for node in sure_nodes(module):
            match node:
                case ast.Name(name) if name in self._own or name in _GIVEN:
                    pass
                case ast.Name(name) if hasattr(builtins, name):
                    cause = f"this board's MicroPython has no {name}.{_INSTEAD.get(name, '')}"
                    yield node, f"hasattr(builtins, {name!r})", cause
                case ast.Call(ast.Attribute(owner, name)) if name not in self._own:
                    is_module = name_of(owner) in _imported_names(module)
                    is_method = name[0] != "_" and any(hasattr(kind, name) for kind in _TYPES)
                    if is_method and not is_module and name not in _SURE_METHODS.split():
                        cause = f"this board's MicroPython has no method {name}()."
                        yield node, f"method({name!r})", cause

    def _of_files(self, module: Module) -> Iterator[tuple[ast.AST, str, str]]:
        known = self._project.data.keys() | self._project.written_files() | {""}
        for node in sure_nodes(module, {"OSError", "Exception"}):
            if isinstance(node, ast.Call) and is_open(node) and opens_to_read(node):
                name = opened_name(node)
                if name not in known:
                    cause = f"{name!r} is neither beside the script nor on the board."
                    yield node, f"exists({name!r})", cause


def _of_import(
    node: ast.AST, name: str, with_module: bool = True
) -> Iterator[tuple[ast.AST, str, str]]:
    """A name is asked for only if its module is there, so that one cause is given once."""
    top, *rest = name.removesuffix(".*").split(".")
    is_standard = top in sys.stdlib_module_names or top == "gridbot"
    has_module = f"has({top!r}, {is_standard})"
    if with_module and top not in _GIVEN:
        where = "" if is_standard else ", and it is not beside the script"
        yield node, has_module, f"this board has no module {top}{where}.{_to_install(top)}"
    if rest and (name := f"{top}.{rest[0]}") not in _GIVEN:
        question = f"not {has_module} or has({name!r}, {is_standard})"
        yield node, question, f"on this board, {top} has no {rest[0]}.{_to_install(name)}"


def _to_install(name: str) -> str:
    if name not in _PACKAGES:
        return ""
    return f" micropython-lib has it: mpremote mip install {_PACKAGES[name]}"


def _imported_names(module: Module) -> set[str]:
    return set(bound_names(node for node in ast.walk(module.tree) if isinstance(node, ast.alias)))


def _is_set(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 1)
