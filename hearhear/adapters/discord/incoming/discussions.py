"""Reads what a decision is drawn from: a whole thread where Discord allows it, else a message."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import discord

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import with_retries
from hearhear.adapters.discord.incoming.attachments import Attachment, Enclosures, text_of
from hearhear.adapters.discord.incoming.markup import names_in, readable
from hearhear.adapters.discord.places import message_link
from hearhear.bot.platform.chat_platform import PlaceGone, Rejected
from hearhear.bot.platform.scope import Material, Place
from hearhear.bot.platform.threads import ThreadMessage, read_thread
from hearhear.engine.state.options import Excerpt
from hearhear.i18n import N_, _

THREAD_WITHHELD = N_(
    "Discord lets me read a whole thread only if my operator switches on the message-content "
    "intent. Until then I read one message: in its menu, choose Apps, then “Decide this”."
)
_PAGE, _MOST_MESSAGES = 100, 1_000
_WRITTEN = (discord.MessageType.default.value, discord.MessageType.reply.value)

Payload = Mapping[str, Any]


@dataclass(frozen=True)
class Discussion:
    place: Place
    thread: str | None
    chosen: Payload | None = None
    """The message whose menu was used. Discord gives its text without the intent."""
    given: Enclosures = field(default_factory=Enclosures)
    """What came with a mention."""

    async def read(self, client: discord.Client, pause: float) -> Material:
        flags = client.application_flags
        if self.thread and (flags.gateway_message_content or flags.gateway_message_content_limited):
            posted = await self._history(client, self.thread, pause)
            whole = len(posted) < _MOST_MESSAGES
            # What a model wrote here earlier must not pass for what the team knows.
            posted = [each for each in posted if not _is_ours(client, each)]
            material = await read_thread(self._unread(client, posted, pause), whole=whole)
            return replace(material, thread=self.thread)
        if self.chosen:
            material = await read_thread(self._unread(client, [self.chosen], pause), whole=True)
        else:
            material = await self.given.read(client, pause)
        caveats = [material.caveat, _(THREAD_WITHHELD) if self.thread else ""]
        return replace(material, thread=self.thread, caveat=" ".join(caveats).strip())

    async def _history(self, client: discord.Client, thread: str, pause: float) -> list[Payload]:
        """Oldest first. The message that a thread starts from is in the channel, under its id."""
        posted: list[Payload] = []
        with suppress(Rejected, PlaceGone):
            start = partial(client.http.get_message, self.place.scope.channel, thread)
            posted.append(await with_retries(start, pause))
        after = "1"
        while len(posted) < _MOST_MESSAGES:
            page = await with_retries(
                partial(client.http.logs_from, thread, _PAGE, after=after), pause
            )
            posted += reversed(page)
            if len(page) < _PAGE:
                break
            after = str(page[0]["id"])
        return posted

    async def _unread(
        self, client: discord.Client, posted: Sequence[Payload], pause: float
    ) -> AsyncIterator[ThreadMessage]:
        server = self.place.scope.workspace
        guild, me = client.get_guild(int(server or 0)), str(client.user and client.user.id)
        for message in posted:
            content = next(
                (each["message"] for each in message.get("message_snapshots", [])), message
            )
            attached = map(Attachment.from_payload, content.get("attachments", []))
            files = [
                partial(text_of, client, each, pause) for each in attached if not each.is_media
            ]
            author, mentioned = message["author"], names_in(*content.get("mentions", []))
            with_the_bot = message is not self.chosen and me in mentioned
            if message["type"] in _WRITTEN and (files or (content["content"] and not with_the_bot)):
                words = Excerpt(
                    member=author["id"],
                    name=names_in(author)[author["id"]],
                    text=readable(rendering.unsigned(content["content"]), mentioned, guild),
                    url=message_link(server, message["channel_id"], message["id"]),
                )
                yield ThreadMessage(words, files)


def _is_ours(client: discord.Client, message: Payload) -> bool:
    """By the bot, or by a persona through its webhook."""
    by_webhook = message.get("application_id") == str(client.application_id)
    return by_webhook or message["author"]["id"] == str(client.user and client.user.id)
