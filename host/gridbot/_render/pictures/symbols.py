"""The marks that stand on a plot and in its legend, each drawn round (0, 0).

They differ in shape as well as in colour, for a worksheet printed in black and white.
"""

from gridbot._render.pictures.markup import GREEN, INK, MUTED, RED, WHITE, stroke, tag, text

SAMPLE = "M-11 0H11"  # the piece of a line that a legend shows

START = tag("rect", x=-6, y=-6, width=12, height=12, rx=2, fill=WHITE, stroke=INK, stroke_width=2)
TARGET = tag("circle", r=12, fill=WHITE, stroke=GREEN, stroke_width=2.5) + tag(
    "circle", r=4.5, fill=GREEN
)
TURN = tag("path", d="M0-5.5 5.5 0 0 5.5-5.5 0Z", fill=WHITE, stroke=INK, stroke_width=1.5)
BLAST = tag(
    "path",
    d="M0-13 3-6 10-9 7-2 13 2 6 4 7 12 1 7-4 13-5 5-13 4-7-1-11-8-3-6Z",
    fill="#ffd84d",
    stroke=RED,
    stroke_width=1.5,
    transform="scale(1.4)",
)
CROSS = stroke("M-11-11 11 11M-11 11 11-11", RED, 4)
MINE = stroke("M0-9V9M-9 0H9M-6.5-6.5 6.5 6.5M-6.5 6.5 6.5-6.5", INK, 2) + tag(
    "circle", r=6, fill=INK
)


def small(symbol: str) -> str:
    """For the legend: on a plot some marks are large, to show round a robot that is on them."""
    return tag("g", symbol, transform="scale(0.7)")


def large(symbol: str) -> str:
    return tag("g", symbol, transform="scale(1.8)")


def disc(colour: str, label: str = "") -> str:
    """A robot or a chip."""
    body = tag("circle", r=9 if label else 7, fill=colour, stroke=WHITE, stroke_width=2)
    return body + (_digits(label, WHITE, 11, font_weight="bold") if label else "")


def radar(label: str, colour: str) -> str:
    body = tag("circle", r=7.5, fill=WHITE, stroke=colour, stroke_width=1.8)
    return body + _digits(label, INK, 9 if len(label) < 3 else 7)


def rock(label: str, colour: str) -> str:
    body = tag("rect", x=-7, y=-7, width=14, height=14, rx=2, fill=colour)
    return body + _digits(label, WHITE, 9 if len(label) < 3 else 7, font_weight="bold")


def dashed(path: str = SAMPLE, colour: str = MUTED) -> str:
    """A way that was meant, but never driven."""
    return stroke(path, colour, 2, stroke_dasharray="1 5")


def flag(label: str, colour: str) -> str:
    """A short label on a white ground, readable over lines."""
    width = 6.5 * len(label) + 8
    ground = tag("rect", x=-width / 2, y=-8, width=width, height=16, rx=8, fill=WHITE, opacity=0.9)
    return ground + _digits(label, colour, 11, font_weight="bold")


def _digits(label: str, colour: str, size: float, **style: str) -> str:
    return text(0, size * 0.36, label, fill=colour, font_size=size, text_anchor="middle", **style)
