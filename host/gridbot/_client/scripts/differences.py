"""What a script must not have on a board, as far as its text alone can tell."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gridbot._client.scripts.floats import Floats
from gridbot._client.scripts.names import bound_names, name_of, own_nodes
from gridbot._client.scripts.project import (
    MAIN,
    Module,
    Project,
    is_open,
    opened_name,
    opens_to_read,
)
from gridbot._client.scripts.rewriting import in_order
from gridbot_core.protocol.script_messages import NO_INPUT

_NEVER_CALLED = (
    *("__del__", "__init_subclass__", "__class_getitem__", "__missing__", "__format__"),
    *("__getattribute__", "__instancecheck__", "__set_name__"),
)
_OF_FILES = {
    "listdir",
    "getcwd",
    "stat",
    "exists",
    "isfile",
    "isdir",
    "getsize",
    "rename",
    "unlink",
}
_NO_KEYWORDS = {"split", "rsplit", "decode", "encode", "zip", "int", "round", "sum", "replace"}
_NO_KEYWORDS |= {"splitlines", "dump", "dumps"}
_NOT_IN_RE = r"(?<!\\)(\{[\d,]+\}|\\[bBAZ]|\(\?[^:]|\[[^]]*[^\0-\x7f][^]]*\])"
_OF_THE_PLATFORM = {"implementation", "platform", "hasattr", "TYPE_CHECKING"}
_LACKS = {"ImportError", "AttributeError", "NameError"}
_SET_ORDER = (
    "a board would go through this set in another order than the PC does. Put sorted() around it,"
    " or use a list."
)


class Problem(NamedTuple):
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


def sure_nodes(module: Module, caught: set[str] = _LACKS) -> Iterator[ast.AST]:
    """All but those that a board never reaches, or whose failure the script has provided for."""
    nodes: list[ast.AST] = [module.tree]
    for node in nodes:
        yield node
        skipped: list[ast.stmt] = []
        if isinstance(node, ast.Try):
            kinds = [each.type for each in node.handlers]
            names = {name_of(part) for kind in kinds if kind for part in ast.walk(kind)}
            imports = any(isinstance(each, ast.Import | ast.ImportFrom) for each in node.body)
            if names & caught or (imports and (None in kinds or "Exception" in names)):
                skipped = node.body + [line for each in node.handlers for line in each.body]
        elif isinstance(node, ast.If):
            if _OF_THE_PLATFORM.intersection(map(name_of, ast.walk(node.test))):
                skipped = node.body + node.orelse
            elif module.name != MAIN and ast.unparse(node.test) == "__name__ == '__main__'":
                skipped = node.body
        nodes += [child for child in ast.iter_child_nodes(node) if child not in skipped]


def problems(project: Project, stuck: list[ast.FunctionDef], *, storing: bool) -> Iterator[Problem]:
    own, floats = project.own_names, Floats(project)
    for module in project.modules.values():
        nodes = list(sure_nodes(module))
        found = [*_orders_of_sets(module), *_inheritance(nodes), *_files(nodes, project)]
        found += _left_open(nodes, project)
        found += [(node, floats.refusal(node)) for node in nodes]
        found += [(node, _difference(node, own)) for node in nodes]
        found += [(node, _recursion(node)) for node in stuck]
        if storing:
            found += [(node, NO_INPUT) for node in nodes if _reads_keyboard(node, own)]
        sure = set(map(id, nodes))
        for node, cause in found:
            if cause and id(node) in sure:
                yield Problem(module.file, getattr(node, "lineno", 1), cause)


def _difference(node: ast.AST, own: set[str]) -> str:
    match node:
        case ast.Match() | ast.TryStar():
            return "MicroPython has no `match` and no `except*`. Use `if`, or a plain `except`."
        case ast.FunctionDef(name) if name in _NEVER_CALLED:
            return f"MicroPython never calls {name}."
        case ast.With() | ast.Try(finalbody=[_, *_]):
            if any(isinstance(each, ast.Yield) for each in own_nodes(node)):
                return "MicroPython may never leave a `with` or a `try` that has a `yield` in it."
        case ast.ClassDef(keywords=[_, *_]):
            return "MicroPython has no metaclass, and no other keyword for a class."
        case ast.FormattedValue(conversion=97):
            return "MicroPython has no !a in an f-string."
        case ast.Subscript(_, ast.Slice(step=ast.expr()), ast.Store() | ast.Del()):
            return "MicroPython cannot change a slice that has a step. Use a loop."
        case ast.Compare(left, [ast.Is() | ast.IsNot()], [right]):
            values = [each.value for each in (left, right) if isinstance(each, ast.Constant)]
            if any(type(value) in (str, int, float) for value in values):
                return "`is` may give another answer on a board. Compare with == or !=."
        case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str(pattern)), *_]):
            if lacked := re.search(_NOT_IN_RE, pattern):
                return f"MicroPython's `re` does not understand {lacked[0]}."
        case ast.Call(function) if name_of(function) not in own or name_of(function) == "deque":
            return _different_call(node)
    return ""


def _different_call(call: ast.Call) -> str:
    name = name_of(call.func)
    if name == "deque" and (len(call.args) < 2 or call.keywords):
        return "MicroPython's deque needs its items and its longest length, as in deque([], 500)."
    for keyword in call.keywords if name in _NO_KEYWORDS else ():
        if keyword.arg != "separators":
            return f"MicroPython's {name}() takes no argument by the name {keyword.arg}=."
    if name in ("encode", "decode") and (call.args[1:] or not _is_utf_8(call)):
        return "MicroPython knows no encoding but UTF-8, and no handling of its errors."
    if name == "seed" and call.args:
        return "a board draws other numbers from a seed than the PC does. Put them in a list."
    if name == "locals" or (name in ("eval", "exec") and len(call.args) == 1):
        return f"on MicroPython, {name}() does not see a function's variables. Use a dict."
    return ""


def _is_utf_8(call: ast.Call) -> bool:
    return not call.args or opened_name(call).lower() in ("", "utf-8", "utf8", "ascii")


def _files(nodes: list[ast.AST], project: Project) -> Iterator[tuple[ast.AST, str]]:
    """Only `open` finds the files that a script has brought along."""
    made_there = project.written_files() - project.data.keys()
    for node in nodes:
        if isinstance(node, ast.Call) and not (node.args and opened_name(node) in made_there):
            name = name_of(node.func)
            if name in _OF_FILES - project.functions or ast.unparse(node.func) == "os.remove":
                yield node, f"{name}() would see the board's files, and not the PC's. Use open()."


def _left_open(nodes: list[ast.AST], project: Project) -> Iterator[tuple[ast.AST, str]]:
    """The PC closes a file as soon as the script lets go of it."""
    if any(isinstance(n, ast.Call) and name_of(n.func) == "close" for n in project.nodes):
        return
    closed = [node.context_expr for node in nodes if isinstance(node, ast.withitem)]
    for call in (node for node in nodes if isinstance(node, ast.Call) and node not in closed):
        if is_open(call) and not opens_to_read(call):
            yield call, "a board loses what is written to a file that is not closed. Use `with`."


def _recursion(function: ast.FunctionDef) -> str:
    return (
        f"a board has no stack for this recursion. It works if {function.name} is a plain function"
        " that is only ever called by name, and not from a comprehension or a lambda."
    )


def _reads_keyboard(node: ast.AST, own: set[str]) -> bool:
    if isinstance(node, ast.Name):
        return node.id == "input" and node.id not in own
    return name_of(node) == "stdin"


def _orders_of_sets(module: Module) -> Iterator[tuple[ast.AST, str]]:
    """Those that it takes a run to see are stopped by `board_side.ordered`."""
    nodes = list(ast.walk(module.tree))
    others = Counter(bound_names(nodes))
    for node in nodes:
        match node:
            case ast.Assign([target], value) if _is_set(value, set()):
                others[_place(target)] -= 1
            case ast.AugAssign(target):
                others[_place(target)] -= 1
            case ast.Attribute(ctx=ast.Store()):
                others[_place(node)] += 1
    sets = {name for name, count in others.items() if not count}
    for items in in_order(module.tree):
        if _is_set(items, sets):
            yield items, _SET_ORDER


def _is_set(node: ast.expr, names: set[str]) -> bool:
    match node:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset")):
            return True
        case ast.BinOp(left, ast.Sub() | ast.BitAnd() | ast.BitOr() | ast.BitXor()):
            return _is_set(left, names)
    return _place(node) in names


def _place(node: ast.expr) -> str:
    """One for `self.seen` and `robot.seen`, and another for `seen`."""
    return f".{node.attr}" if isinstance(node, ast.Attribute) else ast.unparse(node)


def _inheritance(nodes: list[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    for child in classes.values():
        parents = [classes[name] for name in map(name_of, child.bases) if name in classes]
        names = {name_of(node) for each in (child, *parents) for node in ast.walk(each)}
        is_flat = len(parents) == len(child.bases) and not any(each.bases for each in parents)
        if len(child.bases) > 1 and ("super" in names or not is_flat):
            yield child, "MicroPython searches several base classes in another order. Use one."
        for node in ast.walk(child):
            match node:
                case ast.Attribute(ast.Call(ast.Name("super")), name) if id(node) not in called:
                    yield node, f"on MicroPython, super().{name} is not a property's value."
        for name in sorted(_private(child) & set().union(*map(_private, parents))):
            yield child, f"on MicroPython, this class would share {name} with its base. Rename it."


def _private(tree: ast.ClassDef) -> set[str]:
    names = map(name_of, ast.walk(tree))
    return {name for name in names if name.startswith("__") and not name.endswith("__")}
