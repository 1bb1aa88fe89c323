"""Running what a member asks for, however they asked."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import persist
from hearhear.adapters.discord.incoming.attachments import Attached, with_files
from hearhear.adapters.discord.incoming.responder import Part
from hearhear.adapters.discord.places import require_room
from hearhear.adapters.discord.recent import Recent
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Reply
from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.chat_platform import PlaceGone
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.errors import HearhearError
from hearhear.render.markdown import error_text
from hearhear.render.messages import Button

_HELD = "held:"


@dataclass(frozen=True)
class DiscordRequest:
    command: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[Attached] = ()


def with_opponent_named(arguments: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """A Discord mention holds only an id. The commands also read a name, after a bar."""
    typed = str(arguments.get("opponent", "")).strip()
    if not typed:
        return dict(arguments)
    mention = re.fullmatch(r"<@!?([0-9]{1,20})>", typed)
    if mention is None:
        # What was only typed to look like a mention names nobody, and must not pass for one.
        return {**arguments, "opponent": typed.replace("<", "")}
    name = names.get(mention[1], "").replace(">", "")
    return {**arguments, "opponent": f"<@{mention[1]}|{name}>"}


class Requests:
    def __init__(self, bot: Bot, client: discord.Client) -> None:
        self._bot, self._client = bot, client
        self._pause = bot.settings.hearhear_retry_seconds
        self._held: Recent[str, DiscordRequest] = Recent(1024)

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
        try:
            if (command := COMMANDS.get(request.command)) and command.posts_debate:
                require_room(channel, granted, for_debate=True)
                await self._require_entry(channel)
            arguments = await with_files(
                self._client, request.arguments, request.files, self._pause
            )
        except NotAllowed as refusal:
            return Reply(str(refusal), private=True)
        except HearhearError as error:
            return Reply(error_text(str(error)), private=True)
        return await self._bot.answer(request.command, invocation, arguments)

    def parts(self, reply: Reply) -> list[Part]:
        *early, last = rendering.parts(reply.text, reply.persona)
        buttons = tuple(
            (button.label, self.id_of(DiscordRequest(button.command, button.arguments)))
            for button in reply.buttons
        )
        return [*map(Part, early), Part(last, buttons, reply.files)]

    def id_of(self, request: DiscordRequest) -> str:
        """For a button or a form. What does not fit in an id is held until the next restart."""
        id = Button("", request.command, request.arguments).id
        if request.files or len(id) > rendering.BUTTON_ID_CHARACTERS:
            id = _HELD + secrets.token_hex(8)
            self._held.put(id, request)
        return id

    def with_id(self, id: str) -> DiscordRequest | None:
        if id.startswith(_HELD):
            return self._held.get(id)
        button = Button.from_id(id)
        return DiscordRequest(button.command, button.arguments)

    async def _require_entry(self, channel: Any) -> None:
        """Commands reach the bot even from a private thread that it has not been added to."""
        if isinstance(channel, discord.Thread) and channel.is_private():
            try:
                await persist(lambda: self._client.fetch_channel(channel.id), self._pause)
            except PlaceGone:
                raise NotAllowed(
                    "I'm not in this private thread. Mention me here, which adds me, and try again."
                ) from None
