"""Puts public entries in the plan's order, whichever call happened to finish first."""

from hearhear.engine.state.due import due
from hearhear.engine.state.log import PRIVATE, Entry, Log, Speech
from hearhear.engine.state.plan import UNSPOKEN, Plan, Step
from hearhear.engine.state.progress import Progress


def running_order(plan: Plan, log: Log) -> list[Entry]:
    """The public entries. As the log grows, this grows only at its end."""
    return _replay(plan, log)[0]


def next_speech(plan: Plan, log: Log) -> Step | None:
    """The step whose speech comes next and may be shown as it is written."""
    steps = due(plan, log)
    # Several second rulings are shown as they finish, so none is known to be next.
    step = steps[0] if len(steps) == 1 and steps[0].ruling else _replay(plan, log)[1]
    if step is None or step not in steps or step.returns != "speech" or step.checks:
        return None
    return None if plan.seat(step.seat).human else step


def conclusions(plan: Plan, log: Log) -> list[Speech]:
    """The latest of each speech that gives the result: a memo, a final answer, a summing-up."""
    given = {entry.step: entry for entry in log if entry.kind == "speech"}
    return [given[step.id] for step in plan.steps if step.concludes and step.id in given]


def _replay(plan: Plan, log: Log) -> tuple[list[Entry], Step | None]:
    """The entries shown so far, and the step that the rest are held for."""
    progress = Progress(plan)
    coming = [step for step in reversed(plan.steps) if step.returns not in UNSPOKEN]
    held: dict[str, list[Entry]] = {step.id: [] for step in coming}
    shown: list[Entry] = []
    for entry in log:
        progress.add(entry)
        step_id = (entry.step or "").partition("/")[0]
        # A reminder can cross with the speech that it asks for.
        stale = entry.kind == "summons" and step_id in progress.answered
        if entry.kind not in PRIVATE and not stale:
            held.get(step_id, shown).append(entry)
        while coming:
            step = coming[-1]
            shown += held.pop(step.id, ())
            if step.id not in progress.answered and not progress.passed_over(step):
                break
            coming.pop()
    return shown, coming[-1] if coming else None
