"""What a debate looks like in chat."""

from collections.abc import Iterator
from dataclasses import dataclass

from hearhear.bot.debates.voting import emoji_by_side
from hearhear.bot.store.posts import HEADLINE
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.debate import DebateState
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import Ballot, Entry, Halt, Log, Phase, Poll, Score, Speech, TurnCall
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Persona
from hearhear.render import ballot_text
from hearhear.render.ballot_text import Link
from hearhear.render.markdown import counted, linked, literal, one_line
from hearhear.render.messages import Button, File
from hearhear.render.narration import is_fact_checked, narrate

SPEECH = "speech:"
"""How the key of a speech begins."""


@dataclass(frozen=True)
class Item:
    """One thing to say, in as many messages as it takes. Its key is stored: keep it stable."""

    key: str
    text: str
    persona: Persona | None = None
    buttons: tuple[Button, ...] = ()
    files: tuple[File, ...] = ()
    ping: str | None = None
    phase: Phase | None = None
    """The vote that members cast on it."""


def speech_key(step: str | None, attempt: int = 0) -> str:
    return f"{SPEECH}{step}:{attempt}"


def key_of(debate: DebateState, speech: Speech) -> str:
    """A speech keeps the key of its preview; only one that is given again needs another."""
    again = sum(
        isinstance(entry, Speech) and entry.step == speech.step
        for entry in debate.log[: speech.number - 1]
    )
    return speech_key(speech.step, again)


def ending_key(log: Log) -> str:
    rulings = (entry.ruling for entry in log if isinstance(entry, Ballot))
    return f"ending:{max(rulings, default=0)}"


def headline(record: StoredDebate, topic_limit: int) -> Item:
    """The topic's message in the channel, which shows the result once there is one."""
    debate, plan = record.debate(), record.plan
    starter = literal(one_line(record.starter_name, 40))
    lines = [
        f"**Debate:** {literal(one_line(plan.topic, topic_limit))}",
        f"{literal(plan.format)} · {counted(plan.rounds, 'round')} · by {starter} · `{record.id}`",
    ]
    if concluded := record.concluded():
        ended = concluded.debate()
        lines.append(ballot_text.headline(ended) if ended.verdict else "The debate has ended.")
    if debate.halt_reason is not None:
        reason = literal(one_line(debate.halt_reason, 200))
        lines.append(f"**{debate.status.capitalize()}.** {reason}")
    if plan.votable:
        asks = "Where did you stand before?" if concluded else "Where do you stand?"
        lines.append(f"{asks} {legend(plan)}")
    return Item(HEADLINE, "\n".join(lines), phase="before" if plan.votable else None)


def legend(plan: Plan) -> str:
    return " · ".join(
        f"{emoji} {literal(one_line(plan.side(side).label, 30))}"
        for side, emoji in emoji_by_side(plan).items()
    )


def notice(plan: Plan) -> Iterator[Item]:
    if plan.notice:
        yield Item("notice", literal(plan.notice))


def spoken(debate: DebateState, key: str, seat: str, stage: str, text: str) -> Item:
    title = debate.plan.seat(seat).title
    heading = " · ".join(filter(None, [title, stage[:1].upper() + stage[1:]]))
    return Item(key, f"**{literal(heading)}**\n{text}", persona(debate.plan, debate.log, seat))


def items(debate: DebateState, entry: Entry) -> Iterator[Item]:
    if isinstance(entry, Speech):
        yield from _speech(debate, entry)
        return
    text = narrate(debate, entry)
    if text is None:
        return
    key, plan, this = f"entry:{entry.number}", debate.plan, {"id": debate.id}
    match entry:
        case Score():
            yield Item(key, text, persona(plan, debate.log, entry.seat))
        case Poll():
            yield Item(key, f"{text}\n{legend(plan)}", plan.moderator, phase=entry.phase)
        case TurnCall():
            human = plan.seat(entry.seat).human
            buttons = (Button("Speak", "speak", this),)
            yield Item(key, text, buttons=buttons, ping=human.member if human else None)
        case Halt():
            yield Item(key, text, buttons=(Button("Retry", "retry", this),))
        case _:
            yield Item(key, text, plan.moderator)


def ending(debate: DebateState, link: Link) -> Iterator[Item]:
    """The ballot, or where there is none, a last word that carries the vote and the buttons."""
    plan, verdict = debate.plan, debate.verdict
    ballots = [entry for entry in debate.log if isinstance(entry, Ballot)]
    key = ending_key(debate.log)
    judge = persona(plan, debate.log, ballots[-1].seat) if ballots else plan.moderator
    if any(isinstance(entry, Score) for entry in debate.log):
        from hearhear.render.chart import score_chart

        if chart := score_chart(debate):
            yield Item("chart", "The running score", plan.moderator, files=(chart,))
    text = ballot_text.brief(debate, link) if verdict else "**The debate has ended.**"
    if plan.votable:
        text += f"\n\nWho convinced you? {legend(plan)}"
    yield Item(key, text, judge, buttons(debate), phase="after" if plan.votable else None)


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


def _speech(debate: DebateState, speech: Speech) -> Iterator[Item]:
    key = key_of(debate, speech)
    sources = [
        f"\\[{number}\\] {linked(one_line(source.title or source.url, 80), source.url)}"
        for number, source in enumerate(speech.sources, 1)
    ]
    footer = "\n".join(
        [*sources, *(["🔎 Fact-checked"] if is_fact_checked(debate, speech) else [])]
    )
    text = f"{speech.text}\n\n{footer}".rstrip()
    item = spoken(debate, key, speech.seat, speech.stage, text)
    if speech.member and item.persona:
        # Another member's name on a bot's message must never pass for their own account.
        speaker = Persona(name=f"{speech.speaker} (member)", avatar=item.persona.avatar)
        item = Item(key, item.text, speaker)
    yield item
    if speech.attachment:
        file = File(speech.attachment.name, speech.attachment.text.encode(), "text/plain")
        yield Item(
            f"{key}:file", "The final code. It has not been run.", item.persona, files=(file,)
        )
