"""Has a seat write a private memo or strategy."""

from functools import lru_cache
from typing import Literal

from pydantic import create_model

from hearhear.engine.state.framing import framing_of
from hearhear.engine.state.log import Memo
from hearhear.engine.state.plan import Step
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.asking import ask_for_prose, ask_for_shape
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, one_each, short
from hearhear.engine.text.prose import whole_sentences

Relationship = Literal["ally", "partner", "neutral", "rival", "adversary"]


async def write_memo(context: StepContext, step: Step) -> None:
    log = context.log
    instruction = prompting.instruction_for(context.plan, step, step.prompt)
    reply = await ask_for_prose(context, log, step, instruction, step.words * 4 + 50)
    text = whole_sentences(reply.text, cut=reply.cut)
    memo = Memo(model=reply.model, seat=step.seat, stage=step.stage, text=text)
    await context.answer(step, memo, len(log))


async def name_field(context: StepContext, step: Step) -> None:
    """An expert's field comes with the framing. Without that, the seat is asked for it."""
    framing = framing_of(context.log)
    if not (framing and framing.field):
        await write_memo(context, step)
        return
    memo = Memo(model=framing.model, seat=step.seat, stage=step.stage, text=framing.field)
    await context.answer(step, memo, len(context.log))


async def update_strategy(context: StepContext, step: Step) -> None:
    """One call reads all the other sides, so that calls grow with the sides, not their square."""
    plan, log = context.plan, context.log
    others = [side for side in plan.sides if side.id != plan.seat(step.seat).side]
    instruction = prompting.instruction_for(plan, step, step.prompt or "strategy/update")
    shape = _strategy_towards(tuple(side.id for side in others))
    reply = await ask_for_shape(context, log, step, instruction, 450 + 12 * len(others), shape)
    given = reply.value.model_dump(by_alias=True)
    ties = "; ".join(f"{side.label}: {given['relationships'][side.id]}" for side in others)
    text = f"The others: {given['reading']}\nRelationships: {ties}\nPlan: {given['plan']}"
    memo = Memo(model=reply.model, seat=step.seat, stage=step.stage, text=text)
    await context.answer(step, memo, len(log))


@lru_cache(maxsize=256)
def _strategy_towards(others: tuple[str, ...]) -> type[StepForm]:
    return create_model(
        "Strategy",
        __base__=StepForm,
        reading=(str, short(700, "What the others want, have offered, and may concede.")),
        relationships=(one_each("Relationships", others, Relationship), ...),
        plan=(str, short(450, "What to seek, offer and refuse next.")),
    )
