"""Search: one body of numbered sources that every seat may cite, so that no side has more."""

import asyncio
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Annotated

from hearhear.engine.errors import SearchError, UnreadableReply
from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.framing import framing_of
from hearhear.engine.state.log import Announcement, Evidence
from hearhear.engine.state.plan import Step
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, few, short
from hearhear.engine.text.templates import fill, fill_translated
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Source, estimate_tokens

_MOST_QUERIES = 5
_MOST_SOURCES = 12
_SNIPPET = 400
_DOWN = "search"
"""The key of the one announcement that search is down."""


Searches = Annotated[
    list[Annotated[str, short(80, "Two to six keywords.")]], few(_MOST_QUERIES, "Searches.")
]


class Queries(StepForm):
    queries: Searches


async def research(context: StepContext, step: Step) -> None:
    plan, models, saw = context.plan, context.tools.models, len(context.log)
    if context.tools.search is None:
        await _say_search_is_down(context)
        await context.answer(step, Evidence(sources=()), saw)
        return
    queries, model = await _queries(context)
    windows = [(await models.prepare(seat.model)).context_tokens for seat in plan.seats]
    most = (min(windows) - estimate_tokens(plan.options.context)) // 1_200
    sources = await look_up(context, queries or [plan.topic], most=max(2, min(_MOST_SOURCES, most)))
    await context.answer(step, Evidence(sources=sources, model=model), saw)


async def _queries(context: StepContext) -> tuple[Sequence[str], str | None]:
    """And the model that wrote them. They come with the framing, or take a call of their own."""
    plan, framing = context.plan, framing_of(context.log)
    if framing and any(framing.queries):
        return list(filter(None, framing.queries)), framing.model
    sides = (quoted("side", side.claim, name=side.label) for side in plan.sides)
    material = Turn("user", "\n\n".join([quoted("topic", plan.topic), *sides]))
    request = Request(fill(plan.prompts["evidence/queries"]), (material,), 250)
    try:
        reply = await context.tools.models.fill(plan.model, request, Queries)
    except UnreadableReply:
        return [], plan.model
    return list(filter(None, reply.value.queries)), reply.model


async def look_up(context: StepContext, queries: Sequence[str], most: int) -> tuple[Source, ...]:
    """The best results of each query in turn. If search is down there are none, and it is said."""
    search = context.tools.search

    async def results(query: str) -> Sequence[Source] | None:
        try:
            return await search.search(query[:200], 3) if search else None
        except SearchError:
            return None

    answers = await asyncio.gather(*map(results, queries[:_MOST_QUERIES]))
    if all(answer is None for answer in answers):
        await _say_search_is_down(context)
    found: dict[str, Source] = {}
    for source in chain.from_iterable(zip_longest(*filter(None, answers))):
        if source and source.url.startswith(("https://", "http://")) and len(source.url) <= 400:
            found.setdefault(source.url, _shortened(source))
    return tuple(found.values())[:most]


def _shortened(source: Source) -> Source:
    title, snippet = " ".join(source.title.split()), " ".join(source.snippet.split())
    if len(snippet) > _SNIPPET:
        snippet = f"{snippet[:_SNIPPET].rsplit(' ', 1)[0]}…"
    return Source(title=title[:150], url=source.url, snippet=snippet)


async def _say_search_is_down(context: StepContext) -> None:
    text = fill_translated(context.plan.prompts["evidence/down"])
    await context.journal.append(Announcement(step=_DOWN, text=text))
