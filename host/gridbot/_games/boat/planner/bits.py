"""Sets of cells and sets of edges, each held in one integer, and the edges that a beam cuts.

The cell (x, y) is bit 40 y + x. An edge joins two neighbours, and has the bit of its east end
or, VERTICAL bits higher, of its north end. It needs no direction: the boat changes colour on a
checkerboard every second, so in a given second it can take an edge one way only.

A smaller field is the south-west part of the same 40 x 40 bits, with no edge that leads out.
"""

from functools import cache
from itertools import pairwise

from gridbot_core.rules import boat
from gridbot_core.rules.grid import DIRECTIONS, STEP
from gridbot_core.rules.radar import SIZE, Radar

Cells = int
Edges = int
Snapshot = tuple[Cells, Cells, Cells]  # the cells behind a beam, on it, and ahead of it

VERTICAL = SIZE * (SIZE + 1)  # with a spare row, so that no shift carries from one kind to the next


def index(x: int, y: int) -> int:
    return y * SIZE + x


def rectangle(width: int, height: int) -> Cells:
    """A block of cells in the south-west corner."""
    return sum(((1 << width) - 1) << index(0, y) for y in range(height))


def goal_of(size: tuple[int, int]) -> Cells:
    """The goal is the highest bit on its field, so `cells >= goal` tests for it."""
    return 1 << index(*boat.goal(size))


@cache
def all_edges(size: tuple[int, int]) -> Edges:
    width, height = size
    horizontal = rectangle(width - 1, height) << index(1, 0)
    vertical = rectangle(width, height - 1) << index(0, 1)
    return horizontal | (vertical << VERTICAL)


def edges_at(cells: Cells) -> Edges:
    """The edges with an end in `cells`."""
    horizontal, vertical = cells | (cells << 1), cells | (cells << SIZE)
    return horizontal | (vertical << VERTICAL)


def edges_between(some: Cells, others: Cells) -> Edges:
    """The edges with one end in each set."""
    horizontal = (some & (others << 1)) | (others & (some << 1))
    vertical = (some & (others << SIZE)) | (others & (some << SIZE))
    return horizontal | (vertical << VERTICAL)


def advance(cells: Cells, edges: Edges) -> Cells:
    """The cells one step from `cells` along `edges`, forward or backward in time alike."""
    vertical = edges >> VERTICAL
    return (
        ((cells << 1) & edges)  # east
        | ((cells & edges) >> 1)  # west
        | ((cells << SIZE) & vertical)  # north
        | ((cells & vertical) >> SIZE)  # south
    )


def slide(cells: Cells, edges: Edges, direction: str) -> Cells:
    """The part of `advance` that goes in one direction."""
    if direction == "E":
        return (cells << 1) & edges
    if direction == "W":
        return (cells & edges) >> 1
    if direction == "N":
        return (cells << SIZE) & (edges >> VERTICAL)
    return (cells & (edges >> VERTICAL)) >> SIZE


START: Cells = 1 << index(*boat.START)
EVEN_CELLS: Cells = sum(int("01" * (SIZE // 2), 2) << index(y % 2, y) for y in range(SIZE))


def cut_edges(radar: Radar) -> list[Edges]:
    """What the radar cuts in each second of one period, from time 0.

    This is `Radar.touches` for all cells at once, and a test holds the two equal on every radius,
    phase, cell and direction: a step is cut if either end is on the beam, or its ends are on
    opposite sides of it.
    """
    r = radar.radius
    if r == 0:
        return [edges_at(1 << index(radar.x, radar.y))]
    turn = _turn(r, (radar.x + radar.y + radar.phase) % 2)
    corner = index(radar.x - r, radar.y - r)
    return [edges << corner for edges in turn[radar.phase :] + turn[: radar.phase]]


@cache
def _turn(r: int, colour: int) -> list[Edges]:
    """What a radar at (r, r) cuts at each phase, if at phase 0 the boat is on `colour`."""
    leaving = ~EVEN_CELLS if colour else EVEN_CELLS
    turn = []
    for side in DIRECTIONS:
        for before, after in pairwise(_snapshots(r, side)):
            # The cells that the boat leaves see the beam now; the others, a second later.
            behind, on, ahead = (
                (now & leaving) | (later & ~leaving)
                for now, later in zip(before, after, strict=True)
            )
            turn.append(edges_at(on) | edges_between(behind, ahead))
            leaving = ~leaving
    return turn


@cache
def _snapshots(r: int, side: str) -> list[Snapshot]:
    """The half of the square toward `side`, at each whole second as the tip runs along it."""
    out_x, out_y = STEP[side]
    outward, onward = index(out_x, out_y), index(out_y, -out_x)
    centre = index(r, r)
    on = [1 << centre] * (2 * r + 1)
    passed = [0] * (2 * r + 2)  # the cells that fall behind just before each second
    half = 1 << centre
    for y in range(r + 1):
        for x in range(-r, r + 1):
            cell = 1 << (centre + y * outward + x * onward)
            half |= cell
            if x < -y:
                passed[0] |= cell
            elif x <= y and y:
                # The beam is on (x, y) when its tip is at x r / y.
                tip, fraction = divmod(x * r, y)
                passed[tip + r + 1] |= cell
                if not fraction:
                    on[tip + r] |= cell
    snapshots = []
    behind = 0
    for second, beam in enumerate(on):
        behind |= passed[second]
        snapshots.append((behind, beam, half ^ behind ^ beam))
    return snapshots
