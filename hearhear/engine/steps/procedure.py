"""The moderator's steps, which call no model: the topic, votes, the floor and calls to speak."""

from datetime import UTC, datetime, timedelta

from hearhear.engine.state import casting
from hearhear.engine.state.due import part, turn_call
from hearhear.engine.state.floor import MOST_ANSWERED
from hearhear.engine.state.framing import framing_of
from hearhear.engine.state.log import (
    Announcement,
    Floor,
    Forfeit,
    Halt,
    Lineup,
    Log,
    Phase,
    Poll,
    Seating,
    Selection,
    Tally,
    TurnCall,
)
from hearhear.engine.state.open_seats import closing_time, seats_taken
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.text.templates import fill
from hearhear.i18n import _, duration


def not_before(plan: Plan, log: Log, step: Step) -> datetime | None:
    """When a due step that waits for a clock has something to do."""
    if step.returns == "tally":
        return next(e.closes for e in log if e.kind == "poll" and e.phase == step.stage)
    if step.returns == "questions":
        return next(entry.closes for entry in log if entry.kind == "floor")
    if step.returns == "lineup":
        return closing_time(plan, log)
    if step.seat and plan.seat(step.seat).human and (call := turn_call(log, step)):
        return call.deadline if call.reminder else call.deadline - _turn(plan) / 2
    return None


async def announce(context: StepContext, step: Step) -> None:
    plan, log = context.plan, context.log
    seated = {each.seat for each in plan.steps if each.returns == "speech"}
    names = (
        (s.shown_title, casting.persona(plan, log, s.id).name) for s in plan.seats if s.id in seated
    )
    speakers = " · ".join(name if name == title else f"{title}: {name}" for title, name in names)
    if framing := framing_of(log):
        claims = (f"{side.label}: {side.claim}" for side in framing.sides[:2])
        speakers = "\n\n".join(filter(None, ["\n".join(claims), speakers]))
    text = fill(plan.prompts["announcement/topic"], topic=plan.topic, speakers=speakers)
    await context.answer(step, Announcement(text=text), len(log))


async def offer_seats(context: StepContext, step: Step) -> None:
    closes = datetime.now(UTC) + _turn(context.plan)
    await context.answer(step, Seating(closes=closes), len(context.log))


async def close_seats(context: StepContext, step: Step) -> None:
    if seats_taken(context.log):
        await context.answer(step, Lineup(), len(context.log))
    else:
        await context.record(Halt(status="stopped", reason=_("Nobody took a seat.")))


async def open_poll(context: StepContext, step: Step) -> None:
    closes = datetime.now(UTC) + timedelta(seconds=step.seconds)
    await context.answer(step, Poll(phase=_phase(step), closes=closes), len(context.log))


async def close_poll(context: StepContext, step: Step) -> None:
    audience = context.tools.audience
    counted = await audience.count(_phase(step)) if audience else {}
    votes = {side.id: (counted or {}).get(side.id, 0) for side in context.plan.sides}
    tally = Tally(phase=_phase(step), votes=votes, incomplete=counted is None)
    await context.answer(step, tally, len(context.log))


async def open_floor(context: StepContext, step: Step) -> None:
    closes = datetime.now(UTC) + timedelta(seconds=step.seconds)
    await context.answer(step, Floor(closes=closes), len(context.log))


async def close_floor(context: StepContext, step: Step) -> None:
    """Of questions with equal backing, the earlier is taken. One that was deleted is not."""
    backing = await context.tools.audience.backing() if context.tools.audience else {}
    asked = [entry.number for entry in context.log if entry.kind == "question" and entry.member]
    chosen = sorted(asked, key=lambda number: -backing.get(number, 0))[:MOST_ANSWERED]
    await context.answer(step, Selection(questions=tuple(chosen)), len(context.log))


async def call_to_speak(context: StepContext, step: Step) -> None:
    """Call, then remind, then move on."""
    plan, log, audience = context.plan, context.log, context.tools.audience
    last = turn_call(log, step)
    if last and last.reminder and (audience is None or await audience.could_speak(last.at)):
        if turn_call(context.log, step) != last:
            return  # A manager extended the clock meanwhile.
        if step.returns == "acceptance":
            await context.record(
                Halt(status="stopped", reason=_("The opponent did not accept in time."))
            )
            return
        reason = _("No speech came within {time}.", time=duration(plan.options.turn_seconds))
        forfeit = Forfeit(seat=step.seat, cause="timeout", reason=reason)
        await context.answer(step, forfeit, len(log))
        return
    now = datetime.now(UTC)
    if last is None:
        deadline = now + _turn(plan)
    else:
        # Nobody forfeits for time in which the bot or the platform was down.
        deadline = last.deadline if now < last.deadline else now + _turn(plan) / 2
    key = part(step, "summons")
    await context.journal.append(
        TurnCall(
            step=key,
            attempt=sum(entry.step == key for entry in log),
            saw=len(log),
            seat=step.seat,
            stage=step.stage,
            words=step.words,
            deadline=deadline,
            reminder=last is not None,
        )
    )


def _phase(step: Step) -> Phase:
    return "before" if step.stage == "before" else "after"


def _turn(plan: Plan) -> timedelta:
    return timedelta(seconds=plan.options.turn_seconds)
