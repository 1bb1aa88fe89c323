"""Runs a debate: whatever is due, side by side, until it ends or can only wait."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from hearhear.engine.errors import HearhearError, InputError, ModelError, OverBudget
from hearhear.engine.ports import Journal, Tools
from hearhear.engine.state.decisions import awaiting_review
from hearhear.engine.state.due import due, halt
from hearhear.engine.state.framing import framed
from hearhear.engine.state.log import Abstention, Halt, ReviewReminder
from hearhear.engine.state.open_seats import seated
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.steps import take
from hearhear.engine.steps.procedure import not_before
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.values import Usage
from hearhear.i18n import in_language


async def advance(plan: Plan, journal: Journal, tools: Tools) -> datetime | None:
    """Returns None when the debate has ended or halted, or else when to call again.

    A person's speech or a note is a reason to call again sooner. A debate that has ended has a
    time too, while its decision awaits review.
    """
    run = _Run(StepContext(plan, journal, tools))
    try:
        return await run.until_idle() or await _remind(journal)
    finally:
        await run.cancel()


async def _remind(journal: Journal) -> datetime | None:
    """Returns the date of a review that is still to come."""
    decision = awaiting_review(journal.log)
    if decision is None or decision.review is None:
        return None
    if decision.review > datetime.now(UTC):
        return decision.review
    await journal.append(ReviewReminder(step=f"review-{decision.number}", decision=decision.number))
    return None


class _Failure(NamedTuple):
    step: Step
    context: StepContext
    error: HearhearError


class _Run:
    def __init__(self, context: StepContext) -> None:
        self.context = context
        self.tasks: dict[str, tuple[Step, StepContext, asyncio.Task[None]]] = {}
        self.failures: dict[str, _Failure] = {}
        self.listener: asyncio.Task[None] | None = None

    async def until_idle(self) -> datetime | None:
        while not halt(self.context.log):
            self._collect()
            plan, log = self.context.plan, self.context.log
            self.context = replace(self.context, plan=seated(framed(plan, log), log))
            if await self._record_abstention():
                continue
            # After a failure the calls in flight are paid for, so they finish; no more begin.
            wake = None if self._must_fail() else self._start_what_is_due()
            if self.tasks:
                await self._wait(wake)
            elif self.failures:
                await self._fail()
            else:
                return wake
        return None

    async def _fail(self) -> None:
        failures, self.failures = list(self.failures.values()), {}
        usage = sum((cost for each in failures for cost in each.context.bill), Usage())
        reason = self._reason(failures[0].error)
        await self.context.journal.append(Halt(status="failed", reason=reason, usage=usage))

    def _reason(self, error: HearhearError) -> str:
        with in_language(self.context.plan.audience_language):
            return error.translated()

    async def cancel(self) -> None:
        tasks = [task for *_, task in self.tasks.values()]
        tasks += [self.listener] if self.listener else []
        # A cancelled task's traceback leads back here. That cycle would keep the whole debate.
        self.tasks, self.listener = {}, None
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _collect(self) -> None:
        for id, (step, context, task) in list(self.tasks.items()):
            if task.done():
                del self.tasks[id]
                try:
                    task.result()
                except (ModelError, OverBudget, InputError) as error:
                    self.failures[id] = _Failure(step, context, error)
        if self.listener and self.listener.done():
            listener, self.listener = self.listener, None
            listener.result()

    def _start_what_is_due(self) -> datetime | None:
        """Returns when the first step that waits for a clock may be taken."""
        plan, log, now = self.context.plan, self.context.log, datetime.now(UTC)
        later = []
        for step in due(plan, log):
            if step.id in self.tasks or step.id in self.failures:
                continue
            if (start := not_before(plan, log, step)) and start > now:
                later.append(start)
            else:
                context = self.context.for_one_step()
                self.tasks[step.id] = step, context, asyncio.create_task(take(context, step))
        return min(later, default=None)

    async def _wait(self, wake: datetime | None) -> None:
        if self.listener is None:
            self.listener = asyncio.create_task(self._listen(len(self.context.log)))
        await asyncio.wait(
            [self.listener, *(task for *_, task in self.tasks.values())],
            timeout=(wake - datetime.now(UTC)).total_seconds() if wake else None,
            return_when=asyncio.FIRST_COMPLETED,
        )

    async def _listen(self, seen: int) -> None:
        # An entry may have come between making this task and its first turn to run.
        if len(self.context.log) == seen:
            await self.context.journal.changed()

    def _fellow_judges(self, step: Step, error: HearhearError) -> set[str]:
        """The other judges' steps. If one of them is answered, this judge may abstain."""
        steps = self.context.plan.steps
        if step.returns in ("memo", "field"):
            # A judge that cannot prepare is treated like one that cannot give its first score.
            step = next((each for each in steps if each.about and each.seat == step.seat), step)
        if not isinstance(error, ModelError) or not (step.about or step.concludes):
            return set()
        return {
            other.id for other in steps if other.group == step.group and other.seat != step.seat
        }

    def _must_fail(self) -> bool:
        return any(
            self._fellow_judges(step, error) <= self.failures.keys()
            for step, _, error in self.failures.values()
        )

    async def _record_abstention(self) -> bool:
        for id, (step, context, error) in self.failures.items():
            fellows = self._fellow_judges(step, error)
            if any(e.step in fellows and e.attempt == step.ruling for e in self.context.log):
                del self.failures[id]
                abstention = Abstention(
                    seat=step.seat, ruling=step.ruling, reason=self._reason(error)
                )
                await context.answer(step, abstention, saw=len(context.log))
                return True
        return False
