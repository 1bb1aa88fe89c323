"""Sends a transcript to a judge: whole if it fits, else in batches with running notes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from hearhear.engine.errors import TooLong
from hearhear.engine.judging.blind_transcript import Stage
from hearhear.engine.ports import Caller, ModelInfo, ParsedReply, Request, Shape, Turn
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Usage, estimate_tokens
from hearhear.i18n import _

MAX_SHRINKS = 10
"""How often a prompt is cut by a third for a model that calls it too long. A refusal is free."""

_LEAST_CONTEXT = 512
_LONGEST_NOTES = 2_000
_LEAST_ROOM = 100
_FRAMING = 40
"""Tokens for a chat template, and for the markup around the notes."""


@dataclass(frozen=True)
class JudgePrompt:
    system: str
    heading: str
    """The topic and the sides, which every call has."""
    stages: Sequence[Stage]
    task: str
    notes_task: str
    max_tokens: int
    temperature: float | None = None

    def request(self, material: str, task: str, max_tokens: int, context: str = "") -> Request:
        """The `context` leads, since it alone is the same in every reading, and so is cached."""
        texts = (context, f"{self.heading}\n\n{material}", task)
        turns = tuple(Turn("user", text) for text in texts if text)
        return Request(
            self.system, turns, max_tokens, self.temperature, shared_turns=1 if context else 0
        )

    def overhead(self, task: str) -> int:
        return estimate_tokens(self.system + self.heading + task) + _FRAMING


async def ask_judge(
    prompt: JudgePrompt, shape: type[Shape], model: ModelInfo, caller: Caller
) -> ParsedReply[Shape]:
    for _attempt in range(MAX_SHRINKS):
        try:
            return await _ask(prompt, shape, model, caller)
        except TooLong:
            # Token counts are estimates, and a server may have less room than its model.
            whole = sum(_size(stage) for stage in prompt.stages)
            tried = min(model.context_tokens, _fixed(prompt, shape) + whole + prompt.max_tokens)
            told = (await caller.prepare(model.spec)).context_tokens
            smaller = told if told < tried else tried * 2 // 3
            if smaller < _LEAST_CONTEXT:
                raise
            model = replace(model, context_tokens=smaller)
    return await _ask(prompt, shape, model, caller)


async def _ask(
    prompt: JudgePrompt, shape: type[Shape], model: ModelInfo, caller: Caller
) -> ParsedReply[Shape]:
    max_tokens = min(prompt.max_tokens, model.context_tokens // 3)
    room = model.context_tokens - max_tokens - _fixed(prompt, shape)
    passages = [passage for stage in prompt.stages for passage in stage]
    context = "".join(each.shown for each in passages if each.tag == "context")
    material = "\n\n".join(each.shown for each in passages if each.tag != "context")
    usage = Usage()
    if estimate_tokens(context + material) > room:
        context, (material, usage) = "", await _take_notes(prompt, room, model, caller)
    request = prompt.request(material, prompt.task, max_tokens, context)
    filled = await caller.fill(model.spec, request, shape)
    return replace(filled, usage=filled.usage + usage)


async def _take_notes(
    prompt: JudgePrompt, room: int, model: ModelInfo, caller: Caller
) -> tuple[str, Usage]:
    """Notes on the whole transcript that fit `room`. The last stage is noted like the others,
    so that it does not outweigh them by being the only one in front of the judge."""
    free = model.context_tokens - prompt.overhead(prompt.notes_task)
    # A model's own tokens can hold half as much text again as the estimate allows for.
    length = min(_LONGEST_NOTES, free // 5, room * 2 // 3)
    if length < _LEAST_ROOM:
        raise TooLong(
            _(
                "{model} has too little context to judge this debate, even stage by "
                "stage. Choose a model with a larger context.",
                model=model.spec,
            )
        )
    task = f"{prompt.notes_task}\n{quoted('instruction', str(length // 2), gives='word limit')}"
    notes, usage = quoted("notes", ""), Usage()
    for batch in _batches(prompt.stages, free - length * 5 // 2 - _FRAMING):
        written = await caller.write(
            model.spec, prompt.request(f"{notes}\n\n{batch}", task, length)
        )
        notes, usage = quoted("notes", written.text), usage + written.usage
    return notes, usage


def _batches(stages: Sequence[Stage], room: int) -> Iterator[str]:
    """As many whole stages at a time as fit; a stage that is too long alone comes in parts."""
    shown: list[str] = []
    used = 0
    for stage in stages:
        parts = [[part] for passage in stage for part in passage.within(room - 1)]
        for unit in [stage] if _size(stage) <= room else parts:
            if shown and used + _size(unit) > room:
                yield "\n\n".join(shown)
                shown, used = [], 0
            shown += [passage.shown for passage in unit]
            used += _size(unit)
    yield "\n\n".join(shown)


def _size(stage: Stage) -> int:
    return sum(estimate_tokens(passage.shown) + 1 for passage in stage)


def _fixed(prompt: JudgePrompt, shape: type[Shape]) -> int:
    return prompt.overhead(prompt.task) + _schema_tokens(shape)


@lru_cache(maxsize=64)
def _schema_tokens(shape: type[Shape]) -> int:
    return estimate_tokens(json.dumps(shape.model_json_schema(), separators=(",", ":")))
