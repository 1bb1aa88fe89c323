"""The card that stands in a tournament's channel, and the standings."""

from collections.abc import Callable, Iterator, Sequence

from hearhear.bot.tournaments.standings import Standing, standings
from hearhear.bot.tournaments.state import MOST_ENTRANTS, Entrant, Room, Tournament
from hearhear.i18n import _, duration, ngettext, number, pgettext
from hearhear.render.cards import MOST_CHARACTERS, Card
from hearhear.render.markdown import linked, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage
from hearhear.render.names import format_name

RoomLink = Callable[[Room], str | None]
_LEADERS, _NAMED_ASKING = 3, 5


def button(tournament: Tournament, label: str, command: str, **arguments: object) -> Button:
    given = {name: str(value) for name, value in arguments.items()}
    return Button(label, command, {"tournament": tournament.id} | given)


def channel_card(
    tournament: Tournament,
    link: RoomLink,
    limit: int = MOST_CHARACTERS,
    measure: Callable[[str], int] = len,
) -> OutgoingMessage:
    """The fullest form of the card whose text is within `limit`."""
    for card in _forms(tournament, link):
        if measure(card.text) <= limit:
            break
    phase, begun = tournament.phase, bool(tournament.rounds)
    offered = (
        (pgettext("button", "Join"), "join", tournament.has_rounds_to_start),
        (pgettext("button", "Leave"), "leave", phase == "entry"),
        (pgettext("button", "Standings"), "standings", begun),
        (pgettext("button", "Manage"), "manage_tournament", phase != "finished" or begun),
    )
    buttons = (button(tournament, label, command) for label, command, shown in offered if shown)
    return OutgoingMessage(card=card, buttons=tuple(buttons))


def standings_card(tournament: Tournament, most: int | None = None) -> Card:
    title = _("Final standings") if tournament.phase == "finished" else _("Standings so far")
    lines = [_standing(tournament, row) for row in standings(tournament)]
    return Card.of(
        f"🏆 **{title}**",
        _first(lines, most),
        footer=_("Wins–losses · average points · opponents' wins"),
    )


def asking_line(tournament: Tournament) -> str:
    names = _names(tournament.asking, _NAMED_ASKING) if tournament.has_rounds_to_start else ""
    return names and "🙋 " + _("**Asking to join:** {names}", names=names)


def versus(first: str, second: str) -> str:
    # Translators: two entrants who debate each other.
    return _("{first} v {second}", first=first, second=second)


def _forms(tournament: Tournament, link: RoomLink) -> Iterator[Card]:
    """Each is shorter than the last: links are given up first, and then lines."""
    yield _card(tournament, link)
    yield _card(tournament, lambda room: None if room.is_done else link(room))
    for most in range(MOST_ENTRANTS, -1, -2):
        yield _card(tournament, lambda room: None, most)


def _card(tournament: Tournament, link: RoomLink, most: int | None = None) -> Card:
    if tournament.phase == "finished":
        if not tournament.rounds:
            return Card.of("🏆 " + _("**The tournament was called off.**"))
        return standings_card(tournament, most)
    rounds = ngettext("{count} round", "{count} rounds", tournament.planned_rounds)
    turn = _("{duration} for each speech", duration=duration(tournament.turn_seconds))
    footer = f"{format_name(tournament.format)} · {rounds} · {turn}"
    drawn = _(
        "Round {round} is drawn, and starts when a manager says so.", round=tournament.next_round
    )
    if not tournament.rounds:
        invitation = _("Press Join to debate one against one, with a new opponent in each round.")
        entrants = ngettext("{count} entrant", "{count} entrants", len(tournament.active))
        return Card.of(
            "🏆 " + _("**Tournament**"),
            drawn if tournament.draw else invitation,
            f"**{entrants}**\n{_names(tournament.active, most)}".strip(),
            asking_line(tournament),
            footer=footer,
        )
    current = tournament.rounds[-1]
    rooms = sorted(current.rooms, key=lambda room: room.is_done)
    finished = sum(room.is_done for room in rooms)
    # Translators: a room is one pair's debate in a tournament.
    done = _("**Rooms done: {done} of {total}**", done=finished, total=len(rooms))
    ranked = [] if tournament.phase == "debating" else standings(tournament)
    leaders = [_standing(tournament, row) for row in ranked[:_LEADERS]]
    topic = literal(one_line(current.topic, 200))
    return Card.of(
        "🏆 "
        + _("**Tournament, round {round}:** {topic}", round=len(tournament.rounds), topic=topic),
        f"{done}\n{_first([_room(tournament, room, link) for room in rooms], most)}",
        "\n".join([_("**In the lead**"), *leaders]) if leaders else "",
        drawn if tournament.draw else "",
        asking_line(tournament),
        footer=footer,
    )


def _room(tournament: Tournament, room: Room, link: RoomLink) -> str:
    if room.is_done:
        sign, state = "✅", _outcome(tournament, room)
    elif room.trouble:
        sign, state = "⚠️", one_line(_(room.trouble), 120)
    elif room.waiting_for:
        names = ", ".join(map(tournament.name, room.waiting_for))
        sign, state = "⏳", _("waiting for {names}", names=names)
    else:
        sign, state = "▶️", _("under way")
    pair = versus(*map(tournament.name, room.pair))
    return f"{sign} {linked(pair, link(room))} · {literal(state)}"


def _outcome(tournament: Tournament, room: Room) -> str:
    if room.winner is None:
        return _("nobody won")
    name, first = tournament.name(room.winner), room.result.winner if room.result else None
    if first is None:
        return _("{name} won, by a manager's ruling", name=name)
    if room.is_overruled:
        return _(
            "{name} won, by a manager's ruling (at first, {other} had won)",
            name=name,
            other=tournament.name(first),
        )
    if room.result and room.result.forfeit:
        return _("{name} won by forfeit", name=name)
    return _("{name} won", name=name)


def _standing(tournament: Tournament, row: Standing) -> str:
    points = _("no points") if row.average_points is None else number(float(row.average_points), 2)
    name = literal(tournament.name(row.entrant.number))
    if row.entrant.status != "active":
        name = _("{name} (withdrawn)", name=name)
    figures = f"{row.wins}–{row.debates - row.wins} · {points} · {row.opponents_wins}"
    return f"**{row.rank}.** {name} · {figures}"


def _names(entrants: Sequence[Entrant], most: int | None) -> str:
    return _first([literal(each.name) for each in entrants], most, ", ")


def _first(items: Sequence[str], most: int | None, between: str = "\n") -> str:
    shown = items[:most]
    left = len(items) - len(shown)
    rest = [ngettext("and {count} more", "and {count} more", left)] if left else []
    return between.join([*shown, *rest])
