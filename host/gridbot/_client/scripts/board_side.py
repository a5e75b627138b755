"""Runs on MicroPython, beside a rewritten script. A script is sent only what it calls of this."""

# Its values are whatever a script passes.
# mypy: allow-any-generics, no-warn-return-any

from collections.abc import Callable, Iterator
from typing import Any

# The PC fills in these two.
FILES: dict[str, str] = {}  # by the script's name for each
CASES = ""  # each small letter beyond ASCII, and then its capital


class Dict(dict):
    """One that keeps its order. MicroPython's OrderedDict searches at every lookup."""

    def __init__(self, *pairs: Any, **named: Any) -> None:
        super().__init__()
        self._order: list = []
        self.update(*pairs, **named)

    def __setitem__(self, key: Any, value: Any) -> None:
        if key not in self:
            self._order.append(key)
        super().__setitem__(key, value)

    def __delitem__(self, key: Any) -> None:
        super().__delitem__(key)
        self._order.remove(key)

    def __iter__(self) -> Iterator:
        size = len(self)
        for key in self._order:
            yield key
            if len(self) != size:
                raise RuntimeError("dictionary changed size during iteration")

    def __reversed__(self) -> Iterator:
        return reversed(self._order)

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, dict) and len(other) == len(self)):
            return False
        return all(key in other and other[key] == self[key] for key in self._order)

    def __repr__(self) -> str:
        return "{" + ", ".join([repr(key) + ": " + repr(self[key]) for key in self._order]) + "}"

    __str__ = __repr__

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other)

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def keys(self) -> Any:
        return View(self, "keys", lambda key: key)

    def values(self) -> Any:
        return View(self, "values", lambda key: self[key])

    def items(self) -> Any:
        return View(self, "items", lambda key: (key, self[key]))

    def update(self, pairs: Any = (), **named: Any) -> None:  # type: ignore[override]
        for source in (pairs, named):
            for key, value in ordered(source).items() if isinstance(source, dict) else source:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        if key in self:
            self._order.remove(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple:
        key = self._order[-1] if self else "popitem(): dictionary is empty"
        return key, self.pop(key)

    def clear(self) -> None:
        super().clear()
        self._order.clear()

    def copy(self) -> "Dict":
        return Dict(self)

    @staticmethod
    def fromkeys(keys: Any, value: Any = None) -> "Dict":
        return Dict((key, value) for key in keys)


class View:
    def __init__(self, owner: Dict, kind: str, pick: Callable) -> None:
        self._owner, self._kind, self._pick = owner, kind, pick

    def __iter__(self) -> Iterator:
        return map(self._pick, self._owner)

    def __reversed__(self) -> Iterator:
        return map(self._pick, reversed(self._owner))

    def __len__(self) -> int:
        return len(self._owner)

    def __contains__(self, item: Any) -> bool:
        return item in (self._owner if self._kind == "keys" else iter(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (View, set)) and set(self) == set(other)

    def __sub__(self, other: Any) -> set:
        return set(self).difference(other)

    def __or__(self, other: Any) -> set:
        return set(self).union(other)

    def __and__(self, other: Any) -> set:
        return set(self).intersection(other)

    def __repr__(self) -> str:
        return "dict_" + self._kind + "(" + repr(list(self)) + ")"


def type_of(value: Any) -> type:
    return dict if type(value) is Dict else type(value)


def plain(value: Any) -> Any:
    """With MicroPython's own dicts, which its `json` and its `%` require."""
    if isinstance(value, dict):
        result = __import__("collections").OrderedDict()
        for key in value:
            result[key] = plain(value[key])
        return result
    return [plain(each) for each in value] if type(value) is list else value


def ordered(items: Any) -> Any:
    """For a place where the order of the items matters."""
    kind = type(items)
    if (kind in (set, frozenset, dict) or kind.__name__ == "defaultdict") and len(items) > 1:
        raise RuntimeError(
            "a board would go through this " + kind.__name__ + " in another order than the PC"
            " does. Put sorted() around it."
        )
    return items


def stable_sorted(items: Any, key: Any = None, reverse: bool = False) -> list:
    """Equal items keep their order, which MicroPython's sort changes."""
    keys: list = []
    result: list = []
    for item in items:
        mine = key(item) if key else item
        low, high = 0, len(keys)
        while low < high:
            middle = (low + high) // 2
            if keys[middle] < mine if reverse else mine < keys[middle]:
                high = middle
            else:
                low = middle + 1
        keys.insert(low, mine)
        result.insert(low, item)
    return result


def stable_sort(items: Any, **options: Any) -> Any:
    if not isinstance(items, list):
        return items.sort(**options)
    items[:] = stable_sorted(items, **options)
    return None


def stepped(items: Any, start: Any, stop: Any, step: Any) -> Any:
    """A slice with a step, which only a list has on MicroPython."""
    if type(items) is str:
        return "".join(list(items)[start:stop:step])
    if type(items) in (tuple, bytes, bytearray):
        return type(items)(list(items)[start:stop:step])
    return items[start:stop:step]


def multiplied(value: Any, factor: Any) -> Any:
    """For `*=`, which on MicroPython makes a new list in place of changing it."""
    if type(value) is list:
        value[:] = value * factor
    else:
        value *= factor
    return value


def seconds() -> float:
    """For time.time(), which on a board has no fraction. These count from its start."""
    return __import__("time").ticks_ms() / 1000


def english(text: Any) -> Any:
    """For what takes only A to Z for letters on MicroPython."""
    if type(text) is str and len(text.encode()) != len(text):
        raise ValueError("a board cannot tell which of these are letters: " + text)
    return text


def by_case(text: Any, method: str) -> Any:
    """For `upper`, `isalpha` and the like."""
    if type(text) is not str or len(text.encode()) == len(text):
        return getattr(text, method)()
    places = [(each, CASES.find(each)) for each in text]
    stand_in = english("".join([each if at < 0 else "aA"[at % 2] for each, at in places]))
    result = getattr(stand_in, method)()
    if type(result) is not str:
        return result
    pairs = zip(result, places)  # noqa: B905 - MicroPython has no `strict`
    return "".join([new if at < 0 else CASES[at - at % 2 + (new == "A")] for new, (_, at) in pairs])


def by_letters(make_text: Callable, *values: Any, **named: Any) -> Any:
    """MicroPython pads and strips by bytes, and shows a list's letters beyond ASCII as codes.

    So signs of ASCII stand in for those letters while the text is made.
    """
    try:
        text = make_text(*values, **named)
    except UnicodeError:  # It has cut a letter in two.
        text = "\\"
    if type(text) is not str or (max(text.encode() + b" ") < 128 and "\\" not in text):
        return text
    seen = set("\"'\\{}%")
    with_texts((values, named), seen.update)
    spare = [sign for sign in map(chr, range(33, 127)) if sign not in seen and sign not in text]
    signs = {each: spare.pop() for each in seen if ord(each) > 160 and spare}
    letters = {sign: letter for letter, sign in signs.items()}
    values, named = with_texts((values, named), lambda each: translated(each, signs))
    return translated(make_text(*values, **named), letters)


def print_by_letters(*values: Any, **options: Any) -> None:
    print(*[each if type(each) is str else by_letters(str, each) for each in values], **options)


def with_texts(value: Any, change: Callable) -> Any:
    """A copy of the value, with each text in it changed."""
    kind = type(value)
    if kind.__name__ in ("dict", "Dict"):
        return kind([(with_texts(key, change), with_texts(value[key], change)) for key in value])
    if kind in (list, tuple, set):
        return kind([with_texts(each, change) for each in value])
    return change(value) if kind is str else value


def translated(text: str, table: dict) -> str:
    return "".join([table.get(each, each) for each in text])


def margin(number: Any) -> Any:
    """How far a fraction that has been rounded some dozen times may be from the PC's."""
    return 4e-6 * max(1, abs(number)) if type(number) is float and abs(number) < 1e38 else 0


def sure(decide: Callable, *terms: Any) -> Any:
    """The same decision must come out if any of its fractions is a little more, or less."""
    result = decide(*terms)
    for index, term in enumerate(terms):
        if margin(term) and term and type(result) is not str:
            for other in (term - margin(term), term + margin(term)):
                others = list(terms)
                others[index] = other
                if abs(decide(*others) - result) > 0.05:
                    raise ValueError(
                        "this hangs on the last digits of " + str(term) + ", and a board's"
                        " fractions have 7 where the PC's have 16. Use round() or whole numbers."
                    )
    return result


def settled(value: Any) -> Any:
    """A sine's peak and the angle of an axis or a diagonal are exact, here as on the PC."""
    return int(value) if type(value) is float and (abs(value) == 1 or value % 45 == 0) else value


def whole(number: Any) -> Any:
    """For a fraction that is to become a whole number."""
    if type(number) is float and 2**23 <= abs(number) < 1e38:
        raise ValueError(
            "a board's fractions have 7 digits, which is too few for " + str(number) + "."
            " Divide with // to keep a number whole."
        )
    return number


class Double:
    """A fraction of two whole numbers, rounded as the PC rounds the result of each operation."""

    def __init__(self, top: int, bottom: int) -> None:
        if bottom < 0:
            top, bottom = -top, -bottom
        scale = 1 << max(0, 54 + len(bin(bottom)) - len(bin(abs(top))))
        while abs(top) * scale >= bottom << 53 and scale > 1:
            scale >>= 1
        nearest, rest = divmod(top * scale, bottom)
        self.top, self.bottom = nearest + (2 * rest + nearest % 2 > bottom), scale

    def __add__(self, other: "Double") -> "Double":
        return Double(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: "Double") -> "Double":
        return self + Double(-other.top, other.bottom)

    def __mul__(self, other: "Double") -> "Double":
        return Double(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Double") -> "Double":
        return Double(self.top * other.bottom, self.bottom * other.top)


def as_on_pc(formula: Callable, *terms: Any) -> Any:
    """Of exact terms. Near a round number, the result is on the side where the PC's is."""
    result = formula(*terms)
    if not (margin(result) and all(type(term) in (int, float) for term in terms)):
        return result
    sixteenths = round(result * 16)
    near = sixteenths / 16
    if abs(result - near) > 0.001 + margin(result):
        return result
    exact = formula(*[Double(int(term * 2**40), 2**40) for term in terms])
    excess = exact.top * 16 - sixteenths * exact.bottom
    distance = max(abs(excess) / exact.bottom / 16, abs(near) * 1.2e-7)  # which a board can tell
    return near + distance * ((excess > 0) - (excess < 0))


def open_file(name: Any, mode: str = "r", *_: Any, **__: Any) -> Any:
    if name in FILES:
        name = __file__.rsplit("/", 1)[0] + "/" + FILES[name]
    return open(name, mode)


def call(first: Any) -> Any:
    """Run a function that yields its calls. Their frames are on the heap, and not the stack."""
    generator: Any = type(each for each in "")
    if type(first) is not generator:
        return first
    frames: list[Any] = [first]
    value: Any = None
    error: BaseException | None = None
    while 0 < len(frames) < 1000:  # as on the PC
        try:
            value = frames[-1].throw(error) if error else frames[-1].send(value)
            error = None
            if type(value) is generator:
                frames.append(value)
                value = None
        except StopIteration as end:
            frames.pop()
            value, error = end.value, None
        except BaseException as raised:  # noqa: BLE001 - its caller gets it
            if type(raised) is MemoryError and len(frames) > 50:
                break  # The frames have taken it.
            frames.pop()
            error = raised
    if frames:
        frames.clear()
        raise RuntimeError("maximum recursion depth exceeded, or the board's memory is full")
    if error:
        raise error
    return value
