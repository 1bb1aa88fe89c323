"""Finds or creates the webhook that a channel's personas post through."""

import asyncio
import time
from dataclasses import dataclass, field

import discord
from cachetools import LRUCache

from hearhear.adapters.discord.faults import Code
from hearhear.i18n import N_

NAME = "hearhear personas"
ASK_AGAIN_SECONDS = 120

_REMEDIES: dict[int, str] = {
    Code.NO_PERMISSION: N_(
        'Give me "Manage Webhooks" here, and each speaker gets a name and a face.'
    ),
    Code.CHANNEL_FULL_OF_WEBHOOKS: N_(
        "Delete one of this channel's 15 webhooks, and each speaker gets a name and a face."
    ),
    Code.SERVER_FULL_OF_WEBHOOKS: N_(
        "Delete one of this server's 1,000 webhooks, and each speaker gets a name and a face."
    ),
}


@dataclass
class _ChannelWebhooks:
    parent: int | None = None
    """Where the webhook lives: the channel itself, or a private thread's parent."""
    webhooks: list[discord.Webhook] = field(default_factory=list)
    remedy: str = ""
    ask_again_at: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Webhooks:
    """Caches the bot's webhooks by channel id."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._channels: LRUCache[int, _ChannelWebhooks] = LRUCache(4096)

    async def current(self, channel: int) -> discord.Webhook | None:
        """The channel's webhook, created if need be. None if Discord refuses to create one."""
        known = self._known(channel)
        async with known.lock:
            if not known.webhooks and time.monotonic() >= known.ask_again_at:
                await self._load(channel, known, create=True)
        return next(iter(known.webhooks), None)

    def remedy(self, channel: int) -> str:
        """What a moderator can do about a channel that has none."""
        return self._known(channel).remedy

    async def with_id(self, channel: int, id: int) -> discord.Webhook | None:
        """None if it is deleted or out of reach. Another process may have made it."""
        known = self._known(channel)
        async with known.lock:
            if discord.utils.get(known.webhooks, id=id) is None:
                await self._load(channel, known, create=False)
        return discord.utils.get(known.webhooks, id=id)

    def forget(self, channel: int, webhook: discord.Webhook) -> None:
        """Calling a deleted webhook again and again gets the bot blocked."""
        known = self._known(channel)
        known.webhooks = [other for other in known.webhooks if other != webhook]

    def _known(self, channel: int) -> _ChannelWebhooks:
        return self._channels.setdefault(channel, _ChannelWebhooks())

    async def _load(self, channel: int, known: _ChannelWebhooks, *, create: bool) -> None:
        http = self._client.http
        if known.parent is None:
            found = await self._client.fetch_channel(channel)
            known.parent = found.parent_id if isinstance(found, discord.Thread) else channel
        try:
            known.webhooks = await self._ours(known.parent)
            if create and not known.webhooks:
                await http.create_webhook(known.parent, name=NAME)
                # Listed again, so that processes that raced to create one agree on the oldest.
                known.webhooks = await self._ours(known.parent)
        except discord.HTTPException as error:
            if error.code not in _REMEDIES:
                raise
            known.remedy = _REMEDIES[error.code]
            known.ask_again_at = time.monotonic() + ASK_AGAIN_SECONDS

    async def _ours(self, channel: int) -> list[discord.Webhook]:
        ours = []
        for each in await self._client.http.channel_webhooks(channel):
            maker = discord.Object(each["user"]["id"]) if "user" in each else None
            if "token" in each and maker and self._client.user and maker.id == self._client.user.id:
                ours.append(
                    discord.Webhook.partial(int(each["id"]), each["token"], client=self._client)
                )
                ours[-1].channel_id, ours[-1].proxy = channel, self._client.http.proxy
        return sorted(ours, key=lambda webhook: webhook.id)
