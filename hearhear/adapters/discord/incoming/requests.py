"""Runs a member's command, whether it came by slash command, button, form or mention."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import with_retries
from hearhear.adapters.discord.incoming.attachments import Attachment, Enclosures
from hearhear.adapters.discord.incoming.discussions import Discussion
from hearhear.adapters.discord.incoming.markup import Names, readable_arguments
from hearhear.adapters.discord.places import require_permissions, require_threads
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Reply
from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.chat_platform import PlaceGone
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.errors import HearhearError
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import error_text
from hearhear.render.messages import Button, OutgoingMessage

_CACHED = "cached"


@dataclass(frozen=True)
class DiscordRequest:
    command: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    enclosures: Enclosures = field(default_factory=Enclosures)
    names: Names = field(default_factory=dict)
    typed: Mapping[str, str] = field(default_factory=dict)
    """What a form held when it was refused, by field."""
    discussion: Discussion | None = None
    """It is read in place of `enclosures`."""


class RequestRunner:
    def __init__(self, bot: Bot, client: discord.Client) -> None:
        self._bot, self._client = bot, client
        self._pause = bot.settings.hearhear_retry_seconds
        self._long_requests: LRUCache[str, DiscordRequest] = LRUCache(1024)

    async def run(
        self,
        request: DiscordRequest,
        invocation: Invocation,
        channel: Any,
        granted: discord.Permissions,
    ) -> Reply | None:
        """None if it has been answered already. `granted` is what the bot may do in the channel."""
        if not await self._bot.is_new_event(str(invocation.key)):
            return None
        command = COMMANDS[request.command]
        try:
            if command.posts_debate:
                require_permissions(channel, granted, for_debate=True)
                await self._require_membership(channel)
            if command.needs_threads:
                require_threads(channel, granted)
        except NotAllowed as refusal:
            return Reply(refusal.translated(), private=True, refused=True)
        except HearhearError as error:
            return Reply(error_text(error.translated()), private=True, refused=True)
        if material := request.discussion or request.enclosures:
            read = partial(material.read, self._client, self._pause)
            invocation = replace(invocation, material=read)
        guild = self._client.get_guild(int(invocation.scope.workspace or 0))
        arguments = readable_arguments(command, request.arguments, request.names, guild)
        return await self._bot.answer(command.name, invocation, arguments)

    def parts(self, reply: Reply) -> list[OutgoingMessage]:
        """A reply as messages that Discord accepts. The last has the buttons and files."""
        buttons = tuple(map(self.shortened, reply.buttons))
        if reply.card:
            return [OutgoingMessage(reply.text, None, buttons, reply.files, card=reply.card)]
        *early, last = rendering.numbered_parts(reply.text, reply.persona)
        return [*map(OutgoingMessage, early), OutgoingMessage(last, None, buttons, reply.files)]

    def shortened(self, button: Button, files: Sequence[Attachment] = ()) -> Button:
        """The button with an id that fits. What it leaves out is cached until the next restart."""
        if not files and len(button.id) <= rendering.BUTTON_ID_CHARACTERS:
            return button
        key = secrets.token_hex(8)
        self._long_requests[key] = DiscordRequest(
            button.command, button.arguments, Enclosures(files)
        )
        return Button(button.label, _CACHED, {"key": key})

    def reopening(self, request: DiscordRequest) -> Button:
        """A button that opens a refused form again, as it was filled in."""
        key = secrets.token_hex(8)
        self._long_requests[key] = request
        return Button(pgettext("button", "Edit and send again"), _CACHED, {"key": key})

    def from_id(self, id: str) -> DiscordRequest | None:
        button = Button.from_id(id)
        if button.command == _CACHED:
            return self._long_requests.get(button.arguments["key"])
        return DiscordRequest(button.command, button.arguments)

    async def _require_membership(self, channel: Any) -> None:
        """Commands reach the bot even from a private thread that it has not been added to."""
        if isinstance(channel, discord.Thread) and channel.is_private():
            try:
                await with_retries(lambda: self._client.fetch_channel(channel.id), self._pause)
            except PlaceGone:
                raise NotAllowed(
                    _(
                        "I'm not in this private thread. "
                        "Mention me here, which adds me, and try again."
                    )
                ) from None
