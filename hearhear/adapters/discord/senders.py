"""Sends and changes messages, as the bot itself or as a persona through a webhook."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import discord
from discord.http import HTTPClient, handle_message_parameters

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import WEBHOOK_GONE, Code
from hearhear.bot.platform.chat_platform import MessageGone, Rejected
from hearhear.engine.values import Persona
from hearhear.i18n import _
from hearhear.render.avatars import avatar_url
from hearhear.render.messages import OutgoingMessage


class WebhookGone(MessageGone):
    """A deleted webhook's messages remain, but can no longer be changed."""

    def __init__(self) -> None:
        super().__init__(_("The webhook that posted the message was deleted."))


class NoEmbeds(Rejected):
    """Without Embed Links, Discord takes a message and drops its embeds."""

    def __init__(self) -> None:
        super().__init__(_("I may not post embeds here."))


@dataclass(frozen=True)
class BotSender:
    http: HTTPClient
    channel: discord.PartialMessageable

    async def post(self, message: OutgoingMessage, nonce: str | None = None) -> int:
        sent = await self.channel.send(
            **rendering.send_arguments(message, rendering.content(message, named=True)),
            nonce=nonce or secrets.token_hex(8),
        )
        if rendering.embeds_of(message) and not sent.embeds:
            await sent.delete()
            raise NoEmbeds
        return sent.id

    async def edit(self, id: int, message: OutgoingMessage) -> None:
        """`PartialMessage.edit` has no way to switch link previews on or off."""
        with handle_message_parameters(
            **_changes(message, named=True),
            flags=discord.MessageFlags(suppress_embeds=not message.card),
        ) as changes:
            edited = await self.http.edit_message(self.channel.id, id, params=changes)
        if rendering.embeds_of(message) and not edited["embeds"]:
            raise NoEmbeds

    async def delete(self, id: int) -> None:
        await self.channel.get_partial_message(id).delete()


@dataclass(frozen=True)
class PersonaSender:
    webhook: discord.Webhook
    channel: int
    on_gone: Callable[[], None]

    async def post(self, message: OutgoingMessage, persona: Persona) -> int | None:
        """None if Discord takes no form of the persona's name."""
        text = rendering.content(message, named=False)
        for name in rendering.usernames(persona):
            try:
                with self._thread_argument() as thread:
                    sent: discord.WebhookMessage = await self.webhook.send(
                        **rendering.send_arguments(message, text),
                        username=name,
                        avatar_url=avatar_url(persona.avatar),
                        wait=True,
                        thread=thread,
                    )
                return sent.id
            except discord.HTTPException as error:
                if error.code != Code.INVALID_FORM or "username" not in error.text:
                    raise
        return None

    async def edit(self, id: int, message: OutgoingMessage) -> None:
        with self._thread_argument() as thread:
            await self.webhook.edit_message(id, thread=thread, **_changes(message, named=False))

    async def delete(self, id: int) -> None:
        with self._thread_argument() as thread:
            await self.webhook.delete_message(id, thread=thread)

    async def read(self, id: int) -> str:
        """Without a privileged intent, only the webhook's own token reads what it posted."""
        with self._thread_argument() as thread:
            return (await self.webhook.fetch_message(id, thread=thread)).content

    @contextmanager
    def _thread_argument(self) -> Iterator[discord.Object]:
        """A webhook lives on a channel, and each call must name the thread in it."""
        in_thread = self.channel != self.webhook.channel_id
        try:
            yield discord.Object(self.channel) if in_thread else discord.utils.MISSING
        except discord.HTTPException as error:
            if error.code not in WEBHOOK_GONE:
                raise
            self.on_gone()
            raise WebhookGone from None


def _changes(message: OutgoingMessage, *, named: bool) -> dict[str, Any]:
    return {
        "content": rendering.content(message, named=named),
        "embeds": rendering.embeds_of(message),
        "view": rendering.view(message.buttons),
        "allowed_mentions": rendering.mentions(),
        **({"attachments": rendering.uploads(message.files)} if message.files else {}),
    }
