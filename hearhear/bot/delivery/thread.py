"""A debate's messages: the topic's in the channel, and under it the log in running order."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import Self

from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery import wording
from hearhear.bot.delivery.links import speech_links
from hearhear.bot.delivery.poster import Poster
from hearhear.bot.delivery.previews import Previews
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.delivery.wording import Item
from hearhear.bot.platform.chat_platform import ChatPlatform, PlaceGone, Rejected
from hearhear.bot.store.posts import HEADLINE, Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.log import Halt, Speech
from hearhear.engine.state.options import MAX_TOPIC
from hearhear.render.messages import OutgoingMessage

logger = logging.getLogger(__name__)


class Thread:
    def __init__(
        self, tenure: OwnerClaim, surface: ChatPlatform, id: str | None, posts: list[Post]
    ) -> None:
        self.position = 0
        """How much of the running order is known to stand."""
        self.id = id
        """As `StoredDebate.thread`."""
        self._tenure, self._surface = tenure, surface
        self._courier = MessageSender(tenure, surface, posts)
        self._poster = Poster(self._courier, surface)
        self._previews = Previews(tenure, self._courier, surface)
        self._next_speech_at = 0.0
        self._result = ""

    @classmethod
    async def load(cls, tenure: OwnerClaim, surface: ChatPlatform) -> Self:
        store, debate = tenure.store, tenure.log.id
        posts = await store.posts.of(debate)
        return cls(tenure, surface, await store.archive.thread(debate), posts)

    async def catch_up(self, now: Snapshot) -> None:
        try:
            await self._post_log(now)
        except PlaceGone as error:
            await self._stop(str(error))
        await self._show_result(self._record(now))

    async def stream(self, now: Snapshot) -> None:
        """Show the speech on the floor as it is written, until the debate has moved past `now`."""
        tenure = self._tenure

        def moved() -> bool:
            return tenure.log.now is not now or tenure.is_over()

        if self.id is not None:
            await self._previews.stream(self._record(now), self._next_speech_at, moved)
        await tenure.log.until(moved)

    def _record(self, now: Snapshot) -> StoredDebate:
        return replace(now.record, thread=self.id)

    async def _post_log(self, now: Snapshot) -> None:
        if self.id is None:
            self.id = await self._open(now.record)
        record, debate = self._record(now), now.record.debate()
        await self._poster.post(record, wording.notice(record.plan))
        for entry in now.order[self.position :]:
            key = wording.key_of(debate, entry) if isinstance(entry, Speech) else None
            paced = key is not None and not self._courier.is_done(key)
            if paced:
                await self._keep_pace()
            await self._poster.post(record, wording.items(debate, entry))
            if paced:
                self._next_speech_at = time.monotonic() + record.pace
            self.position += 1
        await self._previews.withdraw_stubs(record.home, now.speaking)
        if now.status == "completed":
            await self._keep_pace()
            link = speech_links(record, self._courier.posts.values(), self._surface)
            await self._poster.post(record, wording.ending(debate, link))

    async def _open(self, record: StoredDebate) -> str:
        await self._poster.post(record, [self._headline(record)], record.origin)
        message = self._courier.posts[HEADLINE, 0].message
        if message is None:
            raise PlaceGone("The topic's message was refused.")
        try:
            home = await self._surface.open_thread(record.origin, message, record.plan.topic)
        except Rejected as error:
            raise PlaceGone(str(error)) from error
        await self._tenure.store.debates.set_thread(record.id, home.thread or "")
        return home.thread or ""

    def _headline(self, record: StoredDebate) -> Item:
        """One message, however much escaping the topic needs; the moderator states it whole."""
        for topic_limit in range(MAX_TOPIC, 0, -100):
            item = wording.headline(record, topic_limit)
            if self._surface.measure(item.text) <= self._surface.limits.characters:
                break
        return item

    async def _keep_pace(self) -> None:
        tenure = self._tenure
        await tenure.log.until(
            lambda: tenure.log.now.status == "stopped" or tenure.is_over(),
            self._next_speech_at - time.monotonic(),
        )

    async def _show_result(self, record: StoredDebate) -> None:
        if record.debate().status in ACTIVE and not any(e.kind == "halt" for e in record.log):
            return
        text = self._headline(record).text
        if text != self._result:
            await self._tenure.confirm()
            with suppress(Rejected, PlaceGone):
                await self._courier.rewrite(record.origin, HEADLINE, OutgoingMessage(text))
            self._result = text

    async def _stop(self, reason: str) -> None:
        logger.warning("Debate %s has nowhere to be posted: %s", self._tenure.log.id, reason)
        await self._tenure.confirm()
        halt = Halt(status="stopped", reason=reason)
        await self._tenure.log.add(lambda now: halt if now.status in ACTIVE else None)
