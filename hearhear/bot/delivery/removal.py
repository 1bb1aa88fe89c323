"""Deleting a debate, and taking its messages down."""

import asyncio
from itertools import islice
from typing import TYPE_CHECKING

from hearhear.bot.backoff import pauses
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import Record
from hearhear.bot.surface import Surface, SurfaceError, TryAgain
from hearhear.bot.voting import place_of

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

_ATTEMPTS = 6


async def remove_debate(bot: "Bot", record: Record) -> None:
    live = await bot.lives.open(record.id)
    posts = await bot.store.posts.of(record.id)
    await bot.store.debates.delete(record.id)
    if live:
        await live.observe(None)
    if surface := bot.surfaces.get(record.scope.platform):
        pause = bot.settings.hearhear_retry_seconds
        bot.background.start(_take_down(surface, record, posts, pause))


async def _take_down(surface: Surface, record: Record, posts: list[Post], pause: float) -> None:
    for post in reversed(posts):
        for seconds in islice(pauses(pause), _ATTEMPTS if post.message else 0):
            try:
                await surface.delete(place_of(record, post), post.message or "")
            except TryAgain as error:
                await asyncio.sleep(error.seconds or seconds)
                continue
            except SurfaceError:
                pass  # It is gone already, or out of the bot's reach.
            break
