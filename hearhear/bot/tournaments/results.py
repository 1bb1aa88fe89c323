"""Reads from a room's debate who is being waited for, and who won."""

from fractions import Fraction

from hearhear.bot.tournaments.state import MODEL, Pair, Result, Room
from hearhear.engine.debate import DebateState
from hearhear.engine.results.verdict import overruling, verdict_before_overruling
from hearhear.engine.state.due import due, turn_call
from hearhear.engine.state.log import Log, TurnCall
from hearhear.engine.state.plan import Plan


def entrants_by_side(plan: Plan, pair: Pair) -> dict[str, int]:
    """A room's plan lists its members in the pair's order. The side left over is the model's."""
    members = (number for number in pair if number != MODEL)
    seated = dict(zip(plan.options.humans, members, strict=True))
    return {side.id: seated.get(side.id, MODEL) for side in plan.sides}


def open_calls(plan: Plan, log: Log) -> list[TurnCall]:
    """The calls to speak that are still unanswered."""
    return [call for step in due(plan, log) if (call := turn_call(log, step))]


def as_logged(room: Room, debate: DebateState) -> Room:
    plan, log = debate.plan, debate.log
    entrants, overruled = entrants_by_side(plan, room.pair), overruling(log)
    called = (plan.seat(call.seat).side for call in open_calls(plan, log))
    return room.but(
        entries_read=len(log),
        waiting_for=tuple(entrants[side] for side in called if side),
        trouble=debate.halt_reason or "",
        result=_result(plan, log, entrants) if debate.status == "completed" else room.result,
        overruled_to=entrants[overruled.winner] if overruled else None,
    )


def _result(plan: Plan, log: Log, entrants: dict[str, int]) -> Result:
    verdict = verdict_before_overruling(plan, log)
    winner = entrants.get(verdict.winner) if verdict else None
    if verdict is None or any(entry.kind == "forfeit" for entry in log):
        return Result(winner=winner, forfeit=True)
    # The mean, so that a judge who abstains from a panel costs nobody points.
    points = {
        entrants[side]: Fraction(str(total)) / len(verdict.ballots)
        for side, total in verdict.points.items()
    }
    return Result(winner=winner, points=points)
