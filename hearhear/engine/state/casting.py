"""Finds a seat's persona. Generated names and people in open seats come from the log."""

from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Persona


def persona(plan: Plan, log: Log, seat_id: str) -> Persona:
    """The moderator, for the empty id."""
    if not seat_id:
        return plan.moderator
    seat = plan.seat(seat_id)
    if seat.human or plan.options.generate_names:
        for entry in log:
            if entry.kind == "casting" and seat_id in entry.names:
                return seat.persona.model_copy(update={"name": entry.names[seat_id]})
            if entry.kind == "speech" and entry.seat == seat_id:
                return seat.persona.model_copy(update={"name": entry.speaker})
    return seat.persona
