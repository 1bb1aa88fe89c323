"""Posts a debate: its topic in the channel, and its log in a thread under that."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import Self

from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.cards import CardUpdater, topic_card
from hearhear.bot.delivery.items import Item, ending_items, entry_items, entry_key, key_of
from hearhear.bot.delivery.links import speech_links
from hearhear.bot.delivery.poster import Poster
from hearhear.bot.delivery.previews import Previews
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.platform.chat_platform import ChatPlatform, PlaceGone, PlatformError, Rejected
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.posts import HEADLINE, POINTER, Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.debate import DebateState
from hearhear.engine.state.framing import awaits_framing
from hearhear.engine.state.log import Entry, Halt, Speech
from hearhear.i18n import _
from hearhear.render import decisions
from hearhear.render.debate_messages import open_buttons
from hearhear.render.markdown import literal
from hearhear.render.messages import OutgoingMessage

_SLOW_SECONDS = 3
_WITH_BUTTONS = ("summons", "halt", "floor", "question", "seating")

logger = logging.getLogger(__name__)


class DebateThread:
    def __init__(
        self,
        claim: OwnerClaim,
        platform: ChatPlatform,
        id: str | None,
        posts: list[Post],
        cards: CardUpdater,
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
        self._cards = cards

    @classmethod
    async def load(cls, claim: OwnerClaim, platform: ChatPlatform, cards: CardUpdater) -> Self:
        store, debate = claim.store, claim.log.id
        posts = await store.posts.of(debate)
        return cls(claim, platform, await store.archive.thread(debate), posts, cards)

    async def catch_up(self, now: Snapshot) -> None:
        if now.status in ACTIVE and awaits_framing(now.record.plan, now.record.log):
            return  # The topic's message names the sides, and the reactions that vote for them.
        try:
            await self._post_log(now)
        except PlaceGone as error:
            await self._stop(error)
        if now.status == "running":
            self._cards.refresh_soon(now.record.id)
        else:  # Nobody may come back to this debate, so its card must be right before we leave.
            await self._cards.refresh(now.record.id)

    async def stream(self, now: Snapshot) -> None:
        """Show the current speech as it is written, until the debate has moved past `now`."""
        claim = self._claim

        def moved() -> bool:
            return claim.log.now is not now or claim.is_over()

        if now.status != "running":
            await claim.log.until(moved)
            return
        working = asyncio.create_task(self._show_working(self.record(now).home))
        try:
            if self.id is not None:
                await self._previews.stream(self.record(now), self._next_speech_at, moved)
            await claim.log.until(moved)
        finally:
            working.cancel()

    async def _show_working(self, place: Place) -> None:
        """While a slow model has yet to write anything that can be shown."""
        seconds = max(_SLOW_SECONDS, self._next_speech_at - time.monotonic())
        with suppress(PlatformError):
            while True:
                await asyncio.sleep(seconds)
                streams = self._platform.limits.edit_seconds and self._claim.log.preview()
                seconds = _SLOW_SECONDS if streams else await self._platform.show_working(place)

    def record(self, now: Snapshot) -> StoredDebate:
        """The stored debate with this thread, which `now` may be too old to know."""
        return replace(now.record, thread=self.id)

    async def _post_log(self, now: Snapshot) -> None:
        if self.id is None:
            self.id = await self._open(now.record)
        record, debate = self.record(now), now.record.debate()
        if notice := record.plan.notice:
            await self._poster.post(record, [Item("notice", OutgoingMessage(literal(notice)))])
        for entry in now.order[self.position :]:
            key = key_of(record.log, entry) if isinstance(entry, Speech) else None
            paced = key is not None and not self._sender.is_done(key)
            if paced:
                await self._wait_for_pace()
            await self._post_entry(record, debate, entry)
            if paced:
                self._next_speech_at = time.monotonic() + record.pace
            self.position += 1
        await self._remove_spent_buttons(record, debate)
        await self._previews.withdraw_abandoned(record.home, now.speaking)
        if now.status == "completed":
            await self._wait_for_pace()
            link = speech_links(record, self._sender.posts.values(), self._platform)
            votes = (await self._claim.store.votes.count([record.id]))[record.id]
            for item in ending_items(record.debate(votes), link):
                await self._post_card(record, item, record.home)

    async def _post_entry(self, record: StoredDebate, debate: DebateState, entry: Entry) -> None:
        fresh = (entry_key(entry), 0) not in self._sender.posts
        if fresh and entry.kind in _WITH_BUTTONS and not open_buttons(debate, entry):
            await self._sender.note_done(_spent_key(entry))
        link = speech_links(record, self._sender.posts.values(), self._platform)
        await self._poster.post(record, entry_items(debate, entry, link))

    async def _remove_spent_buttons(self, record: StoredDebate, debate: DebateState) -> None:
        for entry in (each for each in debate.log if each.kind in _WITH_BUTTONS):
            posted = self._sender.is_done(entry_key(entry))
            if posted and not (
                self._sender.is_done(_spent_key(entry)) or open_buttons(debate, entry)
            ):
                await self._claim.confirm()
                for item in entry_items(debate, entry):
                    for card in dict.fromkeys([item.message.card, None]):
                        with suppress(Rejected):  # A card that is refused goes as text.
                            await self._sender.rewrite(
                                record.home, item.key, replace(item.message, card=card)
                            )
                            break
                await self._sender.note_done(_spent_key(entry))

    async def _post_card(self, record: StoredDebate, item: Item, place: Place) -> None:
        fresh = (item.key, 0) not in self._sender.posts
        await self._poster.post(record, [item], place)
        if fresh:
            self._cards.note_posted(record.id, item.key, item.message)

    async def _open(self, record: StoredDebate) -> str:
        headline = Item(
            HEADLINE, topic_card(record), "before" if record.plan.takes_reactions else None
        )
        await self._post_card(record, headline, record.origin)
        message = self._sender.posts[HEADLINE, 0].message
        if message is None:
            raise PlaceGone(_("The topic's message was refused."))
        try:
            home = await self._platform.open_thread(
                record.origin, message, record.plan.title or record.plan.topic
            )
        except Rejected as error:
            raise PlaceGone(*error.args) from error
        if source := record.plan.options.source_thread:
            pointer = decisions.pointer(
                record.starter_name, self._platform.link(record.origin, message)
            )
            with suppress(PlaceGone):
                await self._poster.post(
                    record, [Item(POINTER, pointer)], Place(record.scope, source)
                )
        await self._claim.store.debates.set_thread(record.id, home.thread or "")
        return home.thread or ""

    async def _wait_for_pace(self) -> None:
        claim = self._claim
        await claim.log.until(
            lambda: claim.log.now.status == "stopped" or claim.is_over(),
            self._next_speech_at - time.monotonic(),
        )

    async def _stop(self, error: PlaceGone) -> None:
        logger.warning("Debate %s has nowhere to be posted: %s", self._claim.log.id, error)
        await self._claim.confirm()
        halt = Halt(status="stopped", reason=error.translated())
        await self._claim.log.add(lambda now: halt if now.status in ACTIVE else None)


def _spent_key(entry: Entry) -> str:
    return f"{entry_key(entry)}:spent"
