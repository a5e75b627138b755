from collections import Counter
from itertools import permutations, product

import pytest

from gridbot_core.rules.chips import Game, parse_answer, parse_move, seeded_placement
from gridbot_core.rules.chips_solver import DishonestJuryError, locate, solve
from support.micropython import run_micropython


def cells(n):
    return list(product(range(1, n + 1), repeat=2))


def moves_to_solve(n, chips):
    game = Game(n, chips)
    assert game.answer(solve(n, game.move)) == "Accepted", (n, chips)
    return game.moves


def moves_to_locate(n, chips):
    """Against a second jury, which works out a whole push at once, so that a game is quick."""
    places, spent = [None, *chips], 0

    def push(chip, direction, most):
        nonlocal spent
        (x, y), (other_x, other_y) = places[chip], places[3 - chip]
        if direction == "D":
            gone = min(most, y - 1 - (other_y if other_x == x and other_y < y else 0))
            places[chip] = x, y - gone
        elif direction == "L":
            gone = min(most, x - 1 - (other_x if other_y == y and other_x < x else 0))
            places[chip] = x - gone, y
        else:
            gone = min(most, (other_x - 1 if other_y == y and other_x > x else n) - x)
            places[chip] = x + gone, y
        spent += gone + (gone < most)
        return gone

    assert locate(n, push) == chips, n
    return spent


def test_a_chip_is_blocked_by_an_edge_and_by_the_other_chip():
    game = Game(3, ((1, 1), (2, 1)))
    tries = [(1, "L"), (1, "D"), (1, "R"), (2, "L"), (2, "R"), (2, "R"), (1, "R")]
    tries += [(1, "U")] * 3
    assert "".join(str(int(game.move(*move))) for move in tries) == "0000101110"
    assert game.answer(((1, 1), (2, 1))) == "Accepted"


def test_the_answer_is_the_start_and_the_order_counts():
    for claim in (((1, 2), (2, 1)), ((2, 1), (1, 1))):
        game = Game(3, ((1, 1), (2, 1)))
        game.move(1, "U")
        assert game.answer(claim) == "Wrong Answer"


@pytest.mark.parametrize(("moves", "verdict"), [(12, "Accepted"), (13, "Wrong Answer")])
def test_the_limit_is_6n_moves_and_the_answer_is_not_one(moves, verdict):
    game = Game(2, ((1, 1), (2, 2)))
    replies = [game.move(1, "L") for _ in range(moves)]
    assert replies == [False] * 12 + [None] * (moves - 12)
    assert game.answer(((1, 1), (2, 2))) == verdict


def test_chips_that_have_been_shown_cannot_be_won():
    game = Game(2, ((1, 1), (2, 2)))
    assert game.answer(game.reveal()) == "Wrong Answer"


@pytest.mark.parametrize(
    "line",
    [
        "",
        "0 1",
        "0 3 U",
        "0 1 u",
        "0 1 UD",
        "0 1 U 1",
        "1 1 2 3",
        "1 1 2 3 x",
        "1 1 2 3 ²",
        "2 1 1 2 2",
        "1 1 1 2 -",
        "1 1 1 2 2.0",
        "1 1 1 2 " + "9" * 5000,
    ],
)
def test_a_malformed_line_is_neither_a_move_nor_an_answer(line):
    assert parse_move(line.split()) is None
    assert parse_answer(line.split()) is None


def test_seeds_reach_every_placement_about_evenly():
    counts = Counter(seeded_placement(3, seed) for seed in range(7200))
    assert set(counts) == set(permutations(cells(3), 2))
    assert min(counts.values()) > 60 and max(counts.values()) < 140


@pytest.mark.parametrize("n", range(2, 13))
def test_every_placement_is_found_within_3n_minus_1_moves(n):
    placements = list(permutations(cells(n), 2))
    moves = [moves_to_solve(n, chips) for chips in placements]
    assert max(moves) == 3 * n - 1
    if n in (3, 6):
        assert moves == [moves_to_locate(n, chips) for chips in placements]


@pytest.mark.parametrize(
    "n", [pytest.param(n, marks=pytest.mark.thorough) if 30 <= n < 50 else n for n in range(13, 51)]
)
def test_edges_corners_and_neighbours_at_every_larger_size(n):
    corners = list(product((1, n), repeat=2))
    assert max(moves_to_solve(n, chips) for chips in permutations(corners, 2)) <= 3 * n - 1

    edge = [cell for cell in cells(n) if 1 in cell or n in cell]
    pairs = [((x, y), (x + 1, y)) for x, y in cells(n) if x < n]
    pairs += [(a[::-1], b[::-1]) for a, b in pairs]
    placements = [*permutations(edge, 2), *pairs, *(pair[::-1] for pair in pairs)]
    assert max(moves_to_locate(n, chips) for chips in placements) == 3 * n - 1


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_any_replies_end_in_the_true_placement_or_an_error(n):
    """Walks the whole tree of replies, honest or not."""
    found, refused, scripts = [], 0, [[]]
    while scripts:
        script = scripts.pop()
        asked = []

        def ask(*move, script=script, asked=asked):
            if len(asked) == len(script):
                scripts.append([*script, True])
                script.append(False)
            asked.append(move)
            return script[len(asked) - 1]

        try:
            found.append(solve(n, ask))
        except DishonestJuryError:
            refused += 1
        else:
            game = Game(n, found[-1])
            assert [game.move(*move) for move in asked] == script
        assert len(asked) <= 3 * n + 2
    assert sorted(found) == sorted(permutations(cells(n), 2))
    assert refused > 0


def test_micropython_solves_and_seeds_alike():
    script = """
from gridbot_core.rules.chips import Game, seeded_placement
from gridbot_core.rules.chips_solver import DishonestJuryError, solve
def play(n, chips):
    game = Game(n, chips)
    print(chips, game.answer(solve(n, game.move)), game.moves)
for n in (2, 3, 4):
    cells = [(x, y) for x in range(1, n + 1) for y in range(1, n + 1)]
    for chips in ((a, b) for a in cells for b in cells if a != b):
        play(n, chips)
for seed in (0, 1, 2, -5, 10**20):
    play(50, seeded_placement(50, seed))
play(50, ((1, 49), (1, 50)))
try:
    solve(8, lambda chip, direction: True)
except DishonestJuryError:
    print("dishonest")
"""
    games = [(n, chips) for n in (2, 3, 4) for chips in permutations(cells(n), 2)]
    games += [(50, seeded_placement(50, seed)) for seed in (0, 1, 2, -5, 10**20)]
    expected = [f"{chips} Accepted {moves_to_solve(n, chips)}" for n, chips in games]
    expected += ["((1, 49), (1, 50)) Accepted 149", "dishonest"]
    assert run_micropython(script).splitlines() == expected
