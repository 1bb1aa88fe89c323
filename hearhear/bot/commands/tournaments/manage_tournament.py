"""Show a manager the buttons that run a tournament."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentIdArguments,
    find_to_manage,
    with_controls,
)


@command("Run the tournament.", listed=False, in_terminal=False, confidential=True)
async def manage_tournament(context: CommandContext, arguments: TournamentIdArguments) -> Reply:
    _, tournament = await find_to_manage(context, arguments.tournament)
    return with_controls(tournament)
