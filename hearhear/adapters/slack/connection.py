"""Serving Slack: over Socket Mode, or behind the HTTP endpoints."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from hearhear.adapters.slack.api import Api, Json, open_api, sdk_logger
from hearhear.adapters.slack.failures import BadToken
from hearhear.adapters.slack.incoming.listeners import Listeners
from hearhear.adapters.slack.platform import PLATFORM, SlackPlatform
from hearhear.adapters.slack.setup.checkup import complete, home_workspace, socket_address
from hearhear.bot.platform.chat_platform import TryAgain

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

Result = TypeVar("Result")

_CONNECT_SECONDS = 30

logger = logging.getLogger(__name__)


class Serving(SlackPlatform):
    """The surface of a process that also takes commands. The HTTP endpoints find it attached."""

    def __init__(self, api: Api, bot: "Bot") -> None:
        super().__init__(api)
        self.listeners = Listeners(bot, self)


async def serve(bot: "Bot") -> None:
    complete(bot.settings)
    async with open_api(bot.settings, bot.store.installations) as api:
        # Known before the first command, which must be acknowledged without a call of ours.
        await _patiently(api, partial(home_workspace, api))
        surface = Serving(api, bot)
        bot.attach(PLATFORM, surface)
        try:
            if token := bot.settings.slack_app_token:
                await _stay_connected(bot, surface, token.get_secret_value())
            else:
                await bot.recount(PLATFORM)
                await asyncio.Event().wait()
        finally:
            await surface.listeners.background.aclose()


async def _stay_connected(bot: "Bot", surface: Serving, token: str) -> None:
    """Bolt follows Slack's orderly hand-overs, and this loop mends a lost socket.

    Bolt's own reconnection is switched off, since it may try one spent address for ever.
    """
    api = surface.api
    address = await _patiently(api, partial(socket_address, api))
    # Once running, a revoked token must not take the other platforms down with it.
    next_address = partial(_patiently, api, partial(socket_address, api), fatal=())

    async def greeted(_client: object, frame: Json, _raw: str | None) -> None:
        if frame.get("type") == "hello":
            logger.info("Connected to Slack.")
            surface.listeners.background.start(bot.recount(PLATFORM))

    while True:
        client: Any = AsyncSocketModeHandler(
            surface.listeners.app, token, sdk_logger(), api.client()
        ).client
        client.wss_uri, client.issue_new_wss_url = address, next_address
        client.default_auto_reconnect_enabled = False
        client.message_listeners.append(greeted)
        await _until_lost(client, max(bot.settings.hearhear_retry_seconds, 0.25))
        logger.warning("The connection to Slack was lost. Connecting again.")
        address = await next_address()


async def _until_lost(client: Any, pause: float) -> None:
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(client.connect(), _CONNECT_SECONDS)
        misses = 0
        while misses < 2:  # One may be a hand-over in progress.
            await asyncio.sleep(pause)
            misses = 0 if await client.is_connected() else misses + 1
    finally:
        with suppress(TimeoutError):  # A dead peer never answers the goodbye.
            await asyncio.wait_for(client.disconnect(), 2)
        await client.close()


async def _patiently(
    api: Api,
    call: Callable[[], Awaitable[Result]],
    fatal: tuple[type[Exception], ...] = (BadToken,),
) -> Result:
    """Waits for as long as Slack is down."""
    tries = 0
    while True:
        try:
            return await call()
        except fatal:
            raise
        except TryAgain as error:
            logger.warning("%s", error)
            await asyncio.sleep(api.pause(error, tries := tries + 1))
