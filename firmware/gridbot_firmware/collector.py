"""Leading the garbage collector the quickest way, since no stop is heard while it runs."""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridbot_firmware.activities.supervisor import Supervisor

# Through the loop, these modules lead to all the others at once.
_HOLD_THE_LOOP = ("__main__", "gridbot", "gridbot_firmware", "gridbot_firmware.start")


class Collector:
    def __init__(self, supervisor: "Supervisor") -> None:
        self._supervisor = supervisor
        self._call = compile("collect()", "heap", "exec")
        self._names: dict[str, Any] = {"collect": gc.collect}
        self._module_count = 0

    def find_the_way(self) -> None:
        """This is slow if code has been loaded since the last call."""
        if len(sys.modules) != self._module_count:
            robot = self._supervisor.robot
            self._names["chain"] = None  # The new one may need its room.
            self._names["chain"] = _chain((robot.drive, robot))
            self._module_count = len(sys.modules)

    def collect(self) -> None:
        # The collector starts from the local names of the code that calls it, and goes on with the
        # global ones. So it takes the chain first, and then the activity with an empty stack.
        exec(self._call, {"activity": self._supervisor.activity}, self._names)  # noqa: S102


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
