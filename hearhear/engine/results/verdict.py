"""The result of a debate, derived from its log: by ballots, by the vote's swing, or by scores."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from hearhear.engine.results import ranking, strength, tie_breaks
from hearhear.engine.results.headings import headings, written_language
from hearhear.engine.results.scores import FOR, figure, running_score
from hearhear.engine.results.strength import Strength
from hearhear.engine.state.log import (
    Abstention,
    Ballot,
    Log,
    Overruling,
    Poll,
    Score,
    Tally,
    TieBreak,
)
from hearhear.engine.state.order import conclusions
from hearhear.engine.state.plan import TIE, Plan
from hearhear.engine.state.progress import Progress
from hearhear.engine.values import Frozen
from hearhear.i18n import in_language

_FEWEST_VOTERS = 10
"""With fewer, one voter alone can swing the room by a clear margin."""


class Verdict(Frozen):
    winner: str
    """A side, or `TIE`."""
    justification: str
    decided_by: Literal["ballot", "swing", "scores", "forfeit", "overruling"] = "ballot"
    points: dict[str, int | float] = {}
    """By side: summed over the ballots, or else the judges' mean scores."""
    ranks: dict[str, int] = {}
    swing: dict[str, float] = {}
    """By side: the change in its share of the vote, in percentage points."""
    ballots: tuple[Ballot, ...] = ()
    """Those of the latest ruling."""
    abstentions: tuple[Abstention, ...] = ()
    earlier: tuple[Ballot, ...] = ()
    """Ballots from before a member's note."""
    demonstration: bool = False
    tie_breaks: tuple[TieBreak, ...] = ()
    """How level sides were parted, where the ballot may not tie."""
    strength: Strength | None = None
    """How clear the win was. None for a tie."""

    @property
    def judges_winner(self) -> str:
        """Differs from `winner` only where ballots did not decide."""
        return _majority(self.ballots) if self.ballots else self.winner

    @property
    def leading_ballot(self) -> Ballot | None:
        """The ballot that speaks for the judges. A deadlocked panel has none."""
        return next((each for each in self.ballots if each.winner == self.judges_winner), None)

    @property
    def dissent(self) -> tuple[Ballot, ...]:
        return tuple(each for each in self.ballots if each.winner != self.judges_winner)

    @property
    def margin(self) -> float:
        return ranking.margin(self.swing or self.points, self.winner)

    @property
    def split(self) -> bool:
        """The judges of a panel, or the readings of a lone judge, disagreed."""
        return self.ballots[0].split if len(self.ballots) == 1 else bool(self.dissent)

    def to_json(self) -> dict[str, Any]:
        """The published shape: keys may be added, never renamed or removed."""
        internal = {"__all__": {"kind", "step", "attempt", "saw", "toss"}}
        logged = dict.fromkeys(("ballots", "abstentions", "earlier"), internal)
        return self.model_dump(mode="json", exclude=logged) | {
            "margin": self.margin,
            "split": self.split,
            "dissent": [ballot.seat for ballot in self.dissent],
        }


def verdict(plan: Plan, log: Log) -> Verdict | None:
    """None until there is a result, and while members are still voting."""
    result, overruled = verdict_before_overruling(plan, log), overruling(log)
    if overruled is None:
        return result
    changes = {
        "winner": overruled.winner,
        "justification": overruled.reason,
        "decided_by": "overruling",
        "ranks": ranking.ranks({side.id: 0 for side in plan.sides}, overruled.winner),
        "strength": None,
    }
    return Verdict.model_validate(dict(result or {}) | changes)


def overruling(log: Log) -> Overruling | None:
    """The one that is in force."""
    return next((entry for entry in reversed(log) if entry.kind == "overruling"), None)


def verdict_before_overruling(plan: Plan, log: Log) -> Verdict | None:
    if plan.decided_by == "none" or _vote_is_open(log):
        return None
    balloted = any(step.returns == "ballot" for step in plan.steps)
    with in_language(written_language(plan)):
        judged = _by_ballots(plan, log) if balloted else _by_scores(plan, log)
        if plan.decided_by == "swing" and (judged or not balloted):
            judged = _by_swing(plan, log, judged)
        result = judged or _by_forfeit(plan, log)
    return result and result.model_copy(update={"strength": _strength(plan, log, result)})


def _strength(plan: Plan, log: Log, result: Verdict) -> Strength | None:
    if result.winner == TIE:
        return None
    if len(ranking.barred(plan, log)) == len(plan.sides) - 1:
        return "decisive"
    if result.decided_by == "ballot":
        return strength.of_ballots(result.ballots, result.winner, plan)
    if result.demonstration and result.decided_by == "scores":
        return "narrow"
    if result.swing and sum(_tallies(log)["after"].values()) < _FEWEST_VOTERS:
        return "narrow"
    # Scores run to 100, and swings from -100 to 100.
    return strength.of_lead(result.margin / (200 if result.swing else 100))


def _vote_is_open(log: Log) -> bool:
    opened = {entry.phase for entry in log if isinstance(entry, Poll)}
    return bool(opened - {entry.phase for entry in log if isinstance(entry, Tally)})


def _by_ballots(plan: Plan, log: Log) -> Verdict | None:
    """The latest ruling in which every judge has had its say."""
    panel = list(dict.fromkeys(step.seat for step in plan.steps if step.returns == "ballot"))
    cast = [entry for entry in log if isinstance(entry, Ballot)]
    for ruling in sorted({ballot.ruling for ballot in cast}, reverse=True):
        said = {
            entry.seat: entry
            for kind in (Abstention, Ballot)
            for entry in log
            if isinstance(entry, kind) and entry.ruling == ruling
        }
        if all(seat in said for seat in panel):
            entries = [said[seat] for seat in panel or said]
            earlier = tuple(ballot for ballot in cast if ballot.ruling < ruling)
            return _of_panel(entries, earlier, ranking.barred(plan, log))
    return None


def _of_panel(
    entries: Sequence[object], earlier: tuple[Ballot, ...], barred: Collection[str]
) -> Verdict:
    ballots = tuple(entry for entry in entries if isinstance(entry, Ballot))
    winner = _majority(ballots)
    points, no_ties = tie_breaks.summed_points(ballots), bool(ballots[0].order)
    ranks = ranking.ranks(_levelled(points, ballots, winner), winner, barred)
    if no_ties:
        ranks = {side: n for n, side in enumerate(tie_breaks.panel_order(ballots, barred), 1)}
    agreeing = [ballot.justification for ballot in ballots if ballot.winner == winner]
    return Verdict(
        winner=winner,
        justification=agreeing[0] if agreeing else _deadlock(ballots),
        points=dict(points),
        ranks=ranks,
        tie_breaks=tie_breaks.panel_tie_breaks(ballots) if no_ties else (),
        ballots=ballots,
        abstentions=tuple(entry for entry in entries if isinstance(entry, Abstention)),
        earlier=earlier,
        demonstration=any(ballot.demonstration for ballot in ballots),
    )


def _majority(ballots: Sequence[Ballot]) -> str:
    """The side with the most ballots, unless more judges than that saw a tie."""
    if ballots[0].order:
        return tie_breaks.panel_order(ballots)[0]
    votes = Counter(ballot.winner for ballot in ballots)
    ties = votes.pop(TIE, 0)
    winner = ranking.leader(votes)
    return winner if votes[winner] >= ties else TIE


def _levelled(
    points: Mapping[str, float], ballots: Sequence[Ballot], winner: str
) -> dict[str, float]:
    """The sides that a tied panel could not part share first place, whatever their points."""
    if winner != TIE:
        return dict(points)
    votes = Counter(ballot.winner for ballot in ballots)
    order = sorted(points, key=lambda side: (votes[side], points[side]), reverse=True)
    level = {*order[:2], *(side for side in order if votes[side] == votes[order[0]] > 0)}
    return dict(points) | dict.fromkeys(level, max(points.values()))


def _deadlock(ballots: Sequence[Ballot]) -> str:
    words = headings(ballots[0])
    views = (f"{words['judge']} {n}: {each.justification}" for n, each in enumerate(ballots, 1))
    return "\n\n".join([f"{words['tie']}. {words['split']}.", *views])


def _tallies(log: Log) -> dict[str, dict[str, int]]:
    return {entry.phase: entry.votes for entry in log if isinstance(entry, Tally)}


def _by_swing(plan: Plan, log: Log, judged: Verdict | None) -> Verdict | None:
    tallies = _tallies(log)
    if "after" not in tallies:
        return None
    if not any(tallies["after"].values()) or any(e.kind == "tally" and e.incomplete for e in log):
        return judged
    before, after = _shares(plan, tallies.get("before", {})), _shares(plan, tallies["after"])
    swing = {side: float(100 * (after[side] - before[side])) for side in after}
    barred = ranking.barred(plan, log)
    winner = ranking.leader(swing, barred)
    if winner == TIE and plan.no_ties:
        return judged
    moves = ", ".join(
        f"{side.label} {float(before[side.id]):.0%} → {float(after[side.id]):.0%}"
        for side in plan.sides
    )
    words = headings(judged.ballots[0] if judged and judged.ballots else None)
    result = {
        "winner": winner,
        "justification": f"{words['swing']}: {moves}.",
        "decided_by": "swing",
        "tie_breaks": (),
        "swing": {side: round(value, 1) for side, value in swing.items()},
        "ranks": ranking.ranks(swing, winner, barred),
    }
    return Verdict.model_validate(dict(judged or {}) | result)


def _shares(plan: Plan, votes: Mapping[str, int]) -> dict[str, Fraction]:
    """A room in which nobody voted counts as evenly divided."""
    counts = {side.id: votes.get(side.id, 0) for side in plan.sides}
    if not (total := sum(counts.values())):
        return dict.fromkeys(counts, Fraction(1, len(counts)))
    return {side: Fraction(count, total) for side, count in counts.items()}


def _by_scores(plan: Plan, log: Log) -> Verdict | None:
    score = running_score(plan, log)
    if score is None or not _has_ended(plan, log):
        return None
    points = score.latest
    if score.leaning:
        pro, *_, con = (side.id for side in sorted(plan.sides, key=lambda s: s.stance != "for"))
        points = {pro: points[FOR], con: round(100 - points[FOR], 1)}
    barred = ranking.barred(plan, log)
    winner = ranking.leader(points, barred)
    marks = [entry for entry in log if isinstance(entry, Score)]
    summings_up = [speech.text for speech in conclusions(plan, log)]
    means = ", ".join(f"{plan.side(side).label} {figure(value)}" for side, value in points.items())
    forfeits = ranking.forfeits_cited(plan, log, headings(None))
    return Verdict(
        winner=winner,
        justification="\n\n".join([f"{forfeits}{means}.", *summings_up]),
        decided_by="scores",
        points=points,
        ranks=ranking.ranks(points, winner, barred),
        demonstration=any(mark.demonstration for mark in marks),
    )


def _by_forfeit(plan: Plan, log: Log) -> Verdict | None:
    """A debate that a forfeit ended with nothing else to decide it."""
    barred = ranking.barred(plan, log)
    if not barred or not _has_ended(plan, log):
        return None
    level = {side.id: 0 for side in plan.sides}
    winner = ranking.leader(level, barred)
    return Verdict(
        winner=winner,
        justification=ranking.forfeits_cited(plan, log, headings(None)).strip(),
        decided_by="forfeit",
        ranks=ranking.ranks(level, winner, barred),
    )


def _has_ended(plan: Plan, log: Log) -> bool:
    progress = Progress(plan, log)
    return all(step.id in progress.answered or progress.passed_over(step) for step in plan.steps)
