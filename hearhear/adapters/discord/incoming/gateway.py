"""The connection over which Discord tells the bot what members do."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import discord
import yarl
from discord.gateway import DiscordWebSocket

from hearhear.adapters.discord import connection, rendering
from hearhear.adapters.discord.faults import BAD_TOKEN, translated
from hearhear.adapters.discord.incoming import shards
from hearhear.adapters.discord.incoming.interactions import Interactions
from hearhear.adapters.discord.incoming.mentions import Mentions
from hearhear.adapters.discord.incoming.requests import Requests
from hearhear.adapters.discord.incoming.tree import tree
from hearhear.adapters.discord.places import PLATFORM
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.platform.chat_platform import PlatformError, TryAgain
from hearhear.bot.retry import retry
from hearhear.engine.errors import HearhearError

Result = TypeVar("Result")
logger = logging.getLogger(__name__)

LOGIN_SPACING_SECONDS = 5
LAST_ANSWERS_SECONDS = 2
_CLOSED_BECAUSE = {
    4004: BAD_TOKEN,
    4010: "Discord refused this shard. Check HEARHEAR_DISCORD_SHARDS and _SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise HEARHEAR_DISCORD_SHARDS.",
}


class Listener(discord.AutoShardedClient):
    def __init__(self, bot: Bot) -> None:
        count = bot.settings.hearhear_discord_shards
        super().__init__(shard_count=count, **connection.client_options())
        self.shard_ids = shards.shard_ids(bot.settings)
        requests = Requests(bot, self)
        self._bot = bot
        self._interactions = Interactions(bot, requests)
        self._mentions = Mentions(bot, self, requests)
        self._handlers_at_work: set[asyncio.Task[Any]] = set()
        self._logins_at_once = 1
        self._next_login: dict[int, float] = {}
        self._shards_seen: set[int] = set()

    async def listen(self) -> None:
        settings = self._bot.settings
        await self._patiently(partial(connection.sign_in, self, settings, tries=1))
        connection.attach(self._bot, self)
        if 0 in (self.shard_ids or [0]):
            # Discord charges only for commands that are new, so this is free at every start.
            commands: Any = tree(COMMANDS)
            application = self.application_id or 0
            await self._patiently(
                lambda: self.http.bulk_upsert_global_commands(application, commands)
            )
        await self._prepare_login()
        try:
            await self.connect()
        except discord.ConnectionClosed as closed:
            other = f"Discord closed the gateway for good, with code {closed.code}."
            raise HearhearError(_CLOSED_BECAUSE.get(closed.code, other)) from None

    async def finish_answers(self) -> None:
        if self._handlers_at_work:
            await asyncio.wait(self._handlers_at_work, timeout=LAST_ANSWERS_SECONDS)
        for task in self._handlers_at_work:
            task.cancel()
        await asyncio.gather(*self._handlers_at_work, return_exceptions=True)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """discord.py waits five seconds for every shard; Discord lets a large bot start several."""
        lane, now = (shard_id or 0) % self._logins_at_once, time.monotonic()
        turn = max(now, self._next_login.get(lane, now))
        self._next_login[lane] = turn + LOGIN_SPACING_SECONDS
        await asyncio.sleep(turn - now)

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, unlike a resumed one, does not replay the reactions that were missed."""
        logger.info("Discord shard %d is connected as %s", shard_id, self.user)
        self._shards_seen.add(shard_id)
        if len(self._shards_seen) >= len(self.shard_ids or range(self.shard_count or 1)):
            await self._bot.recount(PLATFORM)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        with self._handling():
            await self._interactions.handle(interaction)

    async def on_message(self, message: discord.Message) -> None:
        with self._handling():
            await self._mentions.handle(message)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        is_me = self.user is not None and event.user_id == self.user.id
        if is_me or (event.member and event.member.bot) or event.emoji.is_custom_emoji():
            return
        reaction = rendering.reaction(event.user_id, event.emoji.name, event.burst)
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
        advised, address, limit = await self._patiently(self.http.get_bot_gateway)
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

    async def _patiently(self, call: Callable[[], Awaitable[Result]]) -> Result:
        """An outage of Discord's must not end a process that serves other platforms too."""

        async def attempt() -> Result:
            with translated():
                return await call()

        def report(fault: TryAgain, _: int) -> None:
            logger.warning("%s I keep trying.", fault)

        pause = self._bot.settings.hearhear_retry_seconds
        return await retry(attempt, TryAgain, pause, report=report)

    @contextmanager
    def _handling(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        self._handlers_at_work.add(task)
        try:
            yield
        except PlatformError as error:
            logger.warning("An answer did not reach Discord. %s", error)
        finally:
            self._handlers_at_work.discard(task)


async def serve(bot: Bot) -> None:
    async with Listener(bot) as listener:
        try:
            await listener.listen()
        finally:
            await listener.finish_answers()
