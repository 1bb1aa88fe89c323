"""Owning a debate: run what is due and post it, until it ends or waits for people."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from hearhear.bot.backoff import patiently
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.live import GOING, Live
from hearhear.bot.store.database import StoreError
from hearhear.bot.store.ownership import Superseded
from hearhear.engine.log import Entry, Halt, Log, Phase, Poll
from hearhear.engine.ports import Tools
from hearhear.engine.running import advance

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

_GRACE_SECONDS = 15
_POLL_DELAY_SECONDS = 120
logger = logging.getLogger(__name__)


class Run:
    """One owner's turn with a debate. It is the engine's `Journal` and `Audience`."""

    def __init__(self, bot: "Bot", live: Live, epoch: int) -> None:
        self._bot, self._live, self._epoch = bot, live, epoch
        self._scope, self._plan = live.now.record.scope, live.now.record.plan
        self._pause = bot.settings.hearhear_retry_seconds
        self._additions = live.additions
        self._delivery: Delivery | None = None
        self._warned = False
        live.epoch = epoch

    async def to_rest(self) -> float | None:
        """Returns when the debate next has work due. Raises `Superseded`."""
        await patiently(self._live.refresh, self._pause)
        while True:
            wake_at = await self._work()
            length, posted = len(self._live.log), self._is_posted()
            if self._additions != self._live.additions:
                continue
            release = self._bot.store.ownership.release
            if await patiently(
                lambda: release(self._live.id, self._epoch, length, wake_at, delivered=posted),  # noqa: B023
                self._pause,
            ):
                return wake_at
            await patiently(self._live.refresh, self._pause)

    @property
    def log(self) -> Log:
        return self._live.log

    async def append(self, entry: Entry) -> None:
        if isinstance(entry, Poll) and self._delivery:
            entry = await self._once_read(entry)
        await patiently(lambda: self._live.append(entry, self._epoch), self._pause, self._warn)
        self._bot.activity["entries", entry.kind] += 1
        if isinstance(entry, Halt):
            logger.warning("Debate %s %s: %s", self._live.id, entry.status, entry.reason)

    def preview(self, step: str, text: str) -> None:
        self._live.preview(step, text)

    async def changed(self) -> None:
        await self._live.until(lambda: self._live.additions != self._additions)
        self._additions = self._live.additions

    async def count(self, phase: Phase) -> Mapping[str, int]:
        record = await self._bot.store.archive.get(self._live.id)
        if record is None:
            raise Superseded
        votes = await self._bot.voting.recount(record)
        return votes.before if phase == "before" else votes.after

    async def _work(self) -> float | None:
        debating = asyncio.create_task(self._debate())
        lost = asyncio.create_task(self._live.until(self._is_lost))
        posting = [asyncio.create_task(self._deliver())] if self._scope.is_chat else []
        tasks: list[asyncio.Task[Any]] = [debating, lost, *posting]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if lost in done or isinstance(next(iter(done)).exception(), Superseded):
                debating.cancel()
                if self._delivery:
                    # A message in flight must be accounted for, or it would stand twice.
                    await asyncio.wait(posting, timeout=_GRACE_SECONDS)
                raise Superseded
            result: float | None = done.pop().result()
            return result
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _debate(self) -> float | None:
        """Members and the clock move a debate on even while its posts lag behind."""
        live = self._live
        while True:
            wake_at = await patiently(self._advance, self._pause, self._warn)
            with suppress(TimeoutError):
                async with asyncio.timeout(None if wake_at is None else wake_at - time.time()):
                    await live.until(lambda: self._has_news() or not self._is_posting())
                if not self._has_news():
                    return wake_at

    async def _advance(self) -> float | None:
        bot, before = self._bot, self._live.additions
        search = bot.search if self._plan.options.search else None
        profiles = bot.settings.hearhear_cache / "profiles"
        tools = Tools(bot.caller(self._scope), search, self, profiles)
        self._additions = before
        try:
            wake_at = await advance(self._plan, self, tools)
        except (Superseded, StoreError):
            raise
        except Exception as error:
            await self._fail(error)
            wake_at = None
        # The engine may have been told of news too late to act on it, so look once more.
        self._additions = before
        return wake_at.timestamp() if wake_at else None

    async def _fail(self, error: Exception) -> None:
        reason = self._bot.explain(error)
        if self._live.now.status in GOING:
            await self.append(Halt(status="failed", reason=reason))

    async def _deliver(self) -> None:
        surface = await self._bot.surfaces.wait(self._scope.platform)
        if self._delivery is None:
            self._delivery = Delivery(
                self._bot.store, surface, self._live, self._epoch, self._pause
            )
        await self._delivery.follow()

    async def _once_read(self, poll: Poll) -> Poll:
        """A vote's time runs from when members have seen all that came before it."""
        with suppress(TimeoutError):
            patience = _POLL_DELAY_SECONDS + self._live.now.record.pace * len(self._plan.steps)
            async with asyncio.timeout(patience):
                await self._live.until(self._is_posted)
        now = datetime.now(UTC)
        return poll.model_copy(update={"at": now, "closes": now + (poll.closes - poll.at)})

    def _warn(self, error: StoreError) -> None:
        if self._delivery and not self._warned:
            self._warned = True
            text = f"This debate is held up, and goes on by itself once this is mended: {error}"
            self._bot.background.start(self._delivery.tell(text))

    def _has_news(self) -> bool:
        return self._additions != self._live.additions

    def _is_lost(self) -> bool:
        return self._live.gone or self._live.epoch != self._epoch

    def _is_posted(self) -> bool:
        if not self._scope.is_chat:
            return True
        return self._delivery is not None and self._delivery.posted == len(self._live.log)

    def _is_posting(self) -> bool:
        return self._scope.platform in self._bot.surfaces.platforms and not self._is_posted()
