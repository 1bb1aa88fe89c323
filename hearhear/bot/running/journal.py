"""The engine's `Journal` and `Audience`, for a debate that is stored and may be read in chat."""

import asyncio
import logging
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.worker import Delivery
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import retry_store
from hearhear.engine.state.log import Entry, Halt, Log, Phase, Poll, Speech

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

_POLL_DELAY_SECONDS = 120
logger = logging.getLogger(__name__)


def read_by(log: Log, pace: float) -> float:
    """When members who take `pace` seconds over each speech will have read them all."""
    moment = 0.0
    for entry in log:
        if isinstance(entry, Speech):
            moment = max(moment, entry.at.timestamp()) + pace
    return moment


class StoredJournal:
    def __init__(self, bot: "Bot", tenure: OwnerClaim, delivery: Delivery) -> None:
        self._bot, self._tenure, self._delivery = bot, tenure, delivery
        self._live, self._pace = tenure.live, tenure.live.now.record.pace
        self._additions_seen = tenure.live.additions

    @property
    def log(self) -> Log:
        return self._live.log

    async def append(self, entry: Entry) -> None:
        if isinstance(entry, Poll) and self._delivery.can_post():
            entry = await self._once_posted(entry)
        store = partial(self._live.append, entry, self._tenure.epoch)
        await retry_store(store, self._tenure.first_pause, self._delivery.warn)
        self._bot.activity["entries", entry.kind] += 1
        if isinstance(entry, Halt):
            logger.warning("Debate %s %s: %s", self._live.id, entry.status, entry.reason)
        if isinstance(entry, Speech) and self._pace:
            await self._let_members_read()

    def preview(self, step: str, text: str) -> None:
        self._live.preview(step, text)

    async def changed(self) -> None:
        await self._live.until(lambda: self._live.additions != self._additions_seen)
        self._additions_seen = self._live.additions

    async def count(self, phase: Phase) -> Mapping[str, int]:
        record = await self._bot.store.archive.get(self._live.id)
        if record is None:
            raise Superseded
        votes = await self._bot.voting.recount(record)
        return votes.before if phase == "before" else votes.after

    async def _once_posted(self, poll: Poll) -> Poll:
        """A vote's time runs from when members have seen all that came before it."""
        patience = _POLL_DELAY_SECONDS + self._pace * len(self._live.now.record.plan.steps)
        await self._live.until(self._delivery.is_level, patience)
        now = datetime.now(UTC)
        return poll.model_copy(update={"at": now, "closes": now + (poll.closes - poll.at)})

    async def _let_members_read(self) -> None:
        """Were the debate to run ahead, its result would be out early, and `stop` too late.

        This goes by the clock, so that a platform's fault still holds up no debate.
        """
        while (seconds := read_by(self.log, self._pace) - time.time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)
