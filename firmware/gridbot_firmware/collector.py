"""Making MicroPython's collector and allocator quick. It is all that knows how they work inside.

No stop is heard during a collection. If they work otherwise, only time is lost.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Through the loop, these modules lead to all the others at once.
_HOLD_THE_LOOP = ("__main__", "gridbot", "gridbot_firmware", "gridbot_firmware.start")


class Collector:
    def __init__(self) -> None:
        self._call = compile("collect()", "heap", "exec")
        self._names: dict[str, Any] = {"collect": gc.collect}
        self._module_count = 0

    def order_modules(self, objects: "tuple[object, ...]") -> None:
        """See `_chain`. This is slow if code has been loaded since the last call."""
        if len(sys.modules) != self._module_count:
            self.forget_modules()  # The new chain may need the room of the last.
            self._names["chain"] = _chain(objects)
            self._module_count = len(sys.modules)

    def forget_modules(self) -> None:
        self._names["chain"], self._module_count = None, 0

    def collect(self, activity: object) -> None:
        # The collector starts from the local names of the code that calls it, and goes on with the
        # global ones. So it takes the chain first, and then the activity with an empty stack.
        exec(self._call, {"activity": activity}, self._names)  # noqa: S102


def fill_gaps(wide: int, most: int) -> tuple[bool, object]:
    """Fill the gaps before the first of `wide` bytes, with `most` blocks at most.

    Returns whether any gap is left, and the filler. MicroPython takes all but the smallest frames
    from the heap, and searches for room from the first gap on, which can add 0.3 ms to each call on
    a Pico. So this one's frame must stay small.
    """
    filler: object = (most,)  # Only an object of one block moves the search's start up to a gap.
    end = _first_gap(wide)
    while most and id(filler) < end:
        most, filler = most - 1, (filler,)
    return not most, filler


def _first_gap(size: int) -> int:
    try:
        return id((None,) * (size // 4))
    except MemoryError:
        return 0  # Slower passes are better than none.


def _chain(objects: "tuple[object, ...]") -> "Any":
    """A linked list of all modules, each after those that it uses, and then of the `objects`.

    The collector keeps a stack of only 64 objects that it has yet to look into. If that overflows,
    it goes over the whole heap again, which doubles its time on a Pico. Led along this list, it
    meets one new module at a time, and the stack suffices.
    """
    try:
        links = [sys.modules[name] for name in _modules_in_order()] + list(objects)
        chain: Any = None
        for link in reversed(links):
            chain = (chain, link)
    except MemoryError:
        return None  # Slower collections are better than no firmware.
    return chain


def _modules_in_order() -> list[str]:
    waiting = {
        name: tuple(_modules_used_by(module) - {name})
        for name, module in sys.modules.items()
        if name not in _HOLD_THE_LOOP
    }
    order = []
    while waiting:
        ready = [name for name, used in waiting.items() if all(n not in waiting for n in used)]
        for name in ready or [min(waiting)]:  # modules may use each other in a circle
            del waiting[name]
            order.append(name)
    return order


def _modules_used_by(module: "Any") -> set[str]:
    used = set()
    for value in getattr(module, "__dict__", {}).values():
        if isinstance(value, type(sys)):
            used.add(value.__name__)
        elif isinstance(value, type):
            used.add(getattr(value, "__module__", ""))
        elif isinstance(value, type(_chain)):
            used.add(value.__globals__.get("__name__", ""))
    return used
