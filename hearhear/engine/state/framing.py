"""Applies a debate's framing, which is in its log, to its plan, which is stored without it."""

from hearhear.engine.state.log import Framing, Log
from hearhear.engine.state.plan import Plan, Seat


def framing_of(log: Log) -> Framing | None:
    return next((entry for entry in log if entry.kind == "framing"), None)


def awaits_framing(plan: Plan, log: Log) -> bool:
    return plan.steps[0].returns == "framing" and framing_of(log) is None


def framed(plan: Plan, log: Log) -> Plan:
    """The plan with its sides as they were framed. Applying it twice changes nothing more."""
    framing = framing_of(log) if plan.steps[0].returns == "framing" and not plan.title else None
    if framing is None or not framing.title:
        return plan
    labels = {side.id: side.label for side in framing.sides}

    def retitled(seat: Seat) -> Seat:
        if seat.side not in labels:
            return seat
        side = plan.side(seat.side)
        for old in filter(None, (side.label, side.english_label)):
            if f"{seat.title} ".startswith(f"{old} "):
                return seat.model_copy(update={"title": labels[side.id] + seat.title[len(old) :]})
        return seat

    return plan.model_copy(
        update={
            "title": framing.title,
            "topic_language": framing.language,
            "sides": framing.sides or plan.sides,
            "seats": tuple(map(retitled, plan.seats)),
        }
    )
