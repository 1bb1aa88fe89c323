"""Seeing that debates with work due get an owner."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.store import sqlite_path
from hearhear.bot.store.ownership import RunState, Superseded
from hearhear.bot.store.sql.database import StoreError

if TYPE_CHECKING:
    from hearhear.bot.app import Bot
    from hearhear.bot.running.process_locks import ProcessLocks

SWEEP_SECONDS = 1
_PAUSE_AFTER_A_BUG = 30
logger = logging.getLogger(__name__)


class Dispatcher(Protocol):
    async def wake(self, live: DebateLog) -> None:
        """The debate has work due."""

    async def keep_running(self) -> None:
        """Until cancelled, see to every debate that has work due and no owner."""

    async def aclose(self) -> None: ...


def is_due(bot: "Bot", live: DebateLog, progress: RunState) -> bool:
    """Whether it has steps to run, or posts that this process can make."""
    posts_here = live.now.record.scope.platform in bot.surfaces.names
    steps_due = progress.wake_at is not None and progress.wake_at <= time.time()
    return steps_due or (posts_here and progress.delivered < progress.length)


async def own(bot: "Bot", live: DebateLog, owner: str, epoch: int) -> None:
    """Take the debate from whoever had it at `epoch`, and run it until it comes to rest."""
    from hearhear.bot.running.runner import Run

    taken = await bot.store.ownership.take(live.id, owner, epoch)
    if taken is None:
        return
    live.epoch = max(live.epoch, taken)
    bot.activity["debates", "owned"] += 1
    try:
        tenure = OwnerClaim(bot.store, live, taken, bot.settings.hearhear_retry_seconds)
        await Run(bot, tenure).to_rest()
    except Superseded:
        logger.info("Debate %s was deleted or taken over", live.id)
    except Exception:
        logger.exception("Debate %s was interrupted, and will be taken up again", live.id)
        await asyncio.sleep(_PAUSE_AFTER_A_BUG)
    finally:
        bot.activity["debates", "owned"] -= 1


class InProcess:
    """Runs debates as tasks of this process."""

    def __init__(self, bot: "Bot") -> None:
        self._bot = bot
        self._busy: set[str] = set()
        self._elsewhere: set[DebateLog] = set()
        """Held so that they are tended, in case their owner dies."""

    async def wake(self, live: DebateLog) -> None:
        live.tend = self._tend
        self._start(live)

    async def keep_running(self) -> None:
        bot, starting = self._bot, True
        while True:
            with suppress(StoreError):
                for id, platform in (await bot.store.ownership.due(bot.surfaces.names)).items():
                    # A terminal runs its own debates, with its own keys, unless it died earlier.
                    if id not in self._busy and (starting or platform != TERMINAL.platform):
                        await self._take_up(id)
                starting = False
            await asyncio.sleep(SWEEP_SECONDS)

    async def aclose(self) -> None:
        if presence := self.__dict__.get("_presence"):
            presence.leave()

    @cached_property
    def _presence(self) -> "ProcessLocks | None":
        """With PostgreSQL only a terminal's debates run here, and `resume` simply takes them."""
        from hearhear.bot.running.process_locks import ProcessLocks

        settings = self._bot.settings
        return (
            None
            if settings.uses_postgres
            else ProcessLocks(sqlite_path(settings.hearhear_database))
        )

    async def _take_up(self, id: str) -> None:
        with suppress(StoreError):  # One that cannot be read must not hold up the others.
            progress = await self._bot.store.ownership.of(id)
            if progress and self._is_free(progress) and (live := await self._bot.lives.open(id)):
                await self.wake(live)

    def _tend(self, live: DebateLog, progress: RunState | None) -> None:
        self._elsewhere.discard(live)
        due = progress and is_due(self._bot, live, progress)
        if progress and due and (self._presence or progress.owner is None):
            self._start(live)

    def _is_free(self, progress: RunState) -> bool:
        presence = self._presence
        if presence is None or progress.owner in (None, presence.name):
            return True
        return not presence.is_alive(progress.owner or "")

    def _start(self, live: DebateLog) -> None:
        if live.id not in self._busy:
            self._busy.add(live.id)
            self._bot.background.start(self._run(live))

    async def _run(self, live: DebateLog) -> None:
        presence = self._presence
        try:
            if presence:
                presence.enter()
            progress = await self._bot.store.ownership.of(live.id)
            if progress and self._is_free(progress):
                await own(
                    self._bot, live, presence.name if presence else "terminal", progress.epoch
                )
            elif progress:
                self._elsewhere.add(live)
        except StoreError as error:
            self._elsewhere.add(live)
            logger.warning("Debate %s has to wait. %s", live.id, error)
            await asyncio.sleep(self._bot.settings.hearhear_retry_seconds)
        finally:
            self._busy.discard(live.id)
