"""The coin toss, and how a panel that may not tie is parted. Neither calls a model."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from hearhear.engine.state.log import Ballot, TieBreak


def toss(debate_id: str, sides: Iterable[str]) -> tuple[str, ...]:
    """The sides in the order in which the coin favours them. It never changes for one debate."""
    return tuple(sorted(sides, key=lambda s: hashlib.sha256(f"{debate_id}:{s}".encode()).digest()))


def summed_points(ballots: Sequence[Ballot]) -> dict[str, int | float]:
    return {side: round(sum(b.points[side] for b in ballots), 2) for side in ballots[0].points}


def panel_order(ballots: Sequence[Ballot], barred: Collection[str] = ()) -> Sequence[str]:
    """Best first: by ballots won, then by points, then by the coin."""
    if len(ballots) == 1:
        return ballots[0].order
    votes, points = Counter(ballot.winner for ballot in ballots), summed_points(ballots)
    return sorted(ballots[0].toss, key=lambda side: (-votes[side], side in barred, -points[side]))


def panel_tie_breaks(ballots: Sequence[Ballot]) -> tuple[TieBreak, ...]:
    """How first place was settled, where the judges were evenly divided."""
    if len(ballots) == 1:
        return ballots[0].tie_breaks
    votes, points = Counter(ballot.winner for ballot in ballots), summed_points(ballots)
    first, second, *_ = order = panel_order(ballots)
    level = tuple(side for side in order if votes[side] == votes[first])
    by_coin = points[first] == points[second]
    settled = TieBreak(sides=level, winner=first, by="coin" if by_coin else "points")
    return (settled,) if len(level) > 1 else ()
