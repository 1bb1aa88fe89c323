"""Signing in to Discord's REST API."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import discord
from discord.http import Route

from hearhear.adapters.discord import faults
from hearhear.adapters.discord.http_hooks import without_library_retries
from hearhear.adapters.discord.invitation import EMBED, invite_link
from hearhear.adapters.discord.places import PLATFORM
from hearhear.adapters.discord.platform import DiscordPlatform
from hearhear.adapters.discord.shards import shard_ids
from hearhear.bot.platform.chat_platform import TryAgain
from hearhear.engine.errors import HearhearError, InputError
from hearhear.settings import Settings

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

API = "https://discord.com/api/v10"


def api_url(settings: Settings) -> str:
    url = (settings.hearhear_discord_api_url or API).rstrip("/")
    return url if re.search(r"/v\d+$", url) else url.removesuffix("/api") + "/api/v10"


def client_options(settings: Settings) -> dict[str, Any]:
    api = urlsplit(api_url(settings))
    # The bot plays no audio, so discord.py need not warn of missing voice libraries.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return {
        "intents": discord.Intents(guilds=True, messages=True, reactions=True),
        "allowed_mentions": discord.AllowedMentions.none(),
        "max_messages": None,
        "member_cache_flags": discord.MemberCacheFlags.none(),
        # discord.py itself pays no heed to HTTPS_PROXY.
        "proxy": None if proxy_bypass(api.netloc) else getproxies().get(api.scheme),
        "http_trace": without_library_retries(),
    }


async def sign_in(client: discord.Client, settings: Settings, attempts: int | None) -> None:
    if settings.discord_token is None:
        raise InputError("Set DISCORD_TOKEN. `hearhear setup discord` says where to get one.")
    token = settings.discord_token.get_secret_value().strip().removeprefix("Bot ")
    faults.keep_tokens_out_of_logs()
    Route.BASE = api_url(settings)  # discord.py has one address for the whole process.

    async def attempt() -> None:
        # Each login opens a session, and would leave that of a failed one open.
        await client.http.close()
        client.http.connector = discord.utils.MISSING
        await client.login(token)

    try:
        await faults.with_retries(attempt, settings.hearhear_retry_seconds, attempts)
    except discord.LoginFailure:
        raise HearhearError(faults.BAD_TOKEN) from None


def attach(bot: "Bot", client: discord.Client) -> DiscordPlatform:
    platform = DiscordPlatform(client, bot.settings, bot.is_new_event)
    bot.attach(PLATFORM, platform)
    return platform


@asynccontextmanager
async def posting(bot: "Bot") -> AsyncIterator[DiscordPlatform]:
    async with discord.Client(**client_options(bot.settings)) as client:
        await sign_in(client, bot.settings, attempts=6)
        yield attach(bot, client)


async def check(settings: Settings) -> str:
    shard_ids(settings)
    async with discord.Client(**client_options(settings)) as client:
        try:
            await sign_in(client, settings, attempts=2)
            with faults.translated():
                guilds = await client.http.get_guilds(200)
        except TryAgain as fault:
            where = (
                "HEARHEAR_DISCORD_API_URL" if settings.hearhear_discord_api_url else "the network"
            )
            raise HearhearError(f"{fault} Check {where}.") from None
    application = client.application
    assert application is not None
    if application.interactions_endpoint_url:
        raise HearhearError(
            "Discord sends this bot's commands to another address. In the Developer Portal, "
            "under General Information, empty the Interactions Endpoint URL."
        )
    if application.bot_require_code_grant:
        raise HearhearError(
            "The invite link cannot add this bot. In the Developer Portal, under Bot, "
            "switch off Requires OAuth2 Code Grant."
        )
    servers = len(guilds)
    if not servers:
        raise HearhearError(f"The bot is in no server yet. Open {invite_link(application.id)}")
    more = " or more" if servers == 200 else ""
    found = f"Signed in as {application.name}, in {servers} server{'s' * (servers > 1)}{more}."
    granted = (discord.Permissions(int(guild.get("permissions", 0))) for guild in guilds)
    if plain := sum(not (each.embed_links or each.administrator) for each in granted):
        found += (
            f' In {plain} of them, cards go as plain text for want of "{EMBED.name}". To give it, '
            f"open {invite_link(application.id)} again."
        )
    return found
