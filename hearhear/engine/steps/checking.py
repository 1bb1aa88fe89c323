"""Checks a draft's facts or its diplomacy. If the checker is down, the debate goes on."""

from collections.abc import Sequence
from typing import Annotated, Literal

from hearhear.engine.errors import ModelError
from hearhear.engine.ports import ParsedReply, Request, Shape, Turn
from hearhear.engine.state.log import Check, Finding
from hearhear.engine.state.plan import CheckName, Step
from hearhear.engine.steps.evidence import look_up
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, few, short
from hearhear.engine.text import prose
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Source

_MOST_CLAIMS = 5


class Claim(StepForm):
    claim: Annotated[str, short(200, "The figure or citation, in the speaker's words.")]
    reason: Annotated[str, short(240, "What is known about it, in one sentence.")]
    result: Literal["supported", "unverified", "false"]
    sources: Annotated[list[int], few(3, "The numbers of the evidence that settles it.")]
    query: Annotated[str, short(80, "A few keywords that would find the truth on the web.")]


class Review(StepForm):
    claims: Annotated[list[Claim], few(_MOST_CLAIMS, "Empty if the draft has nothing to check.")]


class ProtocolReview(StepForm):
    reason: Annotated[str, short(300, "The words at fault and why, or that there are none.")]
    result: Literal["passed", "failed"]


async def check(context: StepContext, step: Step, name: CheckName, text: str) -> Check:
    blank = Check(check=name, seat=step.seat, stage=step.stage, outcome="unavailable")
    try:
        return await (_facts if name == "facts" else _protocol)(context, blank, text)
    except ModelError as error:
        return blank.model_copy(update={"reason": error.translated()})


async def _protocol(context: StepContext, blank: Check, text: str) -> Check:
    material = [quoted("topic", context.plan.topic), quoted("draft", text)]
    reply = await _ask(context, "protocol/check", material, ProtocolReview, 200)
    reason = prose.with_known_links(reply.value.reason, ())
    found = {"outcome": reply.value.result, "reason": reason, "model": reply.model}
    return blank.model_copy(update=found)


async def _facts(context: StepContext, blank: Check, text: str) -> Check:
    plan, log = context.plan, context.log
    model = await context.tools.models.prepare(plan.checker)
    tokens = min(1_200, model.context_tokens // 5)
    known = [quoted("topic", plan.topic), *prompting.notes(log)]
    known += [quoted("context", plan.options.context)] if plan.options.context else []

    async def review(sources: Sequence[Source]) -> ParsedReply[Review]:
        material = [*known, *([prompting.numbered(sources)] if sources else [])]
        return await _ask(
            context, "facts/check", [*material, quoted("draft", text)], Review, tokens
        )

    sources = prompting.evidence(log)
    reply = await review(sources)
    claims = reply.value.claims[:_MOST_CLAIMS]
    # What rests only on the checker's memory is looked up, and then reviewed once more.
    queries = [claim.query or claim.claim for claim in claims if not claim.sources]
    if plan.options.search and queries:
        found = await look_up(context, queries, most=min(10, model.context_tokens // 1_000))
        if new := [source for source in found or () if source not in sources]:
            sources = (*sources, *new)
            reply = await review(sources)
    findings = tuple(_finding(each, sources, reply.demonstration) for each in reply.value.claims)
    false = [finding for finding in findings if finding.result == "false"]
    return blank.model_copy(
        update={
            "outcome": "failed" if false else "passed",
            "findings": findings,
            "reason": " ".join(f"“{each.claim}”: {each.reason}" for each in false),
            "model": reply.model,
        }
    )


def _finding(claim: Claim, sources: Sequence[Source], demonstration: bool) -> Finding:
    links = prose.addresses(source.url for source in sources)
    return Finding(
        claim=prose.with_known_links(claim.claim, links),
        # A demonstration model's word is too weak to disqualify anyone.
        result="unverified" if demonstration and claim.result == "false" else claim.result,
        reason=prose.with_known_links(claim.reason, links),
        sources=tuple(
            sources[n - 1] for n in dict.fromkeys(claim.sources) if 0 < n <= len(sources)
        ),
    )


async def _ask(
    context: StepContext, prompt: str, material: Sequence[str], shape: type[Shape], tokens: int
) -> ParsedReply[Shape]:
    plan = context.plan
    system = fill(plan.prompts[prompt], language=prompting.language(plan))
    request = Request(system, tuple(Turn("user", text) for text in material), tokens)
    return await context.tools.models.fill(plan.checker, request, shape)
