"""Plans the debate of a room, and checks that a round fits the server's budget."""

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.platform.scope import Invocation, Member, Place, Scope
from hearhear.bot.services import Services
from hearhear.bot.starting.allowance import allowance, tokens_needed
from hearhear.bot.starting.rules import with_defaults
from hearhear.bot.tournaments.state import MODEL, Pair, Round, Tournament
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.formats.schema import Format
from hearhear.engine.state.options import Human, Options
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _
from hearhear.render.names import format_name


def organiser(scope: Scope, request: str | None = None) -> Invocation:
    """Rooms are started by the bot, so that they count against no member and no channel."""
    # Translators: it stands as the name of whoever started a debate.
    bot = Member.bot(_("the tournament"))
    return Invocation(Place(scope), bot, request, ignores_channel_limit=True)


async def language_of(services: Services, tournament: Tournament) -> str | None:
    """Of what all can see: the channel's, else the server's."""
    channel = await ChannelSettings.of(services.store, organiser(Scope.from_key(tournament.scope)))
    return channel.language or tournament.server_language


def is_one_against_one(format: Format) -> bool:
    """Whether it has two speakers on two sides, and a judge's ballot decides it."""
    sides = [side.id for side in format.fixed_sides]
    seated = [side for seat in format.seats for side in (sides if seat.each_side else [seat.side])]
    returns = {step.returns for step in format.steps}
    one_each = len(sides) == 2 and all(seated.count(side) == 1 for side in sides)
    return one_each and "ballot" in returns and "poll" not in returns


def choose_format(catalog: Catalog, typed: str | None, channel: ChannelSettings) -> str:
    format = catalog.format(typed or channel.format or "standard")
    if is_one_against_one(format):
        return format.name
    suitable = ", ".join(f"`{each.name}`" for each in catalog.formats() if is_one_against_one(each))
    raise InputError(
        _(
            "A tournament is one against one before a judge, which {format} is not. "
            "Choose a format from: {formats}.",
            format=format_name(format.name),
            formats=suitable,
        ),
        "format",
    )


async def plan_room(services: Services, tournament: Tournament, topic: str, pair: Pair) -> Plan:
    from hearhear.engine.planning.planner import make_plan

    scope, catalog = Scope.from_key(tournament.scope), services.catalog
    sides = catalog.format(tournament.format).fixed_sides
    seated = zip(sorted(sides, key=lambda side: side.stance != "for"), pair, strict=False)
    entrants = {side.id: tournament.entrant(number) for side, number in seated if number != MODEL}
    options = Options(
        topic=topic,
        format=tournament.format,
        words=tournament.words,
        humans={side: Human(member=e.member, name=e.name) for side, e in entrants.items()},
        turn_seconds=tournament.turn_seconds,
        strict_words=True,
        no_ties=True,
        spoilers=True,
        search=False,
        floor=0,
        voting_window=0,
        fallback_language=tournament.server_language or "",
    )
    channel = await ChannelSettings.of(services.store, organiser(scope))
    options = with_defaults(services, scope, channel, options, catalog)
    plan = await make_plan(options, catalog, services.caller(scope))
    # Classmates do not vote on each other.
    return plan.model_copy(update={"votable": False})


async def require_budget(services: Services, tournament: Tournament, draw: Round) -> None:
    """A round starts whole or not at all."""
    plans = [await plan_room(services, tournament, draw.topic, room.pair) for room in draw.rooms]
    left = await allowance(services, organiser(Scope.from_key(tournament.scope)))
    if left.budget:
        left.require_room_for(
            *map(tokens_needed, plans), advice=_("No room has started, and the draw is kept.")
        )
