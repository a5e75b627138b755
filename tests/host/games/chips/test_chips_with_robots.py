"""Chips played out by two robots: unwired ones, and profiles' robots on the rig."""

import itertools

import pytest

import gridbot
from gridbot import BoardError, InputError, RunError
from gridbot._games.chips.game import explain
from gridbot._sim.rig import seeded_flaws
from gridbot_core.rules.chips import seeded_placement
from support.arena import Arena, learn_floor, solve_and_measure
from support.cli import host, host_json
from support.rig_cable import profile
from support.served import served

APART = ((1, 3), (3, 2))


@pytest.mark.parametrize("n", [2, 3])
def test_two_unwired_robots_give_the_jurys_replies_for_every_placement(n):
    cells = list(itertools.product(range(1, n + 1), repeat=2))
    with gridbot.connect("sim") as first, gridbot.connect("sim") as second:
        for chips in itertools.permutations(cells, 2):
            played = gridbot.solve_chips(gridbot.RobotChipsGame(n, first, second, chips=chips))
            assert played == gridbot.solve_chips(gridbot.ChipsGame(n, chips=chips))
            assert (first.track[0].position, second.track[0].position) == chips


# One lands on the other, they meet head on, and they never meet. The benchmark plays them all.
@pytest.mark.parametrize(
    ("n", "chips"),
    [(3, ((2, 3), (2, 1))), (3, ((3, 2), (1, 1))), (3, APART), (5, seeded_placement(5, 1))],
)
@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_robots_on_the_rig_find_their_starts_and_stay_on_their_cells(name, n, chips):
    with Arena(name, n, chips) as arena:
        played, worst_miss = solve_and_measure(arena, chips)
        assert (played.answer, played.verdict, played.chips) == (chips, None, None)
        assert len(played.moves) <= 3 * n - 1
        assert worst_miss < 0.1
        assert arena.powered() == [False, False]
        assert [cable.rig.chip.violations for cable in arena.cables] == [[], []]


@pytest.mark.parametrize("name", ["xrp", "3pi-2040"])
def test_flawed_robots_keep_to_their_cells_on_lines(name):
    chips, flaws = seeded_placement(5, 1), [seeded_flaws(seed, 0.03) for seed in (1, 2)]
    with Arena(name, 5, chips, flaws, prepare=learn_floor, lines=True) as arena:
        played, worst_miss = solve_and_measure(arena, chips)
    assert (played.answer, worst_miss < 0.2) == (chips, True)


def test_one_robot_moves_at_a_time():
    with Arena("3pi-2040", 3, APART) as arena:
        seen = set()
        arena.cables[0].each_pass = lambda: seen.add(tuple(arena.powered()))
        gridbot.solve_chips(arena.game())
    assert seen == {(False, False), (True, False), (False, True)}


def test_stated_chips_judge_the_answer(tmp_path):
    stated = ((1, 2), (3, 2))
    with Arena("3pi-2040", 3, APART) as arena:
        played = gridbot.solve_chips(arena.game(chips=stated))
    assert (played.verdict, played.answer) == ("Wrong Answer", APART)
    assert explain(played, stated).endswith("1 2 and 3 2, but the replies fit only 1 3 and 3 2")
    (tmp_path / "game.txt").write_text(str(played))
    assert gridbot.read_transcript(tmp_path / "game.txt") == played


@pytest.mark.parametrize(
    ("answer", "verdict", "reason"),
    [
        (APART, None, "the answer is 1 3 and 3 2, and the replies fit 30 placements"),
        (((1, 1), (3, 2)), "Wrong Answer", "would have given other replies"),
    ],
)
def test_without_the_truth_an_answer_is_held_to_the_replies(answer, verdict, reason):
    with Arena("3pi-2040", 3, APART) as arena:
        game = arena.game()
        assert not game.move(1, "U")
        played = game.answer(*answer)
        assert (game.over, played.verdict) == (True, verdict)
        assert reason in explain(played)
        with pytest.raises(InputError, match="over"):
            game.move(1, "D")


def test_replies_that_fit_no_placement_end_the_game_at_once():
    with Arena("3pi-2040", 4, ((1, 4), (4, 4))) as arena:
        game = gridbot.RobotChipsGame(3, *arena.boards)
        assert game.move(1, "D") and game.move(1, "D")
        with pytest.raises(BoardError, match=r"fit no placement on 3 x 3 .* move 3, robot 1 got"):
            game.move(1, "D")
        with pytest.raises(BoardError, match="cut short"):
            game.move(2, "D")
        assert arena.places()[1] == (4, 4)


def press(arena, game, robot):
    arena.cables[robot].rig.press_button(300)


def unplug(arena, game, robot):
    arena.cables[robot].unplugged = True


def jam(arena, game, robot):
    arena.cables[robot].rig.motors[0].jammed = True


def stop_its_board(arena, game, robot):
    arena.boards[robot].stop()


def stop_the_game(arena, game, robot):
    game.stop()


@pytest.mark.parametrize(
    ("upset", "robot", "message"),
    [
        (press, 0, "robot 1.\n.*button"),
        (press, 1, "robot 2.\n.*button"),
        (unplug, 1, "robot 2.\nport2: the port has gone"),
        (jam, 0, "robot 1.\n.*stall"),
        (stop_its_board, 1, "robot 2.\n.*told to stop"),
        (stop_the_game, 0, "told to stop"),
    ],
)
def test_a_stop_or_a_fault_on_either_robot_stops_both(upset, robot, message):
    with Arena("xrp", 3, ((1, 1), (3, 3))) as arena:
        game = arena.game()

        def upset_on_the_way():
            if arena.places()[0][1] > 1.1:
                arena.cables[0].each_pass = None
                upset(arena, game, robot)

        arena.cables[0].each_pass = upset_on_the_way
        with pytest.raises(BoardError, match=f"(?s)both robots are stopped.*{message}"):
            game.move(1, "U")
        arena.cables[0].wait(3000)
        assert arena.powered() == [False, False]
        assert arena.places()[0][1] < 1.5
        assert arena.places()[1] == (3, 3)


def test_a_stop_between_two_moves_is_not_forgotten():
    with Arena("3pi-2040", 3, APART) as arena:
        game = arena.game()
        arena.cables[1].rig.press_button(300)
        arena.cables[1].wait(5000)
        with pytest.raises(RunError, match="robot 2"):
            game.move(1, "D")
        assert arena.places() == list(APART)


def without(name, table):
    return {key: value for key, value in profile(name).items() if key != table}


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("xrp", {"data": without("xrp", "sonar")}, "nothing to sense"),
        ("3pi-2040", {"data": without("3pi-2040", "bumper")}, "nothing to sense"),
        ("pico", {}, "nothing to sense"),
        ("hbridge", {}, "does not give the robot's size"),
        ("xrp", {"cell": 279}, "at least 280 mm"),
        ("3pi-2040", {"cell": 136}, "at least 137 mm"),
        ("xrp", {"at_start": False, "ask": lambda question: False}, "no robot has moved"),
    ],
)
def test_a_game_that_cannot_work_is_refused_before_anything_moves(name, settings, message):
    with Arena(name, 3, APART, **settings) as arena:
        with pytest.raises(InputError, match=message):
            arena.game()
        assert [board.status().state for board in arena.boards] == ["idle", "idle"]


def test_one_question_serves_for_both_robots():
    asked = []
    with Arena("xrp", 3, APART, at_start=False, ask=lambda q: asked.append(q) or True) as arena:
        assert arena.game().move(2, "D")
    assert asked == ["Does each robot stand in the middle of a cell, facing north?"]
    assert ["900 mm apart" in text for text in arena.told] == [True]


def test_the_command_line_solves_with_simulated_robots():
    facts = host_json("solve", "chips", "-n", 5, "--robots", "sim,sim")
    assert (facts["verdict"], facts["answer"]) == ("Accepted", facts["chips"])
    assert facts["moves"] <= 14


def test_the_command_line_asks_for_confirmation_where_it_cannot_know(tmp_path):
    (tmp_path / "1.world").write_text("...\nS..\n...\n")
    (tmp_path / "2.world").write_text("..S\n...\n...\n")
    with served("--world", tmp_path / "1.world") as a, served("--world", tmp_path / "2.world") as b:
        robots = "--robots", f"{a.port},{b.port}"
        done = host("solve", "chips", "-n", 3, *robots)
        failed = host("play", "chips", "-n", 2, *robots, "--transcript", "-", stdin="2 d\n2 d\n")
    assert done.returncode == 0
    assert done.stdout.startswith("Please confirm: the chips started at 1 2 and 3 3, found in")
    assert failed.returncode == 4 and "fit no placement" in failed.stderr
    assert failed.stdout.endswith("n 2\nmove 2 D 1\n")


def test_a_person_can_play_without_the_deductions():
    game = "play", "chips", "-n", 3, "--robots", "sim,sim", "--chips", "1,3,3,2"
    typed = "1 u\nhint\n1 1 3 3 2\n"
    shown, hidden = (host(*game, *flag, stdin=typed) for flag in ((), ("--hide-deductions",)))
    assert shown.stdout == hidden.stdout and hidden.stdout.startswith("3\n0\nAccepted")
    assert "may have started" in shown.stderr and "Hint:" in shown.stderr
    assert "may have started" not in hidden.stderr and "Hint:" not in hidden.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--robots", "sim"], "not two ports"),
        (["--robots", "sim,sim", "--port", "sim"], "not both"),
        (["-n", "3", "--cell", "150"], "with --robots"),
        (["--robots", "loop://,loop://"], "one board twice"),
    ],
)
def test_flags_that_do_not_fit_are_refused(flags, message):
    done = host("solve", "chips", *flags)
    assert (done.returncode, message in done.stderr) == (2, True)
