"""What members see of open seats: the offer and its buttons, each choice, and the line-up."""

from hearhear.engine.debate import DebateState
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import SeatChoice
from hearhear.engine.state.open_seats import open_seats
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button
from hearhear.render.names import (
    seat_title,
)


def offer(lasts: str) -> str:
    return _(
        "🪑 **Take a seat within {duration}.** Models fill the rest. The debate begins once every "
        "seat is taken, or its starter presses Begin.",
        duration=lasts,
    )


def buttons(debate: DebateState) -> tuple[Button, ...]:
    this = {"id": debate.id}
    seats = [
        Button(one_line(seat_title(debate.plan, seat.id), 40), "sit", this | {"seat": seat.id})
        for seat in open_seats(debate.plan, debate.log)
    ]
    return (
        (
            *seats,
            Button(pgettext("button", "Leave"), "sit", this),
            Button(pgettext("button", "Begin"), "begin", this),
        )
        if seats
        else ()
    )


def choice(debate: DebateState, entry: SeatChoice) -> str:
    if not entry.seat:
        return _("{name} leaves their seat.", name=literal(entry.name))
    seat = literal(seat_title(debate.plan, entry.seat))
    return _("{name} sits as **{seat}**.", name=literal(entry.name), seat=seat)


def lineup(debate: DebateState) -> str:
    lines = [_("**The line-up**")]
    for seat in (each for each in debate.plan.seats if each.side):
        title = literal(seat_title(debate.plan, seat.id))
        name = literal(persona(debate.plan, debate.log, seat.id).name)
        who = f"**{name}**" if seat.human else _("{name} (model)", name=name)
        lines.append(f"- {title}: {who}")
    return "\n".join(lines)
