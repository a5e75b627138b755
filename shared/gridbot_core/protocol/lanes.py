"""Where a robot has to drive so that its floor sensors see both a line and its crossings.

A sensor over the line cannot see a crossing. So one sensor follows an edge of the tape, and its
outer neighbour runs over bare floor, where it meets only the lines that cross.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.sensor_messages import LineCalibration

LEAST_GAP_MM = 9  # between those two sensors
LEAST_PAST_TAPE_MM = 8  # how far the sensors are past a crossing's tape when the axle is on it
_BEST_GAP_MM = 24
_CLEAR_MM = 12
LEAST_TAPES_IN_CELL = 4
_LEAST_RUN_UP_MM = 15  # from where they stand after a turn to the next crossing's tape


class Lane:
    """`side` is 1 for the tape's right edge, and -1 for its left. Sensors are given by number.

    Lengths are in micrometres.
    """

    def __init__(self, learnt: "LineCalibration", side: int, edge: int, outer: int) -> None:
        on_edge, outside = learnt.sensors[edge], learnt.sensors[outer]
        self.side, self.edge, self.outer = side, edge, outer
        self.ahead, self.outer_ahead = 1000 * on_edge.ahead_mm, 1000 * outside.ahead_mm
        self.gap = 1000 * side * (outside.right_mm - on_edge.right_mm)
        # How far the middle of the axle is to the right of the middle of the tape.
        self.offset = 500 * side * learnt.tape_mm - 1000 * on_edge.right_mm
        # The nearest sensor, if there is one, that cannot be over the same line as the outer one.
        inward = [
            (side * (outside.right_mm - sensor.right_mm), number)
            for number, sensor in enumerate(learnt.sensors)
        ]
        clear = [each for each in inward if each[0] >= learnt.tape_mm + _CLEAR_MM]
        self.far = min(clear)[1] if clear else None


def lanes(learnt: "LineCalibration") -> list[Lane]:
    """The best lane on each edge. There are none if no two sensors will do."""
    numbers = range(len(learnt.sensors))
    found = []
    for side in (-1, 1):
        every = [Lane(learnt, side, edge, outer) for edge in numbers for outer in numbers]
        able = [
            lane
            for lane in every
            if lane.gap >= 1000 * LEAST_GAP_MM
            and lane.outer_ahead >= 500 * learnt.tape_mm + 1000 * LEAST_PAST_TAPE_MM
        ]
        if able:
            found.append(min(able, key=_drawbacks))
    return found


def _drawbacks(lane: Lane) -> float:
    """With a narrow gap the outer sensor strays onto the line, and with a wide one off the grid."""
    return abs(lane.gap - 1000 * _BEST_GAP_MM) + abs(lane.offset) / 3


def smallest_cell_mm(learnt: "LineCalibration", usable: list[Lane]) -> int:
    """In a smaller cell the robot would stand too far aside, or come on a crossing too soon."""
    aside = max([abs(lane.offset) for lane in usable]) / 1000
    ahead = max([lane.outer_ahead for lane in usable]) / 1000
    run_up = aside + ahead + learnt.tape_mm / 2 + _LEAST_RUN_UP_MM
    return round(max(4 * aside, run_up, LEAST_TAPES_IN_CELL * learnt.tape_mm))
