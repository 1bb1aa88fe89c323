"""The engine's `Journal` and `Audience`, for a debate that is stored and may be read in chat."""

import asyncio
import logging
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.services import Services
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import retry_store
from hearhear.engine.state.log import Entry, Halt, Log, Phase, Poll, Speech

_POLL_DELAY_SECONDS = 120
logger = logging.getLogger(__name__)


def read_by(log: Log, pace: float) -> float:
    """When members who take `pace` seconds over each speech will have read them all."""
    finish = 0.0
    for entry in log:
        if isinstance(entry, Speech):
            finish = max(finish, entry.at.timestamp()) + pace
    return finish


class StoredJournal:
    def __init__(self, services: Services, claim: OwnerClaim, delivery: Delivery) -> None:
        self._services, self._claim, self._delivery = services, claim, delivery
        self._log, self._pace = claim.log, claim.log.now.record.pace
        self._additions_seen = claim.log.additions

    @property
    def log(self) -> Log:
        return self._log.entries

    async def append(self, entry: Entry) -> None:
        if isinstance(entry, Poll) and self._delivery.can_post():
            entry = await self._once_posted(entry)
        store = partial(self._log.append, entry, self._claim.epoch)
        await retry_store(store, self._claim.first_pause, self._delivery.warn)
        self._services.activity["entries", entry.kind] += 1
        if isinstance(entry, Halt):
            logger.warning("Debate %s %s: %s", self._log.id, entry.status, entry.reason)
        if isinstance(entry, Speech) and self._pace:
            await self._let_members_read()

    def preview(self, step: str, text: str) -> None:
        self._log.set_preview(step, text)

    async def changed(self) -> None:
        await self._log.until(lambda: self._log.additions != self._additions_seen)
        self._additions_seen = self._log.additions

    async def count(self, phase: Phase) -> Mapping[str, int]:
        record = await self._services.store.archive.get(self._log.id)
        if record is None:
            raise Superseded
        votes = await self._services.voting.recount(record)
        return votes.before if phase == "before" else votes.after

    async def _once_posted(self, poll: Poll) -> Poll:
        """A vote's time runs from when members have seen all that came before it."""
        longest_wait = _POLL_DELAY_SECONDS + self._pace * len(self._log.now.record.plan.steps)
        await self._log.until(self._delivery.is_caught_up, longest_wait)
        now = datetime.now(UTC)
        return poll.model_copy(update={"at": now, "closes": now + (poll.closes - poll.at)})

    async def _let_members_read(self) -> None:
        """Wait for slow readers, so that the result is not out early and `stop` comes in time.

        This goes by the clock, so that a platform's fault still holds up no debate.
        """
        while (seconds := read_by(self.log, self._pace) - time.time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)
