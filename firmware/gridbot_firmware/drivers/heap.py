"""Collecting garbage at moments of the firmware's choosing, before MicroPython has to."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Asking how much is free takes half as long as a collection, so the garbage is estimated from the
# time. A robot on lines, with a gyro and a host, leaves some 320 bytes in each millisecond.
_BUSY_BYTES_A_MS = 420
_IDLE_BYTES_A_MS = 4
_LARGE_BYTES = 1_000_000
# Through the loop, these modules lead to all the others at once.
_HOLD_THE_LOOP = ("__main__", "gridbot", "gridbot_firmware", "gridbot_firmware.start")


class Heap:
    """A `large` heap, as in an XRP's PSRAM, takes too long to collect for a robot that moves.

    No stop is heard for that long, so `make_safe` first unpowers motors that hold their place.
    `objects` are lasting ones that hold many others, each after those that it holds.
    """

    def __init__(
        self, gc: "Any", make_safe: "Callable[[], None]", objects: "tuple[object, ...]" = ()
    ) -> None:
        self._gc, self._make_safe, self._objects = gc, make_safe, objects
        self.large = False
        self._call = compile("collect()", "heap", "exec")
        self._names = {"collect": gc.collect, "chain": _chain(objects)}
        self._module_count = len(sys.modules)
        self._garbage = 0  # bytes at most, since the last collection
        self._counted_at = 0
        self.collect()
        self._free: int = gc.mem_free()
        self.large = self._free > _LARGE_BYTES
        if self.large:
            self._free //= 2  # The rest is for the way to a cell on which the robot can halt.

    @property
    def due(self) -> bool:
        return self._garbage >= self._free

    @property
    def overdue(self) -> bool:
        return self._garbage >= self._free + self._free // 8

    def count_time(self, now: int, busy: bool) -> None:
        """Call this in each pass of the loop."""
        ms, self._counted_at = min(now - self._counted_at, 1000), now
        self._garbage += ms * (_BUSY_BYTES_A_MS if busy else _IDLE_BYTES_A_MS)

    def collect(self, activity: object = None) -> None:
        if self.large:
            self._make_safe()
        # The collector starts from the local names of the code that calls it, and goes on with the
        # global ones. So it takes the chain first, and then the activity with an empty stack.
        exec(self._call, {"activity": activity}, self._names)  # noqa: S102
        self._garbage = 0

    def collect_at_rest(self, activity: object = None) -> bool:
        """Use a moment of rest, if that is worth it, and say whether it was."""
        if not self.large and len(sys.modules) != self._module_count:
            # Code has been loaded, which also leaves less room.
            self._names["chain"] = None  # The new one may need its room.
            self._names["chain"], self._module_count = _chain(self._objects), len(sys.modules)
        elif self._garbage < self._free // (8 if self.large else 2):
            return False
        self.collect(activity)
        if not self.large:
            self._free = self._gc.mem_free()
        return True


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
