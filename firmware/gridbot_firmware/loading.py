"""Loading a module when it is first needed, so that a board holds only the code that it uses."""

import gc
import sys

from gridbot_core.archive import MOUNT_POINT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COLLECT_EVERY_BYTES = 8192


def load(name: str) -> "Any":
    """The firmware's module of that name, such as "games.boat"."""
    name = "gridbot_firmware." + name
    if name in sys.modules:
        return sys.modules[name]
    # Compiling source leaves much garbage. Unless it is collected often, the code ends up
    # scattered over the heap, and an import fails with half of it free. CPython has no threshold.
    threshold: Any = getattr(gc, "threshold", lambda *_: None)
    earlier = threshold()
    threshold(COLLECT_EVERY_BYTES)
    try:
        return __import__(name, None, None, ["_"])
    except ImportError as error:
        # `import` takes a full stack for a missing module, if it is asking archive.py just then.
        if __file__.startswith(MOUNT_POINT) and "named 'gridbot_" in str(error):
            raise RuntimeError("maximum recursion depth exceeded")
        raise
    finally:
        threshold(earlier)


def unload(name: str) -> None:
    """Forget a module, by its full name. Its heap is free once nothing else refers to its code."""
    package, _, module = name.rpartition(".")
    if sys.modules.pop(name, None):
        delattr(sys.modules[package], module)
