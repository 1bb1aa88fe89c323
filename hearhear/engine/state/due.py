"""Works out from a plan and its log which steps can run now, and the debate's status."""

from typing import Literal

from hearhear.engine.state.log import Entry, Halt, Log, TurnCall
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.state.progress import Progress

Status = Literal["running", "waiting", "completed", "stopped", "failed"]


def due(plan: Plan, log: Log) -> tuple[Step, ...]:
    """The unanswered steps whose needs are over, in the plan's order."""
    return () if halt(log) else _open_steps(plan, log)


def status(plan: Plan, log: Log) -> Status:
    if halted := halt(log):
        return halted.status
    steps = _open_steps(plan, log)
    if not steps:
        return "completed"
    waits = all(
        step.returns in ("tally", "questions", "lineup") or turn_call(log, step) for step in steps
    )
    return "waiting" if waits else "running"


def halt(log: Log) -> Halt | None:
    """The halt that is in force."""
    for entry in reversed(log):
        if entry.kind == "halt":
            return entry
        if entry.kind == "resumption":
            break
    return None


def turn_call(log: Log, step: Step) -> TurnCall | None:
    """The latest call for a person to take the step. A resumed debate calls afresh."""
    key = part(step, "summons")
    for entry in reversed(log):
        if entry.kind == "summons" and entry.step == key:
            return entry
        if entry.kind == "resumption":
            break
    return None


def part(step: Step, name: str) -> str:
    """The key of an entry made on the way to a step's answer, such as a draft."""
    return f"{step.id}/{name}"


def _open_steps(plan: Plan, log: Log) -> tuple[Step, ...]:
    progress = Progress(plan, log)
    over = set(progress.answered)
    steps = []
    for step in plan.steps:
        if step.id not in over and over.issuperset(step.needs):
            if progress.passed_over(step):
                over.add(step.id)
            else:
                steps.append(step)
    return tuple(steps) or _further_ruling(plan, log, progress)


def _further_ruling(plan: Plan, log: Log, progress: Progress) -> tuple[Step, ...]:
    """The steps that conclude are taken again for a note that one of them did not see."""
    last_note = next((entry.number for entry in reversed(log) if entry.kind == "note"), 0)
    if not last_note:
        return ()
    steps = {
        step.id: step
        for step in plan.steps
        if (step.concludes or step.returns == "ballot") and step.id in progress.answered
    }
    answers: list[Entry] = [entry for entry in log if entry.step in steps]
    ruling = max((entry.attempt for entry in answers), default=0)
    latest = {entry.step: entry for entry in answers if entry.attempt == ruling}
    missing = [step for step in steps.values() if step.id not in latest]
    if not missing:
        if all(entry.saw >= last_note or entry.kind == "abstention" for entry in latest.values()):
            return ()
        missing, ruling = list(steps.values()), ruling + 1
    return tuple(step.model_copy(update={"ruling": ruling}) for step in missing)
