"""The manual's pages, and the commands in them."""

import re

from support.cli import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LESSONS = sorted((ROOT / "docs/lessons").glob("*.md"))


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def typed_commands():
    """What users are told to type on any system, without the remarks."""
    text = "\n".join(map(read, PAGES + LESSONS))
    found = re.findall(r"^ *\$ (.*)", text, re.MULTILINE)
    for block in re.findall(r"^ *```sh\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE):
        found += re.findall(r"^ *((?:host|mpremote|pip) .*)", block, re.MULTILINE)
    return sorted({line.partition("  #")[0].strip() for line in found})
