"""The problems: each one's cases, and how it reaches a verdict. A new one is added here."""

from gridbot._judge.problems import boat, chips, sapper

PROBLEMS = {each.name: each for each in (boat.PROBLEM, sapper.PROBLEM, chips.PROBLEM)}
