"""Makes a ballot: the judge reads once with each side first, and the points are summed."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from hearhear.engine.errors import TooLong
from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.choosing import Placing, place
from hearhear.engine.judging.judge_pass import MOST_CLASHES, JudgePass, read, read_for_points
from hearhear.engine.judging.readings import all_readings
from hearhear.engine.ports import Caller
from hearhear.engine.results import ranking
from hearhear.engine.results.headings import headings
from hearhear.engine.results.scores import figure
from hearhear.engine.results.speaker_points import averaged, team_points
from hearhear.engine.results.tie_breaks import toss
from hearhear.engine.state.log import Ballot, Clash, Log
from hearhear.engine.state.plan import TIE, Plan, Seat
from hearhear.i18n import _, in_language


class _Marks(NamedTuple):
    points: dict[str, float]
    speakers: dict[str, float]
    replies: dict[str, float]


async def rule(
    plan: Plan, log: Log, seat: Seat | str, ruling: int, caller: Caller, debate_id: str = ""
) -> Ballot:
    """A ballot needs every reading: fewer would favour a seat. So one failure fails it."""
    judge = plan.seat(seat) if isinstance(seat, str) else seat
    model = await caller.prepare(judge.model)
    transcripts = [BlindTranscript(plan, log, turn) for turn in range(len(plan.sides))]
    readings: list[JudgePass] = []
    if not model.demonstration:
        # The speeches are paid for, so a judge that is short of room still gives what it can.
        with suppress(TooLong):
            readings = await all_readings(read(each, judge, model, caller) for each in transcripts)
    no_room = not (readings or model.demonstration)
    readings = readings or await all_readings(
        read_for_points(transcript, model, caller) for transcript in transcripts
    )
    marks, placing = _marks(plan, readings), Placing()
    if plan.no_ties:
        coin = toss(debate_id, marks.points)
        placing = await place(plan, log, marks.points, coin, judge, model, caller)
    with in_language(plan.audience_language):
        ballot = _written(plan, log, readings, marks, placing, judge.id, ruling)
        if not no_room:
            return ballot
        why = _(
            "The judge's model has too little context for a whole ballot, so it gave points alone."
        )
    return ballot.model_copy(update={"justification": f"{ballot.justification} {why}"})


def _marks(plan: Plan, readings: Sequence[JudgePass]) -> _Marks:
    scale = plan.speaker_scale
    if scale is None or not readings[0].speakers:
        summed = {side.id: sum(each.points[side.id] for each in readings) for side in plan.sides}
        return _Marks(summed, {}, {})
    speakers = averaged([each.speakers for each in readings], scale)
    replies = averaged([each.replies for each in readings], scale)
    return _Marks(team_points(plan, speakers, replies, scale), speakers, replies)


def _written(
    plan: Plan,
    log: Log,
    readings: Sequence[JudgePass],
    marks: _Marks,
    placing: Placing,
    seat: str,
    ruling: int,
) -> Ballot:
    sides, points = [side.id for side in plan.sides], marks.points
    barred = ranking.barred(plan, log)
    winner = placing.order[0] if placing.order else ranking.leader(points, barred)
    # The prose comes from the reading that best supports the summed result.
    agreeing = [each for each in readings if ranking.leader(each.points, barred) == winner]
    chief = max(
        agreeing or readings,
        key=lambda each: (each.reason_favours == winner, ranking.margin(each.points, winner)),
    )
    words = headings(None) | readings[0].headings
    explained = bool(agreeing) and chief.reason_favours == winner and _says_something(chief.reason)
    reason = chief.reason if explained else _from_points(plan, points, winner, barred, chief, words)
    if settled := next((each for each in placing.tie_breaks if each.winner == winner), None):
        level = _from_points(plan, points, winner, barred, chief, words, settled.sides)
        reason = settled.reason if _says_something(settled.reason) else level
        agreeing = agreeing if settled.by == "choice" else []
    return Ballot(
        seat=seat,
        ruling=ruling,
        demonstration=any(each.demonstration for each in readings),
        model=chief.model,
        usage=sum((each.usage for each in readings), placing.usage),
        winner=winner,
        points=points,
        speakers=marks.speakers,
        replies=marks.replies,
        order=placing.order,
        toss=placing.toss,
        tie_breaks=placing.tie_breaks,
        justification=ranking.forfeits_cited(plan, log, words) + reason,
        split=len({ranking.leader(each.points, barred) for each in readings}) > 1,
        readings=tuple({side: each.points[side] for side in sides} for each in readings),
        criteria={
            side: {name: sum(each.criteria[side][name] for each in readings) for name in names}
            for side in sides
            if (names := chief.criteria.get(side))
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
    points: Mapping[str, float],
    winner: str,
    barred: Collection[str],
    chief: JudgePass,
    words: Mapping[str, str],
    level: Sequence[str] = (),
) -> str:
    """Where no reading argues for the summed result: the points, and what earned them."""
    order = ranking.ranks(points, winner, barred)
    totals = ", ".join(f"{plan.side(side).label} {figure(points[side])}" for side in order)
    leaders = level or [side for side, rank in order.items() if rank == 1]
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
