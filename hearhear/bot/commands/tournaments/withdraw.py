"""Take an entrant out of a tournament."""

from collections.abc import Mapping

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentId,
    find_to_manage,
    menu,
    with_controls,
)
from hearhear.bot.tournaments import entry
from hearhear.engine.state.options import Name
from hearhear.i18n import _
from hearhear.render.markdown import literal


class WithdrawArguments(Arguments):
    entrant: Name = Field(
        description="Their name. They forfeit a debate in which speeches are still due."
    )
    tournament: TournamentId = None


async def _offer_entrants(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    _rooms, tournament = await find_to_manage(context, given.get("tournament"))
    numbers = (each.number for each in (*tournament.active, *tournament.asking))
    return FormContents(choices={"entrant": menu(tournament, numbers)})


@command(
    "Withdraw an entrant.",
    prefill=_offer_entrants,
    listed=False,
    in_terminal=False,
    confidential=True,
)
async def withdraw(context: CommandContext, arguments: WithdrawArguments) -> Reply:
    rooms, before = await find_to_manage(context, arguments.tournament)
    number = entry.named(before, arguments.entrant, "entrant")
    await rooms.change(lambda now: entry.withdrawn(now, number))
    tournament = await rooms.catch_up()
    name = literal(tournament.name(number))
    if tournament.draw and tournament.draws != before.draws:
        return with_controls(
            tournament, _("{name} is withdrawn, and the pairs are drawn afresh.", name=name)
        )
    return with_controls(
        tournament, _("{name} is withdrawn. Their results so far stand.", name=name)
    )
