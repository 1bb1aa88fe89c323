"""Describes the log entries that are neither speeches nor ballots, such as scores and votes."""

import math

from hearhear.engine.debate import DebateState
from hearhear.engine.results.scores import FOR, leaning_scale, running_score
from hearhear.engine.state.casting import persona
from hearhear.engine.state.floor import chosen_questions
from hearhear.engine.state.log import Check, Entry, Score, Speech, TurnCall
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import Step
from hearhear.render import decisions, seating
from hearhear.render.markdown import counted, literal, one_line

_CHECKS = {"facts": "fact check", "protocol": "protocol check"}


def narrate(debate: DebateState, entry: Entry) -> str | None:  # noqa: C901
    """Markdown, or None where there is nothing to tell."""
    match entry.kind:
        case "announcement":
            return literal(entry.text)
        case "check":
            return _check(debate, entry)
        case "score":
            return _score(debate, entry)
        case "abstention":
            return f"{name_of(debate, entry.seat)} abstains. {literal(entry.reason)}"
        case "note":
            return f"📝 **Note from {literal(entry.name)}:** {literal(entry.text)}"
        case "forfeit":
            fate = "is disqualified" if entry.cause == "disqualified" else "forfeits"
            return f"**{name_of(debate, entry.seat)} {fate}.** {literal(entry.reason)}"
        case "summons":
            return _turn_call(debate, entry)
        case "acceptance":
            return f"**{name_of(debate, entry.seat)} accepts.**"
        case "seating":
            return seating.offer(duration((entry.closes - entry.at).total_seconds()))
        case "seat":
            return seating.choice(debate, entry)
        case "lineup":
            return seating.lineup(debate)
        case "floor":
            lasts = duration((entry.closes - entry.at).total_seconds())
            return f"🙋 **The floor is open for {lasts}.** Each side answers the top two questions."
        case "question":
            return f"❓ **{literal(entry.name)} asks:** {literal(one_line(entry.text))}"
        case "selection" if entry.questions:
            asked = enumerate(chosen_questions(debate.log), 1)
            lines = (f"{n}. {literal(one_line(each.text))}" for n, each in asked)
            return "\n".join(["**The floor asks:**", *lines])
        case "poll":
            lasts = duration((entry.closes - entry.at).total_seconds())
            return f"🗳️ **The vote {entry.phase} the debate is open for {lasts}.**"
        case "tally" if entry.incomplete:
            return f"🗳️ The count {entry.phase} the debate is incomplete, so it decides nothing."
        case "tally":
            return f"🗳️ The vote {entry.phase} the debate has closed: {tally(debate, entry.votes)}."
        case "halt":
            happened = "was stopped" if entry.status == "stopped" else "cannot go on"
            return f"**The debate {happened}.** {literal(entry.reason)}"
        case "decision" | "dissent" | "review":
            return decisions.narrate(debate, entry)
        case "overruling":
            winner, reason = literal(debate.plan.side(entry.winner).label), literal(entry.reason)
            return f"⚖️ **A manager rules that {winner} wins.** {reason}"
        case "resumption":
            return "The debate goes on from where it stopped."
    return None


def name_of(debate: DebateState, seat: str) -> str:
    return literal(persona(debate.plan, debate.log, seat).name)


def is_invitation(debate: DebateState, call: TurnCall) -> bool:
    step = _step_called(debate, call)
    return step is not None and step.returns == "acceptance"


def _step_called(debate: DebateState, call: TurnCall) -> Step | None:
    id = (call.step or "").partition("/")[0]
    return next((step for step in debate.plan.steps if step.id == id), None)


def is_fact_checked(debate: DebateState, speech: Speech) -> bool:
    """Whether the speech passed a fact check that had at least one claim to check."""
    if not speech.validated:
        return False
    checks = (each for each in reversed(debate.log[: speech.number]) if isinstance(each, Check))
    own = (each for each in checks if each.check == "facts" and each.seat == speech.seat)
    return next((bool(check.findings) for check in own), False)


def tally(debate: DebateState, votes: dict[str, int]) -> str:
    if not any(votes.values()):
        return "no votes"
    sides = debate.plan.sides
    shown = [side for side in sides if len(sides) == 2 or votes.get(side.id)]
    return ", ".join(f"{literal(side.label)} {votes.get(side.id, 0)}" for side in shown)


def duration(seconds: float) -> str:
    if seconds < 119.5:
        return counted(max(1, round(seconds)), "second")
    return counted(math.floor(seconds / 60 + 0.5), "minute")


def _check(debate: DebateState, check: Check) -> str | None:
    what, name = _CHECKS[check.check], name_of(debate, check.seat)
    if check.outcome == "passed":
        return None
    if check.outcome == "unavailable":
        return f"The {what} could not be made, so {name}'s {literal(check.stage)} stands unchecked."
    # The reason for a failed protocol check would repeat the words that it rejected.
    why = literal(one_line(check.reason, 300)) if check.check == "facts" else ""
    return f"🔎 A draft of {name}'s {literal(check.stage)} failed the {what}. {why}".rstrip()


def _score(debate: DebateState, score: Score) -> str:
    marks = ", ".join(_mark(debate, score, seat) for seat in score.scores)
    lines = [f"{name_of(debate, score.seat)} scores {marks}. {literal(score.reason)}".strip()]
    order = running_order(debate.plan, debate.log)
    shown = next((i for i, each in enumerate(order, 1) if each.number == score.number), len(order))
    running = running_score(debate.plan, tuple(order[:shown]))
    if running and running.leaning:
        scale = literal(leaning_scale(debate.plan))
        lines.append(f"Running score: **{running.latest[FOR]:.0f}** ({scale})")
    return "\n".join(lines)


def _mark(debate: DebateState, score: Score, seat: str) -> str:
    name, mark = name_of(debate, seat), score.scores[seat]
    if score.scale == "merit":
        return f"{name} **{mark}**"
    # A low mark is no poor grade: it favours the side against.
    leans = "even" if mark == 50 else f"leaning {literal(debate.plan.sides[mark < 50].label)}"
    return f"{name}'s speech **{mark}**, {leans}"


def _turn_call(debate: DebateState, call: TurnCall) -> str:
    left = duration((call.deadline - call.at).total_seconds())
    name, stage = name_of(debate, call.seat), literal(call.stage)
    if is_invitation(debate, call):
        side = literal(debate.plan.side(debate.plan.seat(call.seat).side or "").label)
        return f"**{name}, will you speak for {side}?** Answer within {left}."
    if call.reminder:
        return f"⏳ {name}, {left} left for your {stage}."
    step = _step_called(debate, call)
    task = f"your {stage}"
    if step and step.examines:
        task = "answer the question" if step.answers else f"one question for the {stage}"
    terms = f"{task}, in about {call.words} words, within {left}"
    if debate.plan.options.strict_words:
        terms = f"{task}, in at most {call.words} words, within {left}"
    return f"🎤 **{name}, the floor is yours:** {terms}."
