"""Members' reactions as votes: one each, the latest counting."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from weakref import WeakValueDictionary

from async_lru import alru_cache

from hearhear.bot.platform.chat_platform import MessageGone, PlaceDeleted, PlatformError, Reaction
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.platform.scope import Place
from hearhear.bot.store import Store
from hearhear.bot.store.erasure import DAY
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.votes import VoteRow, VoteTarget
from hearhear.engine.debate import Votes
from hearhear.engine.state.progress import speeches_are_over
from hearhear.render.debate_cards import emoji_by_side

_RECOUNT_SECONDS = 10
_RECENT_DAYS, _RECENT_DEBATES = 7, 100
logger = logging.getLogger(__name__)


class _VotingMessage(NamedTuple):
    """What is needed to count a reaction to one message, without its whole debate."""

    target: VoteTarget
    place: Place
    sides: Mapping[str, str]
    """By emoji."""
    was_before: bool
    """It took the vote before, which the last speech has closed. New reactions count as after."""

    def vote(self, reaction: Reaction) -> VoteRow | None:
        side = self.sides.get(_bare(reaction.emoji))
        return VoteRow(reaction.member, side, reaction.variant) if side else None


def _voting_messages(record: StoredDebate, posts: Iterable[Post]) -> list[_VotingMessage]:
    sides = {_bare(emoji): side for side, emoji in emoji_by_side(record.plan).items()}
    over, found = speeches_are_over(record.plan, record.log), []
    for post in posts:
        if post.phase and post.message:
            late = over and post.phase == "before"
            target = VoteTarget(record.id, "after" if late else post.phase, post.message)
            found.append(_VotingMessage(target, record.place_of(post), sides, late))
    return found


def _bare(emoji: str) -> str:
    return emoji.replace("\ufe0f", "")


class Voting:
    """Turns reactions into stored votes, and counts them."""

    def __init__(
        self, store: Store, platforms: PlatformRegistry, changed: Callable[[str], None]
    ) -> None:
        """`changed` is given the id of a debate whose votes may have changed."""
        self._store, self._platforms, self._changed = store, platforms, changed
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._awaiting_recount: set[str] = set()
        # Reactions that come while a look-up is under way share it. It is not kept beyond that.
        self._cached = alru_cache(1024)(self._load)

    async def reacted(
        self, platform: str, channel: str, message: str, reaction: Reaction, added: bool
    ) -> None:
        # One member's events are applied in the order in which they came.
        async with self._locks.setdefault(reaction.member, asyncio.Lock()):
            for each in await self._with_id(platform, message):
                here = channel in (each.place.scope.channel, each.place.thread)
                if here and (vote := each.vote(reaction)):
                    votes = self._store.votes
                    await (votes.add if added else votes.remove)(each.target, vote)
                    self._changed(each.target.debate)

    async def count(self, record: StoredDebate) -> Votes:
        return (await self._store.votes.count([record.id]))[record.id]

    async def recount(self, record: StoredDebate, seconds: float = _RECOUNT_SECONDS) -> Votes:
        """Ask the platform first, since events are lost while the bot is down."""
        whole = [True]
        if self._platforms.get(record.scope.platform):
            messages = _voting_messages(record, await self._store.posts.of(record.id))
            whole = await asyncio.gather(*(self._reconcile(each, seconds) for each in messages))
        return (await self.count(record)).model_copy(update={"incomplete": not all(whole)})

    async def recount_recent(self, platform: str) -> None:
        """Older debates are recounted when someone asks for their verdict."""
        since = time.time() - _RECENT_DAYS * DAY
        for id in await self._store.archive.recent(platform, since, _RECENT_DEBATES):
            if record := await self._store.archive.get(id):
                await self.recount(record)

    async def recount_message(self, platform: str, message: str) -> None:
        """However many ask at once, one recount runs and one waits."""
        if message not in self._awaiting_recount:
            self._awaiting_recount.add(message)
            async with self._locks.setdefault(f"message {message}", asyncio.Lock()):
                self._awaiting_recount.remove(message)
                for each in await self._with_id(platform, message):
                    await self._reconcile(each, _RECOUNT_SECONDS)

    async def _with_id(self, platform: str, message: str) -> list[_VotingMessage]:
        found = await self._cached(message)
        self._cached.cache_invalidate(message)
        return [each for each in found if each.place.scope.platform == platform]

    async def _load(self, message: str) -> list[_VotingMessage]:
        found = []
        for post in await self._store.posts.with_message(message):
            if post.phase and (record := await self._store.archive.get(post.debate)):
                found += _voting_messages(record, [post])
        return found

    async def _reconcile(self, message: _VotingMessage, seconds: float) -> bool:
        """False if the reactions could not all be read. A deleted message keeps its votes."""
        platform, as_of = await self._platforms.wait(message.place.scope.platform), time.time_ns()
        try:
            async with asyncio.timeout(seconds):
                reactions = await platform.reactions(message.place, message.target.message)
        except (PlatformError, TimeoutError) as error:
            logger.info("Debate %s keeps its stored votes: %s", message.target.debate, error)
            return isinstance(error, MessageGone | PlaceDeleted)
        standing = [vote for reaction in reactions if (vote := message.vote(reaction))]
        if message.was_before:
            earlier = await self._store.votes.at(message.target._replace(phase="before"))
            earlier -= await self._store.votes.at(message.target)
            standing = [vote for vote in standing if vote not in earlier]
        if await self._store.votes.reconcile(message.target, standing, as_of):
            self._changed(message.target.debate)
        return True
