"""Describes the log entries that are neither speeches nor ballots, such as scores and votes."""

from hearhear.engine.debate import DebateState
from hearhear.engine.results.scores import FOR, leaning_legend, running_score
from hearhear.engine.state.casting import persona
from hearhear.engine.state.floor import chosen_questions
from hearhear.engine.state.log import Check, Entry, Poll, Score, Speech, Tally, TurnCall
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import Step
from hearhear.i18n import _, duration, ngettext, number
from hearhear.render import decisions, seating
from hearhear.render.markdown import literal, one_line
from hearhear.render.names import (
    speaker_name,
    stage_name,
)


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
            return _with_reason(
                _("{name} abstains.", name=name_of(debate, entry.seat)), entry.reason
            )
        case "note":
            return _(
                "📝 **Note from {name}:** {text}",
                name=literal(entry.name),
                text=literal(entry.text),
            )
        case "forfeit":
            name = name_of(debate, entry.seat)
            if entry.cause == "disqualified":
                return _with_reason(_("**{name} is disqualified.**", name=name), entry.reason)
            return _with_reason(_("**{name} forfeits.**", name=name), entry.reason)
        case "summons":
            return _turn_call(debate, entry)
        case "acceptance":
            return _("**{name} accepts.**", name=name_of(debate, entry.seat))
        case "seating":
            return seating.offer(duration((entry.closes - entry.at).total_seconds()))
        case "seat":
            return seating.choice(debate, entry)
        case "lineup":
            return seating.lineup(debate)
        case "floor":
            lasts = duration((entry.closes - entry.at).total_seconds())
            return _(
                "🙋 **The floor is open for {duration}.** Each side answers the top two questions.",
                duration=lasts,
            )
        case "question":
            return _(
                "❓ **{name} asks:** {question}",
                name=literal(entry.name),
                question=literal(one_line(entry.text)),
            )
        case "selection" if entry.questions:
            asked = enumerate(chosen_questions(debate.log), 1)
            lines = (f"{n}. {literal(one_line(each.text))}" for n, each in asked)
            return "\n".join([_("**The floor asks:**"), *lines])
        case "poll":
            return _poll(entry)
        case "tally":
            return _count(debate, entry)
        case "halt":
            # A reason that code compares is stored in English.
            reason = _(entry.reason)
            if entry.status == "stopped":
                return _with_reason(_("**The debate was stopped.**"), reason)
            return _with_reason(_("**The debate cannot go on.**"), reason)
        case "decision" | "dissent" | "review":
            return decisions.narrate(debate, entry)
        case "overruling":
            winner = literal(debate.plan.side(entry.winner).label)
            return _with_reason(
                _("⚖️ **A manager rules that {side} wins.**", side=winner), entry.reason
            )
        case "resumption":
            return _("The debate goes on from where it stopped.")
    return None


def name_of(debate: DebateState, seat: str) -> str:
    return literal(speaker_name(persona(debate.plan, debate.log, seat).name))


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
        return _("no votes")
    sides = debate.plan.sides
    shown = [side for side in sides if len(sides) == 2 or votes.get(side.id)]
    return ", ".join(f"{literal(side.label)} {votes.get(side.id, 0)}" for side in shown)


def _with_reason(sentence: str, reason: str) -> str:
    return f"{sentence} {literal(reason)}"


def _poll(poll: Poll) -> str:
    lasts = duration((poll.closes - poll.at).total_seconds())
    if poll.phase == "before":
        return _("🗳️ **The vote before the debate is open for {duration}.**", duration=lasts)
    return _("🗳️ **The vote after the debate is open for {duration}.**", duration=lasts)


def _count(debate: DebateState, count: Tally) -> str:
    before, votes = count.phase == "before", tally(debate, count.votes)
    if count.incomplete and before:
        return _("🗳️ The count before the debate is incomplete, so it decides nothing.")
    if count.incomplete:
        return _("🗳️ The count after the debate is incomplete, so it decides nothing.")
    if before:
        return _("🗳️ The vote before the debate has closed: {votes}.", votes=votes)
    return _("🗳️ The vote after the debate has closed: {votes}.", votes=votes)


def _check(debate: DebateState, check: Check) -> str | None:
    if check.outcome == "passed":
        return None
    fields = {"name": name_of(debate, check.seat), "stage": literal(stage_name(check.stage))}
    if check.outcome == "unavailable" and check.check == "facts":
        # Translators: {stage} is a kind of speech, such as "rebuttal", and may be of any gender.
        return _(
            "The fact check could not be made, so {name}'s {stage} stands unchecked.", **fields
        )
    if check.outcome == "unavailable":
        return _(
            "The protocol check could not be made, so {name}'s {stage} stands unchecked.", **fields
        )
    if check.check == "facts":
        failed = _("🔎 A draft of {name}'s {stage} failed the fact check.", **fields)
        return _with_reason(failed, one_line(check.reason, 300)).rstrip()
    # The reason for a failed protocol check would repeat the words that it rejected.
    return _("🔎 A draft of {name}'s {stage} failed the protocol check.", **fields)


def _score(debate: DebateState, score: Score) -> str:
    if score.scale == "merit":
        marks = ", ".join(f"{name_of(debate, s)} **{mark}**" for s, mark in score.scores.items())
        # Translators: {marks} lists speakers, each with a mark.
        scored = _("{judge} scores {marks}.", judge=name_of(debate, score.seat), marks=marks)
    else:
        scored = " ".join(_leaning(debate, score, seat) for seat in score.scores)
    lines = [_with_reason(scored, score.reason).strip()]
    order = running_order(debate.plan, debate.log)
    shown = next((i for i, each in enumerate(order, 1) if each.number == score.number), len(order))
    running = running_score(debate.plan, tuple(order[:shown]))
    if running and running.leaning:
        latest, scale = number(running.latest[FOR]), literal(leaning_legend(debate.plan))
        lines.append(_("Running score: **{score}**", score=latest) + f" ({scale})")
    return "\n".join(lines)


def _leaning(debate: DebateState, score: Score, seat: str) -> str:
    """A low mark is no poor grade: it favours the side against."""
    mark = score.scores[seat]
    fields = {"judge": name_of(debate, score.seat), "name": name_of(debate, seat), "mark": mark}
    if mark == 50:
        # Translators: The mark favours neither side.
        return _("{judge} scores {name}'s speech **{mark}**, even.", **fields)
    side = literal(debate.plan.sides[mark < 50].label)
    return _("{judge} scores {name}'s speech **{mark}**, leaning {side}.", side=side, **fields)


def _turn_call(debate: DebateState, call: TurnCall) -> str:
    fields = {
        "name": name_of(debate, call.seat),
        "stage": literal(stage_name(call.stage)),
        "duration": duration((call.deadline - call.at).total_seconds()),
    }
    if is_invitation(debate, call):
        side = literal(debate.plan.side(debate.plan.seat(call.seat).side or "").label)
        return _(
            "**{name}, will you speak for {side}?** Answer within {duration}.", side=side, **fields
        )
    if call.reminder:
        return _("⏳ {name}, {duration} left for your {stage}.", **fields)
    step, words, strict = _step_called(debate, call), call.words, debate.plan.options.strict_words
    if step and step.examines and step.answers:
        if strict:
            return ngettext(
                "🎤 **{name}, the floor is yours:** answer the question, in at most "
                "{count} word, within {duration}.",
                "🎤 **{name}, the floor is yours:** answer the question, in at most "
                "{count} words, within {duration}.",
                words,
                **fields,
            )
        return ngettext(
            "🎤 **{name}, the floor is yours:** answer the question, in about "
            "{count} word, within {duration}.",
            "🎤 **{name}, the floor is yours:** answer the question, in about "
            "{count} words, within {duration}.",
            words,
            **fields,
        )
    if step and step.examines:
        if strict:
            return ngettext(
                "🎤 **{name}, the floor is yours:** one question for the {stage}, in at most "
                "{count} word, within {duration}.",
                "🎤 **{name}, the floor is yours:** one question for the {stage}, in at most "
                "{count} words, within {duration}.",
                words,
                **fields,
            )
        return ngettext(
            "🎤 **{name}, the floor is yours:** one question for the {stage}, in about "
            "{count} word, within {duration}.",
            "🎤 **{name}, the floor is yours:** one question for the {stage}, in about "
            "{count} words, within {duration}.",
            words,
            **fields,
        )
    if strict:
        return ngettext(
            "🎤 **{name}, the floor is yours:** your {stage}, in at most "
            "{count} word, within {duration}.",
            "🎤 **{name}, the floor is yours:** your {stage}, in at most "
            "{count} words, within {duration}.",
            words,
            **fields,
        )
    return ngettext(
        "🎤 **{name}, the floor is yours:** your {stage}, in about "
        "{count} word, within {duration}.",
        "🎤 **{name}, the floor is yours:** your {stage}, in about "
        "{count} words, within {duration}.",
        words,
        **fields,
    )
