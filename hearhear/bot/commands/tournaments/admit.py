"""Admit a member who asked to join late."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentId,
    find_to_manage,
    with_controls,
)
from hearhear.bot.tournaments import entry
from hearhear.i18n import _
from hearhear.render.markdown import literal


class AdmitArguments(Arguments):
    entrant: int = Field(ge=1, description="The entrant's number.")
    tournament: TournamentId = None


@command("Admit a late entrant.", listed=False, in_terminal=False, confidential=True)
async def admit(context: CommandContext, arguments: AdmitArguments) -> Reply:
    rooms, before = await find_to_manage(context, arguments.tournament)
    tournament = await rooms.change(lambda now: entry.admitted(now, arguments.entrant))
    name = literal(tournament.name(arguments.entrant))
    if tournament.draws != before.draws:
        return with_controls(
            tournament, _("{name} is in, and the pairs are drawn afresh.", name=name)
        )
    return with_controls(
        tournament, _("{name} is in, from round {round}.", name=name, round=tournament.next_round)
    )
