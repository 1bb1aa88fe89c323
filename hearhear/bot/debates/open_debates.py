"""The debates that this process is running or watching."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.errors import NO_SUCH_DEBATE, NotFound
from hearhear.bot.store import Store
from hearhear.bot.store.ownership import RunState
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.sql.database import StoreError
from hearhear.i18n import _

POLL_SECONDS = 0.4


class OpenDebates:
    """Keeps one `DebateLog` for each debate in use here, and refreshes them in one query."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: WeakValueDictionary[str, DebateLog] = WeakValueDictionary()
        self._polling: asyncio.Task[None] | None = None
        self.listeners: list[Callable[[DebateLog, RunState | None], None]] = []
        """Called after each refresh of each debate, with None once it has been deleted."""

    async def open(self, id: str) -> DebateLog | None:
        if log := self._held.get(id):
            await log.refresh()
            return None if log.gone else log
        record = await self._store.archive.get(id)
        return self.hold(record) if record else None

    async def require(self, id: str) -> DebateLog:
        if log := await self.open(id):
            return log
        raise NotFound(_(NO_SUCH_DEBATE), "id")

    def hold(self, record: StoredDebate) -> DebateLog:
        log = self._held.setdefault(record.id, DebateLog(self._store, record))
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        return log

    async def aclose(self) -> None:
        if self._polling:
            self._polling.cancel()
            await asyncio.wait([self._polling])

    async def _poll(self) -> None:
        while self._held:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreError):  # Whoever has to write reports it.
                await self.refresh()

    async def refresh(self) -> None:
        held = dict(self._held)
        state = await self._store.ownership.states(list(held))
        for id, log in held.items():
            with suppress(StoreError):
                await log.observe(state.get(id))
                for listener in self.listeners:
                    listener(log, state.get(id))
