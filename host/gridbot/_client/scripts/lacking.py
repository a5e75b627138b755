"""Refusing a script before it begins, if it has a call that this robot is bound to refuse."""

import ast
from collections.abc import Callable, Iterable, Iterator

from gridbot._client.scripts.names import holder_of, name_of, spread
from gridbot._client.scripts.project import Module, Project
from gridbot._client.scripts.source import Source
from gridbot._errors import BoardError
from gridbot._text import hints
from gridbot_core.script.board import NEEDS, Board, lacks

_NO_GOAL = "at_goal() needs a world with a goal, G, and this robot was given none."


def require_parts(
    source: Source, has: Callable[[str], bool], *, has_goal: bool, offered: Iterable[str] = ()
) -> None:
    """A script that catches errors may have another way, as with bumpers for a sonar.

    For a script that runs on a board, `offered` has the names of the PC's `Board`.
    """
    project = Project(source)
    nodes = project.nodes
    if any(isinstance(node, ast.ExceptHandler) and _catches_refusal(node) for node in nodes):
        return
    has_goal |= any(isinstance(node, ast.keyword) and node.arg == "world" for node in nodes)
    stored = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    only_on_pc = set(offered).difference(dir(Board), map(name_of, stored))
    for module in project.modules.values():
        for line, call in sorted(_boards_calls(project, module)):
            if call in NEEDS and not has(NEEDS[call][0]):
                cause = lacks(call)
            elif call == "at_goal" and not has_goal:
                cause = _NO_GOAL
            elif call in only_on_pc:
                cause = f"only a script on the PC has board.{call}."
            else:
                continue
            raise BoardError(f"{module.file}, line {line}: {cause} Nothing ran. {hints.FORCE}")


def _catches_refusal(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "Exception"
    return any(kind in caught for kind in ("Exception", "BoardError", "GridbotError"))


def _boards_calls(project: Project, module: Module) -> Iterator[tuple[int, str]]:
    """The line and the name of all that is asked of what `connect` gave, wherever that went."""
    boards = {"connect": 1}

    def is_board(value: ast.expr) -> bool:
        match value:
            case ast.BoolOp(_, parts) | ast.List(parts) | ast.Tuple(parts):
                return any(map(is_board, parts))
            case ast.IfExp(_, first, second):
                return is_board(first) or is_board(second)
        return holder_of(value) in boards

    spread(project.assignments, is_board, boards)
    # Such a name may also hold an object of the script's own, which has methods of the same names.
    classes = {node.name for node in project.nodes if isinstance(node, ast.ClassDef)}
    shared = {name for name, value in project.assignments if holder_of(value) in classes}
    for node in ast.walk(module.tree):
        match node:
            case ast.Attribute(owner, name) if (
                holder_of(owner) in shared and name in project.functions
            ):
                pass
            case ast.Attribute(owner, name) if is_board(owner):
                yield node.lineno, name
