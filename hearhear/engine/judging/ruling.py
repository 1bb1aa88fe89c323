"""Makes a ballot: the judge reads once with each side first, and the points are summed."""

import asyncio
from collections.abc import Collection, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, TypeVar

from hearhear.engine.errors import TooLong
from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.judge_pass import MOST_CLASHES, JudgePass, read, read_for_points
from hearhear.engine.ports import Caller
from hearhear.engine.results import ranking
from hearhear.engine.results.headings import ENGLISH
from hearhear.engine.state.log import Ballot, Clash, Log
from hearhear.engine.state.plan import TIE, Plan, Seat
from hearhear.engine.values import Usage

Reading = TypeVar("Reading")

_NO_ROOM = "The judge's model has too little context for a whole ballot, so it gave points alone."


async def rule(plan: Plan, log: Log, seat: Seat | str, ruling: int, caller: Caller) -> Ballot:
    """A ballot needs every reading: fewer would favour a seat. So one failure fails it."""
    judge = plan.seat(seat) if isinstance(seat, str) else seat
    model = await caller.prepare(judge.model)
    transcripts = [BlindTranscript(plan, log, turn) for turn in range(len(plan.sides))]
    if not model.demonstration:
        # The speeches are paid for, so a judge that is short of room still gives what it can.
        with suppress(TooLong):
            readings = await all_readings(read(each, judge, model, caller) for each in transcripts)
            return _summed(plan, log, readings, judge.id, ruling)
    readings = await all_readings(
        read_for_points(transcript, model, caller) for transcript in transcripts
    )
    ballot = _summed(plan, log, readings, judge.id, ruling)
    if model.demonstration:
        return ballot
    return ballot.model_copy(update={"justification": f"{ballot.justification} {_NO_ROOM}"})


async def all_readings(readings: Iterable[Coroutine[Any, Any, Reading]]) -> list[Reading]:
    """Runs them at once. If one fails, the others are not paid for any further."""
    tasks = [asyncio.create_task(reading) for reading in readings]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _summed(plan: Plan, log: Log, readings: Sequence[JudgePass], seat: str, ruling: int) -> Ballot:
    sides = [side.id for side in plan.sides]
    barred = ranking.barred(plan, log)
    points = {side: sum(each.points[side] for each in readings) for side in sides}
    winner = ranking.leader(points, barred)
    # The prose comes from the reading that best supports the summed result.
    agreeing = [each for each in readings if ranking.leader(each.points, barred) == winner]
    chief = max(
        agreeing or readings,
        key=lambda each: (each.reason_favours == winner, ranking.margin(each.points, winner)),
    )
    words = ENGLISH | readings[0].headings
    explained = bool(agreeing) and chief.reason_favours == winner and _says_something(chief.reason)
    reason = chief.reason if explained else _from_points(plan, points, barred, chief, words)
    return Ballot(
        seat=seat,
        ruling=ruling,
        demonstration=any(each.demonstration for each in readings),
        model=chief.model,
        usage=sum((each.usage for each in readings), Usage()),
        winner=winner,
        points=points,
        justification=ranking.forfeits_cited(plan, log, words) + reason,
        split=len({ranking.leader(each.points, barred) for each in readings}) > 1,
        readings=tuple({side: each.points[side] for side in sides} for each in readings),
        criteria={
            side: {name: sum(each.criteria[side][name] for each in readings) for name in marks}
            for side in sides
            if (marks := chief.criteria.get(side))
        },
        clashes=chief.clashes if agreeing else _pooled_clashes(readings),
        unanswered=chief.unanswered,
        fallacies=chief.fallacies,
        advice={each.id: chief.advice[each.id] for each in plan.seats if each.id in chief.advice},
        verified_quotations=sum(each.verified for each in readings),
        dropped_quotations=sum(each.dropped for each in readings),
        disqualified=ranking.disqualified(log),
        headings=readings[0].headings,
    )


def _from_points(
    plan: Plan,
    points: Mapping[str, int],
    barred: Collection[str],
    chief: JudgePass,
    words: Mapping[str, str],
) -> str:
    """Where no reading argues for the summed result: the points, and what earned them."""
    winner = ranking.leader(points, barred)
    order = ranking.ranks(points, winner, barred)
    totals = ", ".join(f"{plan.side(side).label} {points[side]}" for side in order)
    leaders = [side for side, rank in order.items() if rank == 1]
    strengths = [
        f"{plan.side(side).label}: {chief.strengths[side]}"
        for side in leaders[:2]
        if _says_something(chief.strengths.get(side, ""))
    ]
    result = words["tie"] if winner == TIE else f"{words['winner']}: {plan.side(winner).label}"
    return " ".join([f"{result} ({totals}).", *strengths])


def _pooled_clashes(readings: Sequence[JudgePass]) -> tuple[Clash, ...]:
    """No one reading speaks for the result, so each gives its foremost clashes in turn."""
    pooled: dict[str, Clash] = {}
    for rank in zip_longest(*(each.clashes for each in readings)):
        for clash in filter(None, rank):
            first = pooled.setdefault(clash.issue.casefold(), clash)
            if first.winner != clash.winner:
                both = {"winner": TIE, "why": f"{first.why} / {clash.why}"}
                pooled[clash.issue.casefold()] = first.model_copy(update=both)
    return tuple(pooled.values())[:MOST_CLASHES]


def _says_something(prose: str) -> bool:
    return any(character.isalnum() for character in prose)
