"""Keeps a user's files from taking the place of MicroPython's own modules."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def hide_users_modules() -> None:
    """Make `import random` mean MicroPython's, not a pupil's random.py."""
    sys.path[:] = [".frozen"]
    for name, module in list(sys.modules.items()):
        # boot.py may have imported such a file already.
        ours = name.split(".")[0] in ("gridbot", "gridbot_core", "gridbot_firmware", "__main__")
        if not ours and (hasattr(module, "__file__") or hasattr(module, "__path__")):
            del sys.modules[name]


def apart_from_users_modules(work: "Callable[[], Any]") -> "Any":
    users_path, modules = sys.path[:], sys.modules.copy()
    try:
        hide_users_modules()
        return work()
    finally:
        sys.path[:] = users_path
        sys.modules.update(modules)
