"""Telling the formats of a world apart, and choosing the one to write."""

from gridbot._games.world import kumir_format, map_format, maze_format, num_format
from gridbot._games.world.layout import COMMENT, Layout
from gridbot._text.files import FilePath, read_bytes
from gridbot._text.reader import SMALL_FILE, MalformedError, Text
from gridbot_core import versions

# How each is recognised, and its reader. The first that fits is taken.
_FORMATS = (
    (kumir_format.is_kumir, kumir_format.read_kumir),
    (num_format.is_num, num_format.read_num),
    (maze_format.is_maze, maze_format.read_maze),
)
_KNOWN = (
    "A world may be gridbot's map, micromouse text with o---o, mms's .map or .num, or KuMir's .fil."
)


def world_file_text(path: FilePath) -> Text:
    name, data = read_bytes(path, SMALL_FILE)
    if name.lower().endswith(".fil"):
        data = kumir_format.without_keys(data)
    try:
        return Text.decode(name, data)
    except MalformedError as error:
        raise MalformedError(f"{error} {_KNOWN}") from None


def read_layout(text: Text) -> Layout:
    lines = [said for _, line in text.plain_lines() if (said := COMMENT.split(line)[0].strip())]
    for fits, read in _FORMATS:
        if lines and fits(text, lines):
            return read(text)
    try:
        return map_format.read_map(text)
    except MalformedError as error:
        if map_format.is_map(lines):
            raise
        raise MalformedError(f"{error} {_KNOWN}") from None


def layout_text(layout: Layout) -> str:
    """gridbot's own format. A world that version 1 can hold is written in it."""
    if map_format.fits_version_1(layout):
        return map_format.map_text(layout)
    write = map_format.map_text if map_format.fits(layout) else maze_format.maze_text
    return f"version {versions.WORLD}\n{write(layout)}"
