"""Plan programs for grid robots, check them, and run them on MicroPython boards.

The names in `__all__` are the whole public API; every submodule is private.
"""

import os as _os

import lazy_loader as _lazy_loader

from gridbot._games.notebook import Drawable as _Drawable
from gridbot_core import __version__ as __version__

# The names are listed in __init__.pyi, where type checkers and editors read them too.
__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)
__all__ += ["__version__"]


def __dir__() -> list[str]:
    return __all__


def _draw_svg(drawable: _Drawable) -> str:
    from gridbot._render.pictures.notebook import svg_of

    return svg_of(drawable)


_Drawable._draw_svg = _draw_svg

if "GRIDBOT_JUDGED" in _os.environ:  # `host judge script` has started this process
    from gridbot._judge.judged_script import JudgedBoard as _JudgedBoard

    connect = _JudgedBoard().connect
