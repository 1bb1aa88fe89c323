"""Fits a transcript to a model's context. What does not fit is summarised and stored, never cut."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hearhear.engine.errors import TooLong
from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.log import Speech, Summary
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.text.prose import whole_sentences
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import estimate_tokens
from hearhear.i18n import _

_LONGEST_SUMMARY = 900
_SHORTEST_SUMMARY = 60
_TURN_TOKENS = 5


@dataclass(frozen=True)
class FittedTranscript:
    blocks: list[str]
    """The summary, if any, and then each speech that is whole."""
    speeches: Sequence[Speech]


def size(*texts: str) -> int:
    return sum(estimate_tokens(text) + _TURN_TOKENS for text in texts)


async def fit_transcript(
    context: StepContext, speeches: Sequence[Speech], model: str, window: int, room: int
) -> FittedTranscript:
    """`speeches` in at most `room` tokens, for a model whose whole context is `window`."""
    sources = prompting.evidence(context.log)
    blocks = [prompting.spoken(context.plan, speech, sources) for speech in speeches]
    if size(*blocks) <= room:
        return FittedTranscript(blocks, speeches)
    numbers = tuple(speech.number for speech in speeches)

    def after(summary: Summary) -> FittedTranscript:
        done = len(summary.covers)
        return FittedTranscript([quoted("earlier", summary.text), *blocks[done:]], speeches[done:])

    async with context.summarising:
        summaries = (entry for entry in context.log if entry.kind == "summary")
        stored = [each for each in summaries if each.covers == numbers[: len(each.covers)]]
        stored.sort(key=lambda summary: len(summary.covers))
        for summary in stored:
            if size(*after(summary).blocks) <= room:
                return after(summary)
        allowance = min(_LONGEST_SUMMARY, room // 4)
        if allowance >= _SHORTEST_SUMMARY:
            cut = _cut(context, speeches, blocks, room - allowance)
            base = next((each for each in reversed(stored) if len(each.covers) < cut), None)
            summary = await _summarise(
                context, base, blocks[:cut], numbers[:cut], model, window, allowance
            )
            if size(*after(summary).blocks) <= room:
                return after(summary)
    raise no_room(model)


def no_room(model: str) -> TooLong:
    return TooLong(
        _(
            "{model} has no room for this debate, even with its speeches summarised. Use "
            "a model with a larger context, or less context and fewer notes.",
            model=model,
        )
    )


def _cut(context: StepContext, speeches: Sequence[Speech], blocks: Sequence[str], room: int) -> int:
    """How many speeches to summarise.

    Half of the room is freed, so that one summary, and the cache behind it, serves several steps.
    Speeches written together stay together, and the last of them stay whole, where they fit.
    """
    group = {step.id: step.group for step in context.plan.steps}
    groups = [group.get(speech.step or "") for speech in speeches]
    starts = [n for n in range(1, len(groups)) if groups[n] != groups[n - 1]]
    choices = [(n, room // 2) for n in starts]
    choices += [(n, room) for n in range(max(starts, default=1), len(blocks))]
    return next((n for n, limit in choices if size(*blocks[n:]) <= limit), len(blocks))


async def _summarise(
    context: StepContext,
    base: Summary | None,
    blocks: Sequence[str],
    covers: tuple[int, ...],
    model: str,
    window: int,
    allowance: int,
) -> Summary:
    plan = context.plan
    system = fill(plan.prompts["frame/summary"], language=prompting.language(plan))
    topic = quoted("topic", plan.topic)
    ask = fill(plan.prompts["frame/summary-ask"], words=allowance // 3)
    text = base.text if base else ""
    room = window - size(system, topic, ask, text) - 2 * allowance
    for batch in _batches(blocks[len(base.covers) if base else 0 :], max(room, _SHORTEST_SUMMARY)):
        parts = [topic, *([quoted("earlier", text)] if text else []), *batch, ask]
        request = Request(system, (Turn("user", "\n\n".join(parts)),), allowance * 2 // 3)
        reply = await context.tools.models.write(model, request)
        text = whole_sentences(reply.text, cut=reply.cut)
    key = f"summary/{hashlib.blake2b(repr(covers).encode(), digest_size=6).hexdigest()}"
    summary = Summary(
        step=key,
        attempt=sum(entry.step == key for entry in context.log),
        saw=max(covers),
        model=reply.model,
        covers=covers,
        text=text,
    )
    await context.record(summary)
    return summary


def _batches(blocks: Sequence[str], room: int) -> Iterator[list[str]]:
    batch: list[str] = []
    for piece in (piece for block in blocks for piece in _pieces(block, room)):
        if batch and size(*batch, piece) > room:
            yield batch
            batch = []
        batch.append(piece)
    yield batch


def _pieces(block: str, room: int) -> list[str]:
    """A speech that is itself too long is read in parts, each inside the speech's own tags."""
    opening, _break, rest = block.partition("\n")
    text, _break, closing = rest.rpartition("\n")
    if size(block) <= room or len(text) < 200:
        return [block]
    middle = text.rfind(" ", len(text) // 4, len(text) // 2) + 1 or len(text) // 2
    halves = (f"{opening}\n{half}\n{closing}" for half in (text[:middle], text[middle:]))
    return [piece for half in halves for piece in _pieces(half, room)]
