"""A radar's sweeping beam, and exactly when it touches a moving boat."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.rules.grid import Cell

    Size = tuple[int, int]  # a field's width and height, in cells

SIZE = 40  # cells along each side of the statement's field, which is also the largest
FULL_SIZE = (SIZE, SIZE)
MIN_SIZE = 2


def on_field(x: int, y: int, size: "Size" = FULL_SIZE) -> bool:
    return 0 <= x < size[0] and 0 <= y < size[1]


def check_size(size: "Size") -> None:
    width, height = size
    if not (MIN_SIZE <= width <= SIZE and MIN_SIZE <= height <= SIZE):
        raise ValueError(f"a field's sides are {MIN_SIZE} to {SIZE} cells, not {width} x {height}")


def check_square(x: int, y: int, r: int, size: "Size") -> None:
    """A radar's whole square must lie on the field."""
    if on_field(x - r, y - r, size) and on_field(x + r, y + r, size):
        return
    cells = f"0 0 to {size[0] - 1} {size[1] - 1}"
    if on_field(x, y, size):
        raise ValueError(f"the square of radius {r} round {x} {y} leaves the field ({cells})")
    raise ValueError(f"the radar at {x} {y} is outside the field ({cells})")


def _whole(number: int) -> int:
    """A script may pass anything to Radar."""
    try:
        if number == int(number):
            return int(number)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"a radar is four whole numbers, and {number!r} is not one")


class Radar:
    """A radar at (x, y) whose beam ends at (tip_x, tip_y) at time 0.

    The tip runs clockwise round a square, one cell a second. `phase` is how far along it
    is at time 0, counted from the north-west corner.
    """

    def __init__(self, x: int, y: int, tip_x: int, tip_y: int) -> None:
        x, y = _whole(x), _whole(y)
        east, north = _whole(tip_x) - x, _whole(tip_y) - y
        r = max(abs(east), abs(north))
        check_square(x, y, r, FULL_SIZE)
        self.x = x
        self.y = y
        self.radius = r
        self.period = 8 * r if r else 1  # a radar of radius 0 is a fixed obstacle
        if north == r:
            self.phase = r + east
        elif east == r:
            self.phase = 3 * r - north
        elif north == -r:
            self.phase = 5 * r - east
        else:
            self.phase = 7 * r + north

    def __repr__(self) -> str:
        return "Radar" + repr(self.numbers())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Radar) and self.numbers() == other.numbers()

    def __hash__(self) -> int:
        return hash(self.numbers())

    def numbers(self) -> tuple[int, int, int, int]:
        """X, Y, I and J, as a field file gives them."""
        tip_x, tip_y = self.tip(0)
        return self.x, self.y, tip_x, tip_y

    def tip(self, second: int) -> "Cell":
        r = self.radius
        side, along = divmod((self.phase + second) % self.period, 2 * r or 1)
        along -= r
        east, north = ((along, r), (r, -along), (-along, -r), (-r, along))[side]
        return self.x + east, self.y + north

    def touches(
        self, second: int, x: int, y: int, dx: int, dy: int, part: int = 1, whole: int = 1
    ) -> bool:
        """Does the beam touch a boat that leaves (x, y) at `second`, moving by (dx, dy)?

        Looks at the first part/whole of that one-second step, both ends included.
        """
        r = self.radius
        x -= self.x
        y -= self.y
        if not (-r - 1 <= x <= r + 1 and -r - 1 <= y <= r + 1):
            return False
        if r == 0:
            return x == y == 0 or (part == whole and x + dx == y + dy == 0)

        # Turn the picture until the tip runs east along the top side, from (tip, r).
        # It goes by pairs, since on a board four values at once would leave garbage.
        along = (self.phase + second) % self.period
        if along >= 4 * r:
            x, y = -x, -y
            dx, dy = -dx, -dy
            along -= 4 * r
        if along >= 2 * r:
            x, y = -y, x
            dx, dy = -dy, dx
            along -= 2 * r
        tip = along - r

        # The boat is on the beam when 0 <= y <= r and the cross product y * tip - x * r is 0.
        # In time that product is linear, or quadratic with whole coefficients and a leading
        # 1 or -1. Neither has two roots or a double root strictly inside one second, so its
        # signs at the two ends tell all.
        before = y * tip - x * r
        if abs(before) > 2 * r + 1:  # more than it can change in a second
            return False
        end_y = y * whole + dy * part
        starts_level = 0 <= y <= r
        ends_level = 0 <= end_y <= r * whole
        after = end_y * (tip * whole + part) - (x * whole + dx * part) * r * whole
        if (starts_level and before == 0) or (ends_level and after == 0):
            return True
        return starts_level and ends_level and (before < 0) != (after < 0)
