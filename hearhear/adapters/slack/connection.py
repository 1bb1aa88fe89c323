"""Receives Slack's events, over Socket Mode or through the HTTP endpoints."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from hearhear.adapters.slack.api import Api, Json, open_api, sdk_logger
from hearhear.adapters.slack.failures import BadToken
from hearhear.adapters.slack.incoming.listeners import Listeners
from hearhear.adapters.slack.platform import PLATFORM, SlackPlatform
from hearhear.adapters.slack.setup.checkup import home_workspace, require_settings, socket_address
from hearhear.bot.app import Bot
from hearhear.bot.platform.chat_platform import TryAgain
from hearhear.bot.retry import retry

Result = TypeVar("Result")

_CONNECT_SECONDS = 30

logger = logging.getLogger(__name__)


class ServingPlatform(SlackPlatform):
    """A `SlackPlatform` that also takes commands. The HTTP endpoints use its listeners."""

    def __init__(self, api: Api, bot: Bot) -> None:
        super().__init__(api)
        self.listeners = Listeners(bot, self)


async def serve(bot: Bot) -> None:
    require_settings(bot.settings)
    async with open_api(bot.settings, bot.store.installations) as api:
        # Cached now, so that acknowledging the first command needs no API call.
        await _until_answered(api, home_workspace)
        platform = ServingPlatform(api, bot)
        bot.attach(PLATFORM, platform)
        try:
            if token := bot.settings.slack_app_token:
                await _stay_connected(bot, platform, token.get_secret_value())
            else:
                await bot.recount(PLATFORM)
                await asyncio.Event().wait()
        finally:
            await platform.listeners.background.aclose()


async def _stay_connected(bot: Bot, platform: ServingPlatform, token: str) -> None:
    """Opens a new socket when one is lost. Bolt handles the reconnects that Slack asks for.

    Bolt's own reconnection is switched off, since it may try one expired address for ever.
    """
    api = platform.api
    address = await _until_answered(api, socket_address)
    # Once running, a revoked token must not take the other platforms down with it.
    next_address = partial(_until_answered, api, socket_address, starting=False)

    async def on_hello(_client: object, frame: Json, _raw: str | None) -> None:
        if frame.get("type") == "hello":
            logger.info("Connected to Slack.")
            bot.set_connected(PLATFORM, True)
            platform.listeners.background.start(bot.recount(PLATFORM))

    while True:
        client: Any = AsyncSocketModeHandler(
            platform.listeners.app, token, sdk_logger(), api.client()
        ).client
        client.wss_uri, client.issue_new_wss_url = address, next_address
        client.default_auto_reconnect_enabled = False
        client.message_listeners.append(on_hello)
        await _until_lost(client, max(bot.settings.hearhear_retry_seconds, 0.25))
        logger.warning("The connection to Slack was lost. Connecting again.")
        bot.set_connected(PLATFORM, False)
        address = await next_address()


async def _until_lost(client: Any, pause: float) -> None:
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(client.connect(), _CONNECT_SECONDS)
        misses = 0
        while misses < 2:  # One miss may be Bolt reconnecting.
            await asyncio.sleep(pause)
            misses = 0 if await client.is_connected() else misses + 1
    finally:
        with suppress(TimeoutError):  # A dead peer never answers the close frame.
            await asyncio.wait_for(client.disconnect(), 2)
        await client.close()


async def _until_answered(
    api: Api, call: Callable[[Api], Awaitable[Result]], *, starting: bool = True
) -> Result:
    """Retries while Slack is down. A bad token is fatal only at start-up."""
    return await retry(
        partial(call, api),
        TryAgain,
        api.settings.hearhear_retry_seconds,
        unless=lambda error: starting and isinstance(error, BadToken),
        report=lambda error, _: logger.warning("%s", error),
    )
