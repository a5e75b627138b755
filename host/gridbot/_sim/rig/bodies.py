"""The robots that two motors move over the floor. Lengths are in millimetres.

A body is a disc round the middle of its axle, as wide as its turning circle, so it covers the
real robot at any heading.
"""

from math import cos, exp, sin

from .world import Disc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .flaws import Flaws
    from .motors import Motor
    from .world import World

NOSE_MM = 30  # the radius of a wheeled robot whose profile gives no size
_LIFT_MM, _LIFT_S = 40, 0.08  # a hand's lift, and the time after which it is fastest


class Body(Disc):
    """With no motors, it stays where it is unless it is pushed."""

    faces_forward = False

    def __init__(self, motors: "list[Motor]", world: "World") -> None:
        super().__init__(world)
        self.motors = motors
        self.start = (0.0, 0.0)
        self.heading = 0.0
        self.lifted = False  # its wheels turn in the air
        self.held = False  # its wheels skid
        self.pushed = (0.0, 0.0, 0.0)  # by a hand: mm/s east and north, and radians a second
        self.velocity = (0.0, 0.0, 0.0, 0.0)  # mm/s east, north and up, and radians a second

    @property
    def nose_mm(self) -> float:
        """How far ahead of the axle its bumper and its sonar are."""
        return self.radius_mm

    def put_at_start(self) -> None:
        self.x, self.y = self.start
        self.heading = 0.0

    def nose(self) -> tuple[float, float]:
        return self.x + self.nose_mm * sin(self.heading), self.y + self.nose_mm * cos(self.heading)

    def move(self, seconds: float) -> None:
        pass

    def turn_rate(self, ago_s: float) -> float:
        """In radians a second, clockwise, a moment ago."""
        return 0.0


class GantryBody(Body):
    def __init__(self, motors: "list[Motor]", world: "World", flaws: "Flaws") -> None:
        super().__init__(motors, world)
        self._sizes = flaws.sizes

    def move(self, seconds: float) -> None:
        x, y = self.motors
        self.shift(x.travel_mm(seconds) * self._sizes[0], y.travel_mm(seconds) * self._sizes[1])


class WheeledBody(Body):
    faces_forward = True

    def __init__(self, motors: "list[Motor]", world: "World", flaws: "Flaws", track: float) -> None:
        super().__init__(motors, world)
        self.radius_mm = NOSE_MM
        self._flaws, self._track = flaws, track * flaws.track
        self._grip = [1.0, 1.0]
        self._patch_mm = 0.0  # until the floor changes
        self._turn_rate = self._turn_accel = 0.0
        self._heights = [0.0, 0.0]  # that the hand heads for, and the body's own

    def move(self, seconds: float) -> None:
        x, y, heading, heights = self.x, self.y, self.heading, self._heights
        height, (east, north, rate) = heights[1], self.pushed
        rate += self._roll(seconds)
        self._turn_rate, self._turn_accel = rate, (rate - self._turn_rate) / seconds if rate else 0
        if self.pushed != (0, 0, 0):
            self.shift(east * seconds, north * seconds)
            self.heading += self.pushed[2] * seconds
        if self.lifted or height:
            share = 1 - exp(-seconds / _LIFT_S)
            heights[0] += share * (_LIFT_MM * self.lifted - heights[0])
            heights[1] += share * (heights[0] - height)
        moved = (self.x - x, self.y - y, heights[1] - height, self.heading - heading)
        self.velocity = (
            moved[0] / seconds,
            moved[1] / seconds,
            moved[2] / seconds,
            moved[3] / seconds,
        )

    def _roll(self, seconds: float) -> float:
        """Go where the wheels take it, and return the rate at which they then turn it."""
        left_motor, right_motor = self.motors
        left, right = left_motor.travel_mm(seconds), right_motor.travel_mm(seconds)
        if self.lifted or self.held or not (left or right):
            left_motor.load = right_motor.load = self._flaws.skid_duty * self.held
            return 0.0
        flaws = self._flaws
        if flaws.slip:
            # Every 10 mm, each wheel meets a patch of floor with its own slip.
            self._patch_mm -= max(abs(left), abs(right))
            while self._patch_mm < 0:
                self._patch_mm += 10
                self._grip = [1 - 2 * flaws.slip * flaws.random() for _ in range(2)]
        left_share, right_share = flaws.sizes[0] * self._grip[0], flaws.sizes[1] * self._grip[1]
        left, right = left * left_share, right * right_share
        turn = (left - right) / self._track
        course, forward = self.heading + turn / 2, (left + right) / 2
        x, y = self.x, self.y
        self.shift(forward * sin(course), forward * cos(course))
        stuck = abs(self.x - x) + abs(self.y - y) < abs(forward) / 2
        left_motor.load = right_motor.load = flaws.skid_duty * stuck
        self.heading += turn
        return (left_motor.speed * left_share - right_motor.speed * right_share) / self._track

    def turn_rate(self, ago_s: float) -> float:
        return self._turn_rate - self._turn_accel * ago_s
