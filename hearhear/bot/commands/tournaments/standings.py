"""Show a tournament's standings, as a card or a file."""

from pydantic import Field

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentIdArguments,
    find,
)
from hearhear.bot.tournaments.cards import button, standings_card
from hearhear.bot.tournaments.spreadsheet import standings_file
from hearhear.i18n import _, pgettext


class StandingsArguments(TournamentIdArguments):
    csv: bool = Field(False, description="Send them as a file, with every round's result.")


@command("Show the tournament's standings.", listed=False, in_terminal=False)
async def standings(context: CommandContext, arguments: StandingsArguments) -> Reply:
    _rooms, tournament = await find(context, arguments.tournament)
    if arguments.csv:
        return Reply(
            _("The standings, with every round's result."), files=(standings_file(tournament),)
        )
    as_file = button(tournament, pgettext("button", "CSV file"), "standings", csv="yes")
    return Reply(card=standings_card(tournament), buttons=(as_file,))
