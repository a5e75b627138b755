"""A board's fractions have 7 digits, and the PC's 16. This finds where the rest can decide.

That is where a fraction is compared or made whole, after arithmetic on a rounded one. A formula
of exact numbers is then worked out as on the PC. Any other decision stops the script if it is a
close one, unless it is on a reading or on chance, which differ from the simulator's in any case.
"""

import ast
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from gridbot._client.scripts import support
from gridbot._client.scripts.names import holder_of, name_of, spread
from gridbot._client.scripts.project import Project

# How far a value may be from the PC's.
WHOLE = 0  # It is no fraction.
EXACT = 1  # 0.5, n / 2
ROUNDED = 2  # once, so that equal values stay equal: 0.1, n / 3, sqrt(n)
SHIFTED = 3  # It is still on the PC's side of any exact number: n / 3 + 1
BLURRED = 4

_MAKE_WHOLE = {"int", "round", "floor", "ceil", "trunc"}
_GIVE_NO_FRACTION = {"len", "range", "str", "bool", "format", "index", "count", "any", "all"}
_ROOTS = {"sqrt", "hypot", "dist"}
_CURVES = "sin cos tan asin acos atan atan2 exp log log2 log10 radians degrees"
_READINGS = {"distance", "floor", "battery", "time", "ticks_ms", "ticks_us", "random", "read_u16"}
_SORTING = {"sorted", "sort", "min", "max", "heappush"}
_REFUSAL = (
    "a board's fractions have 7 digits and the PC's have 16, so this comparison can come out"
    " differently. Use round() or whole numbers."
)


class Floats(ast.NodeTransformer):
    """`visit` rewrites a module of the project."""

    def __init__(self, project: Project) -> None:
        self._functions = project.functions
        self._levels = dict.fromkeys(("pi", "tau", "battery"), ROUNDED)
        spread(project.assignments, self._level, self._levels)
        self._readings: dict[str, int] = {}
        spread(project.assignments, self._is_reading, self._readings)
        given = project.assignments
        self._close = {
            name for name, value in given if _adds_a_step(name, value) or _is_tiny(value)
        }
        self._angles = {name for name, value in given if _is_of_angle(value)}
        self._angles -= {name for name, value in given if not _is_of_angle(value)}
        decided = (term for node in project.nodes for term in self._decided(node))
        self._has_to_agree = any(self._level(term) >= SHIFTED for term in decided)

    def refusal(self, node: ast.AST) -> str:
        """For what is sure to be a close decision, or is made out of the script's sight."""
        match node:
            case ast.Compare(left, [operator, *_], others) if self._is_doubtful(node):
                is_close = any(name_of(n) in self._close or _is_tiny(n) for n in [left, *others])
                is_equation = isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn)
                if is_close or (is_equation and any(map(_is_rounded_literal, ast.walk(node)))):
                    return _REFUSAL
            case ast.Call(function) if name_of(function) in _SORTING - self._functions:
                keys = [each.value for each in node.keywords if each.arg == "key"]
                keys += [each for each in ast.walk(node) if isinstance(each, ast.Tuple)]
                if any(self._level(key) == BLURRED and not self._is_reading(key) for key in keys):
                    return _REFUSAL
        return ""

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return self.generic_visit(node)
        terms = self._decided(node)
        if self._is_doubtful(node):
            function, values = support.as_lambda(node, terms), map(self.visit, terms)
            if not isinstance(node, ast.BinOp):  # whose result must stay a fraction
                values = map(self._settled, values)
            return support.call("sure", function, *values)
        if self._has_to_agree and self._has_exact_terms(node) and self._level(node) == SHIFTED:
            formula = _Quotients().visit(node)
            terms = list(_terms(formula))
            function = support.as_lambda(formula, terms)
            return support.call("as_on_pc", function, *map(self.visit, terms))
        may_be_large = bool(terms) and self._may_be_large(terms[0])
        match self.generic_visit(node):
            case ast.BinOp(left) as division if may_be_large:
                division.left = support.call("whole", left)
            case ast.Call(_, [term]) as call if may_be_large:
                call.args = [support.call("whole", term)]
        return node

    def _settled(self, term: ast.expr) -> ast.expr:
        if isinstance(term, ast.BinOp) and _is_arithmetic(term):
            return ast.BinOp(self._settled(term.left), term.op, self._settled(term.right))
        is_of_angle = _is_of_angle(term) or holder_of(term) in self._angles
        return support.call("settled", term) if is_of_angle else term

    def _decided(self, node: ast.AST) -> list[ast.expr]:
        """The terms, if this compares them or makes a whole number of them."""
        match node:
            case ast.Compare(left, _, others):
                return [left, *others]
            case ast.BinOp(ast.Constant(str())) | ast.Call(_, [ast.Starred()]):
                pass
            case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), right):
                return [left, right]
            case ast.Call(function, [term]) if name_of(function) in _MAKE_WHOLE - self._functions:
                return [term]
        return []

    def _is_doubtful(self, node: ast.expr) -> bool:
        levels = list(map(self._level, self._decided(node)))
        if isinstance(node, ast.BinOp) and levels:
            levels = [_level_of_operation(ast.Div(), *levels)]
        has_shifted_tie = {ROUNDED, SHIFTED} in map(set, pairwise(levels))
        return (BLURRED in levels or has_shifted_tie) and not self._is_reading(node)

    def _may_be_large(self, term: ast.expr) -> bool:
        is_fraction = self._level(term) > WHOLE and not isinstance(term, ast.Constant)
        return is_fraction and not self._is_reading(term)

    def _is_reading(self, value: ast.expr) -> bool:
        return any(
            name_of(node) in self._readings
            or name_of(node) == "uniform"
            or (isinstance(node, ast.Call) and not node.args and holder_of(node) in _READINGS)
            for node in ast.walk(value)
        )

    def _level(self, node: ast.AST) -> int:
        match node:
            case ast.Constant(float()):
                return ROUNDED if _is_rounded_literal(node) else EXACT
            case ast.Name(name) | ast.Attribute(attr=name):
                return self._levels.get(name, WHOLE)
            case ast.Compare() | ast.JoinedStr() | ast.BinOp(ast.Constant(str())):
                return WHOLE
            case ast.BinOp(left, ast.Div(), ast.Constant(2 | 4 | 8 | 16)):
                return max(self._level(left), EXACT)
            case ast.BinOp(left, ast.Mult(), ast.Constant(int(2 | 4 | 8 | 16))):
                return self._level(left)
            case ast.BinOp(left, ast.Pow(), ast.Constant(0.5)):
                return _level_of_root(self._level(left))
            case ast.BinOp(left, operator, right):
                level = _level_of_operation(operator, self._level(left), self._level(right))
                return SHIFTED if level == BLURRED and self._has_exact_terms(node) else level
            case ast.Subscript(inner) | ast.keyword(value=inner):
                return self._level(inner)
            case ast.Call(function, values):
                return self._level_of_call(function, values)
        return max(map(self._level, ast.iter_child_nodes(node)), default=WHOLE)

    def _level_of_call(self, function: ast.expr, values: list[ast.expr]) -> int:
        name, given = name_of(function), max(map(self._level, values), default=WHOLE)
        if name in self._functions or name in self._levels:
            return self._level(function)
        if name in _GIVE_NO_FRACTION or (name in _MAKE_WHOLE and len(values) != 2):
            return WHOLE
        if name == "round":
            return min(given, ROUNDED)
        if name == "float":
            return max(given, WHOLE if "inf" in ast.unparse(ast.List(values)).lower() else ROUNDED)
        if name in _ROOTS:
            return _level_of_root(given)
        if name in _CURVES.split() or (name in ("sum", "pow") and given >= ROUNDED):
            return BLURRED
        owner = self._level(function.value) if isinstance(function, ast.Attribute) else WHOLE
        return max(given, owner)

    def _has_exact_terms(self, node: ast.expr) -> bool:
        terms = (each for each in _terms(node) if not isinstance(each, ast.Constant))
        return _is_arithmetic(node) and all(self._level(each) <= EXACT for each in terms)


class _Quotients(ast.NodeTransformer):
    """Writes a formula's 0.1 as 1 / 10, which has exact terms and rounds to the same."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant) and _is_rounded_literal(node):
            top, bottom = Fraction(repr(node.value)).as_integer_ratio()
            return ast.BinOp(ast.Constant(top), ast.Div(), ast.Constant(bottom))
        return self.generic_visit(node) if _is_arithmetic(node) else node


def _level_of_operation(operator: ast.operator, left: int, right: int) -> int:
    least, most = sorted((left, right))
    match operator:
        case ast.Div() if most <= EXACT:
            return ROUNDED
        case ast.Pow() if right > WHOLE:
            return BLURRED
        case ast.FloorDiv():
            return min(most, EXACT)
        case _ if most <= EXACT:
            return most
        case ast.Add() | ast.Sub() if least <= EXACT:
            return max(most, SHIFTED)
        case ast.Div() | ast.Mod() if right <= EXACT:
            return max(most, SHIFTED)
    return BLURRED


def _level_of_root(level: int) -> int:
    return ROUNDED if level <= EXACT else BLURRED


def _is_arithmetic(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Add | ast.Sub | ast.Mult | ast.Div)


def _terms(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BinOp) and _is_arithmetic(node):
        yield from (*_terms(node.left), *_terms(node.right))
    else:
        yield node


def _is_rounded_literal(node: ast.AST) -> bool:
    """A fraction that is not exact in binary, as 0.5 is."""
    value = node.value if isinstance(node, ast.Constant) else None
    return isinstance(value, float) and value * 1024 % 1 > 0


def _is_tiny(node: ast.AST) -> bool:
    """A tolerance that is finer than a board's fractions."""
    return isinstance(node, ast.Constant) and type(node.value) is float and 0 < node.value < 5e-6


def _is_of_angle(node: ast.expr) -> bool:
    match node:
        case ast.Call(function, [ast.Call(inner)]) if name_of(function) == "degrees":
            return name_of(inner) == "atan2"
        case ast.BinOp(bearing, ast.Mod(), ast.Constant(360)):
            return _is_of_angle(bearing)
    return isinstance(node, ast.Call) and name_of(node.func) in ("sin", "cos")


def _adds_a_step(name: str, value: ast.expr) -> bool:
    """Ten times 0.1 is less than 1 on the PC, and more on a board."""
    match value:
        case ast.BinOp(total, ast.Add() | ast.Sub(), step):
            return name_of(total) == name and _is_rounded_literal(step)
    return False
