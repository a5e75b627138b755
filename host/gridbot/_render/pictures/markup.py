"""Writing SVG. Text gets in only through `escape`, so it stays text."""

import html

from gridbot._render.templates import writable
from gridbot._text.wording import decimal_text

INK = "#1c2733"
MUTED = "#5d6b7a"
BLUE = "#1660c9"
AMBER = "#dd7a00"
RED = "#d0182b"
GREEN = "#15803d"
WHITE = "#ffffff"

SANS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
MONO = "ui-monospace, Consolas, Menlo, 'DejaVu Sans Mono', monospace"

Value = str | float | None


def escape(text: str) -> str:
    return html.escape(writable(text))


def tag(name: str, /, *children: str, **attributes: Value) -> str:
    """An element. In an attribute's name "_" stands for "-", and a last one is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_quoted(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def svg(width: float, height: float, *children: str, **attributes: Value) -> str:
    # Attributes and no style sheet: word processors ignore one, and a notebook would share it.
    return tag(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {decimal_text(width)} {decimal_text(height)}",
        width=width,
        height=height,
        font_family=SANS,
        font_size=13,
        fill=INK,
        stroke_linecap="round",
        stroke_linejoin="round",
        **attributes,
    )


def document(title: str, description: str, width: float, height: float, *parts: str) -> str:
    """A whole file, on white paper."""
    named = tag("title", escape(title)) + tag("desc", escape(description))
    paper = tag("rect", width=width, height=height, fill=WHITE)
    return svg(width, height, named, paper, *parts, role="img") + "\n"


def text(x: float, y: float, words: str, **attributes: Value) -> str:
    return tag("text", escape(words), x=x, y=y, **attributes)


def stroke(path: str, colour: str, width: float, **attributes: Value) -> str:
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)


def shifted(x: float, y: float, /, *children: str, **attributes: Value) -> str:
    return tag(
        "g", *children, transform=f"translate({decimal_text(x)} {decimal_text(y)})", **attributes
    )


def _quoted(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else decimal_text(value)
