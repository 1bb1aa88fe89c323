"""How clear a win was. Code derives it from the margin; docs/judging.md has the method."""

from collections.abc import Sequence
from typing import Literal

from hearhear.engine.results.ranking import margin
from hearhear.engine.state.log import Ballot
from hearhear.engine.state.plan import Plan

Strength = Literal["narrow", "clear", "decisive"]

CLEAR, DECISIVE = 0.13, 0.25
"""The least lead for each, as a share of the greatest lead that is possible."""


def of_lead(share: float) -> Strength:
    return "decisive" if share >= DECISIVE else "clear" if share >= CLEAR else "narrow"


def of_ballots(ballots: Sequence[Ballot], winner: str, plan: Plan) -> Strength:
    """A win is narrow if any reading or judge saw it otherwise, or a judge gave points alone."""
    if any(b.split or b.winner != winner or not (b.criteria or b.speakers) for b in ballots):
        return "narrow"
    lead = sum(margin(each.points, winner) for each in ballots)
    if scale := plan.speaker_scale:
        marks = sum(len(b.speakers) + len(b.replies) / 2 for b in ballots) / len(plan.sides)
        return of_lead(lead / (marks * (scale.highest - scale.lowest)))
    marks = sum(len(each.readings) for each in ballots) * len(plan.rubric.criteria)
    return of_lead(lead / (marks * (plan.rubric.highest - plan.rubric.lowest)))
