"""The problems: each one's cases, and how it reaches a verdict. A new one is added here."""

from gridbot._judge.problems import boat, chips, sapper, script

PROBLEMS = {each.PROBLEM.name: each.PROBLEM for each in (boat, sapper, chips, script)}
