"""Give more time to the speakers who are being waited for."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentId,
    find_to_manage,
    with_controls,
)
from hearhear.bot.errors import Conflict
from hearhear.i18n import _, duration, ngettext


class ExtendArguments(Arguments):
    minutes: int = Field(
        ge=1, le=7 * 24 * 60, description="How much longer, for all who have the floor now."
    )
    tournament: TournamentId = None


@command("Extend the clock in every room.", listed=False, in_terminal=False)
async def extend(context: CommandContext, arguments: ExtendArguments) -> Reply:
    rooms, tournament = await find_to_manage(context, arguments.tournament)
    extended = await rooms.extend_clock(tournament, arguments.minutes) if tournament.rounds else 0
    if not extended:
        raise Conflict(_("No room is waiting for a speech, so there is no clock to extend."))
    news = ngettext(
        "The clock has {duration} more in {count} room.",
        "The clock has {duration} more in {count} rooms.",
        extended,
        duration=duration(arguments.minutes * 60),
    )
    return with_controls(tournament, news)
