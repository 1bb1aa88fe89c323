"""End a tournament early."""

from pydantic import Field

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentIdArguments,
    find_to_manage,
    with_controls,
)
from hearhear.bot.tournaments import entry
from hearhear.bot.tournaments.cards import button
from hearhear.i18n import _, pgettext


class EndArguments(TournamentIdArguments):
    confirm: bool = Field(False, description="Yes, end it for good.")


@command("End the tournament early.", listed=False, in_terminal=False)
async def end_tournament(context: CommandContext, arguments: EndArguments) -> Reply:
    rooms, tournament = await find_to_manage(context, arguments.tournament)
    entry.require_unfinished(tournament)
    if not arguments.confirm:
        text = _(
            "End the tournament? The results so far stand, and rooms still speaking are stopped."
        )
        return Reply(
            text,
            buttons=(
                button(tournament, pgettext("button", "End it"), "end_tournament", confirm="yes"),
            ),
        )
    await rooms.change(lambda now: now.but(ended=True, draw=None))
    return with_controls(await rooms.catch_up())
