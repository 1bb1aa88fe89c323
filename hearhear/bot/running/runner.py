"""Owning a debate: run what is due and post it, until it ends or waits for people."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING, Any

from hearhear.bot.debates.debate_log import GOING
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.running.journal import StoredJournal
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import StoreError, retry_store
from hearhear.engine.ports import Tools
from hearhear.engine.running import advance
from hearhear.engine.state.log import Halt

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

_GRACE_SECONDS = 15


class Run:
    def __init__(self, bot: "Bot", tenure: OwnerClaim) -> None:
        self._bot, self._tenure, self._live = bot, tenure, tenure.live
        self._scope = tenure.live.now.record.scope
        self._delivery = Delivery(tenure, bot.surfaces, bot.background)
        self._additions_seen = 0

    async def to_rest(self) -> None:
        """Raises `Superseded`."""
        tenure, live = self._tenure, self._live
        while True:
            await retry_store(live.refresh, tenure.first_pause)
            wake_at = await self._work()
            release = partial(
                tenure.store.ownership.release,
                live.id,
                tenure.epoch,
                len(live.log),
                wake_at,
                delivered=self._delivery.is_level(),
            )
            if not self._has_news() and await retry_store(release, tenure.first_pause):
                return

    async def _work(self) -> float | None:
        """Returns when the debate next has work due."""
        debating = asyncio.create_task(self._debate())
        lost = asyncio.create_task(self._live.until(self._tenure.is_over))
        posting = [asyncio.create_task(self._delivery.follow())] if self._scope.is_chat else []
        tasks: list[asyncio.Task[Any]] = [debating, lost, *posting]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if debating.done() and not isinstance(debating.exception(), Superseded):
                return debating.result()
            debating.cancel()
            if self._delivery.can_post():
                # A message in flight must be accounted for, or it would stand twice.
                await asyncio.wait(posting, timeout=_GRACE_SECONDS)
            raise Superseded
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _debate(self) -> float | None:
        """Members and the clock move a debate on even while its posts lag behind."""
        while True:
            wake_at = await retry_store(
                self._advance, self._tenure.first_pause, self._delivery.warn
            )
            seconds = None if wake_at is None else wake_at - time.time()
            await self._live.until(lambda: self._has_news() or self._may_rest(), seconds)
            if self._may_rest() and not self._has_news():
                return wake_at

    async def _advance(self) -> float | None:
        bot, plan = self._bot, self._live.now.record.plan
        # The engine may be told of news too late to act on it, so all news earns another look.
        self._additions_seen = self._live.additions
        journal = StoredJournal(bot, self._tenure, self._delivery)
        search = bot.search if plan.options.search else None
        profiles = bot.settings.hearhear_cache / "profiles"
        tools = Tools(bot.caller(self._scope), search, journal, profiles)
        try:
            wake_at = await advance(plan, journal, tools)
        except (Superseded, StoreError):
            raise
        except Exception as error:
            reason = bot.explain(error)
            if self._live.now.status in GOING:
                await journal.append(Halt(status="failed", reason=reason))
            return None
        return wake_at.timestamp() if wake_at else None

    def _has_news(self) -> bool:
        return self._additions_seen != self._live.additions

    def _may_rest(self) -> bool:
        return self._delivery.is_level() or not self._delivery.can_post()
