"""The engine's `Journal` and `Audience`, for a debate that is stored and may be read in chat."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import partial

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.retry import backoff
from hearhear.bot.services import Services
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import retry_store
from hearhear.engine.state.log import Entry, Floor, Halt, Log, Phase, Poll, Speech

_POLL_DELAY_SECONDS = 120
_COUNT_ATTEMPTS, _COUNT_SECONDS = 5, 120
_HARMLESS_OUTAGE = 0.1
"""As a share of the time that a member had left to speak."""
logger = logging.getLogger(__name__)


class StoredJournal:
    def __init__(self, services: Services, claim: OwnerClaim, delivery: Delivery) -> None:
        self._services, self._claim, self._delivery = services, claim, delivery
        self._log, self._pace = claim.log, claim.log.now.record.pace
        self._additions_seen = claim.log.additions
        self._read_at = 0.0
        """When members will have read every speech so far, on the monotonic clock."""

    @property
    def log(self) -> Log:
        return self._log.entries

    async def append(self, entry: Entry) -> None:
        if isinstance(entry, Poll | Floor) and self._delivery.can_post():
            entry = await self._once_posted(entry)
        store = partial(self._log.append, entry, self._claim.epoch)
        await retry_store(store, self._claim.first_pause, self._delivery.warn)
        self._services.activity["entries", entry.kind] += 1
        if isinstance(entry, Halt):
            logger.warning("Debate %s %s: %s", self._log.id, entry.status, entry.reason)
        if isinstance(entry, Speech) and self._pace:
            await self._let_members_read()

    def preview(self, step: str, text: Callable[[], str]) -> None:
        self._log.set_preview(step, text)

    async def changed(self) -> None:
        await self._log.until(lambda: self._log.additions != self._additions_seen)
        self._additions_seen = self._log.additions

    async def count(self, phase: Phase) -> Mapping[str, int] | None:
        for failures in range(_COUNT_ATTEMPTS):
            await asyncio.sleep(failures and backoff(self._claim.first_pause, failures))
            record = await self._services.store.archive.get(self._log.id)
            if record is None:
                raise Superseded
            votes = await self._services.voting.recount(record, _COUNT_SECONDS)
            if not votes.incomplete:
                return votes.before if phase == "before" else votes.after
        return None

    async def backing(self) -> Mapping[int, int]:
        return await self._services.store.votes.backing(self._log.id)

    async def could_speak(self, since: datetime) -> bool:
        record, platforms = self._log.now.record, self._services.platforms
        if not record.scope.is_chat:
            return True
        await self._log.until(self._delivery.is_caught_up, backoff(self._claim.first_pause, 5))
        waited = time.time() - since.timestamp()
        down = platforms.downtime(record.scope.platform, since.timestamp())
        if not self._delivery.is_caught_up() or down > _HARMLESS_OUTAGE * waited:
            return False
        return await self._delivery.platform_answers()

    async def _once_posted(self, poll: Poll | Floor) -> Poll | Floor:
        """The time to vote or ask runs from when members have seen all that came before it."""
        longest_wait = _POLL_DELAY_SECONDS + self._pace * len(self._log.now.record.plan.steps)
        await self._log.until(self._delivery.is_caught_up, longest_wait)
        now = datetime.now(UTC)
        return poll.model_copy(update={"at": now, "closes": now + (poll.closes - poll.at)})

    async def _let_members_read(self) -> None:
        """Wait for slow readers, so that the result is not out early and `stop` comes in time.

        This goes by time and not by posts, so that a platform's fault holds up no debate.
        """
        self._read_at = max(self._read_at, time.monotonic()) + self._pace
        while (seconds := self._read_at - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)
