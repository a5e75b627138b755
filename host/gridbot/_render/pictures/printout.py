"""Pictures for paper: a worksheet, or a plan to build from."""

from collections.abc import Iterable

from gridbot._render.pictures.markup import document, text
from gridbot._render.pictures.picture import Picture
from gridbot._render.templates import render

A4_WIDTH, A4_HEIGHT = 794, 1123  # at 96 pixels an inch

_LEFT = 40
_LINE = 21


class Printout(Picture):
    """It has no story to replay, so its page is the still."""

    def __init__(self, title: str, caption: str, svg: str) -> None:
        self._title, self._caption, self._svg = title, caption, svg

    def __repr__(self) -> str:
        return f"<Picture {self._title!r}: {self._caption}>"

    def svg(self) -> str:
        return self._svg

    def html(self) -> str:
        return render("_render/pictures/print.html", title=self._title, drawing=self._svg)


class Plan(Printout):
    """A `drawing` under its title, and from the baseline `top` on its measures."""

    def __init__(self, title: str, drawing: Iterable[str], measures: list[str], top: float) -> None:
        self.measures = "".join(f"{line}\n" for line in measures)
        parts = [
            text(_LEFT, 44, title, font_size=20, font_weight="bold"),
            *drawing,
            *(text(_LEFT, top + _LINE * row, line) for row, line in enumerate(measures)),
        ]
        height = top + _LINE * len(measures) + 10
        svg = document(title, " ".join(measures), A4_WIDTH, height, "\n".join(parts))
        super().__init__(title, measures[0], svg)
