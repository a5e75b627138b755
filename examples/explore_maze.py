"""Visit every cell of a maze, come back to the start, and print a map."""

# World: maze.world

import gridbot

STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
BACK = {"N": "S", "E": "W", "S": "N", "W": "E"}
FAR = 64  # no maze has so many cells from its start to its edge

visited = {(0, 0)}
is_open = {}  # for each side of a cell that the robot has tried
way_home = []


def side(x, y, direction):
    """A name for one side of a cell, which is the same from the cell beyond it."""
    east, north = STEPS[direction]
    return 2 * x + east, 2 * y + north


with gridbot.connect() as board:
    while True:
        x, y = board.position
        if max(abs(x), abs(y)) == FAR:
            raise SystemExit("This floor has no end. Put the robot in a maze.")
        untried = [way for way in "NESW" if side(x, y, way) not in is_open]
        if untried:
            way = untried[0]
            is_open[side(x, y, way)] = went = board.go(way)
            if went and board.position in visited:
                board.go(BACK[way])
            elif went:
                visited.add(board.position)
                way_home.append(BACK[way])
        elif way_home:
            board.go(way_home.pop())
        else:
            break

columns = range(min(x for x, y in visited), max(x for x, y in visited) + 1)
print("o" + "---o" * len(columns))
for y in range(max(y for x, y in visited), min(y for x, y in visited) - 1, -1):
    cells, posts = "|", "o"
    for x in columns:
        cells += " S " if (x, y) == (0, 0) else "   " if (x, y) in visited else " # "
        cells += " " if is_open.get(side(x, y, "E")) else "|"
        posts += "   o" if is_open.get(side(x, y, "S")) else "---o"
    print(cells)
    print(posts)
