"""Source in which the names that nothing outside can know are _0, _1 and so on.

MicroPython keeps each name that it has ever loaded on the heap, and its table of them grows in
large steps. So names that never meet, in a module or in an object, share one short name. A
traceback still gives the module and the line.
"""

import ast
import builtins
import itertools
import re
import symtable
from collections.abc import Iterator, Mapping

from gridbot._flash.bundle import FOR_USERS

_WORD = re.compile(r"(?<![\w\\])\w{3,}")  # A shorter one gains nothing, and may be a string's f.
_PRIVATE = re.compile(r"_[a-zA-Z]\w*")
# These handle the firmware's objects and Python's plain values, but nothing else of MicroPython's.
SELF_CONTAINED = re.compile(r"gridbot_firmware/(activities|games|motion)/\w+\.py")
_PLAIN = (builtins, int, str, bytes, bytearray, list, dict, set, BaseException)
_FOR_THE_REPL = ("_loop", "_loops")  # by which start.py leads to the running firmware


def shorten_names(texts: Mapping[str, str]) -> dict[str, str]:
    """`texts` must be the whole program, since a module may use another's names."""
    short = short_names(texts)
    return {
        name: _WORD.sub(lambda word: short.get(word[0], word[0]), text)
        for name, text in texts.items()
    }


def short_names(texts: Mapping[str, str]) -> dict[str, str]:
    modules = [_Names(name, text) for name, text in texts.items()]
    groups = [module.variables for module in modules] + _members_by_family(modules)
    short: dict[str, str] = {}
    for name in sorted(_free_names(modules)):
        taken = {short.get(other) for group in groups if name in group for other in group}
        short[name] = next(f"_{n}" for n in itertools.count() if f"_{n}" not in taken)
    return short


class _Names:
    """A module's names, by how it uses them."""

    def __init__(self, name: str, text: str) -> None:
        self.kept: set[str] = set()  # They may mean something to MicroPython or to a user.
        self.variables: set[str] = set()  # of every scope, with its functions and classes
        self.globals: set[str] = set()
        self.arguments: set[str] = set()
        self.members: set[str] = set()  # of its own classes and their objects
        self.borrowed: set[str] = set()  # the members of other objects that it reads
        self.classes: set[str] = set()
        self.bases: set[str] = set()
        self._add_scope(symtable.symtable(text, name, "exec"))
        self._add(ast.parse(text))
        if not SELF_CONTAINED.fullmatch(name):
            self.kept |= self.borrowed
        # A message's fields are known by their names too.
        if name.startswith(("gridbot_core/", *FOR_USERS)):
            shown = self.members | (self.arguments if name.startswith(FOR_USERS) else set())
            self.kept |= {word for word in shown if not word.startswith("_")}

    def _add_scope(self, scope: symtable.SymbolTable) -> None:
        self.variables.update(scope.get_identifiers())
        self.globals.update(name.get_name() for name in scope.get_symbols() if name.is_global())
        if isinstance(scope, symtable.Function):
            self.arguments.update(scope.get_parameters())
        elif isinstance(scope, symtable.Class):
            self.members.update(scope.get_identifiers())
        for child in scope.get_children():
            self._add_scope(child)

    def _add(self, node: ast.AST) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                return  # a docstring
            case ast.Constant(str() | bytes() as value):
                text = value if isinstance(value, str) else value.decode("latin1")
                self.kept.update(re.findall(r"\w+", text))
            case ast.Attribute(ast.Name("self") | ast.Call(ast.Name("super")), name):
                self.members.add(name)
            case ast.Attribute(_, name, ast.Load()):
                self.borrowed.add(name)
            case ast.Attribute(attr=name) | ast.keyword(str(name)):
                self.kept.add(name)
            case ast.alias(name) | ast.ImportFrom(str(name)):
                self.kept.update(name.split("."))
            case ast.ClassDef(name, bases):
                self.classes.add(name)
                self.bases.update(ast.unparse(base).rpartition(".")[2] for base in bases)
        for child in ast.iter_child_nodes(node):
            self._add(child)


def _free_names(modules: list[_Names]) -> Iterator[str]:
    """Private names, arguments, and the members that only self-contained modules borrow."""
    kept = {"self", *_FOR_THE_REPL}.union(*map(dir, _PLAIN), *(m.kept for m in modules))
    members = {name for module in modules for name in module.members}
    variables = {name for module in modules for name in module.variables}
    arguments = {name for module in modules for name in module.arguments}
    borrowed = {name for module in modules for name in module.borrowed}
    globals_ = {name for module in modules for name in module.globals}
    public = ((arguments - members - borrowed) | (members & borrowed)) - globals_
    for name in (members | variables) - kept:
        if _WORD.fullmatch(name) and (_PRIVATE.fullmatch(name) or name in public):
            yield name


def _members_by_family(modules: list[_Names]) -> list[set[str]]:
    """A module is of one family with those that have a class named as one of its bases."""
    family_of = {module: frozenset([module]) for module in modules}
    for module, other in itertools.product(modules, modules):
        if module.bases & other.classes:
            family = family_of[module] | family_of[other]
            family_of |= dict.fromkeys(family, family)
    families = set(family_of.values())
    return [{name for module in family for name in module.members} for family in families]
