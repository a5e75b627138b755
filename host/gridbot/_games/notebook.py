"""How a plan or a transcript shows itself in a notebook.

Pictures are a layer above the games, so a game cannot call them. The package's `__init__`,
which knows both, hands in the function that draws.
"""

from collections.abc import Callable


class Drawable:
    _draw_svg: Callable[["Drawable"], str]

    def _repr_svg_(self) -> str:
        return Drawable._draw_svg(self)
