"""Enter a tournament, or ask to once it has begun."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    TournamentIdArguments,
    find,
)
from hearhear.bot.tournaments import entry
from hearhear.bot.tournaments.cards import button
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import literal


@command("Join the tournament.", listed=False, in_terminal=False)
async def join(context: CommandContext, arguments: TournamentIdArguments) -> Reply:
    member, rooms = context.invocation.member, (await find(context, arguments.tournament))[0]
    tournament = await rooms.change(lambda now: entry.joined(now, member))
    entrant = entry.entrant_of(tournament, member.id)
    if entrant and entrant.status == "active":
        name = literal(entrant.name)
        return Reply(
            _("You are in, as **{name}**. I will mention you when it is your turn.", name=name)
        )
    return Reply(
        _("The pairs have been drawn, so a manager must admit you. The card shows that you asked."),
        buttons=(button(tournament, pgettext("button", "Take it back"), "leave"),),
    )
