"""What the tournament's commands have in common: finding it, and showing a manager its state."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.errors import NotFound
from hearhear.bot.tournaments.controls import controls, controls_card
from hearhear.bot.tournaments.rooms import Rooms
from hearhear.bot.tournaments.state import MODEL, MOST_ROUNDS, Tournament
from hearhear.bot.tournaments.store import Tournaments
from hearhear.i18n import _

TournamentId = Annotated[
    str | None, Field(max_length=40, description="Its id. Default: this channel's latest.")
]
RoundNumber = Annotated[int, Field(ge=1, le=MOST_ROUNDS)]


class TournamentIdArguments(Arguments):
    tournament: TournamentId = None


async def find(context: CommandContext, id: str | None) -> tuple[Rooms, Tournament]:
    """The tournament, with all that has happened in its rooms."""
    store, scope = Tournaments(context.services.store.database), context.invocation.scope
    id = id or await store.latest(scope)
    if id is None or (await store.get(id)).tournament.scope != scope.key:
        raise NotFound(_("There is no tournament here. `/hearhear tournament` opens one."))
    rooms = Rooms(context.services, context.dispatcher, id)
    return rooms, await rooms.catch_up()


async def find_to_manage(context: CommandContext, id: str | None) -> tuple[Rooms, Tournament]:
    require_manager(context.invocation.member)
    return await find(context, id)


def with_controls(tournament: Tournament, news: str = "") -> Reply:
    return Reply(card=controls_card(tournament, news), buttons=tuple(controls(tournament)))


def menu(tournament: Tournament, numbers: Iterable[int]) -> list[str]:
    """Names for a form to offer. A member whose data was deleted has none."""
    entrants = (tournament.entrant(number) for number in set(numbers))
    return sorted((e.name for e in entrants if e.member or e.number == MODEL), key=str.casefold)
