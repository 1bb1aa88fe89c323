"""Deleting a debate, and taking its messages down."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hearhear.bot.platform.chat_platform import PlaceDeleted, PlatformError, TryAgain
from hearhear.bot.retry import retry
from hearhear.bot.services import Services
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate
from hearhear.i18n import _, in_language

_ATTEMPTS = 6
_SUSPENDED_SECONDS = 900


async def remove_debate(services: Services, record: StoredDebate) -> list[PlatformError]:
    """Returns a refusal for each thing that the platform would not take down.

    Messages go first: if the bot stops half-way, the debate is still there to delete again.
    """
    store, id = services.store, record.id
    log = await services.open_debates.require(id)
    await store.ownership.suspend(id, time.time() + _SUSPENDED_SECONDS)
    await log.observe(await store.ownership.of(id))
    record = replace(record, thread=await store.archive.thread(id))
    posts = await store.posts.of(id)
    refusals = await _take_down(services, record, posts, untitle=record.home != record.origin)
    # A message that was on its way is among these, or else its sender takes it down.
    later = [post for post in await store.posts.clear(id) if post not in posts]
    await store.debates.delete(id)
    await log.observe(None)
    return refusals + await _take_down(services, record, later)


async def _take_down(
    services: Services, record: StoredDebate, posts: list[Post], *, untitle: bool = False
) -> list[PlatformError]:
    platform = services.platforms.get(record.scope.platform)
    messages = [(record.place_of(post), post.message) for post in reversed(posts) if post.message]
    if platform is None:
        return [PlatformError(_("I am not connected to that platform."))] * len(messages)
    removals = [partial(platform.delete, *message) for message in messages]
    with in_language(record.plan.audience_language):
        name = _("Deleted debate")
    # Deleting a thread takes a permission that the bot does not ask for.
    removals += [partial(platform.rename_thread, record.home, name)] * untitle
    refusals: list[PlatformError] = []
    for remove in removals:
        try:
            with suppress(PlaceDeleted):
                await retry(
                    remove, TryAgain, services.settings.hearhear_retry_seconds, attempts=_ATTEMPTS
                )
        except PlatformError as error:
            refusals.append(error)
    return refusals
