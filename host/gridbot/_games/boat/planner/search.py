"""Decide a field: search for the earliest arrival and for a proof of none, in turns."""

from gridbot._games.boat.model import Field
from gridbot._games.boat.planner.blocking import LONGEST_TRIAL, blocking_radars
from gridbot._games.boat.planner.budget import Budget
from gridbot._games.boat.planner.proof import seek_proof
from gridbot._games.boat.planner.sweep import Sweep
from gridbot._games.boat.planner.timetable import Timetable
from gridbot_core.rules.radar import Radar

HEAD_START = 2000  # seconds of voyage; nearly every field is settled within them


def decide(field: Field, budget: Budget) -> Sweep | list[Radar]:
    """The sweep that reached the goal, or radars that close the way by themselves."""
    radars, size = field.radars, field.size
    sweep = Sweep(Timetable.of(radars, size))

    def sweep_until(second: float) -> None:
        while not sweep.done and sweep.second < second:
            budget.check(f"no arrival by {sweep.second:,} s, and no proof that there is none")
            sweep.run_stride()

    # Turns are counted in seconds swept and not by the clock, so every machine gives one answer.
    swept = HEAD_START
    sweep_until(swept)
    proof = seek_proof(sweep.timetable)
    try:
        while not sweep.done:
            swept += next(proof)
            sweep_until(swept)
    except StopIteration as end:
        if period := end.value:
            closing = [radar for radar in radars if period % radar.period == 0]
            # Every short period has been tried, so a long proof has no part that is quick.
            return closing if period > LONGEST_TRIAL else blocking_radars(closing, budget, size)
    sweep_until(float("inf"))
    return sweep if sweep.arrived else blocking_radars(radars, budget, size)
