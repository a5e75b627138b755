"""Assemble a stand-alone program from gridbot's own source.

It copies each definition that the program reaches into one file, so a judge's checker follows
the very rules that gridbot does. A method is copied only if its name is used somewhere.

A zipapp would not do. Kattis and DOMjudge know Python by the ending ".py", take a solution only
as source text, and may run it on a Python that is too old for gridbot's modules as they are.
"""

import ast
import builtins
import sys
from collections import defaultdict
from copy import deepcopy
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from gridbot._judge.export.older_python import OlderPython
from gridbot_core import __version__

STAND_INS = "gridbot._judge.export.programs.stand_ins"

_SCOPES = ast.FunctionDef, ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp


class Symbol(NamedTuple):
    """A name at the top of a module or, with no name, the module itself."""

    module: str
    name: str = ""

    @property
    def is_ours(self) -> bool:
        return self.module.startswith(("gridbot", "__main__"))


# What a judge's Python may lack. The stand-in has the same name.
_REPLACED = {
    Symbol("functools", "cache"),
    Symbol("gridbot._text.decoding", "decode"),
    Symbol("itertools", "pairwise"),
    Symbol("math", "lcm"),
}
# `OlderPython` turns calls of these methods into calls of functions.
_ADDED = {"removeprefix", "removesuffix"}


class Module:
    """The definitions and imports at the top of a module. Type-checking blocks are left out."""

    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.definitions: dict[str, ast.stmt] = {}
        self._imports = {added: Symbol(STAND_INS, added) for added in _ADDED}
        for statement in ast.parse(source).body:
            self._add(statement)

    def _add(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import(names):
                for alias in names:
                    self._imports[alias.asname or alias.name] = Symbol(alias.name)
            case ast.ImportFrom(str(module), names):
                for alias in names:
                    self._imports[alias.asname or alias.name] = Symbol(module, alias.name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                self.definitions[name] = statement
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                self.definitions[name] = statement
            case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING")):
                pass
            case _:
                raise NotImplementedError(f"{self.name}, line {statement.lineno}: not a definition")

    def resolve(self, name: str) -> Symbol | None:
        """What a name in this module stands for. None for a built-in."""
        if name in self.definitions:
            return Symbol(self.name, name)
        return origin(self._imports[name]) if name in self._imports else None


def origin(symbol: Symbol) -> Symbol:
    """Follow imports to the module that defines the symbol."""
    if symbol in _REPLACED:
        return Symbol(STAND_INS, symbol.name)
    if not (symbol.is_ours and symbol.name):
        return symbol
    return load(symbol.module).resolve(symbol.name) or Symbol(f"{symbol.module}.{symbol.name}")


@cache
def load(module: str) -> Module:
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(module)
    return Module(module, Path(spec.origin).read_text(encoding="utf-8"))


def assemble(source: str, summary: str) -> str:
    """The text of a program that calls the function `main` of `source`."""
    program = _Program(Module("__main__", source))
    main = program.refer(Symbol("__main__", "main"), set())
    program.gather()
    heading = (
        f'#!/usr/bin/env python3\n"""{summary}\n\n'
        f"Assembled by gridbot {__version__} from its own source. "
        'It needs Python 3.8 or later, and no library.\n"""'
    )
    parts = program.parts()
    return "\n\n\n".join([heading, *parts, f'if __name__ == "__main__":\n    {main.id}()\n'])


class _Program:
    def __init__(self, main: Module) -> None:
        self._main = main
        self._copies: dict[Symbol, ast.stmt] = {}
        self._uses: dict[Symbol, list[ast.Name]] = defaultdict(list)
        self._hidden_by: dict[Symbol, set[str]] = defaultdict(set)  # the locals around its uses
        self._needs: dict[str, list[str]] = defaultdict(list)  # each module's imports
        self._attributes: set[str] = set()
        self._unused_methods: list[tuple[Module, ast.ClassDef, ast.FunctionDef]] = []

    def refer(self, symbol: Symbol, local_names: set[str]) -> ast.Name:
        """A use of the symbol. It gets its final name once all the symbols are known."""
        self._hidden_by[symbol] |= local_names
        self._uses[symbol].append(ast.Name(symbol.name, ast.Load()))
        return self._uses[symbol][-1]

    def gather(self) -> None:
        while True:
            symbols = [each for each in self._uses if each.is_ours and each not in self._copies]
            methods = [each for each in self._unused_methods if each[2].name in self._attributes]
            if not symbols and not methods:
                return
            for symbol in symbols:
                self._copy(symbol)
            for module, owner, method in methods:
                self._unused_methods.remove((module, owner, method))
                owner.body.append(method)
                owner.body.sort(key=lambda member: member.lineno)
                self._link(module, method, set())

    def parts(self) -> list[str]:
        """The imports, then the definitions, each module after those that it needs."""
        imports = []
        taken = set(dir(builtins))
        for symbol, uses in self._uses.items():
            name = symbol.name or symbol.module
            while name in taken or name in self._hidden_by[symbol]:
                name = f"{symbol.module.rpartition('.')[2]}_{name.lstrip('_')}"
            taken.add(name)
            for use in uses:
                use.id = name
            if symbol.is_ours:
                _rename(self._copies[symbol], name)
            else:
                imports.append(_import_line(symbol, name))

        parts = ["\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line)))]
        for module in TopologicalSorter(self._needs).static_order():
            copies = [copy for symbol, copy in self._copies.items() if symbol.module == module]
            copies.sort(key=lambda copy: copy.lineno)
            parts.append(f"# From {module}\n\n" + "\n\n\n".join(map(ast.unparse, copies)))
        return parts

    def _copy(self, symbol: Symbol) -> None:
        module = self._main if symbol.module == self._main.name else load(symbol.module)
        copy = OlderPython().visit(deepcopy(module.definitions[symbol.name]))
        self._copies[symbol] = copy
        if isinstance(copy, ast.ClassDef):
            for member in copy.body.copy():
                if isinstance(member, ast.FunctionDef) and not member.name.startswith("__"):
                    copy.body.remove(member)
                    self._unused_methods.append((module, copy, member))
        self._link(module, copy, set())

    def _link(self, module: Module, node: ast.AST, local_names: set[str]) -> ast.AST:
        """Replace each use of a top-level name under `node` with a reference to its symbol."""
        symbol = _symbol(module, node, local_names)
        if symbol:
            if symbol.is_ours and symbol.module != module.name:
                self._needs[module.name].append(symbol.module)
            return self.refer(symbol, local_names)
        if isinstance(node, ast.Import | ast.ImportFrom):
            raise NotImplementedError(f"{module.name}, line {node.lineno}: a local import")
        if isinstance(node, ast.Attribute):
            self._attributes.add(node.attr)
        for field, value in ast.iter_fields(node):
            names = local_names
            if isinstance(node, _SCOPES) and field not in ("decorator_list", "args"):
                names = local_names | _bound_names(node)
            if isinstance(value, ast.AST):
                setattr(node, field, self._link(module, value, names))
            elif isinstance(value, list):
                value[:] = [
                    self._link(module, item, names) if isinstance(item, ast.AST) else item
                    for item in value
                ]
        return node


def _symbol(module: Module, node: ast.AST, local_names: set[str]) -> Symbol | None:
    match node:
        case ast.Name(name, ast.Load()) if name not in local_names:
            return module.resolve(name)
        case ast.Attribute(ast.Name() as owner, name):
            found = _symbol(module, owner, local_names)
            if found and found.is_ours and not found.name:
                return origin(Symbol(found.module, name))
    return None


def _bound_names(scope: ast.AST) -> set[str]:
    """The local names of a function or a comprehension, without those of the scopes in it."""
    names = set()
    nodes = list(ast.iter_child_nodes(scope))
    while nodes:
        node = nodes.pop()
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                names.add(name)
            case ast.ExceptHandler(name=str(name)):
                names.add(name)
        if not isinstance(node, _SCOPES):
            nodes += ast.iter_child_nodes(node)
    return names


def _rename(definition: ast.stmt, name: str) -> None:
    if isinstance(definition, ast.FunctionDef | ast.ClassDef):
        definition.name = name
    elif isinstance(definition, ast.Assign):
        definition.targets = [ast.Name(name, ast.Store())]


def _import_line(symbol: Symbol, name: str) -> str:
    if symbol.module.partition(".")[0] not in sys.stdlib_module_names:
        raise NotImplementedError(f"a judge will not have {symbol.module}")
    line = f"import {symbol.name or symbol.module}"
    if symbol.name:
        line = f"from {symbol.module} {line}"
    return line if name == (symbol.name or symbol.module) else f"{line} as {name}"
