"""Builds a debate's chat messages: its speeches, announcements and ballot."""

from dataclasses import replace

from hearhear.engine.debate import DebateState
from hearhear.engine.decisions.memo_text import MemoWriter
from hearhear.engine.results.verdict import overruling
from hearhear.engine.state.casting import persona
from hearhear.engine.state.due import halt
from hearhear.engine.state.human_turns import FINAL_HALTS, FORMER, awaited, holder
from hearhear.engine.state.log import Ballot, Entry, Poll, Score, Speech, TurnCall
from hearhear.engine.values import Persona
from hearhear.i18n import _, pgettext
from hearhear.render import debate_cards, decisions, seating
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.messages import Button, File, OutgoingMessage
from hearhear.render.names import (
    seat_title,
    shown_persona,
    stage_heading,
)
from hearhear.render.narration import is_fact_checked, is_invitation, narrate
from hearhear.render.tables import tables_as_lists


def spoken(debate: DebateState, seat: str, stage: str, text: str) -> OutgoingMessage:
    """A speech under its heading, whether it is finished or still being written."""
    plan = debate.plan
    heading = " · ".join(filter(None, [seat_title(plan, seat), stage_heading(stage)]))
    return OutgoingMessage(
        f"**{literal(heading)}**\n{tables_as_lists(text)}",
        shown_persona(persona(plan, debate.log, seat)),
    )


def speech(
    debate: DebateState, entry: Speech, link: Link = lambda _number: None
) -> OutgoingMessage:
    text = MemoWriter(debate.plan, entry.memo, link).whole() if entry.memo else entry.text
    footer = [
        f"\\[{number}\\] {linked(one_line(source.title or source.url, 80), source.url)}"
        for number, source in enumerate(entry.sources, 1)
    ]
    if is_fact_checked(debate, entry):
        footer.append(_("🔎 Fact-checked"))
    message = spoken(debate, entry.seat, entry.stage, "\n".join([text, "", *footer]).rstrip())
    if entry.member and message.persona:
        # Another member's name on a bot's message must never pass for their own account.
        speaker = Persona(
            name=_("{name} (member)", name=entry.speaker), avatar=message.persona.avatar
        )
        return replace(message, persona=speaker)
    return message


def code_file(name: str, code: str, author: Persona | None) -> OutgoingMessage:
    file = File(name, code.encode(), "text/plain")
    return OutgoingMessage(_("The final code. It has not been run."), author, files=(file,))


def narration(debate: DebateState, entry: Entry) -> OutgoingMessage | None:
    """An entry that is not a speech, or None where there is nothing to tell."""
    text, plan = narrate(debate, entry), debate.plan
    if text is None or entry.step == "announcement":  # The topic's card has said it.
        return None
    if isinstance(entry, TurnCall):
        return _turn_call(debate, entry, text)
    if entry.kind == "review":
        return decisions.reminder(debate, entry)
    if isinstance(entry, Score):
        return OutgoingMessage(text, shown_persona(persona(plan, debate.log, entry.seat)))
    if isinstance(entry, Poll):
        return OutgoingMessage(
            f"{text}\n{debate_cards.legend(plan)}", shown_persona(plan.moderator)
        )
    # One whose buttons will be taken away has no persona, which an edit would lose on Slack.
    if entry.kind in ("halt", "floor", "question", "seating"):
        return OutgoingMessage(text, buttons=open_buttons(debate, entry))
    return OutgoingMessage(text, shown_persona(plan.moderator))


def open_buttons(debate: DebateState, entry: Entry) -> tuple[Button, ...]:
    """The entry's buttons, for as long as they can do anything."""
    plan, log, this = debate.plan, debate.log, {"id": debate.id}
    if entry.kind == "halt" and halt(log) == entry and entry.reason not in FINAL_HALTS:
        return () if overruling(log) else (Button(pgettext("button", "Retry"), "retry", this),)
    if entry.kind == "seating":
        return seating.buttons(debate)
    # A floor that is halted may open again, so it keeps its buttons.
    asking = not any(each.kind == "selection" for each in log)
    if entry.kind == "floor" and asking:
        return (Button(pgettext("button", "Put a question"), "question", this),)
    if entry.kind == "question" and asking:
        return (
            Button(pgettext("button", "Back this"), "back", this | {"question": str(entry.number)}),
        )
    call = awaited(plan, log) if entry.kind == "summons" else None
    if call is None or call.step != entry.step:
        return ()
    if is_invitation(debate, call):
        decline = Button(pgettext("button", "Decline"), "accept", this | {"decline": "yes"})
        return (Button(pgettext("button", "Accept"), "accept", this), decline)
    return (Button(pgettext("button", "Speak"), "speak", this),)


def _turn_call(debate: DebateState, call: TurnCall, text: str) -> OutgoingMessage:
    how = _("Press Speak, or mention me here with your speech or a file.")
    how = "" if is_invitation(debate, call) or call.reminder else how
    buttons = open_buttons(debate, call)
    card = Card.of(text, how if buttons else "", Section(_("Deadline:"), time=call.deadline))
    member = holder(debate.plan, debate.log, debate.plan.seat(call.seat))
    ping = None if (member or "").startswith(FORMER) else member
    return OutgoingMessage(card=card, buttons=buttons, ping=ping)


def chart(debate: DebateState) -> OutgoingMessage | None:
    if any(isinstance(entry, Score) for entry in debate.log):
        from hearhear.render.chart import score_chart

        if image := score_chart(debate):
            return OutgoingMessage(
                _("The running score"), shown_persona(debate.plan.moderator), files=(image,)
            )
    return None


def ending(debate: DebateState, link: Link) -> OutgoingMessage:
    """The last message: the ballot's card, under the judge's name, and the buttons."""
    plan = debate.plan
    ballots = [entry for entry in debate.log if isinstance(entry, Ballot)]
    judge = persona(plan, debate.log, ballots[-1].seat) if ballots else plan.moderator
    # Discord shows a thread's last message in the channel, and both platforms notify with it.
    secret = debate.verdict and not plan.options.spoilers
    card = debate_cards.ballot(debate, link, _("**The result is in.**") if secret else "")
    return OutgoingMessage(
        card=card, persona=shown_persona(judge), buttons=debate_cards.buttons(debate)
    )


def refused(id: str, reason: str) -> OutgoingMessage:
    return OutgoingMessage(
        _(
            "A message of debate `{id}` could not be posted. {reason} "
            "Nothing is lost: the `export` command has the whole debate.",
            id=id,
            reason=literal(reason),
        )
    )


def held_up(reason: str) -> OutgoingMessage:
    text = _(
        "This debate is held up, and goes on by itself once this is mended: {reason}", reason=reason
    )
    return OutgoingMessage(literal(text))
