"""Runs a step. Each kind of step has one handler."""

from collections.abc import Awaitable, Callable

from hearhear.engine.state.plan import Returns, Step
from hearhear.engine.steps import (
    evidence,
    framing,
    judges,
    memos,
    names,
    procedure,
    profiles,
    speaking,
)
from hearhear.engine.steps.shared.context import StepContext
from hearhear.i18n import in_language

_HANDLERS: dict[Returns, Callable[[StepContext, Step], Awaitable[None]]] = {
    "announcement": procedure.announce,
    "ballot": judges.write_ballot,
    "casting": names.cast,
    "evidence": evidence.research,
    "field": memos.name_field,
    "floor": procedure.open_floor,
    "framing": framing.frame,
    "lineup": procedure.close_seats,
    "memo": memos.write_memo,
    "poll": procedure.open_poll,
    "profile": profiles.brief_delegate,
    "questions": procedure.close_floor,
    "score": judges.score,
    "seating": procedure.offer_seats,
    "speech": speaking.speak,
    "strategy": memos.update_strategy,
    "tally": procedure.close_poll,
}


async def take(context: StepContext, step: Step) -> None:
    """Append the step's answer or, for a person's step, the next call to give one."""
    with in_language(context.plan.audience_language):
        if step.seat and context.plan.seat(step.seat).human:
            await procedure.call_to_speak(context, step)
        elif step.decides:
            from hearhear.engine.steps.deciding import write_decision_memo  # Slow to import.

            await write_decision_memo(context, step)
        else:
            await _HANDLERS[step.returns](context, step)
