"""Builds a step's prompt, fits it to the seat's model, and makes the call."""

import json
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import TypeVar

from pydantic import BaseModel

from hearhear.engine.demo import small_models
from hearhear.engine.errors import TooLong
from hearhear.engine.judging.anonymiser import Anonymiser
from hearhear.engine.judging.prompt import MAX_SHRINKS
from hearhear.engine.ports import Completion, ParsedReply, Preview, Request, Shape, Turn
from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.state.progress import visible_speeches
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.fitting import FittedTranscript, fit_transcript, no_room, size
from hearhear.engine.text.templates import fill

Reply = TypeVar("Reply")

_SHORTEST_REPLY = 150


def is_judge(plan: Plan, seat: str) -> bool:
    return any(step.seat == seat and step.returns in ("score", "ballot") for step in plan.steps)


async def ask_for_prose(
    context: StepContext,
    log: Log,
    step: Step,
    instruction: str,
    tokens: int,
    preview: Preview | None = None,
) -> Completion:
    plan, models = context.plan, context.tools.models
    model = await models.prepare(plan.seat(step.seat).model)

    def write(request: Request, fitted: FittedTranscript) -> Awaitable[Completion]:
        if model.demonstration:
            request = small_models.speech_request(plan, step, fitted.speeches, request)
        elif model.mid_sized:
            request = small_models.held_to_its_claim(plan, step, request)
        return models.write(plan.seat(step.seat).model, request, preview)

    return await _ask(context, log, step, instruction, tokens, model.context_tokens, 0, write)


async def ask_for_shape(
    context: StepContext, log: Log, step: Step, instruction: str, tokens: int, shape: type[Shape]
) -> ParsedReply[Shape]:
    spec, models = context.plan.seat(step.seat).model, context.tools.models
    window = (await models.prepare(spec)).context_tokens

    def fill_in(request: Request, _: FittedTranscript) -> Awaitable[ParsedReply[Shape]]:
        return models.fill(spec, request, shape)

    return await _ask(context, log, step, instruction, tokens, window, _size_of(shape), fill_in)


async def _ask(
    context: StepContext,
    log: Log,
    step: Step,
    instruction: str,
    tokens: int,
    window: int,
    schema_size: int,
    call: Callable[[Request, FittedTranscript], Awaitable[Reply]],
) -> Reply:
    plan, model = context.plan, context.plan.seat(step.seat).model
    judging = is_judge(plan, step.seat)
    system = fill(plan.prompts["frame/rules"], language=prompting.language(plan))
    mask: Callable[[str], str] = Anonymiser(plan, log).mask if judging else str
    brief = mask(prompting.brief(plan, log))
    task = "\n\n".join(
        [*map(mask, prompting.notes(log)), prompting.task(plan, log, step, instruction)]
    )
    fixed = size(system, brief, task) + schema_size
    speeches = visible_speeches(plan, log, step)
    shrinks = 0
    while True:
        window = min(window, context.windows.get(model, window))
        reply_tokens = min(tokens, (window - fixed) // 2)
        if reply_tokens < min(tokens, _SHORTEST_REPLY):
            raise no_room(model)
        used = window
        try:
            fitted = await fit_transcript(
                context, speeches, model, window, window - fixed - reply_tokens
            )
            blocks = list(map(mask, fitted.blocks))
            used = fixed + size(*blocks) + reply_tokens
            turns = tuple(Turn("user", text) for text in (brief, *blocks, task))
            temperature = None if judging else plan.options.temperature
            return await call(Request(system, turns, reply_tokens, temperature), fitted)
        except TooLong:
            shrinks += 1
            if shrinks > MAX_SHRINKS:
                raise
            # The refusal may have told the real size. If not, the transcript gives way by a third.
            told = (await context.tools.models.prepare(model)).context_tokens
            context.windows[model] = told if told < used else fixed + (used - fixed) * 2 // 3


@lru_cache(maxsize=64)
def _size_of(shape: type[BaseModel]) -> int:
    """Some servers put the schema into the prompt."""
    return size(json.dumps(shape.model_json_schema(), separators=(",", ":")))
