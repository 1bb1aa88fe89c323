"""The running score of judges who mark a debate as it goes."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, geometric_mean

from hearhear.engine.state.log import Log, Score
from hearhear.engine.state.options import Mean
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Frozen
from hearhear.i18n import ENGLISH, _, in_language, number

FOR = "for"


class RunningScore(Frozen):
    series: dict[str, tuple[float, ...]]
    """The mean of all marks so far, after each speech or round that was scored."""
    leaning: bool
    """One series, `FOR`, from 0 (against) to 100 (for). Otherwise each side has its own."""

    @property
    def latest(self) -> dict[str, float]:
        return {name: values[-1] for name, values in self.series.items()}


def figure(value: float) -> str:
    """Points, with no more decimals than they have."""
    return number(value, len(f"{value:g}".partition(".")[2]))


def leaning_legend(plan: Plan) -> str:
    first, second = plan.sides[:2]
    if first.stance:
        return _("0 is against, 100 is for")
    return _("0 is {low}, 100 is {high}", low=second.label, high=first.label)


def leaning_scale(plan: Plan) -> str:
    """The legend as a model is told it."""
    with in_language(ENGLISH):
        return leaning_legend(plan)


def running_score(plan: Plan, log: Log) -> RunningScore | None:
    scores = [entry for entry in log if isinstance(entry, Score) and entry.scores]
    if not scores:
        return None
    leaning = plan.scale == "leaning"
    groups = {step.id: step.group for step in plan.steps}
    # Judges answer in any order, so a mark is placed by what it scores, not by when it came.
    by_group: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for score in scores:
        for seat, mark in score.scores.items():
            if name := (FOR if leaning else plan.seat(seat).side):
                by_group[name][groups.get(score.step or "", score.round)].append(mark)
    series = {
        name: _running([by_group[name][n] for n in sorted(by_group[name])], plan.options.mean)
        for name in (FOR, *(side.id for side in plan.sides))
        if name in by_group
    }
    return RunningScore(series=series, leaning=leaning) if series else None


def _running(by_group: Sequence[Sequence[int]], mean: Mean) -> tuple[float, ...]:
    so_far: list[int] = []
    values = []
    for marks in by_group:
        so_far += marks
        values.append(round(_mean(so_far, mean), 1))
    return tuple(values)


def _mean(marks: Sequence[int], mean: Mean) -> float:
    if mean == "arithmetic":
        return fmean(marks)
    return geometric_mean(marks) if all(marks) else 0.0
