"""A decision in chat: the memo's card, what people chose, and the reminder to review it."""

from datetime import UTC, datetime

from hearhear.engine.debate import DebateState
from hearhear.engine.decisions.memo_text import MemoWriter
from hearhear.engine.state.decisions import latest_memo, standing_decision
from hearhear.engine.state.log import Decision, Dissent, ReviewReminder
from hearhear.engine.state.order import conclusions
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage


def writer(debate: DebateState, link: Link = lambda _: None) -> MemoWriter | None:
    memo = latest_memo(debate.log)
    return MemoWriter(debate.plan, memo, link) if memo else None


def outcome(debate: DebateState) -> str:
    """One line: what was decided or, until then, what is recommended."""
    if decision := standing_decision(debate.log):
        return f"✅ **Decided: {_option(debate, decision)}**, by {_name(decision.name)}"
    memo = writer(debate)
    return (
        f"📋 **{memo.headline()}** {memo.confidence()}".strip()
        if memo
        else "📋 **The memo is in.**"
    )


def card(debate: DebateState, link: Link, title: str = "") -> Card:
    """It stands under the memo. With a `title` it stands alone, and so has the reason too."""
    memo, decision = writer(debate, link), standing_decision(debate.log)
    dissenters = dict.fromkeys(_name(each.name) for each in debate.log if each.kind == "dissent")
    sections: list[Section | str] = [outcome(debate) if title else ""]
    if decision:
        sections += [literal(one_line(decision.reason, 500)), *_follow_up(decision)]
    if memo and decision:
        sections.append(f"{memo.headline()}.")
    for conclusion in conclusions(debate.plan, debate.log) if title else ():
        if memo and (address := link(conclusion.number)):
            reason = memo.reason(with_confidence=bool(decision))
            sections.append(f"{reason}\n{linked('Read the memo', address)}")
    if dissenters:
        sections.append(f"Dissent on record: {one_line(', '.join(dissenters), 300)}")
    return Card.of(title or outcome(debate), *sections)


def buttons(debate: DebateState) -> tuple[Button, ...]:
    this, memo, decision = {"id": debate.id}, latest_memo(debate.log), standing_decision(debate.log)
    recommended = memo.recommendation if memo else None
    accept = recommended and not (decision and decision.side == recommended)
    return (
        *([Button("Accept", "choose", this | {"option": recommended or ""})] if accept else []),
        Button("Choose another" if recommended or decision else "Choose", "choose", this),
        Button("Disagree", "disagree", this),
        Button("Ask a question", "ask", this),
        Button("Decision record", "export", this | {"kind": "adr"}),
    )


def narrate(debate: DebateState, entry: Decision | Dissent | ReviewReminder) -> str:
    if isinstance(entry, Dissent):
        return f"✋ **{_name(entry.name)} disagrees:** {literal(one_line(entry.text))}"
    if isinstance(entry, ReviewReminder):
        return _reminder(debate, _reviewed(debate, entry))
    earlier = standing_decision(debate.log[: entry.number - 1])
    reason = literal(one_line(entry.reason))
    lines = [f"✅ **{_name(entry.name)} chose {_option(debate, entry)}.** {reason}"]
    if earlier and earlier.side != entry.side:
        lines.append(f"This supersedes the choice of {_option(debate, earlier)}.")
    if entry.owner:
        lines.append(f"Owner: {_name(entry.owner)}")
    if entry.review:
        lines.append(f"Review: {day(entry.review)}")
    return "\n".join(line.strip() for line in lines)


def reminder(debate: DebateState, entry: ReviewReminder) -> OutgoingMessage:
    decision = _reviewed(debate, entry)
    again = Button("Decide again", "choose", {"id": debate.id})
    note = Button("Add a note", "note", {"id": debate.id})
    ping = decision.owner_member or decision.member or None
    return OutgoingMessage(_reminder(debate, decision), buttons=(note, again), ping=ping)


def day(moment: datetime) -> str:
    """Spelled out, so that a date which was misread is seen to be."""
    moment = moment.astimezone(UTC)
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def _reviewed(debate: DebateState, entry: ReviewReminder) -> Decision:
    return next(e for e in debate.log if e.kind == "decision" and e.number == entry.decision)


def _reminder(debate: DebateState, decision: Decision) -> str:
    text = (
        f"⏰ **{_name(decision.owner or decision.name)}, it is time to review this decision:** "
        f"{_option(debate, decision)}, chosen on {day(decision.at)}."
    )
    memo = latest_memo(debate.log[: decision.number])
    if memo is None or not memo.would_change:
        return text
    written = MemoWriter(debate.plan, memo)
    return f"{text}\n\n**{written.words['would_change']}**\n{written.bullets(memo.would_change)}"


def _follow_up(decision: Decision) -> list[Section | str]:
    owner = f"Owner: {_name(decision.owner)}" if decision.owner else ""
    return [owner, Section("Review:", time=decision.review) if decision.review else ""]


def _option(debate: DebateState, decision: Decision) -> str:
    return literal(debate.plan.side(decision.side).label)


def _name(name: str) -> str:
    return literal(one_line(name, 80))
