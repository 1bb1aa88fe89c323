"""Runs a debate's due steps and posts them, until it ends or waits for people."""

import asyncio
import time
from functools import partial
from typing import Any

from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.running.journal import StoredJournal
from hearhear.bot.services import Services
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import StoreError, retry_store
from hearhear.engine.ports import Tools
from hearhear.engine.running import advance
from hearhear.engine.state.log import Halt
from hearhear.i18n import in_language

_GRACE_SECONDS = 15


class DebateRunner:
    def __init__(self, services: Services, claim: OwnerClaim) -> None:
        self._services, self._claim, self._log = services, claim, claim.log
        self._scope = claim.log.now.record.scope
        self._delivery = Delivery(claim, services.platforms, services.background, services.cards)
        self._additions_seen = 0

    async def until_idle(self) -> None:
        """Raises `Superseded`."""
        claim, log = self._claim, self._log
        while True:
            await retry_store(log.refresh, claim.first_pause)
            wake_at = await self._work()
            release = partial(
                claim.store.ownership.release,
                log.id,
                claim.epoch,
                len(log.entries),
                wake_at,
                delivered=self._delivery.is_caught_up(),
            )
            if not self._has_news() and await retry_store(release, claim.first_pause):
                return

    async def _work(self) -> float | None:
        """Returns when the debate next has work due."""
        debating = asyncio.create_task(self._debate())
        lost = asyncio.create_task(self._log.until(self._claim.is_over))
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
            wake_at = await retry_store(self._advance, self._claim.first_pause, self._delivery.warn)
            seconds = None if wake_at is None else wake_at - time.time()
            await self._log.until(lambda: self._has_news() or self._may_release(), seconds)
            if self._may_release() and not self._has_news():
                return wake_at

    async def _advance(self) -> float | None:
        services, plan = self._services, self._log.now.record.plan
        # The engine can miss an entry that arrives late, so each new one causes another pass.
        self._additions_seen = self._log.additions
        journal = StoredJournal(services, self._claim, self._delivery)
        search = services.search if plan.options.search else None
        profiles = services.settings.hearhear_cache / "profiles"
        caller = services.caller(self._scope, self._spender(), self._log.now.record.connected_at)
        tools = Tools(caller, search, journal, profiles, self._log.id)
        try:
            wake_at = await advance(plan, journal, tools)
        except (Superseded, StoreError):
            raise
        except Exception as error:
            with in_language(plan.audience_language):
                reason = services.explain(error)
            if self._log.now.status in ACTIVE:
                await journal.append(Halt(status="failed", reason=reason))
            return None
        return wake_at.timestamp() if wake_at else None

    def _spender(self) -> str:
        """The starter's share pays for a debate, and a note's writer's for the new ruling."""
        record = self._log.now.record
        writers = [entry.member for entry in record.log if entry.kind == "note"]
        return writers[-1] if writers and record.concluded() else record.starter

    def _has_news(self) -> bool:
        return self._additions_seen != self._log.additions

    def _may_release(self) -> bool:
        return self._delivery.is_caught_up() or not self._delivery.can_post()
