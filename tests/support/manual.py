"""The manual's pages, and the commands in them."""

import re
import shlex
import threading

from support.cli import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LESSONS = sorted((ROOT / "docs/lessons").glob("*.md"))


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def typed_commands():
    """What users are told to type on any system, without the remarks."""
    text = "\n".join(map(read, PAGES + LESSONS))
    found = re.findall(r"^ *\$ (.*)", text, re.MULTILINE)
    found += re.findall(r"`(host .*?)`", read("docs/first-xrp.md"))
    for block in re.findall(r"^ *```sh\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE):
        found += re.findall(r"^ *((?:host|mpremote|pip) .*)", block, re.MULTILINE)
    return sorted({line.partition("  #")[0].strip() for line in found})


def install_as_documented(board):
    """With mpremote alone, by the very lines that the manual gives."""
    manual = read("docs/flashing.md")
    block = re.search(r"```sh\n(mpremote [^\n]*mip install.*?)```", manual, re.DOTALL)[1]
    reset = threading.Event()
    board.on_reset = reset.set
    for line in block.splitlines():
        board.mpremote(*shlex.split(line)[1:], cwd=ROOT)
    assert reset.wait(30)
