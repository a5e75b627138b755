"""The contact rule against the real roots of the equations of motion."""

from math import ceil, sqrt

import pytest

from gridbot._games.boat.planner import bits
from gridbot._games.boat.planner.bits import cut_edges
from gridbot_core.rules.boat import SECOND, wreck_on_step
from gridbot_core.rules.grid import STEP
from gridbot_core.rules.radar import SIZE, Radar, on_field

SLACK = 1e-9  # roots have small whole coefficients, so any near miss is far wider than this


def tip_path(r):
    """The tip's cells round (0, 0), walked clockwise from the north-west corner and back to it."""
    path = [(-r, r)]
    for dx, dy in ((1, 0), (0, -1), (-1, 0), (0, 1)):
        for _ in range(2 * r):
            path.append((path[-1][0] + dx, path[-1][1] + dy))
    return path if r else path * 2


def roots(a, b, c):
    if a:
        discriminant = b * b - 4 * a * c
        if discriminant < 0:
            return []
        return sorted((-b + sign * sqrt(discriminant)) / (2 * a) for sign in (-1, 1))
    if b:
        return [-c / b]
    return [] if c else [0, 1]  # in line throughout: with the tip, opposite it, or r is 0


def contacts(tip, next_tip, cells, dx, dy):
    """For each boat that the beam meets, the first instant. The radar is at (0, 0)."""
    (i, j), di, dj = tip, next_tip[0] - tip[0], next_tip[1] - tip[1]
    a = dx * dj - dy * di
    found = {}
    for x, y in cells:
        # The cross product of boat and tip, a s^2 + b s + c, is 0 when they are in line.
        b, c = x * dj - y * di + dx * j - dy * i, x * j - y * i
        for s in roots(a, b, c):
            boat_x, boat_y, tip_x, tip_y = x + dx * s, y + dy * s, i + di * s, j + dj * s
            between = boat_x * (tip_x - boat_x) + boat_y * (tip_y - boat_y) >= -SLACK
            if between and -SLACK <= s <= 1 + SLACK:
                found.setdefault((x, y), s)
    return found


def as_bits(cells):
    return sum(1 << bits.index(x, y) for x, y in cells if on_field(x, y))


@pytest.mark.parametrize(
    "r",
    [pytest.param(r, marks=pytest.mark.thorough) if 12 <= r <= 18 else r for r in range(SIZE // 2)],
)
def test_the_rule_and_the_planners_masks_agree_with_the_roots_everywhere(r):
    # The squares touch each shore in turn.
    cx, cy = (r, SIZE - 1 - r)[r % 2], (r, SIZE - 1 - r)[r // 2 % 2]
    path = tip_path(r)
    radar = Radar(cx, cy, cx + path[0][0], cy + path[0][1])
    # A mask holds the steps from cells of one colour. A twin, one second ahead, has the rest.
    masks = cut_edges(radar)
    twin_masks = cut_edges(Radar(cx, cy, cx + path[1][0], cy + path[1][1]))
    around = [(x, y) for x in range(-r - 2, r + 3) for y in range(-r - 2, r + 3)]
    even, odd = bits.EVEN_CELLS, bits.rectangle(SIZE, SIZE) ^ bits.EVEN_CELLS
    touches = radar.touches

    for second in range(radar.period):
        # A cross product has no root within the second if |c| > |a| + |b|, at most 2 r + 3.
        i, j = path[second]
        close = [(x, y) for x, y in around if abs(x * j - y * i) <= 2 * r + 3]
        for direction, (dx, dy) in STEP.items():
            expected = contacts(path[second], path[second + 1], close, dx, dy)
            touched = {(x, y) for x, y in around if touches(second, cx + x, cy + y, dx, dy)}
            assert touched == expected.keys(), (second, direction)

            for (x, y), instant in expected.items():
                step = second, cx + x, cy + y, dx, dy
                first = ceil(instant * SECOND - 1e-4)
                assert touches(*step, first, SECOND), step
                assert first == 0 or not touches(*step, first - 1, SECOND), step
                if r < 6:  # the bisection is the same for every radius
                    assert wreck_on_step([radar], second, step[1:3], direction).instant == first

            colour, other = (odd, even) if second % 2 else (even, odd)
            cut = bits.slide(colour, masks[second] & bits.all_edges((SIZE, SIZE)), direction)
            cut |= bits.slide(
                other, twin_masks[second - 1] & bits.all_edges((SIZE, SIZE)), direction
            )
            ends = ((cx + x + dx, cy + y + dy) for x, y in touched if on_field(cx + x, cy + y))
            assert cut == as_bits(ends), (second, direction)


@pytest.mark.parametrize("r", range(SIZE // 2))
def test_a_radar_starts_at_the_tip_it_is_given_and_goes_clockwise(r):
    path = [(20 + x, 19 + y) for x, y in tip_path(r)[:-1]]
    late = 1_862_340_480  # a whole number of every period
    for start, tip in enumerate(path):
        radar = Radar(20, 19, *tip)
        for second in (0, 1, r, 5 * r + 1):
            assert radar.tip(second) == radar.tip(late + second)
            assert radar.tip(second) == path[(start + second) % len(path)]


def test_the_first_of_two_beams_is_the_one_that_hits():
    sooner, later = Radar(10, 10, 10, 15), Radar(10, 13, 10, 13)
    for radars in ([sooner, later], [later, sooner]):
        wreck = wreck_on_step(radars, 0, (11, 13), "W")
        assert (wreck.outcome, wreck.radar, wreck.instant) == ("hit", sooner, 625_000)
