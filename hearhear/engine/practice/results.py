"""How each member did in a debate. A record is made of these, and is never stored."""

from collections.abc import Collection, Sequence
from datetime import datetime
from statistics import fmean
from typing import Literal

from hearhear.engine.debate import DebateState
from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.casting import persona
from hearhear.engine.state.human_turns import FORMER, holder
from hearhear.engine.state.log import Ballot
from hearhear.engine.state.options import Difficulty
from hearhear.engine.state.plan import TIE, Plan, Seat
from hearhear.engine.values import Frozen


class Mark(Frozen):
    """Speaker points, or else the side's mean mark on the ballot's criteria."""

    value: float
    lowest: int
    highest: int
    percent: int
    """How far up its scale the mark is."""


class Result(Frozen):
    """Published. A field may be added; none may be renamed or removed."""

    debate_id: str
    at: datetime
    member: str
    name: str
    topic: str
    format: str
    difficulty: Difficulty | None
    side: str
    """Its label."""
    outcome: Literal["won", "lost", "tied"]
    rank: int
    sides: int
    mark: Mark | None
    """None where no judge that can be trusted gave marks."""


def results(debate: DebateState) -> list[Result]:
    """One for each member who had a seat, if the debate has a verdict."""
    plan, seats = debate.plan, dict[str, list[Seat]]()
    for seat in (each for each in plan.seats if each.human):
        if (member := holder(plan, debate.log, seat)) and not member.startswith(FORMER):
            seats.setdefault(member, []).append(seat)
    verdict = debate.verdict if seats else None
    return [_result(debate, verdict, *each) for each in seats.items()] if verdict else []


def _result(debate: DebateState, verdict: Verdict, member: str, seats: Sequence[Seat]) -> Result:
    plan, side = debate.plan, seats[0].side or ""
    rank = verdict.ranks.get(side, len(plan.sides))
    tied = verdict.winner == TIE and rank == 1
    return Result(
        debate_id=debate.id,
        at=debate.created_at,
        member=member,
        name=persona(plan, debate.log, seats[0].id).name,
        topic=plan.topic,
        format=plan.format,
        difficulty=plan.options.difficulty,
        side=plan.side(side).label,
        outcome="won" if verdict.winner == side else "tied" if tied else "lost",
        rank=rank,
        sides=len(plan.sides),
        mark=_mark(plan, verdict.ballots, side, {seat.id for seat in seats}),
    )


def _mark(plan: Plan, ballots: Sequence[Ballot], side: str, seats: Collection[str]) -> Mark | None:
    marks = [mark for b in ballots for seat, mark in b.speakers.items() if seat in seats]
    marks += [m / len(b.readings) for b in ballots for m in b.criteria.get(side, {}).values()]
    if not marks:
        return None
    scale, value = plan.speaker_scale or plan.rubric, fmean(marks)
    return Mark(
        value=round(value, 1),
        lowest=scale.lowest,
        highest=scale.highest,
        percent=round(100 * (value - scale.lowest) / (scale.highest - scale.lowest)),
    )
