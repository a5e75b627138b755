"""The protocol page's table of messages, made from their declarations.

To write it anew: python tests/support/message_table.py
"""

import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import gridbot_core.protocol
from gridbot_core.protocol.codec import REQUIRED, REST, Message

PAGE = Path(__file__).resolve().parents[2] / "docs/protocol.md"
HEAD = "| Message | Its words | Meaning |\n|---|---|---|\n"

for module in pkgutil.iter_modules(gridbot_core.protocol.__path__, "gridbot_core.protocol."):
    import_module(module.name)
MESSAGES = {kind.__name__: kind for kind in Message.__subclasses__()}


def row(kind):
    """The meaning is the docstring, and the comment at the end of each field's line."""
    comments = dict(re.findall(r"^    (\w+): .*  # (.*)", inspect.getsource(kind), re.MULTILINE))
    words, meaning = [], [" ".join(kind.__doc__.split())]
    for name, default, place in zip(kind.NAMES, kind.DEFAULTS, kind.PLACES, strict=True):
        if place in ("", REST):
            label = name.upper()
            words.append(label + place)
        else:
            label = place
            words.append(f"{place}=" if default is REQUIRED else f"[{place}=]")
        if name in comments:
            meaning.append(f"`{label}`: {comments[name]}.")
    return f"| {kind.__name__} | `{' '.join(words)}` | {' '.join(meaning)} |\n"


def page_with_table():
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(HEAD)
    rows = "".join(row(MESSAGES[name]) for name in sorted(MESSAGES))
    return before + HEAD + rows + re.sub(r"\A(\|.*\n)*", "", rest)


if __name__ == "__main__":
    PAGE.write_text(page_with_table(), encoding="utf-8", newline="\n")
