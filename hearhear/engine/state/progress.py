"""What a log says about each step of its plan: answered, passed over, or still to come."""

from hearhear.engine.state.log import Entry, Log, Speech
from hearhear.engine.state.plan import FLOOR_ANSWERS, UNSPOKEN, Plan, Step


class Progress:
    """Tracks which steps are over, as entries are added one by one."""

    def __init__(self, plan: Plan, log: Log = ()) -> None:
        self._plan = plan
        self.answered: set[str] = set()
        self._spoken: set[str | None] = set()
        self._left_at: dict[str, int] = {}
        """By seat, the group in which it forfeited."""
        self._contest_over_at: int | None = None
        self._no_questions = False
        for entry in log:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        if entry.step is not None:
            self.answered.add(entry.step)
        if entry.kind == "speech":
            self._spoken.add(entry.step)
        elif entry.kind == "selection":
            self._no_questions = not entry.questions
        elif entry.kind == "forfeit":
            group = next((step.group for step in self._plan.steps if step.id == entry.step), 0)
            self._left_at.setdefault(entry.seat, group)
            if self._contest_over_at is None and not self._contested():
                self._contest_over_at = group

    def passed_over(self, step: Step) -> bool:
        """Whether it has become pointless, as after a forfeit. Final once its needs are over."""
        if step.stage == FLOOR_ANSWERS and self._no_questions:
            return True
        if step.returns in UNSPOKEN and self._plan.seat(step.seat).human:
            return True
        if not self._left_at:
            return False
        if step.answers and step.answers not in self._spoken and self._is_over(step.answers):
            return True
        if step.about:
            return self._spoken.isdisjoint(step.about)
        if step.concludes or step.returns == "ballot":
            return not self._spoken
        if step.group > self._left_at.get(step.seat, step.group):
            return True
        over = self._contest_over_at
        return (
            bool(step.seat or step.returns in ("floor", "questions"))
            and over is not None
            and step.group > over
        )

    def _is_over(self, id: str) -> bool:
        step = next(each for each in self._plan.steps if each.id == id)
        return id in self.answered or self.passed_over(step)

    def _contested(self) -> bool:
        sides = {seat.side for seat in self._plan.seats if seat.id not in self._left_at}
        return len(sides - {None}) >= 2


def speeches_are_over(plan: Plan, log: Log) -> bool:
    """Whether the last speech that argues has been given. A conclusion may still be to come."""
    progress = Progress(plan, log)
    arguing = (step for step in plan.steps if step.returns == "speech" and not step.concludes)
    return all(step.id in progress.answered or progress.passed_over(step) for step in arguing)


def visible_speeches(plan: Plan, log: Log, step: Step) -> list[Speech]:
    """The speeches that a step may see, in the order in which they were given."""
    if step.sees == "nothing":
        return []
    given = {entry.step: entry for entry in log if entry.kind == "speech"}
    speeches = [
        given[each.id] for each in plan.steps if each.group < step.group and each.id in given
    ]
    if step.sees == "others":
        speeches = [speech for speech in speeches if speech.seat != step.seat]
    elif step.sees == "latest":
        latest = {speech.seat: speech for speech in speeches}
        speeches = [speech for speech in speeches if latest[speech.seat] is speech]
    return _rotated(plan, speeches, step) if len(step.about) > 1 else speeches


def _rotated(plan: Plan, speeches: list[Speech], step: Step) -> list[Speech]:
    """Of speeches written at once, a judge reads another first each round: a place earns points."""
    if len({each.group for each in plan.steps if each.id in step.about}) > 1:
        return speeches
    scored = [speech for speech in speeches if speech.step in step.about]
    turn = (step.round - 1) * max(1, len(scored) // plan.rounds) % max(1, len(scored))
    return speeches[: len(speeches) - len(scored)] + scored[turn:] + scored[:turn]
