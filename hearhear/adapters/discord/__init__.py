"""Discord, through discord.py, which is imported only once it is needed."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from hearhear.adapters.discord.invitation import setup_text as setup_text
from hearhear.settings import Settings

if TYPE_CHECKING:
    from hearhear.bot.app import Bot
    from hearhear.bot.platform.chat_platform import ChatPlatform


def configured(settings: Settings) -> bool:
    return settings.discord_token is not None


async def serve(bot: "Bot") -> None:
    """Take commands and post debates, until cancelled."""
    from hearhear.adapters.discord.incoming import gateway

    await gateway.serve(bot)


def posting(bot: "Bot") -> "AbstractAsyncContextManager[ChatPlatform]":
    """Post debates without connecting to the gateway, and so without taking commands."""
    from hearhear.adapters.discord import connection

    return connection.posting(bot)


async def check(settings: Settings) -> str:
    from hearhear.adapters.discord import connection

    return await connection.check(settings)
