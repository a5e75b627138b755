"""Every HTML page is made from a template here, where a value is text unless it is marked safe."""

import functools
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

# XML has no way to write most control characters, nor UTF-8 an undecodable file name.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def render(path: str, /, **values: object) -> str:
    """`path` is the template's within the package, as in "_render/pictures/replay.html"."""
    return _environment().get_template(path).render(values)


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


@functools.cache
def _environment() -> "Environment":
    import jinja2  # slow to import, and a still needs no template

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gridbot", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: writable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
