"""Posts a debate: its topic in the channel, and its log in a thread under that."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import Self

from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.items import Item, ending_items, entry_items, key_of
from hearhear.bot.delivery.links import speech_links
from hearhear.bot.delivery.poster import Poster
from hearhear.bot.delivery.previews import Previews
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.platform.chat_platform import ChatPlatform, PlaceGone, Rejected
from hearhear.bot.store.posts import HEADLINE, Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.framing import awaits_framing
from hearhear.engine.state.log import Halt, Speech
from hearhear.engine.state.options import MAX_TOPIC
from hearhear.render import debate_messages
from hearhear.render.markdown import literal
from hearhear.render.messages import OutgoingMessage

logger = logging.getLogger(__name__)


class DebateThread:
    def __init__(
        self, claim: OwnerClaim, platform: ChatPlatform, id: str | None, posts: list[Post]
    ) -> None:
        self.position = 0
        """How many entries of the running order are posted."""
        self.id = id
        """As `StoredDebate.thread`."""
        self._claim, self._platform = claim, platform
        self._sender = MessageSender(claim, platform, posts)
        self._poster = Poster(self._sender, platform)
        self._previews = Previews(claim, self._sender, platform)
        self._next_speech_at = 0.0
        self._result: OutgoingMessage | None = None

    @classmethod
    async def load(cls, claim: OwnerClaim, platform: ChatPlatform) -> Self:
        store, debate = claim.store, claim.log.id
        posts = await store.posts.of(debate)
        return cls(claim, platform, await store.archive.thread(debate), posts)

    async def catch_up(self, now: Snapshot) -> None:
        if now.status in ACTIVE and awaits_framing(now.record.plan, now.record.log):
            return  # The topic's message names the sides, and the reactions that vote for them.
        try:
            await self._post_log(now)
        except PlaceGone as error:
            await self._stop(str(error))
        await self._show_result(self._record(now))

    async def stream(self, now: Snapshot) -> None:
        """Show the current speech as it is written, until the debate has moved past `now`."""
        claim = self._claim

        def moved() -> bool:
            return claim.log.now is not now or claim.is_over()

        if self.id is not None:
            await self._previews.stream(self._record(now), self._next_speech_at, moved)
        await claim.log.until(moved)

    def _record(self, now: Snapshot) -> StoredDebate:
        return replace(now.record, thread=self.id)

    async def _post_log(self, now: Snapshot) -> None:
        if self.id is None:
            self.id = await self._open(now.record)
        record, debate = self._record(now), now.record.debate()
        if notice := record.plan.notice:
            await self._poster.post(record, [Item("notice", OutgoingMessage(literal(notice)))])
        for entry in now.order[self.position :]:
            key = key_of(record.log, entry) if isinstance(entry, Speech) else None
            paced = key is not None and not self._sender.is_done(key)
            if paced:
                await self._wait_for_pace()
            await self._poster.post(record, entry_items(debate, entry))
            if paced:
                self._next_speech_at = time.monotonic() + record.pace
            self.position += 1
        await self._previews.withdraw_abandoned(record.home, now.speaking)
        if now.status == "completed":
            await self._wait_for_pace()
            link = speech_links(record, self._sender.posts.values(), self._platform)
            await self._poster.post(record, ending_items(debate, link))

    async def _open(self, record: StoredDebate) -> str:
        headline = Item(HEADLINE, self._headline(record), "before" if record.plan.votable else None)
        await self._poster.post(record, [headline], record.origin)
        message = self._sender.posts[HEADLINE, 0].message
        if message is None:
            raise PlaceGone("The topic's message was refused.")
        try:
            home = await self._platform.open_thread(
                record.origin, message, record.plan.title or record.plan.topic
            )
        except Rejected as error:
            raise PlaceGone(str(error)) from error
        await self._claim.store.debates.set_thread(record.id, home.thread or "")
        return home.thread or ""

    def _headline(self, record: StoredDebate) -> OutgoingMessage:
        """One message, however much escaping the topic needs; the moderator states it whole."""
        concluded = record.concluded()
        debate, ended = record.debate(), concluded.debate() if concluded else None
        for topic_limit in range(MAX_TOPIC, 0, -100):
            message = debate_messages.headline(debate, ended, record.starter_name, topic_limit)
            if self._platform.measure(message.text) <= self._platform.limits.characters:
                break
        return message

    async def _wait_for_pace(self) -> None:
        claim = self._claim
        await claim.log.until(
            lambda: claim.log.now.status == "stopped" or claim.is_over(),
            self._next_speech_at - time.monotonic(),
        )

    async def _show_result(self, record: StoredDebate) -> None:
        if record.debate().status in ACTIVE and not any(e.kind == "halt" for e in record.log):
            return
        headline = self._headline(record)
        if headline != self._result:
            await self._claim.confirm()
            with suppress(Rejected, PlaceGone):
                await self._sender.rewrite(record.origin, HEADLINE, headline)
            self._result = headline

    async def _stop(self, reason: str) -> None:
        logger.warning("Debate %s has nowhere to be posted: %s", self._claim.log.id, reason)
        await self._claim.confirm()
        halt = Halt(status="stopped", reason=reason)
        await self._claim.log.add(lambda now: halt if now.status in ACTIVE else None)
