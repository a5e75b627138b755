"""A scene as one SVG: the title above, the legend and the listing beside it."""

import textwrap

from gridbot._render.pictures.markup import INK, MONO, MUTED, RED, document, shifted, text
from gridbot._render.pictures.scene import Scene

_MARGIN = 16
_SIDE = 230  # the width of the legend
_ROW = 18


def still(scene: Scene) -> str:
    width = _MARGIN + scene.width + _SIDE
    title = textwrap.wrap(scene.title, int(width / 13), max_lines=2, placeholder="...")
    caption = textwrap.wrap(scene.caption, int(width / 8.2))
    parts = []
    y = 8
    for line in title:
        y += 26
        parts.append(text(_MARGIN + 4, y, line, font_size=20, font_weight="bold"))
    for line in caption:
        y += 21
        parts.append(text(_MARGIN + 4, y, line, font_size=14, fill=RED if scene.failed else MUTED))
    for remark in scene.remarks:
        for line in textwrap.wrap(remark.text, int(width / 8.2)):
            y += 21
            parts.append(text(_MARGIN + 4, y, line, font_size=14))
    top = y + 6
    parts.append(shifted(_MARGIN, top, *(part + "\n" for part in scene.layers.drawing)))
    side, side_height = _side(scene)
    parts.append(shifted(_MARGIN + scene.width + 12, top, *side))

    height = top + max(scene.height, side_height) + 6
    return document(scene.title, scene.caption, width, height, *parts)


def _side(scene: Scene) -> tuple[list[str], float]:
    """The legend and the listing, and their height. Beside a low field they are the taller."""
    parts = []
    y = 0
    for symbol, meaning in scene.layers.legend:
        y += 26
        parts += [shifted(14, y - 4, symbol), text(38, y, meaning)]
    if scene.note:
        y += 26
        parts.append(text(0, y, scene.note, fill=MUTED, font_size=12))
    if scene.commands:
        y += 36
        parts.append(text(0, y, scene.heading, font_weight="bold"))
        rows = max(int(scene.height - y - 30) // _ROW, 5)
        parts.append(shifted(0, y + 4, *_listing(scene, rows), font_family=MONO, font_size=12))
        y += 4 + _ROW * min(len(scene.commands), rows + 1)
    return parts, y + 8


def _listing(scene: Scene, rows: int) -> list[str]:
    """As many commands as fit: the first ones, and those round the last that was begun."""
    total = len(scene.commands)
    last = min(max(scene.begun + 1, rows), total)
    shown: list[int | None] = list(range(max(last - rows, 0), last))
    if shown[0]:
        shown[: rows // 2 + 1] = [*range(rows // 2), None]
    if last < total:
        shown.append(None)

    indent = 7.5 * len(str(total))
    parts = []
    for row, index in enumerate(shown, 1):
        y = row * _ROW
        if index is None:
            parts.append(text(indent + 10, y, "...", fill=MUTED))
            continue
        at_fault = scene.failed and scene.blames_command and index == scene.begun - 1
        colour = INK if index < scene.begun else "#8b97a4"
        rank = index + 1 if index < scene.restart else index + 1 - scene.restart
        words = scene.commands[index].text
        if at_fault:
            colour = RED
            words += " \N{BLACK LEFT-POINTING POINTER}"
        parts.append(text(indent, y, str(rank), fill=MUTED, text_anchor="end"))
        parts.append(text(indent + 10, y, words, fill=colour))
    return parts
