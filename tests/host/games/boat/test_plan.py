"""The planner on the fields with known answers, and its limits."""

import re
import signal
import subprocess
from itertools import count, pairwise

import pytest

from gridbot import Field, InputError, Radar, UndecidedError, check_boat, plan_boat
from gridbot._games.boat.planner import budget, search, sweep
from gridbot._games.boat.planner.sweep import Timetable
from support import plain_search
from support.boat_cases import cases, reversed_in_time
from support.cli import HOST, host
from support.installing import needs_posix

LATE = cases("late")


def named(case):
    return case.name


def blocking_radars(plan):
    numbers = re.search(r"radars? (.*) alone", plan.reason)[1]
    return [plan.field.radars[int(number) - 1] for number in re.findall(r"\d+", numbers)]


@pytest.mark.parametrize("case", cases("ordinary"), ids=named)
def test_ordinary_fields_get_the_earliest_arrival_and_the_fewest_commands(case):
    plan = plan_boat(case.field)
    assert (plan.seconds, len(plan.commands)) == (case.seconds, case.commands)
    assert plan.earliest and plan.fewest
    check = check_boat(case.field, plan.commands)
    assert (check.valid, check.seconds) == (True, case.seconds)


@pytest.mark.parametrize("case", LATE[:3], ids=named)
def test_late_fields_get_the_earliest_arrival(case):
    plan = plan_boat(case.field)
    check = check_boat(case.field, plan.commands)
    assert (check.valid, check.seconds, plan.seconds) == (True, case.seconds, case.seconds)
    assert plan.earliest
    assert plan.fewest == (case.seconds <= 5000) == ("may not be least" not in plan.reason)
    assert all(one.direction != next_one.direction for one, next_one in pairwise(plan.commands))
    assert len(plan.commands) < case.seconds / 4  # waiting on the spot takes a command a second


@pytest.mark.parametrize(
    "case",
    [
        *cases("blocked"),
        *(pytest.param(case, marks=pytest.mark.thorough) for case in cases("sealed")),
    ],
    ids=named,
)
def test_closed_fields_are_proved_and_the_radars_named_close_the_way_alone(case):
    plan = plan_boat(case.field)
    assert (plan.commands, plan.seconds, str(plan)) == (None, None, "No solution\n")
    named_radars = blocking_radars(plan)
    assert len(named_radars) <= max(1, len(case.field.radars) // 2)
    assert sweep.swept(Timetable.of(named_radars)).closed


def test_the_plain_search_agrees_that_no_named_radar_is_spare():
    radars = blocking_radars(plan_boat(cases("sealed")[0].field))
    assert plain_search.earliest_arrival(radars) is None
    for spared in radars:
        assert plan_boat(Field(radar for radar in radars if radar != spared)).commands


@pytest.mark.parametrize("mirrored", [False, True], ids=["by the start", "by the goal"])
def test_a_field_that_no_short_subset_closes_is_proved(monkeypatch, mirrored):
    monkeypatch.setattr(search, "SHORT_PERIOD", 20_000)  # only to reach the sieve sooner
    field = cases("open")[-1].field
    plan = plan_boat(reversed_in_time(field, 1000) if mirrored else field)
    assert plan.reason == "There is no route: radars 1 to 50 together close the way."


def test_a_field_with_no_radars():
    assert str(plan_boat(Field())) == "E 39 0\nN 39 39\n"


def test_two_hundred_radars_with_repeats():
    case = cases("ordinary")[-3]
    plan = plan_boat(Field(case.field.radars * 4))
    assert (plan.seconds, len(plan.commands)) == (case.seconds, case.commands)


def test_a_radar_on_the_start_is_named_by_its_place_in_the_file():
    plan = plan_boat(Field([Radar(20, 20, 25, 25), Radar(0, 0, 0, 0), Radar(0, 0, 0, 0)]))
    assert plan.reason == "There is no route: radar 2 alone closes the way."


@pytest.mark.parametrize(
    ("case", "phase"),
    [
        (LATE[1], "no arrival by"),
        (LATE[2], "of its route is written"),
        (LATE[0], "seeking the fewest commands"),
    ],
    ids=["sweep", "trace", "fewest"],
)
def test_every_phase_reports_progress_and_heeds_the_time_limit(monkeypatch, case, phase):
    reports = []
    ticks = count()

    def reports_of_phase():
        return sum(phase in report for report in reports[-2:])

    # Time flies once the phase has begun.
    monkeypatch.setattr(budget, "monotonic", lambda: next(ticks) + 1e9 * reports_of_phase())
    with pytest.raises(UndecidedError, match=phase):
        plan_boat(case.field, time_limit=1e6, progress=reports.append)
    assert reports_of_phase() == 1


def test_a_proof_in_hand_is_kept_when_time_runs_out_while_shortening_it(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count().__next__)  # a second at each look
    field = cases("blocked")[0].field
    plan = plan_boat(field, time_limit=1.5)
    assert plan.commands is None
    assert len(re.findall(r"\d+", plan.reason)) > 1


def test_a_quick_plan_reports_nothing(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count(step=0.001).__next__)
    reports = []
    plan_boat(cases("ordinary")[0].field, progress=reports.append)
    assert reports == []


def test_the_answer_does_not_depend_on_the_stride(monkeypatch):
    monkeypatch.setattr(sweep, "LONGEST_STRIDE", 7)
    plan = plan_boat(LATE[1].field)
    assert check_boat(plan.field, plan.commands).seconds == plan.seconds == LATE[1].seconds


@pytest.mark.parametrize("limit", [0, -1, float("nan")])
def test_a_time_limit_must_be_positive(limit):
    with pytest.raises(InputError, match="time limit"):
        plan_boat(Field(), time_limit=limit)


def test_undecided_exits_3_and_writes_nothing(tmp_path):
    (tmp_path / "BOAT.DAT").write_text(str(LATE[-1].field))
    done = host("plan", "boat", "--time-limit", 0.05, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (3, "")
    assert "Undecided after 0.05 s: no arrival by" in done.stderr
    assert not (tmp_path / "BOAT.SOL").exists()


def test_ctrl_c_ends_a_long_search(tmp_path):
    needs_posix("signals")
    (tmp_path / "BOAT.DAT").write_text(str(LATE[-1].field))
    with subprocess.Popen(
        [*HOST, "plan", "boat"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as child:
        assert "no arrival by" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.communicate(timeout=30)[1]
    assert child.returncode == 130
    assert not (tmp_path / "BOAT.SOL").exists()
