"""Ranks the entrants from the rooms' results, in exact arithmetic."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from hearhear.bot.tournaments.state import MODEL, Entrant, Tournament


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    wins: int
    debates: int
    average_points: Fraction | None
    """Over the debates in which they were given points, so that a forfeit costs or earns none."""
    opponents_wins: int
    rank: int = 0
    """Equals share a rank."""

    @property
    def merit(self) -> tuple[int, Fraction, int]:
        points = Fraction(-1) if self.average_points is None else self.average_points
        return (self.wins, points, self.opponents_wins)


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. A withdrawn entrant who has debated stays in, and the model is left out."""
    wins = Counter(room.winner for each in tournament.rounds for room in each.rooms)
    del wins[MODEL]
    rows = []
    for entrant in tournament.entrants:
        number = entrant.number
        rooms = [room for room in tournament.rooms_of(number) if room.is_done]
        given = (room.result.points for room in rooms if room.result)
        points = [each[number] for each in given if number in each]
        average = sum(points, Fraction()) / len(points) if points else None
        strength = sum(wins[room.opponent(number)] for room in rooms)
        if rooms or entrant.status == "active":
            rows.append(Standing(entrant, wins[number], len(rooms), average, strength))
    ranked: list[Standing] = []
    for place, row in enumerate(sorted(rows, key=lambda row: row.merit, reverse=True), 1):
        level = ranked and ranked[-1].merit == row.merit
        ranked.append(replace(row, rank=ranked[-1].rank if level else place))
    return ranked
