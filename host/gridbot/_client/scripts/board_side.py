"""Runs on MicroPython, beside a rewritten script. A script is sent only what it calls of this."""

# Its values are whatever a script passes.
# mypy: allow-any-generics, no-warn-return-any

from collections.abc import Callable, Iterator
from typing import Any

FILES: dict[str, str] = {}  # by the script's name for each; the PC fills it in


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


def english(text: Any) -> Any:
    """For a method that takes only A to Z for letters on MicroPython."""
    if type(text) is str and len(text.encode()) != len(text):
        raise ValueError("a board knows only the letters from A to Z, and this text has others.")
    return text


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
