"""Leave a tournament before being drawn."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentIdArguments,
    find,
)
from hearhear.bot.tournaments import entry
from hearhear.i18n import _


@command("Leave the tournament.", listed=False, in_terminal=False)
async def leave(context: CommandContext, arguments: TournamentIdArguments) -> Reply:
    rooms = (await find(context, arguments.tournament))[0]
    await rooms.change(lambda now: entry.left(now, context.invocation.member))
    return Reply(_("You are out of the tournament."))
