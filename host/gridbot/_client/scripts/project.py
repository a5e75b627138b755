"""A script with the modules of its own that it imports, and the data files that it names."""

import ast
import glob
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gridbot._client.scripts.names import assignments, bound_names, name_of
from gridbot._client.scripts.source import Source, read_script
from gridbot._errors import InputError
from gridbot._text.files import read_bytes
from gridbot._text.reader import SMALL_FILE

MAIN = "__main__"
# MicroPython raises the more general error in their place.
_ERRORS = {
    "FileNotFoundError": "OSError",
    "IOError": "OSError",
    "ModuleNotFoundError": "ImportError",
}


@dataclass
class Module:
    """`name` is what an import calls it, and `file` what a message does."""

    name: str
    file: str
    tree: ast.Module

    def imported_from(self, node: ast.ImportFrom) -> str:
        package = self.file.split("/")[:-1] if node.level and self.name != MAIN else []
        package = package[: len(package) + 1 - node.level]
        return ".".join([*package, node.module] if node.module else package)

    def imports(self) -> Iterator[tuple[ast.stmt, str]]:
        """Every module that a statement may load. After `from`, some are only names in one."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                yield from ((node, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = self.imported_from(node)
                yield from ((node, f"{base}.{alias.name}") for alias in node.names)


class Project:
    """`modules` begins with the script. Its other attributes are of them all."""

    def __init__(self, source: Source) -> None:
        self.modules = {MAIN: Module(MAIN, source.name, plain_code(source.tree()))}
        self._folder = source.folder
        if source.folder:
            self._find_modules(source.folder)
        self.nodes = [node for module in self.modules.values() for node in ast.walk(module.tree)]
        self.own_names = set(bound_names(self.nodes))
        self.functions = {node.name for node in self.nodes if isinstance(node, ast.FunctionDef)}
        self.assignments = list(assignments(self.nodes))
        self._opens = [node for node in self.nodes if isinstance(node, ast.Call) and is_open(node)]

    def owns(self, module: str) -> bool:
        return module.partition(".")[0] in self.modules

    def written_files(self) -> set[str]:
        return {opened_name(call) for call in self._opens if not opens_to_read(call)} - {""}

    def _find_modules(self, folder: Path) -> None:
        waiting = list(self.modules.values())
        for importer in waiting:
            for _, name in importer.imports():
                parts = name.split(".")
                for count in range(1, len(parts) + 1):
                    for module in _read_module(folder, parts[:count], self.modules):
                        self.modules[module.name] = module
                        waiting.append(module)

    @cached_property
    def data(self) -> dict[str, bytes]:
        """By the name that the script opens each file by.

        The PC opens a file from the current folder, so that comes before the script's.
        """
        calls = self._opens
        if not (self._folder and calls):
            return {}
        data = {}
        written = {id(call.args[0]) for call in calls if not opens_to_read(call)}
        patterns = {_pattern(call.args[0]) for call in calls if opens_to_read(call)}
        for node in self.nodes:
            if isinstance(node, ast.Constant) and id(node) not in written:
                patterns.add(_pattern(node))
        for pattern in sorted(patterns):
            for root in (Path(), self._folder) if pattern.strip("*/\\") else ():
                with suppress(OSError, ValueError):  # Most strings are no file's name.
                    for name in sorted(glob.glob(pattern, root_dir=root)):
                        if name not in data and (root / name).is_file():
                            data[name] = _read_data(root / name, name, calls)
        return data


def is_open(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("open"), [_, *_]):
            return True
    return False


def opened_name(call: ast.Call) -> str:
    """Empty unless it is written out."""
    return _text(call.args[0])


def opens_to_read(call: ast.Call) -> bool:
    return not set(_option(call, "mode", 1)) & set("wax")


def _option(call: ast.Call, name: str, position: int) -> str:
    values = call.args[position:][:1] + [each.value for each in call.keywords if each.arg == name]
    return _text(values[0]) if values else ""


def _text(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _pattern(node: ast.AST) -> str:
    """For the names that an expression such as f"level{n}.txt" can give."""
    match node:
        case ast.JoinedStr(parts):
            return "".join(map(_pattern, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _pattern(left) + _pattern(right)
    return glob.escape(_text(node)) or "*"


def _read_data(path: Path, name: str, calls: list[ast.Call]) -> bytes:
    """MicroPython reads only UTF-8, and keeps Windows' line ends. So text is read here."""
    data = read_bytes(path, SMALL_FILE)[1]
    for call in [call for call in calls if opened_name(call) == name] or calls:
        if opens_to_read(call) and "b" not in _option(call, "mode", 1):
            try:
                return path.read_text(_option(call, "encoding", 3) or None).encode()
            except (UnicodeError, LookupError) as error:
                if opened_name(call) == name:
                    raise InputError(f"{name}: Python cannot read this text: {error}.") from None
    return data


def _read_module(folder: Path, parts: list[str], known: dict[str, Module]) -> Iterator[Module]:
    name, stem = ".".join(parts), "/".join(parts)
    if name in known or parts[0] == "gridbot" or not all(map(str.isidentifier, parts)):
        return
    for file in (f"{stem}/__init__.py", f"{stem}.py"):
        if (folder / file).is_file():
            text = read_script(folder / file).content
            for count in range(1, len(parts)):  # A package need not have an __init__.py.
                if (package := ".".join(parts[:count])) not in known:
                    yield Module(package, "/".join([*parts[:count], "__init__.py"]), ast.parse(""))
            yield Module(name, file, plain_code(Source.check(text, file).tree()))
            return


def plain_code(tree: ast.Module) -> ast.Module:
    """Without docstrings, annotations and their imports, and with the errors that a board has."""
    _Plain().visit(tree)
    used = set(map(name_of, ast.walk(tree)))
    for index, node in enumerate(tree.body):
        if isinstance(node, ast.ImportFrom):
            is_unused = node.module == "typing" and used.isdisjoint(bound_names(node.names))
            if is_unused or node.module == "__future__":
                tree.body[index] = ast.copy_location(ast.Pass(), node)
    return ast.fix_missing_locations(tree)


class _Plain(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.copy_location(ast.Pass(), node) if isinstance(node.value, ast.Constant) else node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        for each in ast.walk(node.type) if node.type else ():
            if isinstance(each, ast.Name):
                each.id = _ERRORS.get(each.id, each.id)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)
