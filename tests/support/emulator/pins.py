"""Reading steps off the edges that were recorded at the pins. A step is (time, 1 or -1)."""

from itertools import groupby

_HALF_STEPS = ("1000", "1100", "0100", "0110", "0010", "0011", "0001", "1001")
_SAME_MOMENT_MS = 0.2  # for coils that are switched off one after the other


def pulse_steps(edges, axis):
    """The steps of a step/dir driver, whose DIR was low when the recording began."""
    steps, way = [], -1
    for time, pin, level in edges:
        if pin == axis["dir"]:
            way = 1 if level else -1
        elif pin == axis["step"] and level:
            steps.append((time, way))
    return steps


def coil_steps(edges, pins):
    """The half steps of a unipolar motor, whose coils were off when the recording began."""
    levels, patterns = ["0"] * 4, []
    for time, changes in groupby((edge for edge in edges if edge[1] in pins), lambda edge: edge[0]):
        for _, pin, level in changes:
            levels[pins.index(pin)] = str(level)
        if patterns and time - patterns[-1][0] < _SAME_MOMENT_MS:
            patterns.pop()  # it was gone before the rotor could follow
        patterns.append((time, "".join(levels)))
    steps, place = [], None
    for time, pattern in patterns:
        if pattern == "0000":
            continue
        before, place = place, _HALF_STEPS.index(pattern)
        if before is not None and place != before:
            way = {1: 1, 7: -1}.get((place - before) % 8)
            assert way, f"the coils jumped to {pattern} at {time} ms"
            steps.append((time, way))
    return steps
