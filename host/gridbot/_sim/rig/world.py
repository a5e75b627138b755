"""What stands on the floor: boxes, and the robots' round bodies. Lengths are in millimetres."""

from math import cos, sin, sqrt

from .floor import Floor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .flaws import Flaws
    from .floor import Area

    # The gap to a thing, the way to it as east and north, and the robot that it is, if any.
    Contact = tuple[float, float, float, "Disc | None"]

_FAR = 1e9
_TOUCHING_MM = 1e-6


class Disc:
    """The floor that a robot takes up."""

    def __init__(self, world: "World") -> None:
        self.world = world
        self.x = self.y = self.radius_mm = 0.0
        world.bodies.append(self)

    def shift(self, east: float, north: float, pushes: bool = True) -> None:
        """Move, and slide along whatever is in the way.

        The wheels skid against a box, so the robot loses its place. Another robot is as heavy,
        so it is pushed half of the way, and its encoders know nothing of that.
        """
        self.x += east
        self.y += north
        if not (self.world.crowded and (east or north)):
            return
        if pushes and len(self.world.bodies) > 1:
            for gap, to_east, to_north, other in self.world.contacts(self, 0):
                push = min(-gap, east * to_east + north * to_north) / 2
                if other and push > 0:
                    other.shift(push * to_east, push * to_north, False)
        for gap, to_east, to_north, _ in self.world.contacts(self, _TOUCHING_MM):
            if not (to_east or to_north):  # its very centre has come into a box
                self.x -= east
                self.y -= north
                return
            back = max(0, min(-gap, east * to_east + north * to_north))
            self.x -= back * to_east
            self.y -= back * to_north
            east, north = east - back * to_east, north - back * to_north


class World:
    def __init__(self, flaws: "Flaws") -> None:
        self.floor = Floor(flaws)
        self.boxes: list[Area] = []  # which nothing can move
        self.bodies: list[Disc] = []
        self.mines: list[tuple[float, float]] = []
        self.mine_mm = 4.0  # a mine input answers so far from a mine, each way

    @property
    def crowded(self) -> bool:
        """Is there anything for a robot to run into?"""
        return bool(self.boxes) or len(self.bodies) > 1

    def contacts(self, body: "Disc", within: float) -> "list[Contact]":
        """All that is nearer to a body's rim than `within`. An overlap is a negative gap."""
        x, y, reach = body.x, body.y, body.radius_mm + within
        found: list[Contact] = []
        for west, south, east, north in self.boxes:
            if west - reach < x < east + reach and south - reach < y < north + reach:
                dx, dy = min(max(x, west), east) - x, min(max(y, south), north) - y
                found.append(_contact(dx, dy, body.radius_mm, None))
        for other in self.bodies:
            if other is not body:
                radii = body.radius_mm + other.radius_mm
                found.append(_contact(other.x - x, other.y - y, radii, other))
        return [contact for contact in found if contact[0] < within]

    def first_hit(self, x: float, y: float, heading: float, seer: "Disc") -> tuple[float, float]:
        """Along one ray: how far the first box or robot is, and the cosine of its slant."""
        east, north = sin(heading) or 1e-12, cos(heading) or 1e-12
        nearest, square = _FAR, 0.0
        for left, bottom, right, top in self.boxes:
            # Where the ray comes between its two sides, and between its two ends.
            by_x = ((left if east > 0 else right) - x) / east
            by_y = ((bottom if north > 0 else top) - y) / north
            enter = max(by_x, by_y, 0.0)
            if (
                enter < nearest
                and enter <= ((right if east > 0 else left) - x) / east
                and enter <= ((top if north > 0 else bottom) - y) / north
            ):
                nearest, square = enter, abs(east if by_x > by_y else north)
        for body in self.bodies:
            along = (body.x - x) * east + (body.y - y) * north
            aside = (body.x - x) * north - (body.y - y) * east
            if body is not seer and along > 0 and abs(aside) < body.radius_mm:
                depth = sqrt(body.radius_mm**2 - aside**2)
                if along - depth < nearest:
                    nearest, square = along - depth, depth / body.radius_mm
        return nearest, square


def _contact(east: float, north: float, radii: float, other: "Disc | None") -> "Contact":
    distance = sqrt(east * east + north * north)
    return distance - radii, east / (distance or 1), north / (distance or 1), other
