"""Follows one debate's log and posts it. A slow or broken platform holds up only this."""

import asyncio
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.backoff import pauses
from hearhear.bot.delivery import wording
from hearhear.bot.delivery.courier import Courier
from hearhear.bot.delivery.links import speech_links
from hearhear.bot.delivery.wording import Item
from hearhear.bot.live import GOING, Live, Moment
from hearhear.bot.markdown import literal
from hearhear.bot.scope import Place
from hearhear.bot.splitting import split
from hearhear.bot.store import Store
from hearhear.bot.store.database import StoreError
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.posts import HEADLINE
from hearhear.bot.store.records import Record
from hearhear.bot.surface import Message, PlaceGone, Rejected, Surface, TryAgain
from hearhear.bot.voting import emoji_by_side
from hearhear.engine.log import Halt, Speech
from hearhear.engine.options import MAX_TOPIC

_CURSOR = " ▍"
_TROUBLE = "trouble"
logger = logging.getLogger(__name__)


class Delivery:
    def __init__(
        self, store: Store, surface: Surface, live: Live, epoch: int, first_pause: float
    ) -> None:
        self.posted = -1
        """The length of the log when everything in it last stood."""
        self._store, self._surface, self._live = store, surface, live
        self._epoch, self._first_pause = epoch, first_pause
        self._courier = Courier(store, surface, live.id, epoch, [])
        self._thread: str | None = None
        self._loaded = False
        self._position = 0
        self._next_speech_at = self._next_preview_at = 0.0
        self._previewed = self._result = ""

    async def follow(self) -> None:
        """Until cancelled, or `Superseded`."""
        live, waits, position = self._live, pauses(self._first_pause), -1
        while live.epoch == self._epoch and not live.gone:
            now = live.now
            try:
                await self._catch_up(now)
                await self._stream(now)
            except (TryAgain, StoreError) as error:
                if position != self._position:
                    waits, position = pauses(self._first_pause), self._position
                logger.info("Debate %s waits to be posted: %s", live.id, error)
                # A write that failed may have been committed all the same.
                self._loaded &= not isinstance(error, StoreError)
                await asyncio.sleep(getattr(error, "seconds", None) or next(waits))
        raise Superseded

    async def tell(self, text: str) -> None:
        """Say something while the store cannot record it."""
        with suppress(TryAgain, Rejected, PlaceGone):
            await self._surface.post(self._record(self._live.now).home, Message(literal(text)))

    async def _catch_up(self, now: Moment) -> None:
        if not self._loaded:
            await self._load()
        try:
            await self._post_log(now)
        except PlaceGone as error:
            await self._stop(str(error))
        await self._show_result(self._record(now))
        self.posted = len(now.record.log)
        self._live.notify()

    async def _load(self) -> None:
        posts = await self._store.posts.of(self._live.id)
        self._courier = Courier(self._store, self._surface, self._live.id, self._epoch, posts)
        self._thread = await self._store.archive.thread(self._live.id)
        self._loaded = True

    def _record(self, now: Moment) -> Record:
        return replace(now.record, thread=self._thread)

    async def _post_log(self, now: Moment) -> None:
        if self._thread is None:
            await self._open(now.record)
        record, debate = self._record(now), now.record.debate()
        await self._post_all(record, wording.notice(record.plan))
        for entry in now.order[self._position :]:
            paced = isinstance(entry, Speech) and wording.key_of(debate, entry)
            if paced and not self._courier.is_done(paced):
                await self._keep_pace()
                await self._post_all(record, wording.items(debate, entry))
                self._next_speech_at = time.monotonic() + record.pace
            else:
                await self._post_all(record, wording.items(debate, entry))
            self._position += 1
        await self._withdraw_stubs(record, now)
        if now.status == "completed":
            await self._keep_pace()
            link = speech_links(record, self._courier.posts.values(), self._surface)
            await self._post_all(record, wording.ending(debate, link))

    async def _open(self, record: Record) -> None:
        await self._post_all(record, [self._headline(record)], record.origin)
        message = self._courier.posts[HEADLINE, 0].message
        if message is None:
            raise PlaceGone("The topic's message was refused.")
        try:
            home = await self._surface.open_thread(record.origin, message, record.plan.topic)
        except Rejected as error:
            raise PlaceGone(str(error)) from error
        await self._store.debates.set_thread(record.id, home.thread or "")
        self._thread = home.thread or ""

    def _headline(self, record: Record) -> Item:
        """One message, however much escaping the topic needs; the moderator states it whole."""
        for topic_limit in range(MAX_TOPIC, 0, -100):
            item = wording.headline(record, topic_limit)
            if self._surface.measure(item.text) <= self._surface.limits.characters:
                break
        return item

    async def _post_all(
        self, record: Record, items: Iterable[Item], place: Place | None = None
    ) -> None:
        for item in items:
            for part, message in enumerate(messages := self._messages(item)):
                if self._courier.is_done(item.key, part):
                    continue
                phase = item.phase if part == len(messages) - 1 else None
                where = place or record.home
                try:
                    id = await self._courier.show(where, item.key, part, message, phase)
                except Rejected as error:
                    await self._report(record, item, error)
                else:
                    for emoji in emoji_by_side(record.plan).values() if phase else ():
                        with suppress(Rejected):  # Members can still add the reaction themselves.
                            await self._surface.react(where, id, emoji)
                await self._courier.finish(item.key, part)

    def _messages(self, item: Item, spare: int = 0) -> list[Message]:
        limit = self._surface.limits.characters - spare
        *early, last = split(item.text, limit, self._surface.measure)
        return [
            *(Message(text, item.persona) for text in early),
            Message(last, item.persona, item.buttons, item.files, ping=item.ping),
        ]

    async def _report(self, record: Record, item: Item, error: Rejected) -> None:
        logger.warning("Debate %s: a message was refused: %s", record.id, error)
        if item.key != _TROUBLE:
            text = (
                f"A message of debate `{record.id}` could not be posted. {literal(str(error))} "
                "Nothing is lost: the `export` command has the whole debate."
            )
            await self._post_all(record, [Item(_TROUBLE, text)])

    async def _keep_pace(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._next_speech_at - time.monotonic()):
                await self._live.until(lambda: self._live.now.status == "stopped")

    async def _withdraw_stubs(self, record: Record, now: Moment) -> None:
        coming = wording.speech_key(now.floor.id) if now.floor else None
        for post in list(self._courier.posts.values()):
            if not post.done and post.key != coming and post.key.startswith("speech:"):
                await self._courier.withdraw(record.home, post, Message(_CURSOR))

    async def _stream(self, now: Moment) -> None:
        """Show the speech on the floor as it is written, until the log moves on."""
        live, pause = self._live, self._surface.limits.edit_seconds

        def moved() -> bool:
            return live.now is not now or live.epoch != self._epoch or live.gone

        while pause is not None and self._thread is not None and not moved():
            with suppress(TimeoutError):
                resume_at = max(self._next_preview_at, self._next_speech_at)
                async with asyncio.timeout(resume_at - time.monotonic()):
                    await live.until(moved)
            await live.until(lambda: moved() or self._preview_text() not in ("", self._previewed))
            if not moved():
                try:
                    await self._preview(self._record(now))
                except (Rejected, PlaceGone):
                    break  # The whole speech will meet the same fault, and report it.
                finally:
                    self._next_preview_at = time.monotonic() + pause
        await live.until(moved)

    def _preview_text(self) -> str:
        partial = self._live.partial()
        return partial.text if partial else ""

    async def _preview(self, record: Record) -> None:
        partial = self._live.partial()
        if partial is None:
            return
        key = wording.speech_key(partial.step)
        if self._courier.is_done(key):
            self._previewed = partial.text
            return
        item = wording.spoken(record.debate(), key, partial.seat, partial.stage, partial.text)
        first = self._messages(item, spare=len(_CURSOR))[0]
        text = first.text if first.text.endswith(("```", "~~~")) else first.text + _CURSOR
        await self._courier.show(record.home, key, 0, replace(first, text=text))
        self._previewed = partial.text
        try:
            await self._store.ownership.confirm(record.id, self._epoch)
        except Superseded:
            await self._undo_preview(record, partial.step)
            raise

    async def _undo_preview(self, record: Record, step: str) -> None:
        """A process that was frozen in mid-edit has written over the new owner's whole speech."""
        await self._live.refresh()
        debate = self._live.now.record.debate()
        for speech in debate.speeches:
            if speech.step == step:
                item = next(wording.items(debate, speech))
                await self._courier.rewrite(record.home, item.key, self._messages(item)[0])

    async def _show_result(self, record: Record) -> None:
        if record.debate().status in GOING and not any(e.kind == "halt" for e in record.log):
            return
        text = self._headline(record).text
        if text != self._result:
            with suppress(Rejected, PlaceGone):
                await self._courier.rewrite(record.origin, HEADLINE, Message(text))
            self._result = text

    async def _stop(self, reason: str) -> None:
        logger.warning("Debate %s has nowhere to be posted: %s", self._live.id, reason)
        if self._live.now.status in GOING:
            await self._live.append(Halt(status="stopped", reason=reason), self._epoch)
            self._live.additions += 1
            self._live.notify()
