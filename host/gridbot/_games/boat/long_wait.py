"""Make boat fields with a long wait, and a chosen earliest arrival.

Some radars have the goal as the north-east corner of their square. Each forbids an arrival at
the seconds when its tip is there, and together they forbid every second before the chosen one.
Their tips run east along the north shore as fast as the boat does, so a boat that waits on the
west shore can then follow the north shore between them.
"""

from collections.abc import Callable, Iterator, Sequence
from math import lcm

from gridbot._errors import InputError
from gridbot._games.arguments import whole_number
from gridbot._games.boat.model import Field
from gridbot._games.seeded_random import SeededRandom
from gridbot_core.limits import MAX_RADARS
from gridbot_core.rules.radar import SIZE, Radar

SHORE = SIZE - 1  # the last row and column of the statement's field
DIRECT = 2 * SHORE  # the arrival of a boat that never waits
LATEST_ARRIVAL = 1_000_000
LATEST_SEEDED = 20_000  # where the seed chooses the arrival
FEWEST_RADARS = 12  # where no count is asked for

Pick = Callable[[Sequence[int]], int]


def generate_long_wait(
    seed: int, *, arrival: int | None = None, radars: int | None = None
) -> Field:
    """A 40 x 40 field whose earliest arrival is at `arrival` s, the same for the same arguments.

    Without `arrival`, the seed chooses one of up to 20,000 s. Without `radars`, the field has
    as many as the wait needs, and at least 12.
    """
    random = SeededRandom("long wait", seed)
    pick = random.pick
    if arrival is None:
        arrival = pick(range(1000, LATEST_SEEDED + 1, 2))
    arrival = whole_number(arrival, "the arrival")
    if arrival not in range(DIRECT, LATEST_ARRIVAL + 1, 2):
        raise InputError(
            f"the arrival must be an even second from {DIRECT} to {LATEST_ARRIVAL:,}, not "
            f"{arrival}. A boat is never on the goal at an odd second."
        )
    chosen = list(_guards(arrival, pick))
    if radars is None:
        radars = max(len(chosen), FEWEST_RADARS)
    radars = whole_number(radars, "the count of radars")
    if not len(chosen) <= radars <= MAX_RADARS:
        raise InputError(
            f"an arrival at {arrival:,} s takes {len(chosen)} to {MAX_RADARS} radars, not {radars}."
        )
    while len(chosen) < radars:
        radar = _inland_radar(pick)
        if radar not in chosen:
            chosen.append(radar)
    return Field(random.shuffled(chosen))


def _guards(arrival: int, pick: Pick) -> Iterator[Radar]:
    """Radars that forbid every earlier arrival. Those still possible are `gap` seconds apart."""
    gap = 2
    while arrival - gap >= DIRECT:
        gaps = {r: lcm(gap, 8 * r) for r in range(1, SHORE // 2 + 1) if gap % (8 * r)}
        wider = min(gaps.values())
        r = pick([radius for radius in gaps if gaps[radius] == wider])
        on_goal = Radar(SHORE - r, SHORE - r, SHORE, SHORE)
        for second in range(arrival - gap, max(arrival - wider, DIRECT - 1), -gap):
            yield Radar(on_goal.x, on_goal.y, *on_goal.tip(-second))
        gap = wider


def _inland_radar(pick: Pick) -> Radar:
    """A radar whose square touches neither the west shore nor the north one."""
    r = pick(range(13))
    x, y = pick(range(r + 1, SHORE + 1 - r)), pick(range(r, SHORE - r))
    return Radar(x, y, *Radar(x, y, x, y + r).tip(pick(range(8 * r or 1))))
