"""What the names in a script's text stand for.

Like-named things count as one, whatever their scope, their module or the object that has them.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.ClassDef)

Assignment = tuple[str, ast.expr]


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def holder_of(node: ast.AST) -> str:
    """The name that a value comes from or goes to: `a` for `self.a`, `a[0]` and `a()`."""
    match node:
        case ast.Subscript(inner) | ast.Call(inner) | ast.Starred(inner):
            return holder_of(inner)
    return name_of(node)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those that run in a function's own frame."""
    children = node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    for child in children:
        if not isinstance(child, (*SCOPES, ast.FunctionDef, ast.AsyncFunctionDef)):
            yield child
            yield from own_nodes(child)


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The variables, functions and classes that these nodes make."""
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                yield name
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, other_name):
                yield other_name or name.partition(".")[0]


def assignments(nodes: list[ast.AST]) -> Iterator[Assignment]:
    """Every way in which a name gets a value. A function holds its results, a list its items."""
    parameters = _parameters(nodes)
    for node in nodes:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from _unpacked(target, value)
            case (
                ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
                | ast.withitem(value, ast.expr() as target)
                | ast.Call(ast.Attribute(target, "append" | "extend" | "insert"), [*_, value])
            ):
                yield from _unpacked(target, value)
            case ast.AugAssign(target, operator, value):
                yield holder_of(target), ast.BinOp(target, operator, value)
            case ast.alias(name, str(other_name)):
                yield other_name, ast.Name(name)
            case ast.keyword(str(name), value):
                yield name, value
            case ast.arguments(args=given, defaults=defaults):
                yield from zip((each.arg for each in given[::-1]), defaults[::-1], strict=False)
            case ast.FunctionDef(name):
                results = (
                    n.value for n in own_nodes(node) if isinstance(n, ast.Return | ast.Yield)
                )
                yield from ((name, result) for result in results if result)
            case ast.Call(function, values):
                for names in parameters[name_of(function)]:
                    yield from zip(names, values, strict=False)


def spread(given: list[Assignment], rate: Callable[[ast.expr], int], known: dict[str, int]) -> None:
    """Raise each name in `known` to the highest rating of its values. `rate` reads `known`."""
    while higher := {name: n for name, value in given if (n := rate(value)) > known.get(name, 0)}:
        known |= higher


def _parameters(nodes: list[ast.AST]) -> dict[str, list[list[str]]]:
    """Of each function and class, by the name that calls it."""
    found = defaultdict(list)
    for parent in nodes:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.FunctionDef):
                names = [each.arg for each in node.args.args if each.arg not in ("self", "cls")]
                found[node.name].append(names)
                if isinstance(parent, ast.ClassDef) and node.name == "__init__":
                    found[parent.name].append(names)
    return found


def _unpacked(target: ast.expr, value: ast.expr) -> Iterator[Assignment]:
    match target, value:
        case ast.Tuple(parts), ast.Tuple(values) if len(parts) == len(values):
            for pair in zip(parts, values, strict=True):
                yield from _unpacked(*pair)
        case ast.Tuple([_, item]), ast.Call(ast.Name("enumerate"), [items, *_]):
            yield from _unpacked(item, items)
        case ast.Tuple(parts) | ast.List(parts), _:
            for part in parts:
                yield from _unpacked(part, value)
        case _:
            yield holder_of(target), value
