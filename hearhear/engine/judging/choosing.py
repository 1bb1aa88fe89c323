"""Parts sides that are level on points: by the judge's blind choice, or else by a coin toss."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.forms import choice_form
from hearhear.engine.judging.judge_pass import own_criteria
from hearhear.engine.judging.prompt import JudgePrompt, ask_judge
from hearhear.engine.judging.quotations import QuotationChecker
from hearhear.engine.judging.readings import all_readings
from hearhear.engine.ports import Caller, ModelInfo
from hearhear.engine.results import ranking
from hearhear.engine.state.log import Log, TieBreak
from hearhear.engine.state.plan import Plan, Seat
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Usage


class Placing(NamedTuple):
    """Empty for a ballot that may tie."""

    order: tuple[str, ...] = ()
    toss: tuple[str, ...] = ()
    tie_breaks: tuple[TieBreak, ...] = ()
    usage: Usage = Usage()


async def place(
    plan: Plan,
    log: Log,
    points: Mapping[str, float],
    toss: tuple[str, ...],
    judge: Seat,
    model: ModelInfo,
    caller: Caller,
) -> Placing:
    """Gives every side a place of its own. The judge reads once with each level side first."""
    ranks = ranking.ranks(points, "", ranking.barred(plan, log))
    left, order, tie_breaks, usage = list(ranks), [], [], Usage()
    while left:
        level = [side for side in left if ranks[side] == ranks[left[0]]]
        winner = level[0]
        if len(level) > 1:
            turns = (turn for turn, side in enumerate(plan.sides) if side.id in level)
            choices = await all_readings(
                _choose(BlindTranscript(plan, log, turn), level, judge, model, caller)
                for turn in turns
            )
            reasons = {side: reason for side, reason, _ in choices}
            winner = min(reasons, key=toss.index)
            agreed = len(reasons) == 1
            tie_breaks.append(
                TieBreak(
                    sides=tuple(level),
                    winner=winner,
                    by="choice" if agreed else "coin",
                    reason=reasons[winner] if agreed else "",
                )
            )
            usage = sum((cost for *_, cost in choices), usage)
        order.append(winner)
        left.remove(winner)
    return Placing(tuple(order), toss, tuple(tie_breaks), usage)


async def _choose(
    transcript: BlindTranscript, level: Sequence[str], judge: Seat, model: ModelInfo, caller: Caller
) -> tuple[str, str, Usage]:
    """The side chosen, why, and the cost."""
    plan, anonymiser = transcript.plan, transcript.anonymiser
    labels = tuple(label for side, label in anonymiser.side_labels.items() if side in level)
    asides = {
        "criteria": own_criteria(plan, judge),
        "language": plan.language and language_name(plan.language),
    }
    task = [
        fill(plan.prompts["judge/choose"], sides=", ".join(f"[{each}]" for each in labels)),
        *(quoted("instruction", text, gives=name) for name, text in asides.items() if text),
    ]
    prompt = JudgePrompt(
        system=plan.prompts["judge/points-rules" if model.demonstration else "judge/rules"],
        heading=transcript.heading(),
        stages=transcript.stages(),
        task="\n".join(task),
        notes_task=plan.prompts["judge/notes"],
        max_tokens=40 if model.demonstration else 500,
    )
    filled = await ask_judge(prompt, choice_form(labels, not model.demonstration), model, caller)
    reply = filled.value.model_dump()
    reason = QuotationChecker(plan, transcript.log, anonymiser).prose(reply.get("reason", ""))
    return anonymiser.side(reply["better_side"]), reason, filled.usage
