"""Reads exported chats: WhatsApp, DiscordChatExporter's text and JSON, and a day of Slack."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, FailFast, TypeAdapter, ValidationError

from hearhear.transcripts.dialogue import read_dialogue, read_header, read_turns
from hearhear.transcripts.transcript import Transcript

# A date and a clock, in any locale: `14/3/25, 9:02 a. m. - ` or `[14.03.25, 09:02:10] `.
_MOMENT = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\D[^\d\n]{0,12}\d\d?[:.]\d\d[^\]\n]{0,16}?"
_WHATSAPP_STAMP = re.compile(rf"(?m)^\u200e?(?:\[{_MOMENT}\] |{_MOMENT} [-–] (?!\d\d?:\d\d))")
# A notice may hold a colon, but only after a quotation mark or a whole sentence.
_WHATSAPP_MESSAGE = re.compile(r'(?s)((?:[^\s:"“„«]{1,60} ){0,5}[^\s:"“„«]{1,60}) ?:\s(.*)')
# An iPhone puts U+200E before whatever WhatsApp adds. Android uses brackets, or nothing.
_WHATSAPP_ADDITION = re.compile(
    r"(?m)^\u200e.*| \u200e?<[^<>\n]{1,60}>$|^<[^<>\n]{1,60}>$|^null$"
    r"|^(?:This message was|You) deleted(?: this message)?$|^\S{1,99}\.\w{3,4} \([^()\n]{1,30}\)$"
)

_DISCORD_HEAD = re.compile(r"={20,}+\nGuild: ")
_DISCORD_AUTHOR = re.compile(
    r"(?m)(?<=\n\n)\[[^\]\n]{0,40}\d[:.]\d\d[^\]\n]{0,16}\] (.{1,80}?)(?: \(pinned\))?$"
)
_DISCORD_ADDITION = re.compile(
    r"(?ms)^(?:\{(?:Attachments|Embed|Reactions|Stickers|Forwarded Message)\}$|=++\nExported ).*"
    r"|\A\n(?:Pinned a message|Joined the server|Started a thread|Left the group"
    r"|(?:Added|Removed|Changed the channel|Started a call that) [^\n]{0,99}"
    r"(?:group|icon|minutes))\.\s*+\Z"
)
_SLACK_MARKUP = re.compile(r"<([^<>|]*+)(?:\|([^<>]*+))?>")
_SLACK_SPOKEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")


class _Exported(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _DiscordAuthor(_Exported):
    name: str
    nickname: str | None = None


class _DiscordMessage(_Exported):
    type: str
    content: str
    author: _DiscordAuthor


class _DiscordChannel(_Exported):
    topic: str | None = None


class _DiscordExport(_Exported):
    channel: _DiscordChannel
    messages: list[_DiscordMessage]


class _SlackProfile(_Exported):
    real_name: str


class _SlackMessage(_Exported):
    ts: str
    type: str
    text: str = ""
    user: str = ""
    username: str = ""
    subtype: str | None = None
    user_profile: _SlackProfile | None = None


def read_chat(text: str) -> Transcript | None:
    """None if `text` is not an exported chat."""
    if _DISCORD_HEAD.match(text):
        return _discord_text(text)
    return _from_json(text) or _whatsapp(text)


def _from_json(text: str) -> Transcript | None:
    if not text.startswith(("{", "[")):
        return None
    shape: Any = _DiscordExport if text[0] == "{" else Annotated[list[_SlackMessage], FailFast()]
    try:
        export = TypeAdapter(shape).validate_json(text)
    except ValidationError:
        return None
    if isinstance(export, list):
        return read_turns(_slack_turns(export)) if export else None
    turns = (
        (message.author.nickname or message.author.name, message.content)
        for message in export.messages
        if message.type in ("Default", "Reply")
    )
    return replace(read_turns(turns), topic=export.channel.topic or "")


def _slack_turns(messages: Sequence[_SlackMessage]) -> Iterator[tuple[str, str]]:
    names = {each.user: each.user_profile.real_name for each in messages if each.user_profile}

    def shown(markup: re.Match[str]) -> str:
        sign, id = markup[1][:1], markup[1][1:]
        if sign in ("@", "#", "!"):
            return sign.replace("!", "@") + (markup[2] or names.get(id, id)).lstrip("@")
        return f"{markup[2]} ({markup[1]})" if markup[2] else markup[1]

    for message in messages:
        if message.subtype in _SLACK_SPOKEN:
            name = names.get(message.user) or message.username or message.user
            yield name, html.unescape(_SLACK_MARKUP.sub(shown, message.text))


def _discord_text(text: str) -> Transcript:
    head, *rest = _DISCORD_AUTHOR.split(text)
    bodies = (_DISCORD_ADDITION.sub("", body) for body in rest[1::2])
    topic = re.search(r"(?m)^Topic: (.*)", head)
    return replace(read_turns(zip(rest[::2], bodies, strict=True)), topic=topic[1] if topic else "")


def _whatsapp(text: str) -> Transcript | None:
    head, *entries = _WHATSAPP_STAMP.split(text)
    # An entry without a sender is one of WhatsApp's own notices.
    messages = [found for found in map(_WHATSAPP_MESSAGE.match, entries) if found]
    # With speeches above it, a chat is only quoted in a debate.
    if len(messages) < 2 or read_dialogue(head, (), both_named=False).speeches:
        return None
    turns = ((found[1].lstrip("~ "), _WHATSAPP_ADDITION.sub("", found[2])) for found in messages)
    return replace(read_header(head), speeches=read_turns(turns).speeches)
