"""A decision in chat: the memo's card, what people chose, and the reminder to review it."""

from hearhear.engine.debate import DebateState
from hearhear.engine.decisions.memo_text import MemoWriter
from hearhear.engine.state.decisions import latest_memo, standing_decision
from hearhear.engine.state.log import Decision, Dissent, ReviewReminder
from hearhear.engine.state.order import conclusions
from hearhear.i18n import _, day, pgettext
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage


def replaced() -> OutgoingMessage:
    """Takes the place of an earlier memo's card, whose Accept would be for the old answer."""
    return OutgoingMessage(_("A newer memo follows."))


def writer(debate: DebateState, link: Link = lambda _number: None) -> MemoWriter | None:
    memo = latest_memo(debate.log)
    return MemoWriter(debate.plan, memo, link) if memo else None


def outcome(debate: DebateState) -> str:
    """One line: what was decided or, until then, what is recommended."""
    if decision := standing_decision(debate.log):
        return _(
            "✅ **Decided: {option}**, by {name}",
            option=_option(debate, decision),
            name=_name(decision.name),
        )
    memo = writer(debate)
    return (
        f"📋 **{memo.headline()}** {memo.confidence()}".strip()
        if memo
        else _("📋 **The memo is in.**")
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
            sections.append(f"{reason}\n" + linked(_("Read the memo"), address))
    if names := one_line(", ".join(dissenters), 300):
        sections.append(_("Dissent on record: {names}", names=names))
    return Card.of(title or outcome(debate), *sections)


def buttons(debate: DebateState) -> tuple[Button, ...]:
    this, memo, decision = {"id": debate.id}, latest_memo(debate.log), standing_decision(debate.log)
    recommended = memo.recommendation if memo else None
    accept = recommended and not (decision and decision.side == recommended)
    return (
        *(
            [Button(pgettext("button", "Accept"), "choose", this | {"option": recommended or ""})]
            if accept
            else []
        ),
        Button(
            pgettext("button", "Choose another")
            if recommended or decision
            else pgettext("button", "Choose"),
            "choose",
            this,
        ),
        Button(pgettext("button", "Disagree"), "disagree", this),
        Button(pgettext("button", "Ask a question"), "ask", this),
        Button(pgettext("button", "Decision record"), "export", this | {"kind": "adr"}),
    )


def narrate(debate: DebateState, entry: Decision | Dissent | ReviewReminder) -> str:
    if isinstance(entry, Dissent):
        return _(
            "✋ **{name} disagrees:** {reason}",
            name=_name(entry.name),
            reason=literal(one_line(entry.text)),
        )
    if isinstance(entry, ReviewReminder):
        return _reminder(debate, _reviewed(debate, entry))
    earlier = standing_decision(debate.log[: entry.number - 1])
    reason = literal(one_line(entry.reason))
    chose = _(
        "✅ **{name} chose {option}.**", name=_name(entry.name), option=_option(debate, entry)
    )
    lines = [f"{chose} {reason}"]
    if earlier and earlier.side != entry.side:
        lines.append(_("This supersedes the choice of {option}.", option=_option(debate, earlier)))
    if entry.owner:
        lines.append(_("Owner: {name}", name=_name(entry.owner)))
    if entry.review:
        # Translators: Before the date on which a decision is to be looked at again.
        lines.append(_("Review:") + f" {day(entry.review)}")
    return "\n".join(line.strip() for line in lines)


def reminder(debate: DebateState, entry: ReviewReminder) -> OutgoingMessage:
    decision = _reviewed(debate, entry)
    again = Button(pgettext("button", "Decide again"), "choose", {"id": debate.id})
    note = Button(pgettext("button", "Add a note"), "note", {"id": debate.id})
    ping = decision.owner_member or decision.member or None
    return OutgoingMessage(_reminder(debate, decision), buttons=(note, again), ping=ping)


def pointer(starter: str, address: str) -> OutgoingMessage:
    """Tells the thread that a decision was drawn from."""
    link = linked(_("Follow it here"), address)
    return OutgoingMessage(
        _(
            "📋 {name} asked for a decision memo on this thread. {link}.",
            name=_name(starter),
            link=link,
        )
    )


def _reviewed(debate: DebateState, entry: ReviewReminder) -> Decision:
    return next(e for e in debate.log if e.kind == "decision" and e.number == entry.decision)


def _reminder(debate: DebateState, decision: Decision) -> str:
    text = _(
        "⏰ **{name}, it is time to review this decision:** {option}, chosen on {date}.",
        name=_name(decision.owner or decision.name),
        option=_option(debate, decision),
        date=day(decision.at),
    )
    memo = latest_memo(debate.log[: decision.number])
    if memo is None or not memo.would_change:
        return text
    written = MemoWriter(debate.plan, memo)
    return f"{text}\n\n**{written.words['would_change']}**\n{written.bullets(memo.would_change)}"


def _follow_up(decision: Decision) -> list[Section | str]:
    owner = _("Owner: {name}", name=_name(decision.owner)) if decision.owner else ""
    return [owner, Section(_("Review:"), time=decision.review) if decision.review else ""]


def _option(debate: DebateState, decision: Decision) -> str:
    return literal(debate.plan.side(decision.side).label)


def _name(name: str) -> str:
    return literal(one_line(name, 80))
