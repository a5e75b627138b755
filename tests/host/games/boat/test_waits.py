"""Waits are the loops of a route."""

from hypothesis import given
from hypothesis import strategies as st

from gridbot import BoatCommand, Field
from gridbot._games.boat.voyage import boat_route
from gridbot._games.boat.waits import Wait, sail_without, waits
from gridbot_core.rules.grid import moved


def route_of(legs):
    cell, program = (20, 20), [BoatCommand("E", 20, 0), BoatCommand("N", 20, 20)]
    for direction, cells in legs:
        cell = moved(cell, direction, cells)
        program.append(BoatCommand(direction, *cell))
    return boat_route(program)


def test_going_round_a_square_is_one_wait():
    route = route_of([("N", 1), ("E", 1), ("W", 1), ("E", 1), ("S", 1), ("W", 3)])
    assert list(waits(route)) == [Wait((20, 20), 40, 46)]


@given(st.lists(st.tuples(st.sampled_from("NESW"), st.integers(1, 2)), max_size=9))
def test_without_a_wait_the_boat_ends_in_the_same_place_so_much_sooner(legs):
    route = route_of(legs)
    cells = [route.place_at(second) for second in range(route.length + 1)]
    for wait in reversed(list(waits(route))):
        voyage = sail_without(wait, Field(), route)
        assert (voyage.place, voyage.seconds) == (cells[-1], route.length - wait.end + wait.begin)
        del cells[wait.begin : wait.end]
    assert len(cells) == len(set(cells))
