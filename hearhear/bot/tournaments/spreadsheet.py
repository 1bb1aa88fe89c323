"""The standings as a CSV file: one row for each entrant, with every round's result."""

from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import Room, Round, Tournament
from hearhear.i18n import N_, _, pgettext
from hearhear.render.messages import File
from hearhear.render.spreadsheet import csv_file

_TOTALS = (
    N_("Rank"),
    N_("Name"),
    N_("Status"),
    N_("Wins"),
    N_("Debates"),
    N_("Average points"),
    N_("Opponents' wins"),
)
_EACH_ROUND = (
    N_("Round {round} opponent"),
    N_("Round {round} side"),
    N_("Round {round} result"),
    N_("Round {round} result before overruling"),
    N_("Round {round} points"),
)


def standings_file(tournament: Tournament) -> File:
    rounds = range(1, len(tournament.rounds) + 1)
    rows: list[list[object]] = [
        [*map(_, _TOTALS), *(_(column, round=n) for n in rounds for column in _EACH_ROUND)]
    ]
    statuses = {
        "active": pgettext("entrant", "active"),
        "asking": pgettext("entrant", "asking"),
        "withdrawn": pgettext("entrant", "withdrawn"),
    }
    for row in standings(tournament):
        entrant, average = row.entrant, row.average_points
        points = None if average is None else round(float(average), 2)
        totals = (row.wins, row.debates, points, row.opponents_wins)
        cells = (c for each in tournament.rounds for c in _cells(tournament, each, entrant.number))
        rows.append(
            [row.rank, tournament.name(entrant.number), statuses[entrant.status], *totals, *cells]
        )
    return csv_file("standings.csv", rows)


def _cells(tournament: Tournament, round: Round, entrant: int) -> tuple[object, ...]:
    room = next((each for each in round.rooms if entrant in each.pair), None)
    if room is None:
        return (None,) * len(_EACH_ROUND)
    results: tuple[str, str | None] = (_first_result(room, entrant), None)
    if room.is_overruled:
        results = (
            pgettext("entrant", "won") if room.winner == entrant else pgettext("entrant", "lost"),
            results[0],
        )
    points = room.result.points.get(entrant) if room.result else None
    return (
        tournament.name(room.opponent(entrant)),
        pgettext("entrant", "for") if room.pair[0] == entrant else pgettext("entrant", "against"),
        *results,
        None if points is None else float(points),
    )


def _first_result(room: Room, entrant: int) -> str:
    if room.result is None:
        return pgettext("entrant", "unfinished")
    if room.result.winner == entrant:
        return (
            pgettext("entrant", "won by forfeit")
            if room.result.forfeit
            else pgettext("entrant", "won")
        )
    return (
        pgettext("entrant", "lost by forfeit")
        if room.result.forfeit
        else pgettext("entrant", "lost")
    )
