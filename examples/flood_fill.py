"""Find the goal as a micromouse does: number the cells by their distance, and drive downhill."""

# World: loops.world

import gridbot

STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
BACK = {"N": "S", "E": "W", "S": "N", "W": "E"}

centre = {(7, 7), (7, 8), (8, 7), (8, 8)}  # where a contest's maze has its goal
visited = {(0, 0)}
walls = set()  # each as a cell and a direction


def beyond(cell, way):
    return cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]


def flood(targets, robot):
    """The distances to the nearest target, if there are no more walls than the robot has met."""
    xs, ys = {x for x, y in visited | targets}, {y for x, y in visited | targets}
    west, east, south, north = min(xs) - 1, max(xs) + 1, min(ys) - 1, max(ys) + 1
    queue = sorted(targets)
    distances = dict.fromkeys(queue, 0)
    while queue and robot not in distances:
        cell = queue.pop(0)
        for way in "NESW":
            x, y = ahead = beyond(cell, way)
            is_near = west <= x <= east and south <= y <= north
            if is_near and ahead not in distances and (cell, way) not in walls:
                distances[ahead] = distances[cell] + 1
                queue.append(ahead)
    return distances


def drive_downhill(board, distances):
    """Until the robot is on a target or the goal, or meets a wall that it did not know."""
    while distances[board.position] and not board.at_goal():
        here = board.position
        ways = [way for way in "NESW" if (here, way) not in walls]
        way = next(w for w in ways if distances.get(beyond(here, w)) == distances[here] - 1)
        if not board.go(way):
            walls.update([(here, way), (beyond(here, way), BACK[way])])
            return
        visited.add(board.position)


with gridbot.connect() as board:
    while not board.at_goal():
        # If the goal is not in the centre, it may be on any cell that the robot has not seen.
        centre -= visited
        targets = centre or {beyond(cell, way) for cell in visited for way in "NESW"} - visited
        distances = flood(targets, board.position)
        if board.position in distances:
            drive_downhill(board, distances)
        elif centre:
            centre.clear()
        else:
            raise SystemExit("No way leads to a goal.")
    print("The goal is at", board.position)
