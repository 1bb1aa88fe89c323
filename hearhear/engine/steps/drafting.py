"""Has a seat write one speech: whole, new, and citing only sources that exist."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hearhear.engine.errors import UnreadableReply
from hearhear.engine.judging.quotations import vetted
from hearhear.engine.ports import Completion, Preview
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import Draft, Log
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.state.progress import visible_speeches
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.asking import ask_for_prose, is_judge
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.text import prose
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.i18n import _

_TOKENS_A_WORD = 4
"""Enough for the costliest languages. The instruction sets the length; this stops a runaway."""
_CODE_TOKENS = 6_000


async def draft(context: StepContext, step: Step, objections: str = "") -> Draft:
    """Its citations have the numbers of the debate's evidence."""
    plan, log = context.plan, context.log
    tidy = _tidier(plan, log, step)
    judge = is_judge(plan, step.seat)
    sources = prompting.evidence(log)

    def presentable(text: str) -> str:
        return prose.cited(tidy(text), sources)[0] if sources else tidy(text)

    def preview(text: str) -> None:
        context.journal.preview(step.id, partial(presentable, text))

    # What must pass a check is not shown early, and a judge's quotations are checked too.
    shown = None if step.checks or judge else preview
    reply = await _write(context, log, step, objections, tidy, shown)
    if not step.may_repeat and prose.repeats(
        reply.text, (s.text for s in visible_speeches(plan, log, step))
    ):
        again = f"{objections}\n\n{quoted('draft', reply.text)}\n\n{plan.prompts['frame/repeated']}"
        reply = await _write(context, log, step, again.strip(), tidy, shown)
    text = vetted(plan, log, reply.text) if judge else reply.text
    return Draft(seat=step.seat, text=text, model=reply.model, saw=len(log))


async def _write(
    context: StepContext,
    log: Log,
    step: Step,
    objections: str,
    tidy: Callable[[str], str],
    preview: Preview | None,
) -> Completion:
    plan = context.plan
    length = fill(plan.prompts["frame/code" if step.code else "frame/length"], words=step.words)
    parts = (prompting.instruction_for(plan, step, step.prompt), objections, length)
    instruction = "\n\n".join(filter(None, parts))
    tokens = step.words * _TOKENS_A_WORD + 100 + (_CODE_TOKENS if step.code else 0)
    reply = await ask_for_prose(context, log, step, instruction, tokens, preview)
    cut = reply.cut or (not step.code and reply.text.rstrip().endswith((",", ";", ":")))
    text = prose.whole_sentences(tidy(reply.text), cut=cut)
    if not text:
        raise UnreadableReply(
            _("{model} wrote nothing but a made-up link. Try again.", model=reply.model)
        )
    if reply.cut and step.code and text.endswith("```"):
        text += f"\n\n{plan.prompts['frame/code-cut']}"
    elif cut and not prose.ends_whole(text):
        text = f"{text.rstrip(',;:')}…"
    return replace(reply, text=text)


def _tidier(plan: Plan, log: Log, step: Step) -> Callable[[str], str]:
    names = (plan.seat(step.seat).title, persona(plan, log, step.seat).name)
    by_people = (e.text for e in log if e.kind == "note" or (e.kind == "speech" and e.member))
    found = (source.url for source in prompting.evidence(log))
    known = prose.addresses((plan.topic, plan.options.context, *by_people, *found))

    def tidy(text: str) -> str:
        # A conclusion may well open with a heading, and code with a comment that looks like one.
        bare = text if step.concludes or step.code else prose.unwrapped(text, *names)
        return prose.with_known_links(bare, known)

    return tidy
