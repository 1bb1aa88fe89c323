"""Start the round that has been drawn."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    RoundNumber,
    TournamentId,
    find_to_manage,
    with_controls,
)
from hearhear.bot.tournaments import rounds
from hearhear.bot.tournaments.planning import require_budget
from hearhear.bot.tournaments.state import Tournament
from hearhear.i18n import _


class StartArguments(Arguments):
    round: RoundNumber = Field(description="The round's number.")
    draw: int = Field(description="Which version of the draw the manager saw.")
    tournament: TournamentId = None


@command(
    "Start the round that has been drawn.",
    posts_debate=True,
    needs_threads=True,
    listed=False,
    in_terminal=False,
    confidential=True,
)
async def start_round(context: CommandContext, arguments: StartArguments) -> Reply:
    rooms, tournament = await find_to_manage(context, arguments.tournament)
    number = arguments.round

    def start(now: Tournament) -> Tournament:
        return rounds.started(now, number, arguments.draw)

    if tournament.draw and start(tournament) != tournament:
        await require_budget(context.services, tournament, tournament.draw)
    tournament = await rooms.change(start)
    if tournament.draw:
        return with_controls(
            tournament, _("The draw has changed since you saw it, so nothing has started.")
        )
    return with_controls(
        tournament, _("Round {round} is starting. Each pair gets a thread.", round=number)
    )
