"""A debate's log in memory, kept up to date with the store."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from hearhear.bot.debates.previews import PreviewBuffer, SpeechPreview
from hearhear.bot.errors import NotFound
from hearhear.bot.store import Store
from hearhear.bot.store.ownership import RunState, Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.due import Status, status
from hearhear.engine.state.log import Entry, Log
from hearhear.engine.state.order import next_speech, running_order
from hearhear.engine.state.plan import Step
from hearhear.i18n import _

ACTIVE = ("running", "waiting")
HALTED = ("failed", "stopped")


class ChannelFull(Exception):
    """Reopening the debate would put its channel over the limit of active debates."""


@dataclass(frozen=True)
class Snapshot:
    """A debate at one length of its log, with its status and running order cached."""

    record: StoredDebate

    @cached_property
    def status(self) -> Status:
        return status(self.record.plan, self.record.log)

    @cached_property
    def order(self) -> list[Entry]:
        return running_order(self.record.plan, self.record.log)

    @cached_property
    def speaking(self) -> Step | None:
        """The speech that the audience is waiting for."""
        return next_speech(self.record.plan, self.record.log) if self.status == "running" else None


class DebateLog:
    """One debate's log in memory. It appends to the store, and wakes those who wait for news."""

    def __init__(self, store: Store, record: StoredDebate) -> None:
        self.id = record.id
        self.now = Snapshot(record)
        self.epoch = 0
        """The latest known ownership number. Each takeover raises it."""
        self.gone = False
        self.additions = 0
        """Counts the times that someone other than the owner added to the log."""
        self._store = store
        self._previews = PreviewBuffer()
        self._appending = asyncio.Lock()
        self._change = asyncio.Event()

    @property
    def entries(self) -> Log:
        return self.now.record.log

    def preview(self) -> SpeechPreview | None:
        return self._previews.read(self.now.speaking)

    def set_preview(self, step: str, text: Callable[[], str]) -> None:
        self._previews.texts[step] = text
        if self._previews.has_reader and self.now.speaking and self.now.speaking.id == step:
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
        """Append an entry from outside the engine. `write` is given the latest state.

        Raises `ChannelFull` if it would reopen the debate while `at_once` others are active.
        """
        async with self._appending:
            tried = None
            while True:
                await self._refresh()
                if self.gone:
                    raise NotFound(_("That debate has just been deleted."))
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
            while not any(_same(entry, stored) for stored in self.entries):
                if await self._store_next(entry, epoch):
                    return
                await self._store.ownership.confirm(self.id, epoch)
                await self._refresh()

    async def refresh(self) -> None:
        async with self._appending:
            await self._refresh()

    async def observe(self, state: RunState | None) -> None:
        if state and self._is_behind(state) and not self._appending.locked():
            await self.refresh()
        if state is None:
            self.gone = True
            self.notify()
        elif state.epoch > self.epoch:
            self.epoch = state.epoch
            self.notify()

    async def follow(self, after: int) -> AsyncIterator[Entry | SpeechPreview]:
        shown: SpeechPreview | None = None
        while not self.gone:
            now, change, preview = self.now, self._change, self.preview()
            for entry in now.order[after:]:
                after += 1
                yield entry
            if now is not self.now:
                continue
            if now.status not in ACTIVE:
                return
            if preview and preview != shown:
                yield (shown := preview)
            await change.wait()

    def _is_behind(self, state: RunState) -> bool:
        return state.length > len(self.entries) or state.revision > self.now.record.revision

    async def _refresh(self) -> None:
        state = await self._store.ownership.of(self.id)
        if state is None:
            await self.observe(None)
        elif state.revision > self.now.record.revision:
            if record := await self._store.archive.get(self.id):
                self.additions += 1
                self._move(Snapshot(record))
        elif state.length > len(self.entries):
            entries = await self._store.archive.entries_after(self.id, len(self.entries))
            self.additions += 1
            self._move(Snapshot(replace(self.now.record, log=self.entries + entries)))

    async def _store_next(self, entry: Entry, epoch: int | None, at_once: int = 0) -> bool:
        numbered = entry.model_copy(update={"number": len(self.entries) + 1})
        then = Snapshot(replace(self.now.record, log=(*self.entries, numbered)))
        if self.gone:
            raise Superseded
        reopens = at_once and self.now.status not in ACTIVE and then.status in ACTIVE
        limit = at_once if reopens else 0
        stored = await self._store.debates.append(then.record, then.status, epoch, limit)
        if stored:
            self._previews.texts.pop(entry.step or "", None)
            self._move(then)
        return stored

    def _move(self, snapshot: Snapshot) -> None:
        self.now = snapshot
        if snapshot.status not in ACTIVE:
            self._previews.texts.clear()
        self.notify()


def _same(entry: Entry, stored: Entry) -> bool:
    if entry.step is None:
        return (entry.kind, entry.at) == (stored.kind, stored.at)
    return (entry.step, entry.attempt) == (stored.step, stored.attempt)
