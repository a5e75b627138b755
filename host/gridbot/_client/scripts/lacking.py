"""Refusing a script before it begins, if it has a call that this robot is bound to refuse."""

import ast
from collections.abc import Callable, Iterator

from gridbot._client.scripts.project import Project
from gridbot._client.scripts.source import Source
from gridbot._errors import BoardError
from gridbot._text import hints
from gridbot_core.script.board import NEEDS, lacks

_NO_GOAL = "at_goal() needs a world with a goal, G, and this robot was given none."


def require_parts(source: Source, has: Callable[[str], bool], *, has_goal: bool) -> None:
    """A script that catches errors may have another way, as with bumpers for a sonar."""
    project = Project(source)
    nodes = list(project.nodes())
    if any(isinstance(node, ast.ExceptHandler) and _catches_refusal(node) for node in nodes):
        return
    boards = set(map(_name_of_board, nodes))
    has_goal |= any(isinstance(node, ast.keyword) and node.arg == "world" for node in nodes)

    def refusals(tree: ast.Module) -> Iterator[tuple[int, str]]:
        for node in ast.walk(tree):
            match node:
                case ast.Call(ast.Attribute(ast.Name(owner), call)) if owner in boards:
                    if call in NEEDS and not has(NEEDS[call][0]):
                        yield node.lineno, lacks(call)
                    elif call == "at_goal" and not has_goal:
                        yield node.lineno, _NO_GOAL

    for module in project.modules.values():
        if refused := min(refusals(module.tree), default=None):
            line, cause = refused
            raise BoardError(f"{module.file}, line {line}: {cause} Nothing ran. {hints.FORCE}")


def _catches_refusal(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "Exception"
    return any(kind in caught for kind in ("Exception", "BoardError", "GridbotError"))


def _name_of_board(node: ast.AST) -> str | None:
    """The name that this statement gives to what `connect` returns."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(call)) | ast.withitem(
            ast.Call(call), ast.Name(name)
        ):
            return name if ast.unparse(call) in ("connect", "gridbot.connect") else None
    return None
