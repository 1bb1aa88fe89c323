"""Debates that this process is running or watching, kept level with the store."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakValueDictionary

from hearhear.bot.commands.command import NotFound
from hearhear.bot.store import Store
from hearhear.bot.store.ownership import RunState, Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.state.due import Status, status
from hearhear.engine.state.log import Entry, Log
from hearhear.engine.state.order import on_floor, running_order
from hearhear.engine.state.plan import Step

POLL_SECONDS = 0.4
GOING = ("running", "waiting")
HALTED = ("failed", "stopped")


class ChannelFull(Exception):
    """An entry would set one debate too many going."""


@dataclass(frozen=True)
class SpeechPreview:
    """A speech as far as it is written. A preview only: the log is the truth."""

    step: str
    seat: str
    stage: str
    text: str


@dataclass(frozen=True)
class Snapshot:
    """A debate at one length of its log, with each view of it worked out once."""

    record: StoredDebate

    @cached_property
    def status(self) -> Status:
        return status(self.record.plan, self.record.log)

    @cached_property
    def order(self) -> list[Entry]:
        return running_order(self.record.plan, self.record.log)

    @cached_property
    def floor(self) -> Step | None:
        return on_floor(self.record.plan, self.record.log) if self.status == "running" else None


class DebateLog:
    def __init__(self, store: Store, record: StoredDebate) -> None:
        self.id = record.id
        self.now = Snapshot(record)
        self.epoch = 0
        """The highest that has been seen."""
        self.gone = False
        self.additions = 0
        """Counts the times that someone other than the owner added to the log."""
        self.tend: Callable[[DebateLog, RunState | None], None] | None = None
        """Is told the stored progress, or None once deleted, while anyone holds this debate."""
        self._store = store
        self._previews: dict[str, str] = {}
        self._appending = asyncio.Lock()
        self._change = asyncio.Event()
        self._watched = False

    @property
    def log(self) -> Log:
        return self.now.record.log

    def partial(self) -> SpeechPreview | None:
        self._watched = True
        step = self.now.floor
        text = self._previews.get(step.id) if step else None
        return SpeechPreview(step.id, step.seat, step.stage, text) if step and text else None

    def preview(self, step: str, text: str) -> None:
        self._previews[step] = text
        if self._watched and self.now.floor and self.now.floor.id == step:
            self.notify()

    def notify(self) -> None:
        self._change.set()
        self._change = asyncio.Event()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        """Wait for the condition, or at most for `seconds`."""
        if condition():
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._change.wait()

    async def add(self, write: Callable[[Snapshot], Entry | None], at_once: int = 0) -> None:
        """Append an entry from outside the engine. `write` sees the very log that it will follow.

        Raises `ChannelFull` if it would set the debate going again beside `at_once` others.
        """
        async with self._appending:
            tried = None
            while True:
                await self._refresh()
                if self.gone:
                    raise NotFound("That debate has just been deleted.")
                if self.now is tried:
                    raise ChannelFull  # No other entry came first, so the limit refused it.
                tried = self.now
                if (entry := write(tried)) is None:
                    return
                if await self._store_next(entry, None, at_once):
                    self.additions += 1
                    return

    async def append(self, entry: Entry, epoch: int) -> None:
        """Append the owner's entry, unless it is there already."""
        async with self._appending:
            while not any(_same(entry, stored) for stored in self.log):
                if await self._store_next(entry, epoch):
                    return
                await self._store.ownership.confirm(self.id, epoch)
                await self._refresh()

    async def refresh(self) -> None:
        async with self._appending:
            await self._refresh()

    async def observe(self, progress: RunState | None) -> None:
        if progress and progress.length > len(self.log) and not self._appending.locked():
            await self.refresh()
        if progress is None:
            self.gone = True
            self.notify()
        elif progress.epoch > self.epoch:
            self.epoch = progress.epoch
            self.notify()
        if self.tend:
            self.tend(self, progress)

    async def follow(self, after: int) -> AsyncIterator[Entry | SpeechPreview]:
        shown: SpeechPreview | None = None
        while not self.gone:
            now, change, partial = self.now, self._change, self.partial()
            for entry in now.order[after:]:
                after += 1
                yield entry
            if now is not self.now:
                continue
            if now.status not in GOING:
                return
            if partial and partial != shown:
                yield (shown := partial)
            await change.wait()

    async def _refresh(self) -> None:
        progress = await self._store.ownership.of(self.id)
        if progress is None:
            self.gone = True
            self.notify()
        elif progress.length > len(self.log):
            entries = await self._store.archive.entries_after(self.id, len(self.log))
            self.additions += 1
            self._move(Snapshot(replace(self.now.record, log=self.log + entries)))

    async def _store_next(self, entry: Entry, epoch: int | None, at_once: int = 0) -> bool:
        numbered = entry.model_copy(update={"number": len(self.log) + 1})
        then = Snapshot(replace(self.now.record, log=(*self.log, numbered)))
        if self.gone:
            raise Superseded
        reopens = at_once and self.now.status not in GOING and then.status in GOING
        limit = at_once if reopens else 0
        stored = await self._store.debates.append(then.record, then.status, epoch, limit)
        if stored:
            self._previews.pop(entry.step or "", None)
            self._move(then)
        return stored

    def _move(self, moment: Snapshot) -> None:
        self.now = moment
        if moment.status not in GOING:
            self._previews.clear()
        self.notify()


def _same(entry: Entry, stored: Entry) -> bool:
    if entry.step is None:
        return (entry.kind, entry.at) == (stored.kind, stored.at)
    return (entry.step, entry.attempt) == (stored.step, stored.attempt)


class OpenDebates:
    """Keeps one `DebateLog` for each debate in use here, and refreshes them in one query."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: WeakValueDictionary[str, DebateLog] = WeakValueDictionary()
        self._polling: asyncio.Task[None] | None = None

    async def open(self, id: str) -> DebateLog | None:
        if live := self._held.get(id):
            await live.refresh()
            return None if live.gone else live
        record = await self._store.archive.get(id)
        return self.hold(record) if record else None

    def hold(self, record: StoredDebate) -> DebateLog:
        live = self._held.setdefault(record.id, DebateLog(self._store, record))
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        return live

    async def aclose(self) -> None:
        if self._polling:
            self._polling.cancel()
            await asyncio.wait([self._polling])

    async def _poll(self) -> None:
        while self._held:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreError):  # Whoever has to write reports it.
                await self._observe_all()

    async def _observe_all(self) -> None:
        held = dict(self._held)
        progress = await self._store.ownership.progress(list(held))
        for id, live in held.items():
            with suppress(StoreError):
                await live.observe(progress.get(id))
