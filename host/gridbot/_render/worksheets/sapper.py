"""The sapper's worksheet. The pupil draws the trail."""

from collections.abc import Iterable
from dataclasses import replace

from gridbot._games.sapper.formats import sapper_commands
from gridbot._render.pictures import symbols
from gridbot._render.pictures.picture import Picture, scene_of
from gridbot._render.pictures.sapper import draw_sapper
from gridbot._render.pictures.scene import Layers
from gridbot._render.worksheets.sheet import worksheet
from gridbot._text.wording import large_count_of
from gridbot_core.rules.sapper import MAX_CELLS, START

_WHAT_IS_SAFE = {
    "edges": "It may drive the trail in either direction, and change over where the trail crosses"
    " or touches itself. Two lanes that only run side by side are not joined.",
    "cells": "It may step from any cell of the trail to any neighbouring cell of the trail.",
}

_RULES = """\
A robot drove into a minefield from the cell 0 0. It reported each command that it finished, and
then it fell silent. The trail that it reported is safe. On the map, the cells are the points where
the lines cross.

A command is a direction and a number of cells, from 1 to {longest}. N is north, S is south, W is
west, and O is east.

A second robot starts on 0 0 and must reach the place of the last report, on the safe trail only.
{what_is_safe}
"""


def sapper_worksheet(
    program: Iterable[tuple[str, int]], *, trail: str = "edges", title: str = "Sapper"
) -> Picture:
    """A sheet to print, with the rules, the first robot's reports and an empty grid."""
    reports = sapper_commands(program)
    solved = scene_of(draw_sapper(reports, trail=trail, title=title))
    plot = solved.plot
    grid = Layers(plot.grid("#b8c2cc"), plot.axes())
    grid.add(plot.put(START, symbols.START), symbols.START, "start")
    commands = large_count_of(len(reports), "command")
    caption = f"{commands}: find the shortest safe way to the last report."
    return worksheet(
        replace(solved, caption=caption, layers=grid),
        rules=_RULES.format(longest=MAX_CELLS, what_is_safe=_WHAT_IS_SAFE[trail]),
        data_heading="The reports, in order" if reports else "The robot made no report.",
        data=[f"{rank}. {command}" for rank, command in enumerate(reports, 1)],
        question="Draw the trail. Then write the second robot's commands for the shortest way.",
        blanks=["Commands:", "", "Length in cells:"],
    )
