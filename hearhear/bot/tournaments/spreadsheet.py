"""The standings as a CSV file: one row for each entrant, with every round's result."""

from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import Room, Round, Tournament
from hearhear.render.messages import File
from hearhear.render.spreadsheet import csv_file

_TOTALS = ("Rank", "Name", "Status", "Wins", "Debates", "Average points", "Opponents' wins")
_EACH_ROUND = ("opponent", "side", "result", "result before overruling", "points")


def standings_file(tournament: Tournament) -> File:
    rounds = range(1, len(tournament.rounds) + 1)
    rows: list[list[object]] = [
        [*_TOTALS, *(f"Round {number} {column}" for number in rounds for column in _EACH_ROUND)]
    ]
    for row in standings(tournament):
        entrant, average = row.entrant, row.average_points
        points = None if average is None else round(float(average), 2)
        totals = (row.wins, row.debates, points, row.opponents_wins)
        cells = (c for each in tournament.rounds for c in _cells(tournament, each, entrant.number))
        rows.append([row.rank, entrant.name, entrant.status, *totals, *cells])
    return csv_file("standings.csv", rows)


def _cells(tournament: Tournament, round: Round, entrant: int) -> tuple[object, ...]:
    room = next((each for each in round.rooms if entrant in each.pair), None)
    if room is None:
        return (None,) * len(_EACH_ROUND)
    results: tuple[str, str | None] = (_first_result(room, entrant), None)
    if room.is_overruled:
        results = ("won" if room.winner == entrant else "lost", results[0])
    points = room.result.points.get(entrant) if room.result else None
    return (
        tournament.name(room.opponent(entrant)),
        "for" if room.pair[0] == entrant else "against",
        *results,
        None if points is None else float(points),
    )


def _first_result(room: Room, entrant: int) -> str:
    if room.result is None:
        return "unfinished"
    if room.result.winner == entrant:
        return "won by forfeit" if room.result.forfeit else "won"
    return "lost by forfeit" if room.result.forfeit else "lost"
