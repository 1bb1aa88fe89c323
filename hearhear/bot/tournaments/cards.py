"""The card that stands in a tournament's channel, and the standings."""

from collections.abc import Callable, Iterator, Sequence

from hearhear.bot.tournaments.standings import Standing, standings
from hearhear.bot.tournaments.state import MOST_ENTRANTS, Entrant, Room, Tournament
from hearhear.render.cards import MOST_CHARACTERS, Card
from hearhear.render.markdown import counted, linked, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage
from hearhear.render.narration import duration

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
    phase, late = tournament.phase, len(tournament.rounds) >= tournament.planned_rounds
    offered = (
        ("Join", "join", phase != "finished" and not late),
        ("Leave", "leave", phase == "entry"),
        ("Standings", "standings", bool(tournament.rounds)),
        ("Manage", "manage_tournament", phase != "finished" or bool(tournament.rounds)),
    )
    buttons = (button(tournament, label, command) for label, command, shown in offered if shown)
    return OutgoingMessage(card=card, buttons=tuple(buttons))


def standings_card(tournament: Tournament, most: int | None = None) -> Card:
    title = "Final standings" if tournament.phase == "finished" else "Standings so far"
    lines = [_standing(row) for row in standings(tournament)]
    return Card.of(
        f"🏆 **{title}**",
        _first(lines, most),
        footer="Wins–losses · average points · opponents' wins",
    )


def outcome(tournament: Tournament, room: Room) -> str:
    """Plain text, for a room that is done."""
    first = room.result.winner if room.result else None
    if room.is_overruled and room.winner is not None:
        winner = tournament.name(room.winner)
        if first is None:
            return f"{winner} won, by a manager's ruling"
        return f"{winner} won, by a manager's ruling (at first, {tournament.name(first)} had won)"
    if first is None:
        return "nobody won"
    if room.result and room.result.forfeit:
        return f"{tournament.name(first)} won by forfeit"
    return f"{tournament.name(first)} won"


def asking_line(tournament: Tournament) -> str:
    names = _names(tournament.asking, _NAMED_ASKING)
    return names and f"🙋 **Asking to join:** {names}"


def _forms(tournament: Tournament, link: RoomLink) -> Iterator[Card]:
    """Each is shorter than the last: links are given up first, and then lines."""
    yield _card(tournament, link)
    yield _card(tournament, lambda room: None if room.is_done else link(room))
    for most in range(MOST_ENTRANTS, -1, -2):
        yield _card(tournament, lambda _: None, most)


def _card(tournament: Tournament, link: RoomLink, most: int | None = None) -> Card:
    if tournament.phase == "finished":
        if not tournament.rounds:
            return Card.of("🏆 **The tournament was called off.**")
        return standings_card(tournament, most)
    rounds, turn = counted(tournament.planned_rounds, "round"), duration(tournament.turn_seconds)
    footer = f"{tournament.format} · {rounds} · {turn} for each speech"
    drawn = f"Round {tournament.next_round} is drawn, and starts when a manager says so."
    if not tournament.rounds:
        invitation = "Press Join to debate one against one, with a new opponent in each round."
        entrants = counted(len(tournament.active), "entrant")
        return Card.of(
            "🏆 **Tournament**",
            drawn if tournament.draw else invitation,
            f"**{entrants}**\n{_names(tournament.active, most)}".strip(),
            asking_line(tournament),
            footer=footer,
        )
    current = tournament.rounds[-1]
    rooms = sorted(current.rooms, key=lambda room: room.is_done)
    done = f"**Rooms done: {sum(room.is_done for room in rooms)} of {len(rooms)}**"
    leaders = [] if tournament.phase == "debating" else standings(tournament)[:_LEADERS]
    topic = literal(one_line(current.topic, 200))
    return Card.of(
        f"🏆 **Tournament, round {len(tournament.rounds)}:** {topic}",
        f"{done}\n{_first([_room(tournament, room, link) for room in rooms], most)}",
        "\n".join(["**In the lead**", *map(_standing, leaders)]) if leaders else "",
        drawn if tournament.draw else "",
        asking_line(tournament),
        footer=footer,
    )


def _room(tournament: Tournament, room: Room, link: RoomLink) -> str:
    if room.is_done:
        sign, state = "✅", outcome(tournament, room)
    elif room.trouble:
        sign, state = "⚠️", one_line(room.trouble, 120)
    elif room.waiting_for:
        sign, state = "⏳", f"waiting for {', '.join(map(tournament.name, room.waiting_for))}"
    else:
        sign, state = "▶️", "under way"
    pair = " v ".join(map(tournament.name, room.pair))
    return f"{sign} {linked(pair, link(room))} · {literal(state)}"


def _standing(row: Standing) -> str:
    points = "no points" if row.average_points is None else f"{float(row.average_points):.2f}"
    gone = "" if row.entrant.status == "active" else " (withdrawn)"
    figures = f"{row.wins}–{row.debates - row.wins} · {points} · {row.opponents_wins}"
    return f"**{row.rank}.** {literal(row.entrant.name)}{gone} · {figures}"


def _names(entrants: Sequence[Entrant], most: int | None) -> str:
    return _first([literal(each.name) for each in entrants], most, ", ")


def _first(items: Sequence[str], most: int | None, between: str = "\n") -> str:
    shown = items[:most]
    rest = [f"and {len(items) - len(shown)} more"] if len(shown) < len(items) else []
    return between.join([*shown, *rest])
