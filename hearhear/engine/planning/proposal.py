"""Draws the question, the options and the constraints of a decision from what people wrote."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import BaseModel, ConfigDict

from hearhear.engine.errors import UnreadableReply
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Caller, Request, Turn
from hearhear.engine.state.options import MAX_TOPIC, Options
from hearhear.engine.text.prose import with_known_links
from hearhear.engine.text.untrusted import beginning, quoted

MOST_OPTIONS, MOST_CONSTRAINTS = 5, 8
_LONGEST_OPTION, _LONGEST_CONSTRAINT = 70, 200


class Proposal(BaseModel):
    model_config = ConfigDict(defer_build=True)

    question: str
    options: list[str]
    constraints: list[str]


async def propose(
    topic: str, context: str, catalog: Catalog, caller: Caller, model: str | None
) -> Proposal:
    """It has no options where the model cannot tell any. `topic` may be empty."""
    from hearhear.engine.decisions.tracing import Tracer
    from hearhear.engine.demo.claims import alternatives

    info = await caller.prepare(model)
    # What is drawn here becomes the team's material, so it must not bring figures of its own.
    marked = Tracer(Options.model_construct(topic=topic, context=context)).marked
    context = beginning(context, info.context_tokens * 2 // 3)
    material = [quoted(tag, text) for tag, text in (("context", context), ("topic", topic)) if text]
    turns = (Turn("user", "\n\n".join(material)),)
    request = Request(catalog.role("proposal"), turns, min(900, info.context_tokens // 6), 0)
    if not info.demonstration:
        with suppress(UnreadableReply):
            given = (await caller.fill(info.spec, request, Proposal)).value
            stated = (each for each in given.constraints if marked(each) == each)
            return Proposal(
                question="".join(_lines([marked(given.question)], MAX_TOPIC)) or topic,
                options=_lines(map(marked, given.options), _LONGEST_OPTION)[:MOST_OPTIONS],
                constraints=_lines(stated, _LONGEST_CONSTRAINT)[:MOST_CONSTRAINTS],
            )
    return Proposal(question=topic, options=list(alternatives(topic)), constraints=[])


async def draw_options(options: Options, catalog: Catalog, caller: Caller) -> tuple[str, ...]:
    proposal = await propose(options.topic, options.context, catalog, caller, options.model)
    return tuple(proposal.options)


def _lines(texts: Iterable[str], limit: int) -> list[str]:
    """Each once, on one line."""
    lines = (" ".join(with_known_links(text, ()).split()) for text in texts)
    cut = (line if len(line) <= limit else f"{line[: limit - 1]}…" for line in lines)
    return list({line.casefold(): line for line in cut if line}.values())
