"""Which functions go deeper than a board's stack allows, and can run from its heap instead.

Such a function becomes a generator that yields its calls to `board_side.call`. Functions are
known here by their names alone, which is safe because `call` passes any other value through.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from gridbot._client.scripts.names import SCOPES, bound_names, name_of, own_nodes
from gridbot._client.scripts.project import Project
from gridbot_core.script.board import Board

_MOST_NESTED = 8  # calls of the script's own, one within the other, that are left on the stack
_LOOKUPS = {"getattr", "globals", "vars", "__dict__", "eval", "exec"}
_OTHERS_METHODS = {name for kind in (Board, str, list, dict, set) for name in dir(kind)}


class DeepCalls:
    """`on_heap` names the functions to rewrite. `stuck` has the recursion that cannot be."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        for node in project.nodes:
            if isinstance(node, ast.FunctionDef):
                self._functions[node.name].append(node)
        classes = [node for node in project.nodes if isinstance(node, ast.ClassDef)]
        self._members = {node for each in classes for node in (*each.body, *own_nodes(each))}
        self._methods = {node.name for node in self._members if isinstance(node, ast.FunctionDef)}
        self._callees: dict[str, set[str]] = {}
        self._possible: dict[str, set[str]] = {}  # also `insert` for `self.left.insert()`
        for name, functions in self._functions.items():
            nodes = [node for each in functions for node in ast.walk(each)]
            named = {name_of(node.func) for node in nodes if isinstance(node, ast.Call)}
            self._callees[name] = set(self._called(nodes))
            self._possible[name] = self._callees[name] | (named & self._methods) - set(dir(Board))
        fixed = self._called_unseen()
        self.on_heap: set[str] = set()
        self.stuck: list[ast.FunctionDef] = []
        for name, functions in self._functions.items():
            if name in self._reached(name):
                hidden = {callee for each in functions for callee in self._called_within(each)}
                if name in fixed or any(name in self._reached(callee) for callee in hidden):
                    self.stuck += functions
            if name not in fixed and self._goes_deep(name):
                self.on_heap.add(name)

    def _called(self, nodes: Iterable[ast.AST]) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, ast.Call) and (name := name_of(node.func)) in self._functions:
                owner = name_of(node.func.value) if isinstance(node.func, ast.Attribute) else "self"
                is_method = owner not in ("self", *self._project.modules)
                if not (is_method and (name in _OTHERS_METHODS or self._is_foreign(node))):
                    yield name

    def _is_foreign(self, call: ast.Call) -> bool:
        """As `time.sleep()` in her `sleep`, or `self.motor.run()` and `super().run()` in `run`."""
        assert isinstance(call.func, ast.Attribute)
        return not (call.func.attr in self._methods and isinstance(call.func.value, ast.Name))

    def _called_within(self, function: ast.FunctionDef) -> Iterator[str]:
        """From a lambda or a comprehension, which cannot yield."""
        for node in ast.walk(function):
            if isinstance(node, SCOPES):
                yield from self._called(ast.walk(node))

    def _reached(self, name: str) -> set[str]:
        reached = list(self._callees[name])
        for each in reached:
            reached += self._callees[each].difference(reached)
        return set(reached)

    def _goes_deep(self, name: str) -> bool:
        level = {name}
        for _ in range(_MOST_NESTED):
            level = {callee for each in level for callee in self._possible[each]}
        return bool(level)

    def _called_unseen(self) -> set[str]:
        """The names that may be called from somewhere else than a call that names them."""
        nodes, members = self._project.nodes, self._members
        callees = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        harmless = callees | {id(node) for each in nodes for node in _variables(each)}
        looks_up = not _LOOKUPS.isdisjoint(map(name_of, nodes))
        names = set()
        for node in nodes:
            match node:
                case ast.Name(name) if id(node) not in harmless:
                    # Only in its class's body does a bare name mean a method.
                    if node in members or not members.issuperset(self._functions.get(name, ())):
                        names.add(name)
                case ast.Attribute(owner, name) if id(node) not in harmless:
                    if name in self._methods or name_of(owner) != "self":
                        names.add(name)
                case ast.Constant(str(name)) if looks_up:
                    names.add(name)
                case ast.alias(name, str()):
                    names.add(name)
                case ast.FunctionDef(name):
                    yields = (isinstance(n, ast.Yield | ast.YieldFrom) for n in own_nodes(node))
                    if node.decorator_list or name.startswith("__") or any(yields):
                        names.add(name)
        return names | (self._functions.keys() - {name_of(n) for n in nodes if id(n) in callees})


def _variables(function: ast.AST) -> list[ast.Name]:
    """Where a function uses its own variables, which may have the name of another function."""
    if not isinstance(function, ast.FunctionDef):
        return []
    nodes, inner = list(own_nodes(function)), list(ast.walk(function))
    own = set(bound_names([*function.args.args, *(n for n in nodes if isinstance(n, ast.Name))]))
    own -= {name for node in inner if isinstance(node, ast.Global) for name in node.names}
    own -= {node.name for node in inner[1:] if isinstance(node, ast.FunctionDef)}
    return [node for node in nodes if isinstance(node, ast.Name) and node.id in own]
