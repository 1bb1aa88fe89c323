"""Has the analyst weigh the options, and then write the decision memo for that result."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import create_model

from hearhear import i18n
from hearhear.engine.decisions.memo_text import ENGLISH, MemoWriter
from hearhear.engine.decisions.tracing import Tracer, figures_in
from hearhear.engine.decisions.weighing import Weighing, weigh
from hearhear.engine.errors import TooLong, UnreadableReply
from hearhear.engine.results import headings
from hearhear.engine.state import casting
from hearhear.engine.state.log import Log, Speech
from hearhear.engine.state.memo import Criterion, DecisionMemo, Figure, Risk
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.steps import speaking
from hearhear.engine.steps.shared.asking import ask_for_shape
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, one_each
from hearhear.engine.text.prose import with_known_links
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.i18n import in_language

_MOST_ITEMS, _LONGEST_TEXT = 5, 700


class _RiskForm(StepForm):
    risk: str
    containment: str


async def write_decision_memo(context: StepContext, step: Step) -> None:
    """The speeches are paid for, so a model that cannot fill in a memo writes one in prose."""
    plan, log, models = context.plan, context.log, context.tools.models
    model = await models.prepare(plan.seat(step.seat).model)
    if model.demonstration:
        return await speaking.speak(context, step)
    said = " ".join(entry.text for entry in log if entry.kind == "speech")
    translated = headings.needs_translation(plan.language, said)
    try:
        weighing = await weigh(plan, log, model, models)
        task = "\n\n".join(_task(plan, log, step, weighing, translated))
        tokens = 1_800 + 300 * len(plan.sides)
        reply = await ask_for_shape(context, log, step, task, tokens, _form(plan, translated))
    except (TooLong, UnreadableReply):
        return await speaking.speak(context, step)
    memo = _memo(plan, log, step, weighing, reply.value.model_dump(by_alias=True))
    speech = Speech(
        model=reply.model,
        seat=step.seat,
        speaker=casting.persona(plan, log, step.seat).name,
        side=None,
        stage=step.stage,
        text=MemoWriter(plan, memo).whole(),
        memo=memo,
    )
    return await context.answer(step, speech, len(log))


def _task(plan: Plan, log: Log, step: Step, weighing: Weighing, translated: bool) -> Iterator[str]:
    for earlier in [e for e in log if e.kind == "speech" and e.step == step.id][-1:]:
        yield quoted("earlier", _unlinked(earlier.text), kind="memo")
    result = DecisionMemo(
        leaders=weighing.leaders, confidence=weighing.confidence, readings=(), reason=""
    )
    with in_language(i18n.ENGLISH):
        writer = MemoWriter(plan, result)
    notes = (f"{plan.side(side).label}: {text}" for side, text in weighing.assessments.items())
    yield quoted("findings", "\n".join([writer.headline(), writer.confidence(), *notes]))
    yield plan.prompts["decision/memo"]
    if translated:
        yield fill(plan.prompts["decision/headings"], headings=json.dumps(ENGLISH))


def _form(plan: Plan, translated: bool) -> type[StepForm]:
    findings = one_each("Findings", [side.id for side in plan.sides], str)
    criterion: Any = create_model("Criterion", __base__=StepForm, name=str, findings=findings)
    fields: dict[str, Any] = {
        "changes": str,
        "reason": str,
        "criteria": list[criterion],
        "risks": list[_RiskForm],
        "would_change": list[str],
        "open_questions": list[str],
    }
    if translated:
        fields["headings"] = one_each("Headings", list(ENGLISH), str)
    return create_model("Memo", __base__=StepForm, **fields)


def _memo(
    plan: Plan, log: Log, step: Step, weighing: Weighing, form: dict[str, Any]
) -> DecisionMemo:
    tracer, figures = Tracer(plan.options, log), dict[str, Figure]()

    def traced(written: str) -> str:
        """A figure that stands twice counts as found only if it was found both times."""
        text = _line(written)
        for figure in map(tracer.trace, figures_in(text)):
            if figure.text not in figures or figure.found_in is None:
                figures[figure.text] = figure
        return text

    def each(key: str) -> list[Any]:
        return [item for item in form[key] if item][:_MOST_ITEMS]

    return DecisionMemo(
        leaders=weighing.leaders,
        confidence=weighing.confidence,
        readings=weighing.readings,
        changes=traced(form["changes"]) if step.ruling else "",
        reason=traced(form["reason"]),
        criteria=tuple(
            Criterion(
                name=traced(given["name"]),
                findings={side: traced(text) for side, text in given["findings"].items()},
            )
            for given in each("criteria")
        ),
        risks=tuple(Risk(**{k: traced(v) for k, v in given.items()}) for given in each("risks")),
        would_change=tuple(map(traced, each("would_change"))),
        open_questions=tuple(map(traced, each("open_questions"))),
        headings={k: _line(v) for k, v in form.get("headings", {}).items() if 0 < len(v) <= 100},
        # Last, because the arguments above do the tracing.
        figures=tuple(figures.values()),
    )


def _line(text: str) -> str:
    """Only code may link a figure, so the model's links, citations and backticks on one go."""
    text = re.sub(r"`([^`]*)`", lambda code: code[1] if any(figures_in(code[1])) else code[0], text)
    line = " ".join(re.sub(r" ?\[\d+\]", "", _unlinked(text)).split())
    return line if len(line) <= _LONGEST_TEXT else f"{line[: _LONGEST_TEXT - 1]}…"


def _unlinked(text: str) -> str:
    return with_known_links(text, ())
