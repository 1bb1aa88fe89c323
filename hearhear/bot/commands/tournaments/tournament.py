"""Open a class tournament, or show the one that is open."""

import secrets

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Suggested
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.commands.tournaments.shared import (
    RoundNumber,
    find,
    with_controls,
)
from hearhear.bot.tournaments.cards import channel_card
from hearhear.bot.tournaments.planning import choose_format
from hearhear.bot.tournaments.rooms import Rooms
from hearhear.bot.tournaments.state import Tournament
from hearhear.bot.tournaments.store import Tournaments
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Words
from hearhear.i18n import _


class TournamentArguments(Arguments):
    format: Suggested | None = Field(
        None, description="A format for one against one. Default: the channel's."
    )
    rounds: RoundNumber = Field(4, description="How many debates each entrant has. Default: 4.")
    minutes: float | None = Field(
        None, gt=0, le=7 * 24 * 60, description="The time for each speech. Default: the operator's."
    )
    words: Words | None = Field(
        None, description="The most words in a speech. Default: the format's."
    )


@command(
    "Open a tournament in this channel, for members to join.",
    in_terminal=False,
    confidential=True,
    posts_debate=True,
    needs_threads=True,
)
async def tournament(context: CommandContext, arguments: TournamentArguments) -> Reply:
    invocation, store = context.invocation, Tournaments(context.services.store.database)
    while True:
        id = await store.latest(invocation.scope)
        latest = (await find(context, id))[1] if id else None
        if latest and latest.phase != "finished":
            return await _open_already(context, latest, bool(arguments.model_fields_set))
        opened = await _new(context, arguments, latest.number + 1 if latest else 1)
        if await store.create(opened):
            return with_controls(
                opened, _("The tournament is open. Members join on its card in the channel.")
            )


async def _new(context: CommandContext, arguments: TournamentArguments, number: int) -> Tournament:
    services, invocation = context.services, context.invocation
    require_manager(invocation.member)
    if invocation.place.thread or invocation.parent or invocation.direct:
        raise InputError(
            _("Each pair needs a thread of its own, so open a tournament in a channel.")
        )
    return Tournament(
        id=secrets.token_hex(5),
        scope=invocation.scope.key,
        number=number,
        format=choose_format(services.catalog, arguments.format, await context.channel()),
        planned_rounds=arguments.rounds,
        turn_seconds=60 * (arguments.minutes or services.settings.hearhear_turn_minutes),
        words=arguments.words,
        server_language=invocation.server_language,
    )


async def _open_already(context: CommandContext, latest: Tournament, wants_new: bool) -> Reply:
    if not context.invocation.member.manager:
        shown = channel_card(latest, lambda room: None)
        return Reply(shown.text, card=shown.card, buttons=shown.buttons)
    # The card is then shown again, which brings it back if someone has deleted it.
    rooms = Rooms(context.services, context.dispatcher, latest.id)
    latest = await rooms.change(lambda now: now.but(card=now.card.but(digest="")))
    already = _("This channel has a tournament already. End it to open another.")
    return with_controls(latest, already if wants_new else "")
