"""Turns Discord's errors into `PlatformError`s, retries them, and keeps tokens out of logs."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TypeVar

import aiohttp
import discord

from hearhear.adapters.discord.http_hooks import CallFailed
from hearhear.bot.platform.chat_platform import (
    MessageGone,
    PlaceDeleted,
    PlaceGone,
    PlatformError,
    Rejected,
    TryAgain,
)
from hearhear.bot.retry import retry
from hearhear.i18n import N_, _

Result = TypeVar("Result")
logger = logging.getLogger(__name__)

BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. In the Developer Portal, under Bot, press Reset Token and "
    "copy the new one."
)
_NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.GatewayNotFound)
_TOKEN_IN_ADDRESS = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?]+")


class Code(IntEnum):
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_SERVER = 10004
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_WEBHOOK = 10015
    CHANNEL_FULL_OF_WEBHOOKS = 30007
    SERVER_FULL_OF_WEBHOOKS = 30058
    ALREADY_ACKNOWLEDGED = 40060
    NO_ACCESS = 50001
    DIRECT_MESSAGES_CLOSED = 50007
    TAKES_NO_MESSAGES = 50008
    NO_PERMISSION = 50013
    WRONG_KIND_OF_CHANNEL = 50024
    BAD_WEBHOOK_TOKEN = 50027
    INVALID_FORM = 50035
    ARCHIVED = 50083
    THREAD_EXISTS = 160004
    LOCKED = 160005
    TOO_MANY_THREADS = 160006
    MESSAGE_BLOCKED = 200000
    TITLE_BLOCKED = 200001
    FORUM_NEEDS_POST = 220001


WEBHOOK_GONE = (Code.UNKNOWN_WEBHOOK, Code.BAD_WEBHOOK_TOKEN)
_MEANINGS: dict[int, tuple[type[PlatformError], str]] = {
    Code.UNKNOWN_CHANNEL: (PlaceDeleted, N_("The thread or channel was deleted.")),
    Code.UNKNOWN_SERVER: (PlaceGone, N_("I was removed from the server.")),
    Code.UNKNOWN_MESSAGE: (MessageGone, N_("The message was deleted.")),
    Code.NO_ACCESS: (PlaceGone, N_('I can no longer see the channel. Give me "View Channel".')),
    Code.DIRECT_MESSAGES_CLOSED: (PlaceGone, N_("The member takes no direct messages from me.")),
    Code.TAKES_NO_MESSAGES: (PlaceGone, N_("That kind of channel takes no messages.")),
    Code.FORUM_NEEDS_POST: (PlaceGone, N_("A forum takes messages only inside a post.")),
    Code.NO_PERMISSION: (Rejected, N_("I lack a permission in this channel.")),
    Code.LOCKED: (PlaceGone, N_("The thread is locked.")),
    Code.MESSAGE_BLOCKED: (Rejected, N_("The server's AutoMod blocked the message.")),
}


@contextmanager
def translated() -> Iterator[None]:
    """Raise a `PlatformError`, without its cause, whose text can hold a webhook's token."""
    try:
        yield
    except discord.HTTPException as error:
        raise _meaning(error) from None
    except CallFailed as error:
        raise TryAgain(error.args[0]) from None
    except _NETWORK_ERRORS as error:
        raise TryAgain(_("Discord did not answer ({code}).", code=type(error).__name__)) from None


def _meaning(error: discord.HTTPException) -> PlatformError:
    if error.code in _MEANINGS:
        kind, text = _MEANINGS[error.code]
        return kind(_(text))
    if error.status == 401 and error.code not in WEBHOOK_GONE:
        # Discord blocks an address that keeps getting this answer.
        return TryAgain(BAD_TOKEN, 600)
    if error.status == 429:
        wait = error.response.headers.get("Retry-After", "")
        return TryAgain(
            _("Discord is limiting my requests."), int(wait) if wait.isdigit() else None
        )
    reason = " ".join(error.text.split())[:200]
    return Rejected(_("Discord refused: {reason} ({code}).", reason=reason, code=str(error.code)))


async def with_retries(
    call: Callable[[], Awaitable[Result]], pause: float, attempts: int | None = 6
) -> Result:
    """Retry temporary failures. With `attempts=None`, wait out even a long outage, and log it."""

    async def attempt() -> Result:
        with translated():
            return await call()

    if attempts:
        return await retry(attempt, TryAgain, pause, attempts=attempts, unless=lambda e: e.seconds)
    return await retry(
        attempt, TryAgain, pause, report=lambda e, _seconds: logger.warning("%s I keep trying.", e)
    )


def keep_tokens_out_of_logs() -> None:
    for name in ("discord.http", "discord.gateway", "discord.webhook.async_"):
        logging.getLogger(name).addFilter(_without_tokens)


def _without_tokens(record: logging.LogRecord) -> bool:
    record.msg, record.args = _TOKEN_IN_ADDRESS.sub(r"\1…", record.getMessage()), ()
    # Debug lines quote whole payloads: tokens, and what members wrote.
    return record.levelno > logging.DEBUG
