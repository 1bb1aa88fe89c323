"""Sends each message exactly once: record the intent, send, store the id.

Whatever interrupts this (a fault, a crash, a new owner), calling it again is safe.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.items import mark_of
from hearhear.bot.platform.chat_platform import ChatPlatform, MessageGone, Rejected, TryAgain
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.posts import HEADLINE, Post
from hearhear.engine.state.log import Phase
from hearhear.render.messages import OutgoingMessage


class MessageSender:
    def __init__(self, claim: OwnerClaim, platform: ChatPlatform, posts: list[Post]) -> None:
        self.posts = {(post.key, post.part): post for post in posts}
        self._claim, self._platform, self._debate = claim, platform, claim.log.id
        self._stored = claim.store.posts
        self._unsent: set[str] = set()
        """The marks of messages that the platform has plainly not taken, so need no search."""

    def is_done(self, key: str, part: int = 0) -> bool:
        post = self.posts.get((key, part))
        return post is not None and post.done

    async def show(
        self,
        place: Place,
        key: str,
        part: int,
        message: OutgoingMessage,
        phase: Phase | None = None,
    ) -> str:
        """Send the message, or update it if it was sent before. Returns its id."""
        message = replace(message, mark=mark_of(self._debate, key, part))
        post = self.posts.get((key, part))
        if post is None:
            position = max((each.position for each in self.posts.values()), default=0) + 1
            post = await self._save(Post(self._debate, key, part, position, phase=phase))
            return await self._send(place, post, message)
        await self._claim.confirm()
        id = post.message or await self._recover(place, post, message)
        if id is None:
            return await self._send(place, post, message)
        try:
            if self._platform.limits.edit_seconds is not None:
                await self._platform.edit(place, id, message)
        except MessageGone:
            await self._discard(place, id)
            return await self._send(place, await self._save(replace(post, message=None)), message)
        return id

    async def rewrite(self, place: Place, key: str, message: OutgoingMessage) -> None:
        """Edit the first message of an item, if it was ever sent."""
        post = self.posts.get((key, 0))
        if post and post.message:
            await self._platform.edit(
                place, post.message, replace(message, mark=mark_of(self._debate, key, 0))
            )

    async def finish(self, key: str, part: int) -> None:
        await self._save(replace(self.posts[key, part], done=True))

    async def note_done(self, key: str) -> None:
        """Record that something which is no message, such as an edit, need not be done again."""
        await self._save(Post(self._debate, key, 0, 0, done=True))

    async def take_down(self, place: Place, key: str, part: int) -> None:
        post = self.posts[key, part]
        if post.message:
            await self._claim.confirm()
            await self._discard(place, post.message)
            await self._save(replace(post, message=None))

    async def withdraw(self, place: Place, post: Post, like: OutgoingMessage) -> None:
        """Take down a preview whose speech will not come."""
        like = replace(like, mark=mark_of(self._debate, post.key, post.part))
        await self._claim.confirm()
        if id := post.message or await self._recover(place, post, like):
            await self._discard(place, id)
        await self._stored.remove(post, self._claim.epoch)
        del self.posts[post.key, post.part]

    async def _send(self, place: Place, post: Post, message: OutgoingMessage) -> str:
        self._unsent.discard(message.mark)
        try:
            sent = await self._platform.post(place, message)
        except TryAgain as error:
            if not error.may_have_arrived:
                self._unsent.add(message.mark)
            raise
        id = await self._keep_one(place, post, [sent])
        if id != sent and self._platform.limits.edit_seconds is not None:
            await self._claim.confirm()
            await self._platform.edit(place, id, message)
        return id

    async def _recover(self, place: Place, post: Post, message: OutgoingMessage) -> str | None:
        """Look for the message that an interrupted send may have left."""
        if message.mark in self._unsent:
            return None
        earlier = [
            each
            for each in self.posts.values()
            if each.message and each.position < post.position and each.key != HEADLINE
        ]
        after = max(earlier, key=lambda each: each.position).message if earlier else None
        try:
            found = await self._platform.find(place, message, after)
        except Rejected:
            return None  # With no way to look, a double is better than a gap.
        return await self._keep_one(place, post, found) if found else None

    async def _keep_one(self, place: Place, post: Post, copies: Sequence[str]) -> str:
        # Doubles go first: once the id is stored, nothing would look for them again.
        first, *doubles = copies
        for id in doubles:
            await self._discard(place, id)
        kept = await self._stored.record_message(post, first)
        if kept != first:
            await self._discard(place, first)
        if kept is None:
            raise Superseded
        self.posts[post.key, post.part] = replace(post, message=kept)
        return kept

    async def _discard(self, place: Place, id: str) -> None:
        with suppress(Rejected):
            await self._platform.delete(place, id)

    async def _save(self, post: Post) -> Post:
        await self._stored.save(post, self._claim.epoch)
        self.posts[post.key, post.part] = post
        return post
