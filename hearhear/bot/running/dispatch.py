"""Gives each debate that has work due an owner, which runs it."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Protocol
from weakref import WeakSet

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.services import Services
from hearhear.bot.store import sqlite_path
from hearhear.bot.store.ownership import RunState, Superseded
from hearhear.bot.store.sql.database import StoreError

if TYPE_CHECKING:
    from hearhear.bot.running.process_locks import ProcessLocks

SWEEP_SECONDS = 1
_PAUSE_AFTER_A_BUG = 30
logger = logging.getLogger(__name__)


class Dispatcher(Protocol):
    async def wake(self, log: DebateLog) -> None:
        """The debate has work due."""

    async def keep_running(self) -> None:
        """Until cancelled, run every debate that has work due and no owner."""

    async def aclose(self) -> None: ...


def is_due(services: Services, log: DebateLog, state: RunState) -> bool:
    """Whether it has steps to run, or posts that this process can make."""
    posts_here = log.now.record.scope.platform in services.platforms.names
    steps_due = state.wake_at is not None and state.wake_at <= time.time()
    return steps_due or (posts_here and state.delivered < state.length)


async def own(services: Services, log: DebateLog, owner: str, epoch: int) -> None:
    """Take the debate from whoever had it at `epoch`, and run it until it ends or must wait."""
    from hearhear.bot.running.runner import DebateRunner

    taken = await services.store.ownership.take(log.id, owner, epoch)
    if taken is None:
        return
    log.epoch = max(log.epoch, taken)
    services.activity["debates", "owned"] += 1
    try:
        claim = OwnerClaim(services.store, log, taken, services.settings.hearhear_retry_seconds)
        await DebateRunner(services, claim).until_idle()
    except Superseded:
        logger.info("Debate %s was deleted or taken over", log.id)
    except Exception:
        logger.exception("Debate %s was interrupted, and will be taken up again", log.id)
        await asyncio.sleep(_PAUSE_AFTER_A_BUG)
    finally:
        services.activity["debates", "owned"] -= 1


class LocalDispatcher:
    """Runs debates as tasks of this process."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._busy: set[str] = set()
        self._elsewhere: set[DebateLog] = set()
        """Owned by another process. Holding them keeps them polled, in case that one dies."""
        self._woken: WeakSet[DebateLog] = WeakSet()
        services.open_debates.listeners.append(self._start_if_due)

    async def wake(self, log: DebateLog) -> None:
        self._woken.add(log)
        self._start(log)

    async def keep_running(self) -> None:
        services, starting = self._services, True
        while True:
            with suppress(StoreError):
                due = await services.store.ownership.due(services.platforms.names)
                for id, platform in due.items():
                    # A terminal runs its own debates, with its own keys, unless it died earlier.
                    if id not in self._busy and (starting or platform != TERMINAL.platform):
                        await self._take_up(id)
                starting = False
            await asyncio.sleep(SWEEP_SECONDS)

    async def aclose(self) -> None:
        if locks := self.__dict__.get("_locks"):
            locks.release()

    @cached_property
    def _locks(self) -> "ProcessLocks | None":
        """With PostgreSQL only a terminal's debates run here, and `resume` simply takes them."""
        from hearhear.bot.running.process_locks import ProcessLocks

        if self._services.settings.uses_postgres:
            return None
        return ProcessLocks(sqlite_path(self._services.settings.hearhear_database))

    async def _take_up(self, id: str) -> None:
        with suppress(StoreError):  # One that cannot be read must not hold up the others.
            state = await self._services.store.ownership.of(id)
            free = state is not None and self._is_free(state)
            if free and (log := await self._services.open_debates.open(id)):
                await self.wake(log)

    def _start_if_due(self, log: DebateLog, state: RunState | None) -> None:
        self._elsewhere.discard(log)
        due = state and log in self._woken and is_due(self._services, log, state)
        if state and due and (self._locks or state.owner is None):
            self._start(log)

    def _is_free(self, state: RunState) -> bool:
        locks = self._locks
        if locks is None or state.owner in (None, locks.name):
            return True
        return not locks.is_alive(state.owner or "")

    def _start(self, log: DebateLog) -> None:
        if log.id not in self._busy:
            self._busy.add(log.id)
            self._services.background.start(self._run(log))

    async def _run(self, log: DebateLog) -> None:
        locks = self._locks
        try:
            if locks:
                locks.acquire()
            state = await self._services.store.ownership.of(log.id)
            if state and self._is_free(state):
                await own(self._services, log, locks.name if locks else "terminal", state.epoch)
            elif state:
                self._elsewhere.add(log)
        except StoreError as error:
            self._elsewhere.add(log)
            logger.warning("Debate %s has to wait. %s", log.id, error)
            await asyncio.sleep(self._services.settings.hearhear_retry_seconds)
        finally:
            self._busy.discard(log.id)
