"""Members' reactions as votes: one each, the latest counting."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from weakref import WeakValueDictionary

from hearhear.bot.platform.chat_platform import PlatformError, Reaction
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.store import Store
from hearhear.bot.store.erasure import DAY
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.votes import VoteRow, VoteTarget
from hearhear.engine.debate import Votes
from hearhear.engine.state.plan import Plan
from hearhear.render.debate_messages import emoji_by_side

_RECOUNT_SECONDS = 10
_RECENT_DAYS, _RECENT_DEBATES = 7, 100
logger = logging.getLogger(__name__)


def _vote(plan: Plan, reaction: Reaction) -> VoteRow | None:
    sides: Mapping[str, str] = {_bare(emoji): side for side, emoji in emoji_by_side(plan).items()}
    side = sides.get(_bare(reaction.emoji))
    return VoteRow(reaction.member, side, reaction.variant) if side else None


def _bare(emoji: str) -> str:
    return emoji.replace("\ufe0f", "")


class Voting:
    """Turns reactions into stored votes, and counts them."""

    def __init__(self, store: Store, platforms: PlatformRegistry) -> None:
        self._store, self._platforms = store, platforms
        self._member_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def reacted(
        self, platform: str, channel: str, message: str, reaction: Reaction, added: bool
    ) -> None:
        # One member's events are applied in the order in which they came.
        async with self._member_locks.setdefault(reaction.member, asyncio.Lock()):
            for record, target in await self._targets(platform, message, channel):
                if vote := _vote(record.plan, reaction):
                    votes = self._store.votes
                    await (votes.add(target, vote) if added else votes.remove(target, vote))

    async def count(self, record: StoredDebate) -> Votes:
        return (await self._store.votes.count([record.id]))[record.id]

    async def recount(self, record: StoredDebate) -> Votes:
        """Ask the platform first, since events are lost while the bot is down."""
        if self._platforms.get(record.scope.platform):
            posts = await self._store.posts.of(record.id)
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECOUNT_SECONDS):
                    await asyncio.gather(*(self._reconcile(record, post) for post in posts))
        return await self.count(record)

    async def recount_recent(self, platform: str) -> None:
        """Older debates are recounted when someone asks for their verdict."""
        since = time.time() - _RECENT_DAYS * DAY
        for id in await self._store.archive.recent(platform, since, _RECENT_DEBATES):
            if record := await self._store.archive.get(id):
                await self.recount(record)

    async def recount_message(self, platform: str, message: str) -> None:
        for record, _ in await self._targets(platform, message, None):
            await self.recount(record)

    async def _targets(
        self, platform: str, message: str, channel: str | None
    ) -> list[tuple[StoredDebate, VoteTarget]]:
        targets = []
        for post in await self._store.posts.with_message(message):
            if post.phase and (record := await self._store.archive.get(post.debate)):
                here = channel in (None, record.scope.channel, record.home.thread)
                if here and record.scope.platform == platform:
                    targets.append((record, VoteTarget(record.id, post.phase, message)))
        return targets

    async def _reconcile(self, record: StoredDebate, post: Post) -> None:
        platform = self._platforms.get(record.scope.platform)
        if not (platform and post.phase and post.message):
            return
        as_of = time.time_ns()
        try:
            reactions = await platform.reactions(record.place_of(post), post.message)
        except PlatformError as error:
            logger.info("Debate %s keeps its stored votes: %s", record.id, error)
            return
        standing = [vote for reaction in reactions if (vote := _vote(record.plan, reaction))]
        await self._store.votes.reconcile(
            VoteTarget(record.id, post.phase, post.message), standing, as_of
        )
