"""Source with its named constants written out, which is what a board's compiler is given.

On a board every name of a constant, and every import, takes heap for as long as the firmware
runs. MicroPython's own `const()` cures that only within one module, and not for code that the
PC runs too. Every line keeps its number, so tracebacks stay true.
"""

import ast
import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from gridbot._flash.bundle import FOR_USERS, module_name

Constants = dict[str, float | str]
Edit = tuple[ast.stmt | ast.expr, str]


def inline_constants(sources: Mapping[str, Path]) -> dict[str, str]:
    """The new text of each module. They must be the whole program, which may use any constant."""
    modules = {module_name(name): path for name, path in sources.items()}
    texts = {name: _inlined(path, modules) for name, path in sources.items()}
    trees = {name: ast.parse(text) for name, text in texts.items()}
    needed = {word for tree in trees.values() for word in _names_read(tree)}
    for name, path in sources.items():
        unused = _constants(path).keys() - needed
        if name.startswith(FOR_USERS):
            unused = set(filter(_is_private, unused))
        texts[name] = _edited(texts[name], list(_edits_of_definitions(trees[name], unused)))
    return {name: text.decode() for name, text in texts.items()}


def _inlined(path: Path, modules: Mapping[str, Path]) -> bytes:
    source = path.read_bytes()
    tree = ast.parse(source)
    known = _constants(path) | _imported_constants(tree, modules)
    still_used: set[str] = set()
    edits = list(_edits_of_uses(tree, known, still_used))
    unused = {name.partition(".")[0] for name in known} - still_used
    return _edited(source, edits + list(_edits_of_imports(tree, unused)))


def _names_read(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(attr=name) | ast.alias(name):
                yield name


def _is_private(name: str) -> bool:
    # With False written out, the compiler leaves out the imports that only mypy needs.
    return name.startswith("_") or name == "TYPE_CHECKING"


@functools.cache
def _constants(path: Path) -> Constants:
    """The module's names in capitals that are set once, to a number or a string."""
    tree = ast.parse(path.read_bytes())
    found: Constants = {}
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(int() | float() | str() as value)):
                found[name] = value
            case ast.Assign([ast.Name(name)], ast.UnaryOp(ast.USub(), ast.Constant(int(value)))):
                found[name] = -value
    stores = Counter(
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    return {name: value for name, value in found.items() if name.isupper() and stores[name] == 1}


def _imported_constants(tree: ast.Module, modules: Mapping[str, Path]) -> Constants:
    """By the names that this module has for them, such as "MAX_NUMBER" and "states.IDLE"."""
    found: Constants = {}
    for statement in tree.body:
        if not isinstance(statement, ast.ImportFrom):
            continue
        origin = statement.module or ""
        if origin not in modules:
            continue
        for alias in statement.names:
            local = alias.asname or alias.name
            if submodule := modules.get(f"{origin}.{alias.name}"):
                found |= {f"{local}.{name}": v for name, v in _constants(submodule).items()}
            elif alias.name in (constants := _constants(modules[origin])):
                found[local] = constants[alias.name]
    return found


def _edits_of_uses(node: ast.AST, known: Constants, still_used: set[str]) -> Iterator[Edit]:
    """Each name that is read and stays as it is gets added to `still_used`."""
    match node:
        case ast.Name(name, ast.Load()) if name in known:
            yield node, f"({known[name]!r})"
        case ast.Name(name, ast.Load()):
            still_used.add(name)
        case ast.Attribute(ast.Name(module), name, ast.Load()) if f"{module}.{name}" in known:
            yield node, f"({known[f'{module}.{name}']!r})"
        case _:
            # Python 3.11 does not tell where in an f-string a name stands.
            inside = {} if isinstance(node, ast.JoinedStr) else known
            for child in ast.iter_child_nodes(node):
                yield from _edits_of_uses(child, inside, still_used)


def _edits_of_definitions(tree: ast.Module, unused: set[str]) -> Iterator[Edit]:
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)]) if name in unused:
                yield statement, "pass"


def _edits_of_imports(tree: ast.Module, unused: set[str]) -> Iterator[Edit]:
    for statement in tree.body:
        match statement:
            case ast.ImportFrom(module, names):
                kept = [alias for alias in names if (alias.asname or alias.name) not in unused]
                if not kept:
                    yield statement, "pass"
                elif kept != names:
                    yield statement, ast.unparse(ast.ImportFrom(module, kept, 0))


def _edited(source: bytes, edits: list[Edit]) -> bytes:
    lines = source.splitlines(keepends=True)
    # From the end backwards, so that no edit moves the place of another.
    for node, text in sorted(edits, key=lambda edit: (-edit[0].lineno, -edit[0].col_offset)):
        assert node.end_lineno is not None
        first, last = node.lineno - 1, node.end_lineno - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + text.encode() + after] + [b"\n"] * (last - first)
    return b"".join(lines)
