"""The Slack adapter, built on Bolt. Its SDKs are imported only when it is used."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from hearhear.bot.app import Bot
    from hearhear.settings import Settings


def configured(settings: "Settings") -> bool:
    return bool(settings.slack_bot_token or settings.slack_app_token or settings.slack_client_id)


def setup_text(settings: "Settings") -> str:
    from hearhear.adapters.slack.setup import manifest

    return manifest.setup_text(settings)


async def check(settings: "Settings") -> str:
    """One line on what works. Raises a `HearhearError` that says how to fix what does not."""
    from hearhear.adapters.slack.setup import checkup

    return await checkup.check(settings)


async def serve(bot: "Bot") -> None:
    """Takes commands and posts debates until cancelled."""
    from hearhear.adapters.slack import connection

    await connection.serve(bot)


def posting(bot: "Bot") -> AbstractAsyncContextManager[object]:
    """Lets `bot` post to Slack without taking commands."""
    from hearhear.adapters.slack import platform

    return platform.posting(bot)


def http_app(bot: "Bot") -> "ASGIApp | None":
    """Slack's signed requests and the OAuth pages, to mount at `/slack` beside `serve`."""
    if not (configured(bot.settings) and bot.settings.slack_signing_secret):
        return None
    from hearhear.adapters.slack import endpoints

    return endpoints.http_app(bot)
