"""The messages of a debate, each with the stored key that keeps it from being posted twice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hearhear.bot.platform.chat_platform import ChatPlatform
from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Ballot, Entry, Log, Phase, Poll, Speech
from hearhear.render import debate_messages
from hearhear.render.debate_cards import is_vote_closed
from hearhear.render.markdown import Link
from hearhear.render.messages import OutgoingMessage
from hearhear.render.splitting import split

SPEECH_PREFIX, ENDING_PREFIX = "speech:", "ending:"


@dataclass(frozen=True)
class Item:
    """A message of any length. Its key is stored, so it must not change between releases."""

    key: str
    message: OutgoingMessage
    phase: Phase | None = None
    """The vote that members cast by reacting to it."""


def split_to_fit(
    message: OutgoingMessage, platform: ChatPlatform, spare: int = 0
) -> list[OutgoingMessage]:
    """The last part carries the buttons, the files and the ping. A card is never split."""
    if message.card:
        return [message]
    *early, last = split(message.text, platform.limits.characters - spare, platform.measure)
    return [
        *(OutgoingMessage(text, message.persona) for text in early),
        replace(message, text=last),
    ]


def mark_of(debate: str, key: str, part: int = 0) -> str:
    return f"{debate}:{key}:{part}"


def entry_key(entry: Entry) -> str:
    return f"entry:{entry.number}"


def speech_key(step: str | None, attempt: int = 0) -> str:
    return f"{SPEECH_PREFIX}{step}:{attempt}"


def key_of(log: Log, speech: Speech) -> str:
    """A speech keeps the key of its preview; only one that is given again needs another."""
    earlier = log[: speech.number - 1]
    again = sum(isinstance(entry, Speech) and entry.step == speech.step for entry in earlier)
    return speech_key(speech.step, again)


def ending_key(log: Log) -> str:
    rulings = (entry.ruling for entry in log if isinstance(entry, Ballot))
    # Each decision memo gets its buttons under it.
    memos = (entry.attempt for entry in log if isinstance(entry, Speech) and entry.memo)
    return f"{ENDING_PREFIX}{max((*rulings, *memos), default=0)}"


def entry_items(debate: DebateState, entry: Entry, link: Link = lambda _: None) -> Iterator[Item]:
    if isinstance(entry, Speech):
        if debate.plan.seat(entry.seat).human and not entry.member:
            return  # It is from a transcript, which its sender has already.
        key, speech = key_of(debate.log, entry), debate_messages.speech(debate, entry, link)
        yield Item(key, speech)
        if file := entry.attachment:
            code = debate_messages.code_file(file.name, file.text, speech.persona)
            yield Item(f"{key}:file", code)
    elif message := debate_messages.narration(debate, entry):
        phase = entry.phase if isinstance(entry, Poll) else None
        yield Item(entry_key(entry), message, phase)


def ending_items(debate: DebateState, link: Link) -> Iterator[Item]:
    if chart := debate_messages.chart(debate):
        yield Item("chart", chart)
    ballot = debate_messages.ending(debate, link)
    closed = debate.plan.version > 1 and is_vote_closed(debate, "after")
    phase: Phase | None = "after" if debate.plan.takes_reactions and not closed else None
    yield Item(ending_key(debate.log), ballot, phase)
