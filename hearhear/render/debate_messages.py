"""Builds a debate's chat messages: its topic, speeches, announcements and ballot."""

from dataclasses import replace

from hearhear.engine.debate import DebateState
from hearhear.engine.state.casting import persona
from hearhear.engine.state.human_turns import FORMER, holder
from hearhear.engine.state.log import Ballot, Entry, Halt, Poll, Score, Speech, TurnCall
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Persona
from hearhear.render import ballot_text
from hearhear.render.ballot_text import Link
from hearhear.render.markdown import counted, linked, literal, one_line
from hearhear.render.messages import Button, File, OutgoingMessage
from hearhear.render.narration import is_fact_checked, is_invitation, narrate

_THUMBS = {"for": "👍", "against": "👎"}
_NUMBERS = (*(f"{digit}\ufe0f\u20e3" for digit in range(1, 10)), "🔟")


def emoji_by_side(plan: Plan) -> dict[str, str]:
    """The reaction with which members vote for each side."""
    if not plan.votable:
        return {}
    if sorted(side.stance or "" for side in plan.sides) == sorted(_THUMBS):
        return {side.id: _THUMBS[side.stance or ""] for side in plan.sides}
    return dict(zip((side.id for side in plan.sides), _NUMBERS, strict=False))


def headline(
    debate: DebateState, ended: DebateState | None, starter: str, topic_limit: int
) -> OutgoingMessage:
    """The topic's message in the channel. `ended` is the debate as it last ended, if it has."""
    plan, by = debate.plan, literal(one_line(starter, 40))
    lines = [
        f"**Debate:** {literal(one_line(plan.topic, topic_limit))}",
        f"{literal(plan.format)} · {counted(plan.rounds, 'round')} · by {by} · `{debate.id}`",
    ]
    if ended:
        lines.append(ballot_text.headline(ended) if ended.verdict else "The debate has ended.")
    if debate.halt_reason is not None:
        reason = literal(one_line(debate.halt_reason, 200))
        lines.append(f"**{debate.status.capitalize()}.** {reason}")
    if plan.votable:
        asks = "Where did you stand before?" if ended else "Where do you stand?"
        lines.append(f"{asks} {_legend(plan)}")
    return OutgoingMessage("\n".join(lines))


def spoken(debate: DebateState, seat: str, stage: str, text: str) -> OutgoingMessage:
    """A speech under its heading, whether it is finished or still being written."""
    plan = debate.plan
    heading = " · ".join(filter(None, [plan.seat(seat).title, stage[:1].upper() + stage[1:]]))
    return OutgoingMessage(f"**{literal(heading)}**\n{text}", persona(plan, debate.log, seat))


def speech(debate: DebateState, entry: Speech) -> OutgoingMessage:
    footer = [
        f"\\[{number}\\] {linked(one_line(source.title or source.url, 80), source.url)}"
        for number, source in enumerate(entry.sources, 1)
    ]
    if is_fact_checked(debate, entry):
        footer.append("🔎 Fact-checked")
    message = spoken(debate, entry.seat, entry.stage, "\n".join([entry.text, "", *footer]).rstrip())
    if entry.member and message.persona:
        # Another member's name on a bot's message must never pass for their own account.
        speaker = Persona(name=f"{entry.speaker} (member)", avatar=message.persona.avatar)
        return replace(message, persona=speaker)
    return message


def code_file(name: str, code: str, author: Persona | None) -> OutgoingMessage:
    file = File(name, code.encode(), "text/plain")
    return OutgoingMessage("The final code. It has not been run.", author, files=(file,))


def narration(debate: DebateState, entry: Entry) -> OutgoingMessage | None:
    """An entry that is not a speech, or None where there is nothing to tell."""
    text, plan, this = narrate(debate, entry), debate.plan, {"id": debate.id}
    if text is None:
        return None
    match entry:
        case Score():
            return OutgoingMessage(text, persona(plan, debate.log, entry.seat))
        case Poll():
            return OutgoingMessage(f"{text}\n{_legend(plan)}", plan.moderator)
        case TurnCall():
            answers: tuple[Button, ...] = (Button("Speak", "speak", this),)
            if is_invitation(debate, entry):
                decline = Button("Decline", "accept", this | {"decline": "yes"})
                answers = (Button("Accept", "accept", this), decline)
            member = holder(plan, debate.log, plan.seat(entry.seat))
            ping = None if (member or "").startswith(FORMER) else member
            return OutgoingMessage(text, buttons=answers, ping=ping)
        case Halt():
            return OutgoingMessage(text, buttons=(Button("Retry", "retry", this),))
    return OutgoingMessage(text, plan.moderator)


def chart(debate: DebateState) -> OutgoingMessage | None:
    if any(isinstance(entry, Score) for entry in debate.log):
        from hearhear.render.chart import score_chart

        if image := score_chart(debate):
            return OutgoingMessage("The running score", debate.plan.moderator, files=(image,))
    return None


def ending(debate: DebateState, link: Link) -> OutgoingMessage:
    """The last message: the ballot if there is one, the call to vote and the buttons."""
    plan = debate.plan
    ballots = [entry for entry in debate.log if isinstance(entry, Ballot)]
    judge = persona(plan, debate.log, ballots[-1].seat) if ballots else plan.moderator
    text = ballot_text.brief(debate, link) if debate.verdict else "**The debate has ended.**"
    if plan.votable:
        text += f"\n\nWho convinced you? {_legend(plan)}"
    return OutgoingMessage(text, judge, buttons(debate))


def buttons(debate: DebateState) -> tuple[Button, ...]:
    this = {"id": debate.id}
    checked = any(entry.kind == "check" for entry in debate.log)
    return (
        *([Button("Full ballot", "ballot", this)] if debate.verdict else []),
        Button("Ask the judge" if debate.verdict else "Ask a question", "ask", this),
        *([Button("Checks", "checks", this)] if checked else []),
        Button("Rematch", "rematch", this),
        Button("Export", "export", this),
    )


def refused(id: str, reason: str) -> OutgoingMessage:
    return OutgoingMessage(
        f"A message of debate `{id}` could not be posted. {literal(reason)} "
        "Nothing is lost: the `export` command has the whole debate."
    )


def held_up(reason: str) -> OutgoingMessage:
    text = f"This debate is held up, and goes on by itself once this is mended: {reason}"
    return OutgoingMessage(literal(text))


def _legend(plan: Plan) -> str:
    return " · ".join(
        f"{emoji} {literal(one_line(plan.side(side).label, 30))}"
        for side, emoji in emoji_by_side(plan).items()
    )
