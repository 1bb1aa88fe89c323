"""Derives the winner and the ranks from points. A model never decides these."""

from collections.abc import Collection, Mapping

from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import Forfeit, Log
from hearhear.engine.state.plan import TIE, Plan


def disqualified(log: Log) -> tuple[str, ...]:
    """Seat ids."""
    forfeits = (entry for entry in log if isinstance(entry, Forfeit))
    return tuple(dict.fromkeys(each.seat for each in forfeits if each.cause == "disqualified"))


def barred(plan: Plan, log: Log) -> frozenset[str]:
    """The sides that cannot win: all their seats were disqualified, or ran out of time."""
    left = {entry.seat for entry in log if isinstance(entry, Forfeit)}
    standing = {seat.side for seat in plan.seats if seat.id not in left}
    return frozenset(side.id for side in plan.sides if side.id not in standing)


def forfeits_cited(plan: Plan, log: Log, words: Mapping[str, str]) -> str:
    """How a justification begins, where a speaker left the debate."""
    return "".join(
        f"{words[entry.cause]}: {persona(plan, log, entry.seat).name}. "
        for entry in log
        if isinstance(entry, Forfeit)
    )


def leader(points: Mapping[str, float], barred: Collection[str] = ()) -> str:
    """The one side with the most points, or `TIE`."""
    eligible = {side: value for side, value in points.items() if side not in barred}
    best = [side for side, value in eligible.items() if value == max(eligible.values())]
    return best[0] if len(best) == 1 else TIE


def ranks(points: Mapping[str, float], winner: str, barred: Collection[str] = ()) -> dict[str, int]:
    """Best first, from 1. Equals share a rank. A panel's majority outranks its summed points."""
    merit = {side: (side == winner, side not in barred, value) for side, value in points.items()}
    order = sorted(merit, key=merit.__getitem__, reverse=True)
    return {side: 1 + sum(other > merit[side] for other in merit.values()) for side in order}


def margin(points: Mapping[str, float], winner: str) -> float:
    """The winner's lead over the next side. It is 0 where points did not decide."""
    others = [value for side, value in points.items() if side != winner]
    if winner not in points or not others:
        return 0
    return max(0, round(points[winner] - max(others), 1))
