"""One stretch of running a debate: what each step is given to work with."""

import asyncio
from dataclasses import dataclass, field

from hearhear.engine.log import Entry, Log
from hearhear.engine.plan import Plan, Step
from hearhear.engine.ports import Journal, Tools


@dataclass(frozen=True)
class Sitting:
    plan: Plan
    journal: Journal
    tools: Tools
    summarising: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Seats that write at the same time share one summary."""
    windows: dict[str, int] = field(default_factory=dict)
    """By model, the context size to use where the model turned out to have less than it said."""

    @property
    def log(self) -> Log:
        return self.journal.log

    async def answer(self, step: Step, entry: Entry, saw: int) -> None:
        key = {"step": step.id, "attempt": step.ruling, "saw": saw}
        await self.journal.append(entry.model_copy(update=key))
