"""Rewriting a script, line for line, so that MicroPython does what Python does, or stops there."""

import ast
import symtable
import textwrap
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from gridbot._client.scripts import support
from gridbot._client.scripts.floats import Floats
from gridbot._client.scripts.names import name_of, own_nodes
from gridbot._client.scripts.project import Module, Project
from gridbot_core.protocol.script_messages import MAIN_MODULE

_UNORDERED = {"set", "frozenset", "json", "defaultdict", "__dict__", "globals", "keys"}
_TAKE_IN_ORDER = {"list", "tuple", "enumerate", "zip", "iter", "map", "filter", "dict", "deque"}
_IGNORE_ORDER = {"set", "frozenset", "sum", "any", "all", "sorted", "min", "max", "len"}
_SOURCES_OF_TEXT = {"input", "stdin", "open", "chr"}
_LETTER_METHODS = {"upper", "lower", "isalpha", "isupper", "islower"}
_BYTE_METHODS = {"center", "strip", "lstrip", "rstrip"}


def in_order(tree: ast.AST) -> Iterator[ast.expr]:
    """The expressions whose items are taken in an order that can matter."""
    unordered: set[int] = set()  # the comprehensions whose own order does not
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), [items, *rest], keywords) if name in _IGNORE_ORDER:
                if not rest and any(each.arg == "key" for each in keywords):
                    yield items
                else:
                    unordered.add(id(items))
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
    """One for all of a project's modules."""

    def __init__(self, project: Project, on_heap: set[str]) -> None:
        self._on_heap = on_heap
        self._floats = Floats(project)
        self._own, nodes = project.own_names, project.nodes
        self._has_other_letters = any(
            name_of(node) in _SOURCES_OF_TEXT
            or (isinstance(node, ast.Constant) and not repr(node.value).isascii())
            for node in nodes
        )
        needs_the_date = {"localtime", "gmtime"}.intersection(map(name_of, nodes))
        self._clocks = set() if needs_the_date else {"time.time", "time"} - project.functions
        self._has_dicts = any(
            isinstance(node, ast.Dict | ast.DictComp) or name_of(node) == "dict" for node in nodes
        )
        self._has_unordered = any(
            isinstance(node, ast.Set | ast.SetComp)
            or getattr(node, "kwarg", None)
            or (name_of(node) or getattr(node, "module", "")) in _UNORDERED
            for node in nodes
        )
        self._to_check: set[int] = set()
        self._to_yield: set[int] = set()

    def rewrite(self, module: Module) -> str:
        tree = self._floats.visit(deepcopy(module.tree))
        nodes = list(ast.walk(tree))  # which keeps their ids theirs
        self._to_check = set(map(id, self._maybe_unordered(tree) if self._has_unordered else ()))
        self._to_yield = set()
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name in self._on_heap:
                calls = [each for each in own_nodes(node) if self._is_on_heap(each)]
                self._to_yield.update(map(id, calls))
        self.visit(tree)
        return on_their_lines(ast.fix_missing_locations(tree))

    def visit(self, node: ast.AST) -> Any:
        is_on_heap = self._is_on_heap(node)
        new = super().visit(node)
        if is_on_heap:
            new = ast.Yield(new) if id(node) in self._to_yield else support.call("call", new)
        return support.call("ordered", new) if id(node) in self._to_check else new

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        parts: list[ast.expr] = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                items = ast.Attribute(support.call("Dict", value), "items")
                parts.append(ast.Starred(ast.Call(items, [], [])))
            else:
                parts.append(ast.Tuple([key, value]))
        return support.call("Dict", _without_stars(parts))

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        pairs = ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        return support.call("Dict", pairs)

    def visit_List(self, node: ast.List | ast.Tuple | ast.Set) -> ast.AST:
        self.generic_visit(node)
        is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
        if is_read and any(isinstance(each, ast.Starred) for each in node.elts):
            # The script may have a `list` of its own, so none is called by name.
            items = _without_stars(node.elts)
            loop = [ast.comprehension(ast.Name("_", ast.Store()), items, [], 0)]
            kind = ast.ListComp if isinstance(node, ast.List) else ast.SetComp
            return items if isinstance(node, ast.Tuple) else kind(ast.Name("_"), loop)
        return node

    visit_Tuple = visit_Set = visit_List  # noqa: N815 - the names are `ast`'s

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        """MicroPython makes the same of an f-string, but cannot read every one."""
        fields = [n for n, part in enumerate(node.values) if isinstance(part, ast.FormattedValue)]
        if cuts := [n for n in fields[1:] if _has_call(node.values[n])]:
            # The call may change what an earlier field shows, as in f"{stack} {stack.pop()}".
            start = self.visit_JoinedStr(ast.JoinedStr(node.values[: cuts[0]]))
            end = self.visit_JoinedStr(ast.JoinedStr(node.values[cuts[0] :]))
            return ast.BinOp(start, ast.Add(), end)
        values: list[ast.expr] = []

        def template(part: ast.expr) -> str:
            if isinstance(part, ast.JoinedStr):
                return "".join(map(template, part.values))
            if isinstance(part, ast.Constant):
                return str(part.value).replace("{", "{{").replace("}", "}}")
            assert isinstance(part, ast.FormattedValue)
            values.append(self.visit(part.value))
            conversion = "" if part.conversion < 0 else f"!{chr(part.conversion)}"
            spec = f":{template(part.format_spec)}" if part.format_spec else ""
            return "{" + conversion + spec + "}"

        method = ast.Attribute(ast.Constant(template(node)), "format")
        return self._call_by_letters(ast.Call(method, values, []))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        """The script becomes a function, which may not import all of a module's names."""
        if node.names[0].name != "*":
            return node
        return ast.copy_location(ast.parse(f"exec({ast.unparse(node)!r}, globals())").body[0], node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Subscript(items, ast.Slice(start, stop, ast.expr() as step), ast.Load()):
                ends = (end or ast.Constant(None) for end in (start, stop))
                return support.call("stepped", items, *ends, step)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(ast.Constant(str(template)), ast.Mod()) if "%(" in template:
                node.right = ast.Call(ast.Name("dict"), [support.call("plain", node.right)], [])
        if isinstance(node.op, ast.Mod) and not _is_number(node.right):
            return self._by_letters(node, node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        match self.generic_visit(node):
            case ast.AugAssign(ast.Name(name) as target, ast.Mult(), factor):
                product = support.call("multiplied", ast.Name(name), factor)
                return ast.copy_location(ast.Assign([target], product), node)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        node.cause = None  # MicroPython would print a warning into the link.
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.bases = [support.name("Dict") if name_of(b) == "dict" else b for b in node.bases]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(function, []) if ast.unparse(function) in self._clocks:
                node.func = support.name("seconds")
            case ast.Call(ast.Name(name)) if name in self._own:
                pass
            case ast.Call(ast.Name("dict"), [], keywords) if all(each.arg for each in keywords):
                pairs = (ast.Tuple([ast.Constant(each.arg), each.value]) for each in keywords)
                return support.call("Dict", ast.List(list(pairs)))
            case ast.Call(ast.Name("dict")):
                node.func = support.name("Dict")
            case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys")):
                node.func = ast.Attribute(support.name("Dict"), "fromkeys")
            case ast.Call(ast.Name("type"), [_]) if self._has_dicts:
                node.func = support.name("type_of")
            case ast.Call(ast.Name("open")):
                node.func = support.name("open_file")
            case ast.Call(ast.Name("sorted")) if self._can_tie(node):
                node.func = support.name("stable_sorted")
            case ast.Call(ast.Attribute(items, "sort"), []) if self._can_tie(node):
                node.func, node.args = support.name("stable_sort"), [items]
            case ast.Call(ast.Attribute(text, name), [], []) if name in _LETTER_METHODS:
                if self._has_other_letters:
                    return support.call("by_case", text, ast.Constant(name))
            case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str(pattern)), *texts]):
                if r"\w" in pattern.lower():
                    node.args[1:] = [support.call("english", each) for each in texts]
            case ast.Call(ast.Attribute(text, name), [value]) if name in _BYTE_METHODS:
                return self._by_letters(node, text, value)
            case ast.Call(ast.Attribute(_, "format") | ast.Name("str" | "repr")):
                return self._call_by_letters(node)
            case ast.Call(ast.Name("print")) if self._has_other_letters:
                node.func = support.name("print_by_letters")
            case ast.Call(ast.Name("isinstance"), [_, kinds]):
                parts = kinds.elts if isinstance(kinds, ast.Tuple) else [kinds]
                if "int" in map(name_of, parts):
                    node.args[1] = ast.Tuple([*parts, ast.Name("bool")])  # which is no int there
            case ast.Call(function, [value, *_]) if name_of(function) in ("dump", "dumps"):
                node.args[0] = support.call("plain", value)
        return node

    def _by_letters(self, node: ast.expr, *terms: ast.expr) -> ast.expr:
        if not self._has_other_letters or any(isinstance(each, ast.Starred) for each in terms):
            return node
        return support.call("by_letters", support.as_lambda(node, list(terms)), *terms)

    def _call_by_letters(self, call: ast.Call) -> ast.Call:
        if self._has_other_letters and name_of(call.func) not in self._own:
            call.func, call.args = support.name("by_letters"), [call.func, *call.args]
        return call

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


def as_function(text: str) -> str:
    """A module whose one function runs this script, and has it all in the module's globals.

    An import would keep its own frames on the stack for as long as the script runs.
    """
    symbols = symtable.symtable(text, "script", "exec").get_symbols()
    names = ", ".join(sorted({"__name__", *(each.get_name() for each in symbols)}))
    return f"def {MAIN_MODULE}():\n global {names}\n" + textwrap.indent(text, " ")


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


def _has_call(node: ast.expr) -> bool:
    return any(isinstance(each, ast.Call) for each in ast.walk(node))


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and not isinstance(node.value, str)


def _statements(tree: ast.AST) -> Iterator[ast.stmt | ast.ExceptHandler]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.ExceptHandler))


def _without_stars(parts: list[ast.expr]) -> ast.expr:
    """A sequence of them. MicroPython takes a star in a call, but not between brackets."""
    if not any(isinstance(part, ast.Starred) for part in parts):
        return ast.List(parts)
    return ast.Call(ast.parse("lambda *items: items", mode="eval").body, parts, [])
