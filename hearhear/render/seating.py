"""What members see of open seats: the offer and its buttons, each choice, and the line-up."""

from hearhear.engine.debate import DebateState
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import SeatChoice
from hearhear.engine.state.open_seats import open_seats
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button


def offer(lasts: str) -> str:
    return (
        f"🪑 **Take a seat within {lasts}.** Models fill the rest. The debate begins once every "
        "seat is taken, or its starter presses Begin."
    )


def buttons(debate: DebateState) -> tuple[Button, ...]:
    this = {"id": debate.id}
    seats = [
        Button(one_line(seat.title, 40), "sit", this | {"seat": seat.id})
        for seat in open_seats(debate.plan, debate.log)
    ]
    return (*seats, Button("Leave", "sit", this), Button("Begin", "begin", this)) if seats else ()


def choice(debate: DebateState, entry: SeatChoice) -> str:
    if not entry.seat:
        return f"{literal(entry.name)} leaves their seat."
    return f"{literal(entry.name)} sits as **{literal(debate.plan.seat(entry.seat).title)}**."


def lineup(debate: DebateState) -> str:
    lines = ["**The line-up**"]
    for seat in (each for each in debate.plan.seats if each.side):
        title, name = literal(seat.title), literal(persona(debate.plan, debate.log, seat.id).name)
        lines.append(f"- {title}: **{name}**" if seat.human else f"- {title}: {name} (model)")
    return "\n".join(lines)
