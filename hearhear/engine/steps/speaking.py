"""Drafts, checks and stores a speech. Stored drafts and checks are not paid for twice."""

import asyncio
from collections.abc import Sequence

from hearhear.engine.state import casting
from hearhear.engine.state.due import part
from hearhear.engine.state.log import Announcement, Attachment, Check, Draft, Forfeit, Log, Speech
from hearhear.engine.state.plan import CheckName, Plan, Step
from hearhear.engine.steps import checking
from hearhear.engine.steps.code_files import code_file
from hearhear.engine.steps.drafting import draft
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.text import prose
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.i18n import _, ngettext

_PROTOCOL_REWRITES = 2


async def speak(context: StepContext, step: Step) -> None:
    if not step.checks:
        return await _deliver(context, step, await draft(context, step), validated=False)
    plan, objections = context.plan, ""
    failures: list[Check] = []
    attempt = 0
    while True:
        written = await _stored_draft(context, step, attempt, objections)
        checks = await _stored_checks(context, step, written)
        outcomes = {check.check: check.outcome for check in checks}
        failures += [check for check in checks if check.outcome == "failed"]
        strikes = [check for check in failures if check.check == "facts"]
        if len(strikes) > plan.options.fact_check_retries:
            return await _disqualify(context, step, strikes)
        facts, rude = outcomes.get("facts"), outcomes.get("protocol") == "failed"
        # Only false facts can cost the seat: what stays rude is read out, under objection.
        if facts != "failed" and (not rude or len(failures) - len(strikes) > _PROTOCOL_REWRITES):
            if rude:
                notice = prompting.instruction_for(plan, step, "protocol/objection")
                await context.record(Announcement(step=part(step, "objection"), text=notice))
            return await _deliver(context, step, written, validated=facts == "passed")
        objections, attempt = _objections(plan, written, failures), attempt + 1


async def _stored_draft(context: StepContext, step: Step, attempt: int, objections: str) -> Draft:
    key = part(step, "draft")
    for entry in context.log:
        if entry.kind == "draft" and (entry.step, entry.attempt) == (key, attempt):
            return entry
    written = await draft(context, step, objections)
    written = written.model_copy(update={"step": key, "attempt": attempt})
    await context.record(written)
    return written


async def _stored_checks(context: StepContext, step: Step, written: Draft) -> list[Check]:
    async def stored(name: CheckName) -> Check:
        if earlier := _find_check(context.log, part(step, name), written.attempt):
            return earlier
        saw = len(context.log)
        check = await checking.check(context, step, name, written.text)
        await context.record(check, step=part(step, name), attempt=written.attempt, saw=saw)
        return check

    checks = []
    for result in await asyncio.gather(*map(stored, step.checks), return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        checks.append(result)
    return checks


def _find_check(log: Log, key: str, attempt: int) -> Check | None:
    checks = (entry for entry in log if entry.kind == "check")
    return next((each for each in checks if (each.step, each.attempt) == (key, attempt)), None)


def _objections(plan: Plan, written: Draft, failures: Sequence[Check]) -> str:
    """Every reason so far, so that a rewrite does not go back to an earlier fault."""
    reasons = dict.fromkeys(check.reason for check in failures)
    orders = dict.fromkeys(fill(plan.prompts[f"{check.check}/rewrite"]) for check in failures)
    return "\n\n".join(
        [quoted("draft", written.text), quoted("findings", "\n".join(reasons)), *orders]
    )


async def _deliver(context: StepContext, step: Step, written: Draft, *, validated: bool) -> None:
    plan, log = context.plan, context.log
    text, sources = written.text, prompting.evidence(log)
    if plan.options.search:
        text, sources = prose.cited(text, sources)
    speech = Speech(
        model=written.model,
        seat=step.seat,
        speaker=casting.persona(plan, log, step.seat).name,
        side=plan.seat(step.seat).side,
        stage=step.stage,
        text=text,
        sources=sources,
        attachment=_final_code(log, step, text),
        validated=validated,
    )
    await context.answer(step, speech, written.saw)


def _final_code(log: Log, step: Step, text: str) -> Attachment | None:
    """Where the conclusion only describes the code, the file holds the last that was shown."""
    if not (step.code and step.concludes):
        return None
    earlier = (entry.text for entry in reversed(log) if entry.kind == "speech")
    return next(filter(None, map(code_file, (text, *earlier))), None)


async def _disqualify(context: StepContext, step: Step, strikes: Sequence[Check]) -> None:
    failed = ngettext(
        "{count} draft of the speech failed the fact check.",
        "{count} drafts of the speech failed the fact check.",
        len(strikes),
    )
    if len(strikes) == 1:
        failed = _("The speech failed the fact check.")
    reason = f"{failed} {strikes[-1].reason}"
    forfeit = Forfeit(seat=step.seat, cause="disqualified", reason=reason)
    await context.answer(step, forfeit, len(context.log))
