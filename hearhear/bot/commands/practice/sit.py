"""Take one of a debate's open seats, or leave it."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict, OverLimit
from hearhear.engine.state.log import SeatChoice
from hearhear.engine.state.open_seats import open_seats, seats_taken
from hearhear.i18n import _
from hearhear.render.markdown import literal
from hearhear.render.names import seat_title

MOST_CHOICES = 4
"""For one member. Each is a message in the thread."""


class SitArguments(Arguments):
    seat: str = Field("", max_length=40, description="The seat's id. Without one, you leave.")
    id: Id = None


@command("Take an open seat, or leave yours.", listed=False, in_terminal=False)
async def sit(context: CommandContext, arguments: SitArguments) -> Reply:
    record = await context.locate(arguments.id, prefer=("waiting",))
    member, seat = context.invocation.member, arguments.seat

    def choose(now: Snapshot) -> SeatChoice | None:
        log = now.record.log
        offered, taken = [each.id for each in open_seats(now.record.plan, log)], seats_taken(log)
        if seat == next((id for id, each in taken.items() if each.member == member.id), ""):
            return None  # It was pressed twice.
        if now.status != "waiting" or not offered:
            raise Conflict(_("That debate's seats are no longer open."))
        if seat and seat not in offered:
            raise Conflict(_("That debate has no such seat. Press one of its buttons."))
        if seat in taken:
            raise Conflict(_("{name} has that seat. Choose another.", name=taken[seat].name))
        if seat and sum(e.kind == "seat" and e.member == member.id for e in log) >= MOST_CHOICES:
            raise OverLimit(
                _("You may choose a seat {count} times in one debate.", count=MOST_CHOICES)
            )
        return SeatChoice(member=member.id, name=member.name, seat=seat)

    log = await context.services.open_debates.require(record.id)
    await log.add(choose)
    await context.dispatcher.wake(log)
    if not seat:
        return Reply(_("You have no seat in that debate."), debate=record.id)
    title = literal(seat_title(record.plan, seat))
    text = _("You are {seat}. I will call you when it is your turn.", seat=title)
    return Reply(text, debate=record.id)
