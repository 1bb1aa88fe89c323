"""The judges' steps: scores as the debate goes on, and the ballot at its end."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field, create_model

from hearhear.engine.judging.quotations import vetted
from hearhear.engine.judging.ruling import rule
from hearhear.engine.state.log import Score
from hearhear.engine.state.plan import Step
from hearhear.engine.state.progress import visible_speeches
from hearhear.engine.steps.shared.asking import ask_for_shape
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, one_each, short
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import inline

Mark = Annotated[int, Field(ge=0, le=100)]


class Leaning(StepForm):
    reason: Annotated[str, short(300, "One or two sentences.")]
    score: Annotated[Mark, Field(description="100 is wholly for the first side, 0 the second.")]


async def write_ballot(context: StepContext, step: Step) -> None:
    plan, log = context.plan, context.log
    tools = context.tools
    ballot = await rule(plan, log, step.seat, step.ruling, tools.models, tools.debate_id)
    await context.answer(step, ballot, len(log))


async def score(context: StepContext, step: Step) -> None:
    plan, log = context.plan, context.log
    seats = [
        plan.seat(each.seat)
        for each in visible_speeches(plan, log, step)
        if each.step in step.about
    ]
    if plan.scale == "leaning":
        ends = {"first": inline(plan.sides[0].label), "second": inline(plan.sides[1].label)}
        instruction = fill(plan.prompts["score/leaning"], speaker=inline(seats[0].title), **ends)
        shape: type[StepForm] = Leaning
    else:
        keys = ", ".join(f"{seat.id} is {inline(seat.title)}" for seat in seats)
        instruction = fill(plan.prompts["score/merit"], keys=keys, round=step.round)
        shape = _marks_for(tuple(seat.id for seat in seats))
    reply = await ask_for_shape(context, log, step, instruction, 350 + 15 * len(seats), shape)
    given: dict[str, Any] = reply.value.model_dump(by_alias=True)
    entry = Score(
        model=reply.model,
        seat=step.seat,
        round=step.round,
        scores=given.get("scores") or {seats[0].id: given["score"]},
        reason=vetted(plan, log, given["reason"]),
        scale=plan.scale,
        demonstration=reply.demonstration,
    )
    await context.answer(step, entry, len(log))


@lru_cache(maxsize=64)
def _marks_for(seats: tuple[str, ...]) -> type[StepForm]:
    return create_model(
        "Marks",
        __base__=StepForm,
        reason=(str, short(500, "Two or three sentences.")),
        scores=(one_each("Scores", seats, Mark), ...),
    )
