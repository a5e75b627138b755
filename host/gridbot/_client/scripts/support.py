"""A rewritten script's calls of `board_side`, and the module that is sent along for them."""

import ast
import re
from collections.abc import Iterable
from copy import deepcopy
from importlib.resources import files

from gridbot._client.scripts.names import name_of
from gridbot._client.scripts.project import plain_code
from gridbot_core.protocol.script_messages import SUPPORT

# Of the Latin and Cyrillic alphabets, as far as each letter has one capital and that one letter.
_CASES = "".join(
    small + small.upper()
    for small in map(chr, [*range(0xE0, 0x180), *range(0x430, 0x460), 0x491])
    if small != small.upper() and small.upper().lower() == small
)


def name(definition: str) -> ast.expr:
    return ast.Attribute(ast.Name(SUPPORT), definition)


def call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(name(function), list(arguments), [])


def as_lambda(expression: ast.expr, terms: list[ast.expr]) -> ast.expr:
    """The expression as a function of these parts of it."""
    names = {id(term): ast.Name(f"_{number}") for number, term in enumerate(terms)}
    head = ", ".join(each.id for each in names.values())
    return ast.parse(f"lambda {head}: {ast.unparse(deepcopy(expression, names))}", mode="eval").body


def module_text(rewritten: Iterable[str], data_files: dict[str, str]) -> str:
    """The definitions that those texts use, and the ones that these use in turn."""
    module = ast.parse(files(__package__).joinpath("board_side.py").read_bytes())
    values = {"FILES": data_files, "CASES": _CASES}
    texts = {name: f"{name} = {value!r}" for name, value in values.items()}
    uses: dict[str, set[str]] = {name: set() for name in values}
    for node in plain_code(module).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            texts[node.name], uses[node.name] = ast.unparse(node), set(map(name_of, ast.walk(node)))
    needed = sorted(texts.keys() & set(re.findall(rf"{SUPPORT}\.(\w+)", "".join(rewritten))))
    for each in needed:
        needed += sorted((uses[each] & texts.keys()).difference(needed))
    return "".join(texts[each] + "\n" for each in needed)
