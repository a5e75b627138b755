"""Rewriting a script, line for line, so that MicroPython does what Python does, or stops there."""

import ast
from collections.abc import Iterable, Iterator
from copy import deepcopy
from importlib.resources import files

from gridbot._client.scripts.deep_calls import name_of, own_nodes
from gridbot._client.scripts.project import MAIN, Module, Project, plain_code
from gridbot_core.protocol.script_messages import COMPILED_MAIN, SUPPORT

_HAND_OVER = f"__import__('sys').{COMPILED_MAIN} = globals()"
_UNORDERED = {"set", "frozenset", "json", "defaultdict", "__dict__", "globals", "keys"}
_TAKE_IN_ORDER = {"list", "tuple", "enumerate", "zip", "iter", "map", "filter", "dict", "deque"}
_IGNORE_ORDER = {"set", "frozenset", "sum", "any", "all", "sorted", "min", "max"}
_LETTER_METHODS = {"upper", "lower", "isalpha", "isupper", "islower"}


def in_order(tree: ast.AST) -> Iterator[ast.expr]:
    """The expressions whose items are taken in an order that can matter."""
    unordered: set[int] = set()  # the comprehensions whose own order does not
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), [first, *_], []) if name in _IGNORE_ORDER:
                unordered.add(id(first))
            case ast.Call(ast.Name("sorted" | "min" | "max"), [items], keywords):
                yield from [items] * any(each.arg == "key" for each in keywords)
            case ast.Call(ast.Name(name), arguments) if name in _TAKE_IN_ORDER:
                if id(node) not in unordered:
                    yield from (each for each in arguments if not isinstance(each, ast.Starred))
            case ast.Call(ast.Attribute(_, "join" | "extend" | "fromkeys"), [items, *_]):
                yield items
            case ast.Call(ast.Attribute(items, "pop" | "popitem"), []):
                yield items
            case ast.For(iter=items) | ast.Starred(items, ast.Load()) | ast.YieldFrom(items):
                yield items
            case ast.Assign([ast.Tuple() | ast.List()], items):
                yield items
            case ast.ListComp() | ast.DictComp() | ast.GeneratorExp() if id(node) not in unordered:
                yield from (each.iter for each in node.generators)


class Rewriter(ast.NodeTransformer):
    """One for all of a project's modules. `used` names what they call of `board_side`."""

    def __init__(self, project: Project, on_heap: set[str]) -> None:
        self.used: set[str] = set()
        self._on_heap = on_heap
        nodes = list(project.nodes())
        self._own = set(bound_names(nodes))
        self._has_dicts = any(
            isinstance(node, ast.Dict | ast.DictComp) or name_of(node) == "dict" for node in nodes
        )
        self._has_unordered = any(
            isinstance(node, ast.Set | ast.SetComp)
            or getattr(node, "kwarg", None)
            or (name_of(node) or getattr(node, "module", "")) in _UNORDERED
            for node in nodes
        )
        self._constants: dict[str, str] = {}
        self._to_check: set[int] = set()
        self._to_yield: set[int] = set()

    def rewrite(self, module: Module) -> str:
        tree = deepcopy(module.tree)
        self._constants = {"__name__": module.name, "__file__": module.file}
        nodes = list(ast.walk(tree))  # which keeps their ids theirs
        self._to_check = set(map(id, self._maybe_unordered(tree) if self._has_unordered else ()))
        self._to_yield = set()
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name in self._on_heap:
                calls = [each for each in own_nodes(node) if self._is_on_heap(each)]
                self._to_yield.update(map(id, calls))
        self.visit(tree)
        if module.name == MAIN:
            _hand_over_globals(tree)
        return on_their_lines(ast.fix_missing_locations(tree))

    def visit(self, node: ast.AST) -> ast.AST:
        is_on_heap = self._is_on_heap(node)
        new = super().visit(node)
        if is_on_heap:
            new = ast.Yield(new) if id(node) in self._to_yield else self._call("call", new)
        return self._call("ordered", new) if id(node) in self._to_check else new

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """A compiled script is imported, and so would not find that it is the main one."""
        is_constant = node.id in self._constants and node.id not in self._own
        return ast.Constant(self._constants[node.id]) if is_constant else node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        parts: list[ast.expr] = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                parts.append(
                    ast.Starred(ast.Call(ast.Attribute(self._call("Dict", value), "items"), [], []))
                )
            else:
                parts.append(ast.Tuple([key, value]))
        return self._call("Dict", _without_stars(parts))

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        pairs = ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        return self._call("Dict", pairs)

    def visit_List(self, node: ast.List | ast.Tuple | ast.Set) -> ast.AST:
        self.generic_visit(node)
        is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
        if is_read and any(isinstance(each, ast.Starred) for each in node.elts):
            kind = ast.Name(type(node).__name__.lower())
            return ast.Call(kind, [_without_stars(node.elts)], [])
        return node

    visit_Tuple = visit_Set = visit_List  # noqa: N815 - the names are `ast`'s

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """MicroPython makes the same of an f-string, but cannot read every one."""
        values: list[ast.expr] = []

        def template(part: ast.expr) -> str:
            if isinstance(part, ast.JoinedStr):
                return "".join(map(template, part.values))
            if isinstance(part, ast.Constant):
                return str(part.value).replace("{", "{{").replace("}", "}}")
            assert isinstance(part, ast.FormattedValue)
            values.append(self._expression(part.value))
            conversion = "" if part.conversion < 0 else f"!{chr(part.conversion)}"
            spec = f":{template(part.format_spec)}" if part.format_spec else ""
            return "{" + conversion + spec + "}"

        return ast.Call(ast.Attribute(ast.Constant(template(node)), "format"), values, [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Subscript(items, ast.Slice(start, stop, ast.expr() as step), ast.Load()):
                ends = (end or ast.Constant(None) for end in (start, stop))
                return self._call("stepped", items, *ends, step)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(ast.Constant(str(template)), ast.Mod()) if "%(" in template:
                node.right = ast.Call(ast.Name("dict"), [self._call("plain", node.right)], [])
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        node.cause = None  # MicroPython would print a warning into the link.
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.bases = [self._support("Dict") if name_of(b) == "dict" else b for b in node.bases]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name)) if name in self._own:
                pass
            case ast.Call(ast.Name("dict"), [], keywords) if all(each.arg for each in keywords):
                pairs = (ast.Tuple([ast.Constant(each.arg), each.value]) for each in keywords)
                return self._call("Dict", ast.List(list(pairs)))
            case ast.Call(ast.Name("dict")):
                node.func = self._support("Dict")
            case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys")):
                node.func = ast.Attribute(self._support("Dict"), "fromkeys")
            case ast.Call(ast.Name("type"), [_]) if self._has_dicts:
                node.func = self._support("type_of")
            case ast.Call(ast.Name("open")):
                node.func = self._support("open_file")
            case ast.Call(ast.Name("sorted")) if self._can_tie(node):
                node.func = self._support("stable_sorted")
            case ast.Call(ast.Attribute(items, "sort"), []) if self._can_tie(node):
                node.func, node.args = self._support("stable_sort"), [items]
            case ast.Call(ast.Attribute(text, name) as method, []) if name in _LETTER_METHODS:
                method.value = self._call("english", text)
            case ast.Call(function, [value, *_]) if name_of(function) in ("dump", "dumps"):
                node.args[0] = self._call("plain", value)
        return node

    def _maybe_unordered(self, tree: ast.Module) -> Iterator[ast.expr]:
        for items in in_order(tree):
            match items:
                case ast.Call(ast.Attribute(mapping, "keys" | "values" | "items"), []):
                    yield mapping
                case ast.Call(ast.Name("range" | "sorted")) | ast.Constant() | ast.Starred():
                    pass  # MicroPython counts through a `range` without making one.
                case _ if not isinstance(items, ast.List | ast.Tuple):
                    yield items

    def _can_tie(self, call: ast.Call) -> bool:
        return "__lt__" in self._own or any(each.arg in ("key", None) for each in call.keywords)

    def _is_on_heap(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and name_of(node.func) in self._on_heap

    def _expression(self, node: ast.expr) -> ast.expr:
        new = self.visit(node)
        assert isinstance(new, ast.expr)
        return new

    def _support(self, name: str) -> ast.expr:
        self.used.add(name)
        return ast.Attribute(ast.Name(SUPPORT), name)

    def _call(self, name: str, *arguments: ast.expr) -> ast.Call:
        return ast.Call(self._support(name), list(arguments), [])


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The variables, functions and classes that these nodes make, in whichever scope."""
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                yield name
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, other_name):
                yield other_name or name.partition(".")[0]


def support_text(used: set[str], data_files: dict[str, str]) -> str:
    """Those definitions of `board_side`, and the ones that they use."""
    module = ast.parse(files(__package__).joinpath("board_side.py").read_bytes())
    texts = {"FILES": f"FILES = {data_files!r}"}
    uses: dict[str, set[str]] = {"FILES": set()}
    for node in plain_code(module).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            texts[node.name], uses[node.name] = ast.unparse(node), set(map(name_of, ast.walk(node)))
    needed = sorted(used)
    for name in needed:
        needed += sorted((uses[name] & texts.keys()).difference(needed))
    return "".join(texts[name] + "\n" for name in needed)


def on_their_lines(tree: ast.Module) -> str:
    """The tree's text, with each statement on the line that it came from."""
    text = ast.unparse(tree)
    wanted: dict[int, int] = {}
    for old, new in zip(_statements(tree), _statements(ast.parse(text)), strict=True):
        wanted.setdefault(new.lineno, old.lineno)
        for decorators in zip(*(getattr(n, "decorator_list", ()) for n in (new, old)), strict=True):
            wanted[decorators[0].lineno] = decorators[1].lineno
    lines: list[str] = []
    joined_indent = None  # of the statements that share a line with their `if` or the like
    for number, line in enumerate(text.split("\n"), 1):
        code = line.lstrip(" ")
        indent, target = len(line) - len(code), wanted.get(number, len(lines) + 1)
        if not code:
            continue
        if target > len(lines) and indent != joined_indent:
            lines += [""] * (target - len(lines) - 1) + [" " * (indent // 4) + code]
            joined_indent = None
        elif lines[-1].endswith(":"):
            lines[-1] += " " + code
            joined_indent = indent
        else:
            lines[-1] += "; " + code
    return "\n".join(lines) + "\n"


def _hand_over_globals(tree: ast.Module) -> None:
    """So that the firmware can free them. The statement shares the line of a simple one."""
    for index, statement in enumerate(tree.body):
        if not (hasattr(statement, "body") or isinstance(statement, ast.Match)):
            tree.body.insert(index, ast.parse(_HAND_OVER).body[0])
            tree.body[index].lineno = statement.lineno
            return


def _statements(tree: ast.AST) -> Iterator[ast.stmt | ast.ExceptHandler]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.ExceptHandler))


def _without_stars(parts: list[ast.expr]) -> ast.expr:
    """A sequence of them. MicroPython takes a star in a call, but not between brackets."""
    if not any(isinstance(part, ast.Starred) for part in parts):
        return ast.List(parts)
    return ast.Call(ast.parse("lambda *items: items", mode="eval").body, parts, [])
