"""Make mazes. As in a micromouse contest, the start is in the south-west and the goal central."""

from collections import defaultdict, deque
from collections.abc import Callable

from gridbot._errors import InputError
from gridbot._games.arguments import parts_of, whole_number
from gridbot._games.route import Cell
from gridbot._games.seeded_random import SeededRandom
from gridbot._games.world.layout import GOAL, MAX_SIDE, Edge, Layout, edge, posts_of
from gridbot._games.world.model import World, world_of
from gridbot._text.quoting import described
from gridbot_core.rules.grid import DIRECTIONS, moved

_LEAST_SIDE = 3  # so that the goal does not touch the outer wall
_CELLS_FOR_A_LOOP = 20
_LONGEST_ROOM = 5


def generate_world(seed: int, *, kind: str = "perfect", size: tuple[int, int] = (16, 16)) -> World:
    """A maze with a way to its goal, the same for the same seed.

    A "perfect" one has one way to each cell. In one with "loops", no wall follower finds the goal.
    "rooms" are open floors with doors between them.
    """
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"the kind of a world is perfect, loops or rooms, not {described(kind)}.")
    width, height = (
        whole_number(side, "each side of a maze", _LEAST_SIDE, MAX_SIDE)
        for side in parts_of(size, "the size", "width", "height")
    )
    layout = Layout(width, height)
    layout.signs = dict.fromkeys(layout.centre(), GOAL)
    KINDS[kind](layout, SeededRandom(f"world {kind}", seed))
    return world_of(layout)


def _perfect(layout: Layout, chance: SeededRandom) -> None:
    """Wall in every cell, and open the way of a random walk that backs out of dead ends."""
    for x in range(layout.width):
        for y in range(layout.height):
            layout.add_wall((x, y), "N")
            layout.add_wall((x, y), "E")
    way, seen = [layout.start], {layout.start}
    while way:
        ahead = {direction: moved(way[-1], direction) for direction in DIRECTIONS}
        if fresh := [d for d, cell in ahead.items() if layout.holds(cell) and cell not in seen]:
            direction = chance.pick(fresh)
            layout.thin_walls.remove(edge(way[-1], direction))
            seen.add(ahead[direction])
            way.append(ahead[direction])
        else:
            way.pop()


def _loops(layout: Layout, chance: SeededRandom) -> None:
    """A hand on the wall passes only cells with a corner on the walls that join the outer one."""
    _perfect(layout, chance)
    corners = {(x + dx, y + dy) for x, y in layout.centre() for dx in (0, 1) for dy in (0, 1)}
    while chain := _walls_to_the_outside(layout, corners):
        layout.thin_walls.remove(chance.pick(chain))
    loops = layout.width * layout.height // _CELLS_FOR_A_LOOP
    layout.thin_walls -= set(chance.shuffled(sorted(layout.thin_walls))[:loops])


def _walls_to_the_outside(layout: Layout, posts: set[Cell]) -> list[Edge]:
    """A chain of walls from one of the posts to the outer wall, or none."""
    joined = defaultdict(list)
    for wall in sorted(layout.thin_walls):
        first, second = posts_of(wall)
        joined[first].append((second, wall))
        joined[second].append((first, wall))
    chains: dict[Cell, list[Edge]] = {post: [] for post in sorted(posts)}
    queue = deque(chains)
    while queue:
        post = queue.popleft()
        if post[0] in (0, layout.width) or post[1] in (0, layout.height):
            return chains[post]
        for other, wall in joined[post]:
            if other not in chains:
                chains[other] = [*chains[post], wall]
                queue.append(other)
    return []


def _rooms(layout: Layout, chance: SeededRandom) -> None:
    """Split each large room across its longer side, by a wall with a door."""
    longest = min(_LONGEST_ROOM, max(layout.width, layout.height) - 1)
    rooms = [(range(layout.width), range(layout.height))]
    while rooms:
        xs, ys = rooms.pop()
        is_wide = len(xs) >= len(ys)
        along, across = (xs, ys) if is_wide else (ys, xs)
        if len(along) <= longest:
            continue
        cut = chance.pick(range(2, max(len(along) - 1, 3)))
        door = chance.pick(across)
        for place in across:
            if place != door:
                cell = (along[cut], place) if is_wide else (place, along[cut])
                layout.add_wall(cell, "W" if is_wide else "S")
        rooms += [(part, ys) if is_wide else (xs, part) for part in (along[:cut], along[cut:])]


KINDS: dict[str, Callable[[Layout, SeededRandom], None]] = {
    "perfect": _perfect,
    "loops": _loops,
    "rooms": _rooms,
}
