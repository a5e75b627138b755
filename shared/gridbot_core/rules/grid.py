"""Cells and compass directions: x grows east, y grows north."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Cell = tuple[int, int]

# Clockwise. MicroPython's dicts keep no order, so loop over this and not over STEP.
DIRECTIONS = ("N", "E", "S", "W")
STEP = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}

WHOLE_STEP = 1_000_000  # an instant within a step is given in millionths


def moved(cell: "Cell", direction: str, cells: int = 1) -> "Cell":
    dx, dy = STEP[direction]
    return cell[0] + dx * cells, cell[1] + dy * cells


def within_travel(cell: "Cell", cell_mm: int, travel_mm: "Sequence[int]") -> bool:
    """`travel_mm` is the room north, east, south and west of the start, or empty for no limit."""
    x, y = cell
    return all(cells * cell_mm <= mm for cells, mm in zip((y, x, -y, -x), travel_mm))


def direction_named(name: object) -> str:
    """N, E, S or W, or nothing. Either case is taken, and so is O for east."""
    letter = str(name).upper().replace("O", "E")
    return letter if letter in STEP else ""
