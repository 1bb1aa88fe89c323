"""Runs one debate in memory, and yields its events in running order."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from secrets import token_hex

from hearhear.adapters.library.events import Event, Narration, Partial
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import ModelError
from hearhear.engine.ports import Tools
from hearhear.engine.running import advance
from hearhear.engine.state.casting import persona
from hearhear.engine.state.framing import framed
from hearhear.engine.state.log import Ballot, Entry, Halt, Log, Resumption, Speech
from hearhear.engine.state.order import next_speech, running_order
from hearhear.engine.state.plan import Plan
from hearhear.render.narration import narrate


class MemoryJournal:
    """A `Journal` that keeps its log in memory."""

    def __init__(self, plan: Plan) -> None:
        self.debate = DebateState(id=token_hex(4), created_at=datetime.now(UTC), plan=plan)
        self._previews: dict[str, str] = {}
        self._changed = asyncio.Event()

    @property
    def log(self) -> Log:
        return self.debate.log

    async def append(self, entry: Entry) -> None:
        answered = {(each.step, each.attempt) for each in self.log if each.step}
        if (entry.step, entry.attempt) not in answered:
            numbered = entry.model_copy(update={"number": len(self.log) + 1})
            log = (*self.log, numbered)
            changes = {"log": log, "plan": framed(self.debate.plan, log)}
            self.debate = self.debate.model_copy(update=changes)
            self._changed.set()

    def preview(self, step: str, text: Callable[[], str]) -> None:
        self._previews[step] = text()
        self._changed.set()

    async def changed(self) -> None:
        await asyncio.Future()  # No one else writes to this log.

    async def run(self, tools: Tools) -> AsyncGenerator[Event, None]:
        """Everything from the start: what is already in the log, then the rest as it happens."""
        self._changed = asyncio.Event()  # Each run may have its own loop.
        self._previews.clear()
        if self.debate.status == "failed":
            await self.append(Resumption())
        tools = replace(tools, debate_id=self.debate.id)
        running = asyncio.create_task(advance(self.debate.plan, self, tools))
        running.add_done_callback(lambda _: self._changed.set())
        emitted, over = 0, False
        try:
            while not over:
                self._changed.clear()
                over = running.done()
                order = running_order(self.debate.plan, self.log)
                fresh = [*self._events(order[emitted:]), *self._partial()]
                emitted = len(order)
                for event in fresh:
                    yield event
                if not over:
                    await self._changed.wait()
            running.result()
        finally:
            running.cancel()
            await asyncio.wait([running])
        if reason := self.debate.halt_reason:
            raise ModelError(reason)
        if verdict := self.debate.verdict:
            yield verdict

    def replay(self) -> Iterator[Event]:
        yield from self._events(running_order(self.debate.plan, self.log))
        if verdict := self.debate.verdict:
            yield verdict

    def _events(self, entries: list[Entry]) -> Iterator[Event]:
        for entry in entries:
            if isinstance(entry, Speech):
                yield entry
            elif not isinstance(entry, Ballot | Halt | Resumption) and (
                text := narrate(self.debate, entry)
            ):
                yield Narration(entry.kind, text)

    def _partial(self) -> Iterator[Partial]:
        plan = self.debate.plan
        step = next_speech(plan, self.log)
        if step and (text := self._previews.pop(step.id, "")):
            name = persona(plan, self.log, step.seat).name
            yield Partial(name, plan.seat(step.seat).side, step.stage, text)
