"""Exchange two entrants in a draw."""

from collections.abc import Mapping

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentId,
    find_to_manage,
    menu,
    with_controls,
)
from hearhear.bot.tournaments import entry, rounds
from hearhear.engine.state.options import Name
from hearhear.i18n import _
from hearhear.render.markdown import literal


class SwapArguments(Arguments):
    entrant: Name = Field(description="An entrant's name, or a part of it.")
    other: Name = Field(description="Whose place they take. Two in one room change sides.")
    tournament: TournamentId = None


async def _offer_drawn(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    _rooms, tournament = await find_to_manage(context, given.get("tournament"))
    drawn = tournament.draw.rooms if tournament.draw else ()
    names = menu(tournament, (number for room in drawn for number in room.pair))
    return FormContents(choices={"entrant": names, "other": names})


@command(
    "Swap two entrants in the draw.",
    prefill=_offer_drawn,
    listed=False,
    in_terminal=False,
    confidential=True,
)
async def swap(context: CommandContext, arguments: SwapArguments) -> Reply:
    rooms, tournament = await find_to_manage(context, arguments.tournament)
    one = entry.named(tournament, arguments.entrant, "entrant")
    other = entry.named(tournament, arguments.other, "other")
    tournament = await rooms.change(lambda now: rounds.swapped(now, one, other))
    news = _(
        "{name} and {other} have changed places.",
        name=tournament.name(one),
        other=tournament.name(other),
    )
    return with_controls(tournament, literal(news))
