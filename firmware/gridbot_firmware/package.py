"""What the name `gridbot` is at a board's REPL, and in a script that mpremote or Thonny runs.

`gridbot()` serves the host, but a module cannot be called, and MicroPython 1.25 crashes on
`from gridbot import *` with anything else. So each import makes a new module, and afterwards the
REPL's name for it is given to a Package, which has the same names and can be called.
"""

import sys

from gridbot_firmware.loading import load
from gridbot_firmware.users_modules import apart_from_users_modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.loop import Loop


class Package:
    """Nothing tells when a script at the REPL ends. The next one is known by its importing gridbot
    at the top level, after the last one has connected.
    """

    _scripts_begun = 0

    def __init__(self, serve: "Callable[[], None]", loop: "Callable[[], Loop]") -> None:
        self._serve, self._loop = serve, loop
        self._scripts_before = Package._scripts_begun
        self.connect = self._connect  # one object, which can be recognised

    def __call__(self) -> None:
        self._serve()

    def __getattr__(self, name: str) -> "Any":
        if name.startswith("_") and name not in ("__all__", "__version__"):
            raise AttributeError(name)
        return apart_from_users_modules(lambda: getattr(load("scripts.api"), name))

    def _connect(self, *port: object, **settings: object) -> "Any":
        if self._scripts_before == Package._scripts_begun:
            apart_from_users_modules(self._begin_script)
        return load("scripts.api").connect(*port, **settings)

    def _begin_script(self) -> None:
        """Unless it is the running script that has imported this, in a function or a module."""
        loop = self._loop()
        at_the_top = any(value is self or value is self.connect for value in _repl_names().values())
        if at_the_top or not load("scripts.api").has_script():
            load("scripts.repl").begin_at_the_repl(loop)
            Package._scripts_begun += 1


def name_at_the_repl(package: Package) -> None:
    _repl_names()["gridbot"] = package


def fill_module(names: "dict[str, Any]", package: Package) -> "Callable[[None], None]":
    """For gridbot/__init__.py. The import has yet to name the module, so this returns a call to
    be scheduled, which gives that name to the Package.
    """
    for name in package.__all__:
        names[name] = getattr(package, name)
        setattr(package, name, names[name])
    names["__getattr__"] = package.__getattr__
    module = sys.modules.pop("gridbot")

    def replace_module(_: None) -> None:
        for name, value in _repl_names().items():
            if value is module:
                _repl_names()[name] = package

    return replace_module


def _repl_names() -> "dict[str, Any]":
    return __import__("__main__").__dict__
