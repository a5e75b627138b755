"""Wrong boat solvers. Each takes radars, and returns the text of BOAT.SOL."""

from functools import cache, partial
from itertools import islice

from gridbot import Field, Radar, plan_boat
from gridbot._games.boat.planner.bits import START, advance
from gridbot._games.boat.planner.sweep import Timetable
from gridbot_core.rules.grid import OPPOSITE, STEP
from support.wrong.boat_contact import SIDES, WRONG_CONTACT, kinds, reach, slip, touches

NO_SOLUTION = "No solution\n"
LONGEST_PATH = 30  # seconds for which a case holds the boat to one path
HORIZON = 130  # of the depth-first search; enough for the cases that are not long waits


def search(
    radars,
    contact=touches,
    *,
    ways="NESW",
    turns_back=True,
    stands_still=False,
    lines=range(40),
    visit=lambda x, y, second: (x, y, second),
):
    """A depth-first search that heads for the goal. With no setting changed, it is right."""

    @cache
    def near(x, y):
        return [radar for radar in radars if reach(radar, x, y) <= radar.radius + 2]

    moves = [(way, *STEP[way]) for way in ways]
    if stands_still:
        moves.append(("", 0, 0))
    seen, stack = set(), [(0, 0, None, iter(moves))]
    while stack:
        x, y, heading, untried = stack[-1]
        second = len(stack) - 1
        if x == y == 39:
            return "".join(f"{way} {x} {y}\n" for x, y, way, _ in stack if way)
        for way, dx, dy in untried:
            key = visit(x + dx, y + dy, second + 1), turns_back or way
            if (
                key not in seen
                and x + dx in lines
                and y + dy in lines
                and second + 78 - x - y <= HORIZON
                and (turns_back or OPPOSITE[way] != heading)
                and not any(contact(radar, second, x, y, dx, dy) for radar in near(x, y))
            ):
                seen.add(key)
                stack.append((x + dx, y + dy, way, iter(moves)))
                break
        else:
            stack.pop()
    return NO_SOLUTION


def kinds_met(radars):
    """The kinds of step that could change a right search's answer."""
    met = set()

    def contact(radar, second, *step):
        if second < LONGEST_PATH:
            met.update(kinds(radar, second, *step))
        return touches(radar, second, *step)

    prefix = "misses" if search(radars, contact) == NO_SOLUTION else "fears"
    return {kind for kind in met if kind.startswith(prefix)}


def with_slip(kind, radars):
    return search(radars, partial(slip, kind))


def misreading(change, radars):
    return search(change(list(radars)))


def changed(radar, **values):
    twin = Radar(*radar.numbers())
    vars(twin).update(values)
    return twin


def shifted(seconds, chosen, radars):
    return [changed(r, phase=r.phase + seconds) if chosen(r) else r for r in radars]


def starts_on(side, corner, radar):
    number, along = divmod(radar.phase, 2 * radar.radius or 1)
    return radar.radius > 0 and SIDES[number] == side and (along == 0) == corner


def mirrored_on(side, radars):
    """Counts the tip's place from the wrong end of one side."""
    return [
        changed(r, phase=(4 * SIDES.index(side) + 2) * r.radius - r.phase)
        if starts_on(side, False, r)
        else r
        for r in radars
    ]


def anticlockwise(radar, second, x, y, dx, dy):
    mirror = changed(radar, phase=2 * radar.radius - radar.phase)
    return touches(mirror, second, 2 * radar.x - x, y, -dx, dy)


def one_for_each(key, radars):
    return list({key(radar): radar for radar in radars}.values())


MISREADINGS = {
    "skips the first radar": lambda radars: radars[1:],
    "skips the last radar": lambda radars: radars[:-1],
    "has room for 49 radars": lambda radars: radars[:49],
    "has room for 32 radars": lambda radars: radars[:32],
    "drops radars of radius 0": lambda radars: [r for r in radars if r.radius],
    "drops radars of radius 19": lambda radars: [r for r in radars if r.radius < 19],
    "keeps a cell's last radar": partial(one_for_each, lambda r: (r.x, r.y)),
    "keeps a cell's first radar": lambda rs: one_for_each(lambda r: (r.x, r.y), rs[::-1]),
    "keeps one radar of each square": partial(one_for_each, lambda r: (r.x, r.y, r.radius)),
    "takes radius 0 for 1": lambda rs: [
        r if r.radius else changed(r, radius=1, period=8) for r in rs
    ],
    "swaps x and y": lambda radars: [Radar(r.y, r.x, *r.tip(0)[::-1]) for r in radars],
    "counts columns from the right": lambda radars: [
        Radar(39 - r.x, r.y, 39 - r.tip(0)[0], r.tip(0)[1]) for r in radars
    ],
    "starts every beam at a corner": lambda radars: [changed(r, phase=0) for r in radars],
    **{f"is {by} s out": partial(shifted, by, lambda _: True) for by in (-1, 1)},
    **{f"counts the {side} side backward": partial(mirrored_on, side) for side in SIDES},
    **{
        f"is {by} s out for a tip on the {side} {'corner' if corner else 'side'}": partial(
            shifted, by, partial(starts_on, side, corner)
        )
        for by in (-1, 1)
        for side in SIDES
        for corner in (False, True)
    },
}
SHORT_SIGHTED = {
    **{name: partial(search, contact=rule) for name, rule in WRONG_CONTACT.items()},
    **{name: partial(misreading, change) for name, change in MISREADINGS.items()},
    **{f"goes only {ways}": partial(search, ways=ways) for ways in ("NE", "NES", "NEW")},
    "turns the beams anticlockwise": partial(search, contact=anticlockwise),
    "never turns back": partial(search, turns_back=False),
    "stands still": partial(search, stands_still=True),
    "sails off the south or west": partial(search, lines=range(-1, 40)),
    "sails off the north or east": partial(search, lines=range(41)),
    "visits each cell once": partial(search, visit=lambda x, y, second: (x, y)),
    "never comes back to the start": partial(
        search,
        contact=lambda r, t, x, y, dx, dy: x + dx == y + dy == 0 or touches(r, t, x, y, dx, dy),
    ),
}


def sweep(radars, *, horizon=20_000, period=None, patience=None):
    """A search by bit masks, which may give up too soon. Only a route's existence is its own."""
    cells, seen, ever, last_news = START, {}, 0, 0
    timetable = Timetable.of(radars)
    for second, edges in enumerate(islice(timetable.starting(0), horizon), 1):
        cells = advance(cells, edges)
        if period:
            cells &= ~seen.get(second % period, 0)
            seen[second % period] = seen.get(second % period, 0) | cells
        if cells & ~ever:
            ever, last_news = ever | cells, second
        if cells & timetable.goal:
            return str(plan_boat(Field(radars)))
        if not cells or (patience and second - last_news > patience):
            break
    return NO_SOLUTION


IMPATIENT = {
    **{
        f"gives up at {seconds} s": partial(sweep, horizon=seconds)
        for seconds in (78, 255, 1600, 5000, 10_000, 15_000, 16_384, 19_000)
    },
    **{
        f"believes that the beams repeat in {seconds} s": partial(sweep, period=seconds)
        for seconds in (8, 152, 840, 6720, 10_080)
    },
    **{
        f"gives up after {seconds} s with no new cell": partial(sweep, patience=seconds)
        for seconds in (152, 1600, 10_000)
    },
}
