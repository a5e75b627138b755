"""Sailing a program, and judging an answer."""

from itertools import count
from random import Random

import pytest

from gridbot import (
    BoatCommand,
    Field,
    InputError,
    Radar,
    UndecidedError,
    check_boat,
    plan_boat,
    read_field,
)
from gridbot._games.boat.planner import budget
from gridbot._games.boat.voyage import sail
from gridbot_core.rules.boat import SECOND, wreck_on_step
from gridbot_core.rules.grid import moved
from support.boat_cases import cases
from support.cli import EXAMPLES

EXAMPLE = read_field(EXAMPLES / "BOAT.DAT")


def program(text):
    return [BoatCommand(way, int(x), int(y)) for way, x, y in map(str.split, text.split(", "))]


def check_file(folder, content):
    (folder / "BOAT.SOL").write_bytes(content)
    return check_boat(EXAMPLE, folder / "BOAT.SOL")


@pytest.mark.parametrize(
    ("text", "outcome", "seconds", "place", "command"),
    [
        ("N 0 39, E 39 39", "arrived", 78, (39, 39), 2),
        ("N 0 39, E 39 39, S 39 38, N 39 39", "arrived", 80, (39, 39), 4),
        ("N 0 39, E 39 39, S 39 38", "short", 79, (39, 38), 3),
        ("N 0 5, E 3 6", "lost", 44, (39, 5), 2),
        ("N 0 5, N 0 2", "lost", 39, (0, 39), 2),
        ("N 0 999999999", "lost", 39, (0, 39), 1),
        ("W -1 0", "lost", 0, (0, 0), 1),
        ("N 0 5, E 0 5, N 0 39, E 39 39", "stopped", 5, (0, 5), 2),
    ],
)
def test_how_a_voyage_ends_on_an_empty_field(text, outcome, seconds, place, command):
    check = check_boat(Field(), program(text))
    voyage = check.voyage
    assert (voyage.outcome, voyage.place, voyage.command) == (outcome, place, command)
    assert (check.valid, check.seconds) == (outcome == "arrived", seconds)


@pytest.mark.parametrize(
    ("radar", "seconds"),
    [(Radar(1, 1, 0, 0), 0), (Radar(39, 39, 39, 39), 78), (Radar(0, 7, 0, 7), 7)],
    ids=["at time 0", "on arrival", "a fixed obstacle"],
)
def test_contact_counts(radar, seconds):
    voyage = sail(Field([radar]), program("N 0 39, E 39 39"))
    assert (voyage.outcome, voyage.seconds, voyage.radar) == ("hit", seconds, 1)


def test_a_hit_between_seconds_names_the_command_instant_place_and_radar():
    # The tip comes west along the shore from (4, 0) and meets the boat head on.
    field = Field([Radar(30, 30, 31, 31), Radar(2, 2, 4, 1)])
    check = check_boat(field, program("E 1 0, E 39 0, N 39 39"))
    assert check.reason == (
        "command 2 (E 39 0): at 2.5 s the boat is hit at 2.5 0 by radar 2 (2 2 4 1)"
    )
    assert (check.valid, check.seconds, check.voyage.steps) == (False, 2.5, 2)


def test_a_beam_may_get_a_boat_that_is_on_its_way_off_the_field():
    assert sail(Field([Radar(0, 9, 0, 9)]), program("N 1 1")).outcome == "hit"


@pytest.mark.parametrize("seed", range(40))
def test_remembering_safe_steps_changes_no_verdict(seed):
    # The boat goes to and fro on one edge, so it takes each step at many phases.
    random = Random(seed)
    field = Field(
        Radar(r, r, 2 * r, random.randint(r, 2 * r)) for r in random.sample(range(2, 20), 3)
    )
    cell = (0, 0)
    for second in count():
        direction = "NS"[second % 2]
        if wreck := wreck_on_step(field.radars, second, cell, direction):
            break
        cell = moved(cell, direction)
    voyage = sail(field, program("N 0 1, S 0 0") * 200)
    assert voyage.seconds == pytest.approx(second + wreck.instant / SECOND)
    assert field.radars[voyage.radar - 1] == wreck.radar


def test_a_late_program_fails_on_a_field_where_one_beam_is_a_second_ahead():
    case = cases("late")[0]
    commands = plan_boat(case.field).commands
    ahead = Field(Radar(radar.x, radar.y, *radar.tip(1)) for radar in case.field.radars)
    assert check_boat(ahead, commands).voyage.outcome == "hit"


def test_the_statements_answer_is_valid():
    check = check_boat(EXAMPLE, EXAMPLES / "BOAT.SOL")
    assert (check.valid, check.seconds, len(check.commands)) == (True, 78, 4)


@pytest.mark.parametrize(
    "content",
    [
        b"N 0 39\r\nE 39 39\r\n\r\n\r\n",
        b"\xef\xbb\xbf  N\t0   39 \rE 39 39",
        "N 0 39\nE 39 39\n".encode("utf-16"),
    ],
)
def test_encoding_line_endings_and_spacing_are_forgiven(tmp_path, content):
    assert check_file(tmp_path, content).valid


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"N 0 39\n\nE 39 39\n", "line 2: an answer may have no blank line"),
        (b"n 0 39\ne 39 39\n", "line 1: 'n' is not a direction"),
        (b"N 0 39\nE 39\n", "line 2: expected 'DIRECTION X Y'"),
        (b"N 0 39 # up\nE 39 39\n", "line 1: expected 'DIRECTION X Y'"),
        (b"N 0 39\nE 39 39.0\n", "line 2: '39.0' is not a whole number"),
        (b"no solution\n", "line 1"),
        (b"No solution\nN 0 39\n", "line 2: nothing may follow"),
        (b"", "empty"),
        (b"\x7fELF\x02\x01\x01\x00", "binary"),
    ],
)
def test_a_malformed_answer_is_invalid(tmp_path, content, cause):
    check = check_file(tmp_path, content)
    assert (check.valid, check.seconds, check.voyage, check.commands) == (False, None, None, None)
    assert cause in check.reason


def test_a_missing_file_or_an_unknown_direction_is_an_error_and_no_verdict(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        check_boat(EXAMPLE, tmp_path / "BOAT.SOL")
    with pytest.raises(InputError, match="command 2: 'X' is not one of"):
        check_boat(EXAMPLE, program("N 0 39, X 39 39"))


def test_an_empty_program_ends_short():
    assert check_boat(EXAMPLE, []).voyage.outcome == "short"


def test_a_false_claim_of_no_solution_is_refuted_with_the_arrival(tmp_path):
    check = check_file(tmp_path, b"No solution\n")
    assert (check.valid, "78 s" in check.reason) == (False, True)
    late = cases("late")[2]
    check = check_boat(late.field, None)
    assert (check.valid, f"{late.seconds} s" in check.reason) == (False, True)


def test_a_true_claim_is_upheld_with_the_reason():
    check = check_boat(cases("sealed")[0].field, None)
    assert check.valid
    assert "alone close the way" in check.reason


@pytest.mark.parametrize("answer", [None, program("N 0 1, S 0 0") * 5000], ids=["claim", "program"])
def test_a_long_check_reports_progress_and_heeds_the_time_limit(monkeypatch, answer):
    monkeypatch.setattr(budget, "monotonic", count().__next__)
    field = Field() if answer else cases("late")[-1].field
    reports = []
    with pytest.raises(UndecidedError):
        check_boat(field, answer, time_limit=10, progress=reports.append)
    assert len(set(reports)) > 2
