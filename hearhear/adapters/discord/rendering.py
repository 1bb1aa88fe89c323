"""Text, names and buttons in the shapes that Discord accepts."""

import hashlib
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import discord

from hearhear.adapters.discord import embeds
from hearhear.bot.platform.chat_platform import Reaction
from hearhear.engine.values import Persona
from hearhear.i18n import N_, _
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button, File, OutgoingMessage
from hearhear.render.splitting import split

# Of Discord's 2,000, the rest is kept for a persona's name, a ping, a mark and a part's number.
CHARACTERS = 1_800
BUTTON_ID_CHARACTERS = 100
UNTITLED = N_("Debate")

_ZERO_WIDTH = "\u200b\u200c\u200d\u2060"
_RESERVED = re.compile(r"(dis)(?=cord)|(cly)(?=de)", re.IGNORECASE)
_SOMETIMES_RESERVED = re.compile(r"(every)(?=one)|(he)(?=re)", re.IGNORECASE)
_CODE_OR_LINK_LABEL = re.compile(
    r"(?s)```.*?(?:```|\Z)|\\.|\[(?P<label>(?:[^\[\]\\\n]|\\.)++)\](?=\(https?://)"
)
_LOOK_ALIKES = str.maketrans("*_~`|[]<\\", "∗ˍ∼ˋ∣()‹⧵")
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def measure(text: str) -> int:
    """In UTF-16, the longer of the ways that Discord is said to count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, limit: int) -> str:
    line = one_line(text, limit)
    while measure(line) > limit:
        line = line[:-2] + "…"
    return line


def signature(mark: str) -> str:
    """A mark as zero-width characters, since webhooks take no nonce or field of our own."""
    digest = hashlib.blake2s(mark.encode(), digest_size=16).digest()
    return "".join(_ZERO_WIDTH[byte % 4] for byte in digest)


def unsigned(text: str) -> str:
    return re.sub(f" ?[{_ZERO_WIDTH}]{{16}}", "", text).strip()


def visible_text(message: OutgoingMessage) -> str:
    text = embeds.title(message.card) if message.card else message.text.rstrip()
    return with_plain_link_labels(text)


def embeds_of(message: OutgoingMessage) -> list[discord.Embed]:
    return embeds.embeds(message.card.reworded(with_plain_link_labels)) if message.card else []


def content(message: OutgoingMessage, *, named: bool) -> str:
    """`named` puts the persona's name in the text, for when the bot posts as itself."""
    text = visible_text(message)
    if message.ping and f"<@{message.ping}>" not in text:
        text = f"<@{message.ping}>\n{text}"
    if message.ping_group:
        text = f"<@&{message.ping_group}>\n{text}"
    text = with_name(text, message.persona if named else None)
    # On the first line, which is usually a heading, the signature is not copied with a speech.
    first, newline, rest = text.partition("\n")
    if "```" in first:
        first, newline, rest = text, "", ""
    # The space keeps it out of a link.
    return f"{first} {signature(message.mark)}{newline}{rest}"


def with_name(text: str, persona: Persona | None) -> str:
    if persona is None:
        return text
    return f"{clipped(persona.avatar, 16)} **{literal(clipped(persona.name, 60))}**\n{text}"


def with_plain_link_labels(text: str) -> str:
    """Discord shows a backslash in a link's label, so escaped marks become their look-alikes."""

    def plain(link: re.Match[str]) -> str:
        label = re.sub(r"\\(.)", lambda mark: mark[1].translate(_LOOK_ALIKES), link["label"] or "")
        return f"[{label}]" if label else link[0]

    return _CODE_OR_LINK_LABEL.sub(plain, text)


def numbered_parts(text: str, persona: Persona | None) -> list[str]:
    """An answer as messages, numbered if there are several."""
    pieces = split(text, CHARACTERS, measure) or [_("Done.")]
    pieces[0] = with_name(pieces[0], persona)
    if len(pieces) == 1:
        return pieces
    return [f"{piece}\n-# {number}/{len(pieces)}" for number, piece in enumerate(pieces, 1)]


def usernames(persona: Persona) -> list[str]:
    """Names to try in turn. Discord documents some words that it refuses, and refuses more."""
    usual = _RESERVED.sub(r"\g<0>-", persona.name.replace("`", "'"))
    plain = _SOMETIMES_RESERVED.sub(r"\g<0>-", re.sub(r"[^\w\s-]", " ", usual))
    return list(dict.fromkeys(filter(None, (clipped(usual, 80), clipped(plain, 80)))))


def thread_name(title: str) -> str:
    return clipped(title, 100) if any(map(str.isalnum, title[:90])) else _(UNTITLED)


def mentions(ping: str | None = None, role: str | None = None) -> discord.AllowedMentions:
    users = [discord.Object(int(ping))] if ping else False
    roles = [discord.Object(int(role))] if role else False
    return discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)


def send_arguments(message: OutgoingMessage, text: str | None = None) -> dict[str, Any]:
    """What every `send` of discord.py is given. `text` replaces the message's own."""
    return {
        "content": text or visible_text(message),
        "embeds": embeds_of(message),
        "view": view(message.buttons),
        "files": uploads(message.files),
        "allowed_mentions": mentions(message.ping, message.ping_group),
        "suppress_embeds": not message.card,
    }


def view(buttons: Iterable[Button]) -> discord.ui.View:
    row = discord.ui.View(timeout=None)
    for button in buttons:
        row.add_item(discord.ui.Button(label=clipped(button.label, 80), custom_id=button.id))
    # A press is routed by its id alone, and discord.py does not hold on to a stopped view.
    row.stop()
    return row


def uploads(files: Sequence[File]) -> list[discord.File]:
    return [discord.File(io.BytesIO(file.content), file.name) for file in files]


def reaction(member: int, emoji: str, burst: bool) -> Reaction:
    variant = "".join(_SKIN_TONE.findall(emoji)) + ("super" if burst else "")
    return Reaction(str(member), _SKIN_TONE.sub("", emoji).replace("\ufe0f", ""), variant)


def with_variation_selector(emoji: str) -> str:
    """Discord knows a number emoji only with its variation selector."""
    return re.sub("\ufe0f?\u20e3", "\ufe0f\u20e3", emoji)
