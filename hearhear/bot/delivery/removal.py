"""Deleting a debate, and taking its messages down."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hearhear.bot.platform.chat_platform import PlatformError, TryAgain
from hearhear.bot.retry import retry
from hearhear.bot.services import Services
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate

_ATTEMPTS = 6
_SUSPENDED_SECONDS = 900


async def remove_debate(services: Services, record: StoredDebate) -> None:
    """Messages go first: if the bot stops half-way, the debate is still there to delete again."""
    store, id = services.store, record.id
    log = await services.open_debates.require(id)
    await store.ownership.suspend(id, time.time() + _SUSPENDED_SECONDS)
    await log.observe(await store.ownership.of(id))
    record = replace(record, thread=await store.archive.thread(id))
    posts = await store.posts.of(id)
    await _take_down(services, record, posts)
    # A message that was on its way is among these, or else its sender takes it down.
    later = [post for post in await store.posts.clear(id) if post not in posts]
    await store.debates.delete(id)
    await log.observe(None)
    await _take_down(services, record, later)


async def _take_down(services: Services, record: StoredDebate, posts: list[Post]) -> None:
    platform = services.platforms.get(record.scope.platform)
    pause = services.settings.hearhear_retry_seconds
    if platform is None:
        return
    for post in reversed(posts):
        if post.message:
            delete = partial(platform.delete, record.place_of(post), post.message)
            with suppress(PlatformError):  # It is gone already, or out of the bot's reach.
                await retry(delete, TryAgain, pause, attempts=_ATTEMPTS)
