"""The built-in suites reject every wrong solver of a large family, and accept right ones."""

from functools import cache, partial
from itertools import permutations, product

import pytest

from gridbot import boat_suite, check_sapper, chips_suite, sapper_suite
from gridbot._games.verdicts import RejectedError
from gridbot._text.reader import Text
from gridbot_core.rules.sapper import READINGS
from support.wrong import boat, chips, sapper
from support.wrong.find_boat_cases import caught_by

BOAT = boat_suite().cases
# The depth-first solvers do not look far enough for a long wait. The quickest cases come first.
SHORT = sorted(
    (case for case in BOAT if case.earliest <= boat.HORIZON),
    key=lambda case: (not case.name.startswith(("shut", "narrow")), len(case.field.radars)),
)


def boat_fault(solver, case):
    try:
        case.check(Text("BOAT.SOL", solver(case.field.radars)))
    except RejectedError as rejected:
        return str(rejected)
    return None


@cache
def right_search_passes(case):
    return boat_fault(boat.search, case) is None


def test_the_cases_keep_to_the_statements():
    for cases in (BOAT, sapper_suite().cases, chips_suite().cases):
        assert len({case.name for case in cases}) == len(set(map(str, cases))) == len(cases)
    assert all(1 <= len(case.field.radars) <= 50 for case in BOAT)
    assert 19_000 < max(case.earliest for case in BOAT) <= 20_000


def test_every_wrong_rule_of_the_boat_is_rejected():
    accepted = []
    for name, solver in boat.SHORT_SIGHTED.items():
        failed = next((case for case in SHORT if boat_fault(solver, case)), None)
        if failed is None:
            accepted.append(name)
        else:
            assert right_search_passes(failed), name
    assert accepted == []


def test_a_slip_in_one_kind_of_contact_is_rejected():
    """Each of these solvers is wrong about whether there is a route at all."""
    caught = set()
    for case in SHORT:
        if case.name.startswith(("shut", "narrow")):
            assert right_search_passes(case)
            caught |= caught_by(case.field.radars, caught, named=False)
    assert len(caught) >= 500
    for side, corner in product(("north", "east", "south", "west"), ("", " corner", " middle")):
        for how in ("met at the rim", "met at the inside", "met at the centre", "crossed at the"):
            kinds = [kind for kind in caught if kind.startswith(f"misses a beam {how}")]
            assert any(kind.endswith(f"tip at first {side}{corner}") for kind in kinds)


def test_every_search_that_gives_up_is_rejected():
    waits = [case for case in reversed(BOAT) if case.name.startswith("wait-")]
    for name, solver in boat.IMPATIENT.items():
        assert any(boat_fault(solver, case) for case in waits), name
    assert boat_fault(boat.sweep, waits[0]) is None


@pytest.mark.parametrize("judged", READINGS)
def test_every_wrong_sapper_is_rejected_under_each_reading(judged):
    """A solver that fails under both readings fails `--trail either` too."""
    programs = sorted((case.program for case in sapper_suite(trail=judged).cases), key=_cells)

    @cache
    def is_right(number, answer):
        return check_sapper(programs[number], Text("output.txt", answer), trail=judged).valid

    def passes(solver, reading):
        return all(is_right(at, solver(program, reading)) for at, program in enumerate(programs))

    assert [reading for reading in READINGS if passes(sapper.solve, reading)] == [judged]
    assert [(n, r) for n, r in product(sapper.WRONG, READINGS) if passes(sapper.WRONG[n], r)] == []


def _cells(program):
    return sum(cells for _, cells in program)


def test_the_smallest_boards_of_chips_are_tried_whole():
    sizes = [case.n for case in chips_suite().cases]
    assert (sizes.count(2), sizes.count(3)) == (4 * 3, 9 * 8)


def test_every_wrong_chips_player_is_rejected_on_a_large_board():
    """So it does not help a player to treat the small boards apart."""
    large = [(case.n, case.chips) for case in chips_suite().cases if case.n >= 49]
    every = [(5, cells) for cells in permutations(product(range(1, 6), repeat=2), 2)]

    def passes(player, games):
        return all(chips.wins(player, *game) for game in games)

    assert all(passes(player, every + large) for player in chips.RIGHT)
    wrong = {name: player for name, player in chips.SUSPECTS.items() if not passes(player, every)}
    assert len(wrong) > 100
    accepted = [
        (name, turn)
        for (name, player), turn in product(wrong.items(), chips.TURNS)
        if passes(partial(chips.turned, player, *turn), large)
    ]
    assert accepted == []
