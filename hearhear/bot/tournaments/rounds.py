"""Drawing a round, changing its draw and starting it."""

from hearhear.bot.errors import Conflict
from hearhear.bot.tournaments import pairing
from hearhear.bot.tournaments.entry import require_unfinished
from hearhear.bot.tournaments.state import MODEL, Pair, Room, Round, Tournament
from hearhear.engine.errors import InputError
from hearhear.i18n import _


def drawn(tournament: Tournament, number: int, topic: str) -> Tournament:
    """A round that is drawn already keeps its pairs, and takes the new topic."""
    _require_next(tournament, number)
    if tournament.phase == "debating":
        raise Conflict(_("Round {round} has rooms that are not done yet.", round=number - 1))
    if draw := tournament.draw:
        return tournament if draw.topic == topic else tournament.with_draw(draw.but(topic=topic))
    if len(tournament.active) < 2:
        raise Conflict(_("A round needs at least two entrants. Members press Join on the card."))
    return _paired(tournament, topic)


def redrawn(tournament: Tournament) -> Tournament:
    """With its draw, if it has one, made afresh from the entrants and results as they are now."""
    if tournament.draw is None:
        return tournament
    if len(tournament.active) < 2:
        return tournament.with_draw(None)
    return _paired(tournament, tournament.draw.topic)


def is_draw_outdated(tournament: Tournament) -> bool:
    """Whether an entrant has come or gone since it was made."""
    if tournament.draw is None:
        return False
    paired = {number for room in tournament.draw.rooms for number in room.pair}
    return paired - {MODEL} != {each.number for each in tournament.active}


def swapped(tournament: Tournament, one: int, other: int) -> Tournament:
    """Two in one room change sides. Two in different rooms change rooms, and sides are balanced."""
    if tournament.draw is None:
        raise Conflict(_("Entrants can be swapped once a round is drawn, until it starts."))
    for number, field in ((one, "entrant"), (other, "other")):
        if not any(number in room.pair for room in tournament.draw.rooms):
            raise InputError(
                _("This draw does not have {name} in it.", name=tournament.name(number)), field
            )
    if one == other:
        raise InputError(_("Name two different entrants."), "other")
    exchange = {one: other, other: one}
    field_of = {each.number: each for each in pairing.contenders(tournament)}
    field_of[MODEL] = pairing.Contender(MODEL, len(field_of))

    def changed(pair: Pair) -> Pair:
        first, second = (exchange.get(number, number) for number in pair)
        if {first, second} == set(pair):
            return (first, second)
        return pairing.with_sides(field_of[first], field_of[second])

    rooms = tuple(Room(pair=changed(room.pair)) for room in tournament.draw.rooms)
    return tournament.with_draw(tournament.draw.but(rooms=rooms))


def started(tournament: Tournament, number: int, draw: int) -> Tournament:
    """Unchanged if the draw is no longer the one numbered `draw`."""
    _require_next(tournament, number)
    if tournament.draw is None:
        raise Conflict(_("Round {round} has no draw now. Draw it again.", round=number))
    if tournament.draws != draw:
        return tournament
    return tournament.but(rounds=(*tournament.rounds, tournament.draw), draw=None)


def _require_next(tournament: Tournament, number: int) -> None:
    if number < tournament.next_round:
        raise Conflict(_("Round {round} has started already.", round=number))
    require_unfinished(tournament)
    if number > min(tournament.next_round, tournament.planned_rounds):
        raise Conflict(_("Round {round} is not this tournament's next round.", round=number))


def _paired(tournament: Tournament, topic: str) -> Tournament:
    rooms = tuple(Room(pair=pair) for pair in pairing.draw(pairing.contenders(tournament)))
    return tournament.with_draw(Round(topic=topic, rooms=rooms))
