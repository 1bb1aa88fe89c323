"""What a manager is shown privately: the draw, and the buttons that run the tournament."""

from collections.abc import Iterator

from hearhear.bot.tournaments.cards import asking_line, button
from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import MODEL, Round, Tournament
from hearhear.render.cards import Card
from hearhear.render.markdown import counted, literal, one_line
from hearhear.render.messages import Button

_ADMIT_BUTTONS = 5


def controls_card(tournament: Tournament, news: str = "") -> Card:
    """`news` is Markdown that says what has just been done."""
    if tournament.draw is None:
        state = _state(tournament)
        return Card.of(news or state, state if news else "", asking_line(tournament))
    topic = literal(one_line(tournament.draw.topic, 200))
    heading = f"**The draw for round {tournament.next_round}:** {topic}"
    return Card.of(
        news or heading,
        heading if news else "",
        "\n".join(_pairs(tournament, tournament.draw)),
        asking_line(tournament),
        footer="The first of each pair speaks for the topic.",
    )


def controls(tournament: Tournament) -> Iterator[Button]:
    phase, number = tournament.phase, tournament.next_round
    if phase in ("entry", "between rounds"):
        yield button(tournament, f"Draw round {number}", "draw", round=number)
    elif phase == "drawn":
        label = f"Start round {number}"
        yield button(tournament, label, "start_round", round=number, draw=tournament.draws)
        yield button(tournament, "Swap", "swap")
        yield button(tournament, "Change the topic", "draw", round=number)
    elif phase == "debating":
        yield button(tournament, "Extend the clock", "extend")
    if tournament.rounds:
        yield button(tournament, "Overrule", "overrule")
    if phase != "finished":
        for each in tournament.asking[:_ADMIT_BUTTONS]:
            yield button(tournament, f"Admit {each.name}", "admit", entrant=each.number)
        if tournament.active or tournament.asking:
            yield button(tournament, "Withdraw", "withdraw")
        yield button(tournament, "End", "end_tournament")


def _state(tournament: Tournament) -> str:
    number = len(tournament.rounds)
    if tournament.phase == "entry":
        return f"Entrants so far: {len(tournament.active)}. Draw round 1 when all have joined."
    if tournament.phase == "debating":
        rooms = counted(sum(not room.is_done for room in tournament.rooms_in(number)), "room")
        return f"Round {number} has {rooms} still to finish."
    if tournament.phase == "finished":
        return "The tournament is over."
    return f"Round {number} of {tournament.planned_rounds} is done."


def _pairs(tournament: Tournament, draw: Round) -> Iterator[str]:
    wins = {row.entrant.number: row.wins for row in standings(tournament)}

    def described(number: int) -> str:
        name = literal(tournament.name(number))
        shown = tournament.rounds and number != MODEL
        return f"{name} ({counted(wins[number], 'win')})" if shown else name

    for room in draw.rooms:
        first, second = room.pair
        again = any(second in earlier.pair for earlier in tournament.rooms_of(first))
        yield f"{described(first)} v {described(second)}" + (" · ⚠️ a rematch" if again else "")
