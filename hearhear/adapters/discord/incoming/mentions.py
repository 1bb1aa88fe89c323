"""Handles messages that mention the bot, and direct messages."""

import asyncio
import logging
import re
import secrets
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import translated, with_retries
from hearhear.adapters.discord.incoming.attachments import Attachment, Enclosures
from hearhear.adapters.discord.incoming.discussions import Discussion
from hearhear.adapters.discord.incoming.markup import readable
from hearhear.adapters.discord.incoming.requests import (
    DiscordRequest,
    RequestRunner,
)
from hearhear.adapters.discord.places import invocation_of, require_permissions
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Reply
from hearhear.bot.commands.parser import NOTHING_ASKED
from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.chat_platform import PlatformError, Rejected
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.state.options import Excerpt
from hearhear.i18n import N_, _, in_language, pgettext
from hearhear.render.markdown import error_text
from hearhear.render.messages import Button, OutgoingMessage

logger = logging.getLogger(__name__)

TYPING_AFTER_SECONDS = 0.5
SHOWN_SECONDS = 60
"""Only an interaction can be answered privately. The next best is an answer that goes away."""
_ROLE_MENTIONED = N_(
    "You mentioned my role, so Discord does not let me read your message. Pick my name with the "
    "APP tag instead, or use a command such as `/debate`."
)


class MentionHandler:
    def __init__(self, bot: Bot, client: discord.Client, requests: RequestRunner) -> None:
        self._bot, self._client, self._requests = bot, client, requests
        self._pause = bot.settings.hearhear_retry_seconds

    async def handle(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system() or self._client.user is None:
            return
        # Typing the bot's name often picks the role that Discord made for it.
        role = message.guild.self_role if message.guild else None
        text, named = re.subn(
            rf"<@(?:!?{self._client.user.id}|&{role.id if role else 0})>", " ", message.content
        )
        withheld = role in message.role_mentions and not message.content
        # A reply to the bot shows its text too, but is usually meant for the other members.
        if not (named or withheld or isinstance(message.channel, discord.DMChannel)):
            return
        channel: Any = message.channel
        if isinstance(channel, discord.PartialMessageable):
            channel = await with_retries(
                partial(self._client.fetch_channel, channel.id), self._pause
            )
        granted = channel.permissions_for(message.guild.me if message.guild else None)
        try:
            require_permissions(channel, granted, for_debate=False)
        except NotAllowed as refusal:
            logger.warning("A mention goes unanswered. %s", refusal)
            return
        server, author = message.guild.id if message.guild else None, message.author
        permissions = channel.permissions_for(author)
        # A message does not say what language its author's app is in, and all see the answer.
        locale = message.guild.preferred_locale if message.guild else None
        by = invocation_of(channel, server, author, permissions, message.id, server_locale=locale)
        with in_language(await self._bot.language_for(by)):
            await self._run(None if withheld else text, message, by, channel, granted)

    async def _run(
        self,
        text: str | None,
        message: discord.Message,
        invocation: Invocation,
        channel: Any,
        granted: discord.Permissions,
    ) -> None:
        """`text` is None if Discord withheld it."""
        try:
            if text is None:
                raise InputError(_(_ROLE_MENTIONED))
            request = await self._request(text, message, invocation, channel)
        except HearhearError as error:
            if await self._bot.is_new_event(str(invocation.key)):
                await self._answer(message, Reply(error_text(error.translated())), lasting=False)
            return
        if COMMANDS[request.command].confidential and message.guild:
            await self._offer_privately(message, request, invocation)
            return
        typing = asyncio.create_task(_show_typing(channel))
        try:
            reply = await self._requests.run(request, invocation, channel, granted)
        finally:
            typing.cancel()
        if reply:
            reply = reply if granted.embed_links else replace(reply, card=None)
            lasting = COMMANDS[request.command].public and not reply.private
            await self._answer(
                message, reply, lasting=lasting or reply.lasting or bool(reply.files)
            )

    async def _offer_privately(
        self, message: discord.Message, request: DiscordRequest, by: Invocation
    ) -> None:
        button = Button(pgettext("button", "Show me"), request.command, request.arguments)
        offer = Reply(_("Press the button, and only you will see the answer."), buttons=(button,))
        if await self._bot.is_new_event(str(by.key)):
            await self._answer(message, offer, lasting=False)

    async def _answer(self, message: discord.Message, reply: Reply, *, lasting: bool) -> None:
        async def send(part: OutgoingMessage, nonce: str) -> None:
            await message.channel.send(**rendering.send_arguments(part), **options, nonce=nonce)

        options: dict[str, Any] = {
            "reference": message.to_reference(fail_if_not_exists=False),
            "silent": not lasting,
            "delete_after": None if lasting or not message.guild else SHOWN_SECONDS,
        }
        try:
            for part in self._requests.parts(reply):
                await with_retries(partial(send, part, secrets.token_hex(8)), self._pause)
        except Rejected:
            if not reply.card:
                raise
            await self._answer(message, replace(reply, card=None), lasting=lasting)

    async def _request(
        self, text: str, message: discord.Message, by: Invocation, channel: Any
    ) -> DiscordRequest:
        name, arguments = await self._bot.parse_mention(by.place, by.member.id, text)
        if (
            name != "speak"
            and not text.strip()
            and (message.attachments or message.message_snapshots)
        ):
            raise InputError(_(NOTHING_ASKED))
        request = _with_enclosures(name, arguments, message)
        if name == "decide" and isinstance(channel, discord.Thread):
            thread = Discussion(by.place, str(channel.id), given=request.enclosures)
            return replace(request, discussion=thread)
        return request


async def _show_typing(channel: discord.abc.Messageable) -> None:
    """Shows that the bot is typing during a slow answer. Each call lasts ten seconds."""
    await asyncio.sleep(TYPING_AFTER_SECONDS)
    with suppress(PlatformError), translated():
        while True:
            await channel.typing()
            await asyncio.sleep(8)


def _with_enclosures(
    name: str, arguments: dict[str, str], message: discord.Message
) -> DiscordRequest:
    source = message.reference.resolved if message.reference else None
    replied_to = source if isinstance(source, discord.Message) else None
    names = {
        str(user.id): user.display_name
        for user in (*message.mentions, *(replied_to.mentions if replied_to else ()))
    }
    files = _files(message)
    if replied_to is None or not COMMANDS[name].reads_material:
        return DiscordRequest(name, arguments, Enclosures(files), names)
    original = next(iter(replied_to.message_snapshots), replied_to)
    quoted = readable(rendering.unsigned(original.content), names, message.guild)
    withheld = not (quoted or original.attachments or replied_to.author.bot)
    if not replied_to.author.bot:
        files += _files(original)
    author, url = replied_to.author, replied_to.jump_url
    excerpt = Excerpt(member=str(author.id), name=author.display_name, text=quoted, url=url)
    return DiscordRequest(
        name, arguments, Enclosures(files, excerpt if quoted else None, withheld), names
    )


def _files(message: discord.Message | discord.MessageSnapshot) -> list[Attachment]:
    return [
        Attachment(each.filename, each.size, each.url, each.content_type or "")
        for each in message.attachments
    ]
