"""What a manager is shown privately: the draw, and the buttons that run the tournament."""

from collections.abc import Iterator

from hearhear.bot.tournaments.cards import asking_line, button, versus
from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import MODEL, Round, Tournament
from hearhear.i18n import _, ngettext, pgettext
from hearhear.render.cards import Card
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button

_ADMIT_BUTTONS = 5


def controls_card(tournament: Tournament, news: str = "") -> Card:
    """`news` is Markdown that says what has just been done."""
    if tournament.draw is None:
        state = _state(tournament)
        return Card.of(news or state, state if news else "", asking_line(tournament))
    topic = literal(one_line(tournament.draw.topic, 200))
    heading = _("**The draw for round {round}:** {topic}", round=tournament.next_round, topic=topic)
    return Card.of(
        news or heading,
        heading if news else "",
        "\n".join(_pairs(tournament, tournament.draw)),
        asking_line(tournament),
        footer=_("The first of each pair speaks for the topic."),
    )


def controls(tournament: Tournament) -> Iterator[Button]:
    phase, number = tournament.phase, tournament.next_round
    if phase in ("entry", "between rounds"):
        # Translators: to draw a round is to make its pairs.
        label = pgettext("button", "Draw round {round}", round=number)
        yield button(tournament, label, "draw", round=number)
    elif phase == "drawn":
        label = pgettext("button", "Start round {round}", round=number)
        yield button(tournament, label, "start_round", round=number, draw=tournament.draws)
        yield button(tournament, pgettext("button", "Swap"), "swap")
        yield button(tournament, pgettext("button", "Change the topic"), "draw", round=number)
    elif phase == "debating":
        yield button(tournament, pgettext("button", "Extend the clock"), "extend")
    if tournament.rounds:
        yield button(tournament, pgettext("button", "Overrule"), "overrule")
    if tournament.has_rounds_to_start:
        for each in tournament.asking[:_ADMIT_BUTTONS]:
            label = pgettext("button", "Admit {name}", name=each.name)
            yield button(tournament, label, "admit", entrant=each.number)
    if phase != "finished":
        if tournament.active or tournament.asking:
            yield button(tournament, pgettext("button", "Withdraw"), "withdraw")
        yield button(tournament, pgettext("button", "End"), "end_tournament")


def _state(tournament: Tournament) -> str:
    number = len(tournament.rounds)
    if tournament.phase == "entry":
        return _(
            "Entrants so far: {count}. Draw round 1 when all have joined.",
            count=len(tournament.active),
        )
    if tournament.phase == "debating":
        return ngettext(
            "Round {round} has {count} room still to finish.",
            "Round {round} has {count} rooms still to finish.",
            sum(not room.is_done for room in tournament.rooms_in(number)),
            round=number,
        )
    if tournament.phase == "finished":
        return _("The tournament is over.")
    return _("Round {round} of {total} is done.", round=number, total=tournament.planned_rounds)


def _pairs(tournament: Tournament, draw: Round) -> Iterator[str]:
    wins = {row.entrant.number: row.wins for row in standings(tournament)}

    def described(number: int) -> str:
        name = literal(tournament.name(number))
        if not tournament.rounds or number == MODEL:
            return name
        return ngettext("{name} ({count} win)", "{name} ({count} wins)", wins[number], name=name)

    for room in draw.rooms:
        first, second = room.pair
        again = any(second in earlier.pair for earlier in tournament.rooms_of(first))
        warning = " · ⚠️ " + _("a rematch") if again else ""
        yield versus(described(first), described(second)) + warning
