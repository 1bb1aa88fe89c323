"""The gateway client, which receives Discord's events and passes them to their handlers."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket

from hearhear.adapters.discord import connection, rendering, shards
from hearhear.adapters.discord.faults import BAD_TOKEN, with_retries
from hearhear.adapters.discord.incoming.interactions import InteractionHandler
from hearhear.adapters.discord.incoming.mentions import MentionHandler
from hearhear.adapters.discord.incoming.requests import RequestRunner
from hearhear.adapters.discord.incoming.tree import tree
from hearhear.adapters.discord.places import PLATFORM
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.platform.chat_platform import PlatformError
from hearhear.engine.errors import HearhearError

logger = logging.getLogger(__name__)

LOGIN_SPACING_SECONDS = 5
LAST_ANSWERS_SECONDS = 2
_CLOSED_BECAUSE = {
    4004: BAD_TOKEN,
    4010: "Discord refused this shard. Check HEARHEAR_DISCORD_SHARDS and _SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise HEARHEAR_DISCORD_SHARDS.",
}


class GatewayClient(discord.AutoShardedClient):
    def __init__(self, bot: Bot) -> None:
        count = bot.settings.hearhear_discord_shards
        super().__init__(shard_count=count, **connection.client_options(bot.settings))
        self.shard_ids = shards.shard_ids(bot.settings)
        requests = RequestRunner(bot, self)
        self._bot, self._pause = bot, bot.settings.hearhear_retry_seconds
        self._interactions = InteractionHandler(bot, requests)
        self._mentions = MentionHandler(bot, self, requests)
        self._answering: set[asyncio.Task[Any]] = set()
        self._logins_at_once = 1
        self._next_login: dict[int, float] = {}
        self._shards_seen: set[int] = set()

    async def listen(self) -> None:
        # An outage at Discord must not end a process that serves other platforms too.
        await connection.sign_in(self, self._bot.settings, attempts=None)
        connection.attach(self._bot, self)
        if 0 in (self.shard_ids or [0]):
            # Discord charges only for commands that are new, so this is free at every start.
            commands: Any = await asyncio.to_thread(tree, COMMANDS)  # It reads every catalogue.
            sync = partial(self.http.bulk_upsert_global_commands, self.application_id or 0)
            await with_retries(lambda: sync(commands), self._pause, attempts=None)
        await self._prepare_login()
        try:
            await self.connect()
        except discord.ConnectionClosed as closed:
            other = f"Discord closed the gateway for good, with code {closed.code}."
            raise HearhearError(_CLOSED_BECAUSE.get(closed.code, other)) from None

    async def finish_answers(self) -> None:
        if self._answering:
            await asyncio.wait(self._answering, timeout=LAST_ANSWERS_SECONDS)
        for task in self._answering:
            task.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """discord.py waits five seconds for every shard; Discord lets a large bot start several."""
        bucket, now = (shard_id or 0) % self._logins_at_once, time.monotonic()
        turn = max(now, self._next_login.get(bucket, now))
        self._next_login[bucket] = turn + LOGIN_SPACING_SECONDS
        await asyncio.sleep(turn - now)

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, unlike a resumed one, does not replay the reactions that were missed."""
        logger.info("Discord shard %d is connected as %s", shard_id, self.user)
        self._bot.set_connected(PLATFORM, True)
        self._shards_seen.add(shard_id)
        if len(self._shards_seen) >= len(self.shard_ids or range(self.shard_count or 1)):
            await self._bot.recount(PLATFORM)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._bot.set_connected(PLATFORM, True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._bot.set_connected(PLATFORM, False)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        with self._handling():
            await self._interactions.handle(interaction)

    async def on_message(self, message: discord.Message) -> None:
        with self._handling():
            await self._mentions.handle(message)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        is_me = self.user is not None and event.user_id == self.user.id
        if is_me or (event.member and event.member.bot):
            return
        reaction = rendering.reaction(event.user_id, event.emoji.name or "", event.burst)
        added = event.event_type == "REACTION_ADD"
        with self._handling():
            await self._bot.reacted(
                PLATFORM, str(event.channel_id), str(event.message_id), reaction, added
            )

    on_raw_reaction_remove = on_raw_reaction_add

    async def on_raw_reaction_clear(
        self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent
    ) -> None:
        with self._handling():
            await self._bot.recount(PLATFORM, message=str(event.message_id))

    on_raw_reaction_clear_emoji = on_raw_reaction_clear

    async def _prepare_login(self) -> None:
        advised, address, limit = await with_retries(self.http.get_bot_gateway, self._pause, None)
        self.shard_count = self.shard_count or advised
        self._logins_at_once = limit["max_concurrency"]
        # With a shard count given, and after a lost session, discord.py goes to this address.
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(address)
        left, mine = limit["remaining"], len(self.shard_ids or range(self.shard_count))
        if pause := shards.login_pause(limit["total"], left, limit["reset_after"] / 1000, mine):
            logger.warning(
                "Discord allows %d more logins today, so I wait %.0f s first.", left, pause
            )
            await asyncio.sleep(pause)

    @contextmanager
    def _handling(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        self._answering.add(task)
        try:
            yield
        except PlatformError as error:
            logger.warning("An answer did not reach Discord. %s", error)
        finally:
            self._answering.discard(task)


async def serve(bot: Bot) -> None:
    async with GatewayClient(bot) as client:
        try:
            await client.listen()
        finally:
            await client.finish_answers()
