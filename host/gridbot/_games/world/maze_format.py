"""A drawing with posts, and walls between the cells: micromouse text, and mms's .map.

o---o---o
| G     |
o---o   o
| S     |
o---o---o
"""

import re

from gridbot._games.route import Cell
from gridbot._games.world.layout import (
    COMMENT,
    GOAL,
    MARK,
    MINE,
    OBSTACLE,
    PAINTED,
    START,
    WALL,
    Layout,
    check_size,
    edge,
    is_version,
)
from gridbot._text.quoting import quoted
from gridbot._text.reader import Row, Text

_SIGNS = START + GOAL + WALL + OBSTACLE + MINE + MARK + PAINTED
_QUOTE = "'"  # in a cell, all that follows it is a label
_PITCH = 4  # characters from one post to the next, unless the northern wall shows otherwise
_WHOLE_WALL = re.compile(r"\S(?:([-=─━═])\1+\S)\S*")
_WALL_AND_POST = re.compile(r"([-=─━═])\1+[^-=─━═]")
_PART_OF_A_MAZE = re.compile(r"[|│]|.*[o+](---|   )[o+]")


def is_maze(text: Text, lines: list[str]) -> bool:
    """mms takes any character for a wall, so only its name may tell a .map from gridbot's map."""
    if text.name.lower().endswith(".map") and not any("S" in line.upper() for line in lines):
        return True
    return any(_is_whole_wall(line) for line in lines)


def read_maze(text: Text) -> Layout:
    rows, has_version = _drawing(text)
    lines = [row.words[0] for row in rows]
    first_wall = _WALL_AND_POST.match(lines[0], 1)
    pitch = len(first_wall[0]) if first_wall else _PITCH
    layout = Layout((len(lines[0]) - 1) // pitch, len(lines) // 2)
    check_size(rows[0], layout.width, layout.height)
    if len(lines[0]) % pitch != 1 or not layout.width:
        raise rows[0].error(f"the northern wall must have a post at every {pitch} characters")
    if len(lines) % 2 == 0 or not layout.height:
        raise rows[-1].error(
            "the maze ends here, but its rows of posts and of cells do not pair up"
        )

    start_line = None
    for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
        y = layout.height - 1 - index // 2
        if len(line) > len(lines[0]) or (index % 2 and len(line) < len(lines[0])):
            raise row.error(
                f"this row has {len(line)} characters from wall to wall, but line {rows[0].line}"
                f" has {len(lines[0])}"
            )
        between = [line[at + 1 : at + pitch].ljust(pitch - 1) for at in _posts(layout, pitch)]
        if index % 2 == 0:
            if line.startswith("|") and not lines[0].startswith("|"):
                raise row.error("expected a row of posts, but found a row of cells")
            for x, stretch in enumerate(between):
                if _is_wall(row, stretch):
                    layout.add_wall((x, y), "N")
                elif index in (0, len(lines) - 1):
                    raise row.error("the wall round the maze has a gap")
            continue
        if line.startswith(" "):
            raise row.error("the wall round the maze has a gap")
        for x, (at, inside) in enumerate(zip(_posts(layout, pitch), between, strict=True)):
            if line[at] != " ":
                layout.add_wall((x, y), "W")
            if START in _read_cell(row, layout, (x, y), inside):
                if start_line:
                    raise row.error(f"a second start: line {start_line} has an S already")
                layout.start, start_line = (x, y), row.line
    if set(layout.signs_at(layout.start)) & {WALL, OBSTACLE}:
        raise rows[0].error("the start of the maze that begins here is on a wall or an obstacle")
    layout.goal_at_centre = not has_version and GOAL not in "".join(layout.signs.values())
    return layout


def maze_text(layout: Layout) -> str:
    """The cells are three characters wide, unless one needs more."""
    xs, ys = range(layout.width), range(layout.height - 1, -1, -1)
    cells = {(x, y): _cell_text(layout, (x, y)) for x in xs for y in ys}
    wide = max(_PITCH - 1, *map(len, cells.values()))
    lines = ["o" + ("-" * wide + "o") * layout.width]
    for y in ys:
        middle, south = "|", "o"
        for x in xs:
            walled_east = x == xs[-1] or edge((x, y), "E") in layout.thin_walls
            walled_south = y == 0 or edge((x, y), "S") in layout.thin_walls
            middle += cells[x, y].center(wide) + ("|" if walled_east else " ")
            south += ("-" if walled_south else " ") * wide + "o"
        lines += [middle, south]
    return "".join(f"{line}\n" for line in lines)


def _is_whole_wall(line: str) -> bool:
    return bool(_WHOLE_WALL.fullmatch(line)) and not re.search(r"\w\w", line)


def _posts(layout: Layout, pitch: int) -> range:
    """The columns of the posts at the cells' western corners."""
    return range(0, layout.width * pitch, pitch)


def _drawing(text: Text) -> tuple[list[Row], bool]:
    """The rows from the northern wall to the southern, and whether a version is named."""
    rows, has_version = [], False
    for number, whole in text.plain_lines():
        row = Row(text.name, number, [COMMENT.split(whole)[0].rstrip().expandtabs()])
        if is_version(row, row.words[0]):
            has_version = True
        elif row.words[0]:
            rows.append(row)
    walls = [index for index, row in enumerate(rows) if _is_whole_wall(row.words[0].strip())]
    # A plain rule under a title is no wall, where other walls have posts.
    walls = [index for index in walls if len(set(rows[index].words[0].strip())) > 1] or walls
    first, last = (walls[0], walls[-1]) if walls else (0, len(rows) - 1)
    for title in rows[:first] + rows[last + 1 :]:
        if _PART_OF_A_MAZE.match(title.words[0].strip()):
            raise title.error(
                "this row lies outside the maze. Its northern and southern walls must have no gap"
            )
        title._replace(words=title.words[0].split()).refuse_setting(
            "The maze is as it is drawn. Put // before a comment"
        )
    rows = rows[first : last + 1]
    indent = min(len(row.words[0]) - len(row.words[0].lstrip()) for row in rows)
    return [row._replace(words=[row.words[0][indent:]]) for row in rows], has_version


def _is_wall(row: Row, stretch: str) -> bool:
    """mms looks at the middle alone. Something beside an empty middle is a slip."""
    if stretch.strip() and stretch[len(stretch) // 2] == " ":
        raise row.error(f"{quoted(stretch)}, between two posts, is neither a wall nor a gap")
    return bool(stretch.strip())


def _read_cell(row: Row, layout: Layout, cell: Cell, inside: str) -> str:
    """Note what stands in a cell, and return its signs. What is no sign is a label."""
    plain, _, label = inside.partition(_QUOTE)
    if "|" in plain or "--" in plain:
        raise row.error(f"{quoted(inside)} has a wall inside a cell. Line it up with the posts")
    plain = plain.replace(" ", "").replace("s", START).replace("g", GOAL)
    signs = "".join(sign for sign in _SIGNS if sign in plain)
    if things := signs.replace(START, ""):
        layout.signs[cell] = things
    if label := "".join(letter for letter in plain if letter not in _SIGNS) + label.strip():
        layout.labels[cell] = label
    return signs


def _cell_text(layout: Layout, cell: Cell) -> str:
    label = layout.labels.get(cell, "")
    is_plain = label.isalnum() and not set(label.upper()) & set(_SIGNS)
    return layout.signs_at(cell) + (label if is_plain or not label else _QUOTE + label)
