"""Programs for mazes, right and wrong: gridbot scripts, and programs for mms."""

ASK = """\
def ask(command):
    print(command, flush=True)
    return input()
"""

# It colours and numbers the cells that it visits, and never ends.
MMS_SEARCH = (
    ASK
    + """
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
seen = set()

def search(x, y, heading):
    seen.add((x, y))
    print("setColor", x, y, "y")
    print("setText", x, y, len(seen))
    for way in range(heading, heading + 4):
        dx, dy = STEPS[way % 4]
        if ask("wallFront") == "true":
            print("setWall", x, y, "nesw"[way % 4])
        elif (x + dx, y + dy) not in seen:
            ask("moveForward")
            search(x + dx, y + dy, way)
            for command in "turnLeft", "turnLeft", "moveForward", "turnLeft", "turnLeft":
                ask(command)
        ask("turnRight")
    print("setColor", x, y, "B")

search(0, 0, 0)
"""
)

LEFT_HAND = """\
import gridbot
with gridbot.connect() as board:
    while not board.at_goal():
        for way in {"N": "WNES", "E": "NESW", "S": "ESWN", "W": "SWNE"}[board.heading]:
            if board.go(way):
                break
"""

# A search that remembers only its present path, and so tries every path.
FORGETFUL = """\
import gridbot
STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
BACK = {"N": "S", "E": "W", "S": "N", "W": "E"}

def search(board, path):
    x, y = board.position
    for way, (dx, dy) in STEPS.items():
        if not board.at_goal() and (x + dx, y + dy) not in path and board.go(way):
            search(board, path | {(x, y)})
            if not board.at_goal():
                board.go(BACK[way])

with gridbot.connect() as board:
    search(board, set())
"""

HARD_CODED = """\
import gridbot
with gridbot.connect() as board:
    board.go("N", 7)
    board.go("E", 7)
"""
