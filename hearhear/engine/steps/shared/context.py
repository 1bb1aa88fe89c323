"""What a step is given: the plan, the log, the tools, and a count of what it has spent."""

import asyncio
from dataclasses import dataclass, field, replace

from hearhear.engine.ports import Journal, Tools
from hearhear.engine.state.log import Entry, Log
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.values import Usage


@dataclass(frozen=True)
class StepContext:
    plan: Plan
    journal: Journal
    tools: Tools
    summarising: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Seats that write at the same time share one summary."""
    windows: dict[str, int] = field(default_factory=dict)
    """By model, the context size to use where the model turned out to have less than it said."""
    bill: list[Usage] = field(default_factory=list)
    """What one step's calls have cost since its last entry, failed ones too."""

    @property
    def log(self) -> Log:
        return self.journal.log

    def for_one_step(self) -> "StepContext":
        """A copy that counts its own spending."""
        bill: list[Usage] = []
        tools = replace(self.tools, models=self.tools.models.billed(bill.append))
        return replace(self, tools=tools, bill=bill)

    async def record(self, entry: Entry, **fields: object) -> None:
        """Append `entry` with these `fields`, and with the bill as its usage."""
        usage = sum(self.bill, Usage())
        self.bill.clear()
        await self.journal.append(entry.model_copy(update={**fields, "usage": usage}))

    async def answer(self, step: Step, entry: Entry, saw: int) -> None:
        await self.record(entry, step=step.id, attempt=step.ruling, saw=saw)
