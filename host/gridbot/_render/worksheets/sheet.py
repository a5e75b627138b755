"""The layout that all worksheets share. It is as wide as A4, and longer only if the data is."""

import math
import textwrap

from gridbot._render.pictures.markup import MONO, MUTED, document, shifted, stroke, tag, text
from gridbot._render.pictures.printout import A4_HEIGHT, A4_WIDTH, Printout
from gridbot._render.pictures.scene import Scene
from gridbot._text.wording import decimal_text

_MARGIN = 48
_INNER = A4_WIDTH - 2 * _MARGIN
_LINE = 19
_LETTERS_IN_LINE = 98
_MONO_LETTER = 8  # pixels
_TALLEST_DRAWING = 440
_LEGEND = 200  # its width
_ANSWER_LINE = 30

Block = tuple[str, float]  # markup, and its height


def worksheet(
    scene: Scene,
    *,
    rules: str,
    data_heading: str,
    data: list[str],
    question: str,
    blanks: list[str],
) -> Printout:
    """The scene must show nothing of the answer. `blanks` label the lines to write that on."""
    blocks = [
        _heading(scene.title),
        *map(_paragraph, rules.split("\n\n")),
        _drawing(scene),
        _paragraph(data_heading, font_weight="bold"),
        _columns(data),
        _paragraph(question, font_weight="bold"),
        *map(_blank, blanks),
    ]
    parts = []
    y: float = _MARGIN
    for markup, height in blocks:
        parts.append(shifted(_MARGIN, y, markup) + "\n")
        y += height
    svg = document(scene.title, scene.caption, A4_WIDTH, max(y + _MARGIN, A4_HEIGHT), *parts)
    return Printout(scene.title, scene.caption, svg)


def _heading(title: str) -> Block:
    lines = textwrap.wrap(title, 34, max_lines=2, placeholder="...")
    words = (
        text(0, 20 + 26 * row, line, font_size=22, font_weight="bold")
        for row, line in enumerate(lines)
    )
    name = text(_INNER - 240, 20, "Name") + stroke(f"M{_INNER - 200} 22h200", MUTED, 0.8)
    return "".join(words) + name, 12 + 26 * max(len(lines), 1)


def _paragraph(words: str, **style: str) -> Block:
    lines = textwrap.wrap(words, _LETTERS_IN_LINE)
    markup = (text(0, 14 + _LINE * row, line, **style) for row, line in enumerate(lines))
    return "".join(markup), _LINE * len(lines) + 6


def _drawing(scene: Scene) -> Block:
    room = _INNER - _LEGEND if scene.layers.legend else _INNER
    scale = min(room / scene.width, _TALLEST_DRAWING / scene.height)
    parts = [tag("g", *scene.layers.drawing, transform=f"scale({decimal_text(scale)})")]
    left = scene.width * scale + 24
    y = 0
    for symbol, meaning in scene.layers.legend:
        y += 26
        parts += [shifted(left, y - 4, symbol), text(left + 22, y, meaning)]
    if scene.note:
        y += 26
        parts.append(text(left - 10, y, scene.note, fill=MUTED))
    return "".join(parts), max(scene.height * scale, y) + 10


def _columns(entries: list[str]) -> Block:
    """Every entry, downwards, in as many columns as fit."""
    width = _MONO_LETTER * (max(map(len, entries), default=0) + 4)
    rows = math.ceil(len(entries) / max(_INNER // width, 1))
    markup = (
        text(width * (index // rows), 14 + _LINE * (index % rows), entry)
        for index, entry in enumerate(entries)
    )
    return tag("g", *markup, font_family=MONO), _LINE * rows + 12


def _blank(label: str) -> Block:
    left = 7 * len(label) + 20 if label else 0
    line = stroke(f"M{left} {_ANSWER_LINE - 6}H{_INNER}", MUTED, 0.8)
    return text(0, _ANSWER_LINE - 8, label) + line, _ANSWER_LINE
