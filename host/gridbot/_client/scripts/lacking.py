"""Refusing a script before it begins, if it has a call that this robot is bound to refuse."""

import ast
from collections.abc import Callable

from gridbot._errors import BoardError
from gridbot._text import hints
from gridbot_core.script.board import NEEDS, lacks


def require_parts(text: str, name: str, has: Callable[[str], bool]) -> None:
    """A script that catches errors may have another way, as with bumpers for a sonar."""
    nodes = list(ast.walk(ast.parse(text)))
    if any(isinstance(node, ast.ExceptHandler) and _catches_refusal(node) for node in nodes):
        return
    boards = set(map(_name_of_board, nodes))
    refused = []
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), call)) if owner in boards:
                if call in NEEDS and not has(NEEDS[call][0]):
                    refused.append((node.lineno, call))
    if refused:
        line, call = min(refused)
        raise BoardError(f"{name}, line {line}: {lacks(call)} Nothing ran. {hints.FORCE}")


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
