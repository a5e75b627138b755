"""Games, knowledge, hints and transcripts, through the API."""

from itertools import permutations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridbot import ChipsGame, InputError, read_transcript, solve_chips
from gridbot._games.chips.hints import Hints
from gridbot._games.chips.knowledge import Knowledge
from gridbot_core.rules.chips import Game

SAVED = """gridbot chips transcript 1
n 2
move 1 D 0
move 1 L 1
answer 2 1 2 2
chips 2 1 2 2
verdict Accepted
"""


def random_move(random):
    return random.choice((1, 2)), random.choice("UDRL")


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_knowledge_is_exactly_the_placements_that_fit(n):
    placements = list(permutations(product(range(1, n + 1), repeat=2), 2))
    for seed in range(15):
        random = Random(seed)
        truth, knowledge = Game(n, random.choice(placements)), Knowledge(n)
        fitting = {chips: Game(n, chips) for chips in placements}
        for _ in range(6 * n):
            move = random_move(random)
            moved, possible = truth.move(*move), knowledge.may_move(*move)
            replies = {chips: game.move(*move) for chips, game in fitting.items()}
            assert possible == any(replies.values())
            fitting = {chips: fitting[chips] for chips in replies if replies[chips] == moved}
            knowledge.learn(*move, moved)
            assert knowledge.count() == len(fitting)
            assert knowledge.cells() == ({a for a, _ in fitting}, {b for _, b in fitting})


@pytest.mark.parametrize("n", [2, 3, 7])
def test_hints_win_from_wherever_the_person_has_wandered(n):
    for seed in range(40):
        random, game, hints = Random(seed), ChipsGame(n, seed=seed), Hints(n)
        wandered = random.randrange(3 * n + 2)
        for _ in range(wandered):
            move = random_move(random)
            hints.see(*move, game.move(*move))
        while len(hint := hints.hint().upper().split()) == 2:
            move = int(hint[0]), hint[1]
            assert Knowledge(n, game.transcript.moves).may_move(*move)
            hints.see(*move, game.move(*move))
        x1, y1, x2, y2 = map(int, hint[1:])
        assert game.answer((x1, y1), (x2, y2)).verdict == "Accepted"
        assert len(game.transcript.moves) - wandered <= 3 * n - 1


def test_a_game_refuses_what_is_not_in_the_rules():
    for setup in ({"chips": ((1, 1), (1, 1))}, {"chips": ((0, 1), (1, 1))}, {"chips": [(1, 1)]}):
        with pytest.raises(InputError):
            ChipsGame(3, **setup)
    with pytest.raises(InputError, match="from 2 to 50"):
        ChipsGame(51)
    game = ChipsGame(2, chips=((1, 1), (2, 2)))
    with pytest.raises(InputError, match="U, D, R or L"):
        game.move(0, "U")
    assert game.moves_left == 12
    assert game.answer([1, 1], [2, 2]).verdict == "Accepted"
    with pytest.raises(InputError, match="over"):
        game.move(1, "U")


def test_a_transcript_comes_back_from_its_file(tmp_path):
    played = solve_chips(ChipsGame(9, seed=4))
    path = tmp_path / "game.txt"
    path.write_text(str(played))
    assert read_transcript(path) == played
    path.write_bytes(("Round 1\n" + SAVED.upper().replace(" ", ";")).encode("utf-16"))
    assert str(read_transcript(path)) == SAVED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("transcript 1", "transcript 2", "line 1: this gridbot reads version 1, not 2"),
        ("gridbot chips", "my", "line 1: a transcript starts with"),
        ("n 2", "n 51", "line 2: the board's size is from 2 to 50"),
        ("n 2\n", "", "line 2: the board's size"),
        ("1 D 0", "3 D 0", "line 3: a move has a chip"),
        ("1 D 0", "1 L 1", "line 4: no placement of the chips gives this reply"),
        ("move 1 D 0\n", "move 1 D 0\n" * 13, "line 15: a jury replies to no more than 12"),
        ("chips 2 1 2 2", "chips 1 1 2 2", "line 6: .* another reply to move 2"),
        ("chips 2 1 2 2", "move 1 U 1", "line 6: expected chips or verdict"),
        ("answer 2 1", "answer 1 1", "line 7: only an answer that names"),
        ("Accepted", "Fine", "line 7: 'Fine' is not a verdict"),
    ],
)
def test_a_bad_transcript_names_the_line_and_the_cause(tmp_path, old, new, message):
    (tmp_path / "game.txt").write_text(SAVED.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_transcript(tmp_path / "game.txt")


@settings(max_examples=100)
@given(at=st.integers(0, len(SAVED)), cut=st.integers(0, 12), added=st.binary(max_size=4))
def test_a_damaged_transcript_is_read_or_refused(tmp_path_factory, at, cut, added):
    path = tmp_path_factory.getbasetemp() / "fuzzed-game.txt"
    path.write_bytes(SAVED[:at].encode() + added + SAVED[at + cut :].encode())
    try:
        transcript = read_transcript(path)
    except InputError as error:
        assert "fuzzed-game.txt, line" in str(error)
    else:
        assert Knowledge(transcript.n, transcript.moves).count() > 0
