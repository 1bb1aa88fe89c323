"""Name a room's winner in place of the judge."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    RoundNumber,
    TournamentId,
    find_to_manage,
    menu,
    with_controls,
)
from hearhear.bot.tournaments import entry, rounds
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Name
from hearhear.i18n import _
from hearhear.render.markdown import literal


class OverruleArguments(Arguments):
    winner: Name = Field(description="Who should have won.")
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)
    ] = Field(description="Why. It is posted in the room.")
    round: RoundNumber | None = Field(None, description="The round's number. Default: the latest.")
    tournament: TournamentId = None


async def _offer_speakers(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    _rooms, tournament = await find_to_manage(context, given.get("tournament"))
    numbers = (n for each in tournament.rounds for room in each.rooms for n in room.pair)
    return FormContents(choices={"winner": menu(tournament, numbers)})


@command(
    "Overrule a ballot.",
    form=("winner", "reason", "round"),
    prefill=_offer_speakers,
    listed=False,
    in_terminal=False,
    confidential=True,
)
async def overrule(context: CommandContext, arguments: OverruleArguments) -> Reply:
    rooms, before = await find_to_manage(context, arguments.tournament)
    winner, number = (
        entry.named(before, arguments.winner, "winner"),
        arguments.round or len(before.rounds),
    )
    if not 0 < number <= len(before.rounds):
        raise InputError(_("That round has not started."), "round")
    room = next((each for each in before.rooms_in(number) if winner in each.pair), None)
    if room is None:
        raise InputError(
            _("Round {round} did not have {name} in it.", round=number, name=before.name(winner)),
            "winner",
        )
    await rooms.overrule(room, winner, arguments.reason)
    tournament = await rooms.catch_up()
    won, lost = tournament.name(winner), tournament.name(room.opponent(winner))
    news = _(
        "Round {round} now counts as a win for {winner} over {loser}.",
        round=number,
        winner=won,
        loser=lost,
    )
    if tournament.draw and room.winner != winner:
        tournament = await rooms.change(rounds.redrawn)
        news += " " + _("The next round's pairs are drawn afresh.")
    return with_controls(tournament, literal(news))
