"""Source in which private names and arguments are called _0, _1 and so on.

MicroPython keeps every name that it has ever loaded on the heap, once. So all modules share the
same few short ones. Only modules whose classes inherit from each other must agree on them.
A traceback still gives the module and the line.
"""

import ast
import re
import symtable
from collections.abc import Iterator, Mapping

from gridbot._flash.bundle import FOR_USERS

_WORD = re.compile(r"(?<![\w\\])\w{3,}")  # A shorter one gains nothing, and may be a string's f.
_PRIVATE = re.compile(r"_[a-zA-Z]\w*")
# MicroPython has the first anyway. By the others, start.py leads a REPL to the running firmware.
_ALWAYS_KEPT = ("self", "_loop", "_loops")


def shorten_names(texts: Mapping[str, str]) -> dict[str, str]:
    """`texts` must be the whole program, since a module may use another's names."""
    return {name: _renamed(texts[name], short) for name, short in short_names(texts).items()}


def short_names(texts: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For each module, the names that change."""
    trees = {name: ast.parse(text) for name, text in texts.items()}
    kept = {word for tree in trees.values() for word in _outside_names(tree)}.union(_ALWAYS_KEPT)
    not_local = {word for name, text in texts.items() for word in _wider_names(name, text)}
    found = {}
    for family in _families(trees):
        private = {
            word
            for name in family
            for word in _WORD.findall(texts[name])
            if _PRIVATE.fullmatch(word)
        }
        for name in family:
            arguments = {node.arg for node in ast.walk(trees[name]) if isinstance(node, ast.arg)}
            if name.startswith(FOR_USERS):
                arguments.clear()
            words = sorted(private - kept) + sorted(arguments - private - kept - not_local)
            found[name] = {word: f"_{number}" for number, word in enumerate(words)}
    return found


def _renamed(text: str, short: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: short.get(word[0], word[0]), text)


def _outside_names(node: ast.AST) -> Iterator[str]:
    """The words that may mean something beyond their own module and its classes."""
    match node:
        case ast.Expr(ast.Constant()):
            return  # a docstring
        case ast.Constant(str() | bytes() as value):
            yield from re.findall(r"\w+", value if isinstance(value, str) else str(value, "latin1"))
        case ast.Attribute(ast.Name("self") | ast.Call(ast.Name("super")), name) if name[0] == "_":
            pass
        case ast.Attribute(attr=name) | ast.keyword(str(name)):
            yield name
        case ast.alias(name) | ast.ImportFrom(str(name)):
            yield from name.split(".")
    for child in ast.iter_child_nodes(node):
        yield from _outside_names(child)


def _wider_names(name: str, text: str) -> Iterator[str]:
    """All but the local variables of functions."""
    scopes = [symtable.symtable(text, name, "exec")]
    for scope in scopes:
        scopes += scope.get_children()
        if isinstance(scope, symtable.Function):
            yield from scope.get_globals()
        else:
            yield from scope.get_identifiers()


def _families(trees: Mapping[str, ast.Module]) -> set[frozenset[str]]:
    """A module is of one family with those that have a class named as one of its bases."""
    classes = [
        (name, node)
        for name, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
    ]
    family_of = {name: frozenset([name]) for name in trees}
    for name, subclass in classes:
        bases = {ast.unparse(base).rpartition(".")[2] for base in subclass.bases}
        for other, base in classes:
            if base.name in bases:
                family = family_of[name] | family_of[other]
                family_of |= dict.fromkeys(family, family)
    return set(family_of.values())
