"""Seats that members take by button. The plan is stored with a model in each, as a stand-by."""

from datetime import datetime

from hearhear.engine.state.log import Log, SeatChoice
from hearhear.engine.state.options import HUMAN_AVATAR, Human
from hearhear.engine.state.plan import Plan, Seat
from hearhear.engine.values import Persona


def open_seats(plan: Plan, log: Log) -> list[Seat]:
    """The seats on offer, taken or not. Empty before they are offered and once it has begun."""
    kinds = {entry.kind for entry in log}
    on_offer = "seating" in kinds and "lineup" not in kinds
    return [seat for seat in plan.seats if seat.side and on_offer]


def seats_taken(log: Log) -> dict[str, SeatChoice]:
    """By seat. A member's last choice stands, and a choice of no seat is their leaving."""
    last = {entry.member: entry for entry in log if entry.kind == "seat" and entry.member}
    return {choice.seat: choice for choice in last.values() if choice.seat}


def closing_time(plan: Plan, log: Log) -> datetime | None:
    """None once every seat is taken. A resumed debate offers its seats for as long again."""
    if len(seats_taken(log)) == len(open_seats(plan, log)):
        return None
    offer = next(entry for entry in log if entry.kind == "seating")
    latest = max(entry.at for entry in log if entry.kind in ("seating", "resumption"))
    return latest + (offer.closes - offer.at)


def seated(plan: Plan, log: Log) -> Plan:
    """The plan with the members in their seats, once the line-up is settled."""
    if not plan.options.open_seats or any(seat.human for seat in plan.seats):
        return plan
    taken = seats_taken(log) if any(entry.kind == "lineup" for entry in log) else {}

    def held(seat: Seat, choice: SeatChoice) -> Seat:
        human = Human(member=choice.member, name=choice.name)
        persona = Persona(name=choice.name, avatar=HUMAN_AVATAR)
        return seat.model_copy(update={"human": human, "persona": persona, "named": True})

    seats = tuple(held(s, taken[s.id]) if s.id in taken else s for s in plan.seats)
    return plan.model_copy(update={"seats": seats}) if taken else plan
