"""How clear a win was. Code derives it from the margin; docs/judging.md has the method."""

from collections.abc import Sequence
from typing import Literal

from hearhear.engine.results.ranking import margin
from hearhear.engine.state.log import Ballot
from hearhear.engine.state.plan import Rubric

Strength = Literal["narrow", "clear", "decisive"]

CLEAR, DECISIVE = 0.13, 0.25
"""The least lead for each, as a share of the greatest lead that is possible."""


def of_lead(share: float) -> Strength:
    return "decisive" if share >= DECISIVE else "clear" if share >= CLEAR else "narrow"


def of_ballots(ballots: Sequence[Ballot], winner: str, rubric: Rubric) -> Strength:
    """A win is narrow if any reading or judge saw it otherwise, or a judge gave points alone."""
    if any(each.split or each.winner != winner or not each.criteria for each in ballots):
        return "narrow"
    lead = sum(margin(each.points, winner) for each in ballots)
    marks = sum(len(each.readings) for each in ballots) * len(rubric.criteria)
    return of_lead(lead / (marks * (rubric.highest - rubric.lowest)))
