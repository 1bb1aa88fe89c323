"""Serving Slack: over Socket Mode, or behind the HTTP endpoints."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from hearhear.adapters.slack.api import Api, Json, open_api, sdk_logger
from hearhear.adapters.slack.checkup import complete, home_workspace, socket_address
from hearhear.adapters.slack.failures import BadToken
from hearhear.adapters.slack.listeners import Listeners
from hearhear.adapters.slack.surface import PLATFORM, SlackSurface
from hearhear.bot.surface import TryAgain

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

Result = TypeVar("Result")

_CONNECT_SECONDS = 30

logger = logging.getLogger(__name__)


class Serving(SlackSurface):
    """The surface of a process that also takes commands. The HTTP endpoints find it attached."""

    def __init__(self, api: Api, bot: "Bot") -> None:
        super().__init__(api)
        self.listeners = Listeners(bot, self)


async def serve(bot: "Bot") -> None:
    complete(bot.settings)
    async with open_api(bot.settings, bot.store.installations) as api:
        # Known before the first command, which must be acknowledged without a call of ours.
        await _patiently(api, lambda: home_workspace(api))
        surface = Serving(api, bot)
        bot.attach(PLATFORM, surface)
        try:
            if token := bot.settings.slack_app_token:
                while True:
                    await _stay_connected(bot, surface, token.get_secret_value())
            await bot.recount(PLATFORM)
            await asyncio.Event().wait()
        finally:
            await surface.listeners.close()


async def _stay_connected(bot: "Bot", surface: Serving, token: str) -> None:
    """Returns when the socket is lost.

    Bolt follows Slack's orderly hand-overs. Its reconnection after a fault is switched off, since
    it tries a spent address for ever and hides a revoked token.
    """
    api, listeners = surface.api, surface.listeners
    address = await _patiently(api, lambda: socket_address(api))
    handler = AsyncSocketModeHandler(listeners.app, token, sdk_logger(), api.client())
    client = handler.client
    client.wss_uri, client.default_auto_reconnect_enabled = address, False

    async def greeted(_client: object, frame: Json, _raw: str | None) -> None:
        if frame.get("type") == "hello":
            logger.info("Connected to Slack.")
            listeners.begin(bot.recount(PLATFORM))

    client.message_listeners.append(greeted)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(client.connect(), _CONNECT_SECONDS)
        misses = 0
        while misses < 2:  # One is a hand-over in progress.
            await asyncio.sleep(max(bot.settings.hearhear_retry_seconds, 0.25))
            misses = 0 if await client.is_connected() else misses + 1
        logger.warning("The connection to Slack was lost. Connecting again.")
    finally:
        with suppress(TimeoutError):
            await asyncio.wait_for(client.disconnect(), 2)
        await client.close()  # type: ignore[no-untyped-call]


async def _patiently(api: Api, call: Callable[[], Awaitable[Result]]) -> Result:
    """Slack being down is waited out; a wrong token is not."""
    for tries in count(1):
        try:
            return await call()
        except BadToken:
            raise
        except TryAgain as error:
            logger.warning("%s", error)
            await asyncio.sleep(api.pause(error, tries))
    raise AssertionError("unreachable")
