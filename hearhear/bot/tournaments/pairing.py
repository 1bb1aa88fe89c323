"""Draws a round: the pairs with the lowest total cost, found as a minimum-weight matching."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import MODEL, Pair, Tournament

_WIDEST_SIDE_SPLIT = 2
_SCALE = 10**6
"""More than any one kind of cost can sum to over a draw."""


@dataclass(frozen=True)
class Contender:
    """What a draw needs to know of an entrant."""

    number: int
    place: int
    """In the standings, from 0. Equals are parted by lot."""
    wins: int = 0
    side_balance: int = 0
    """Times they have affirmed, less times they have opposed."""
    opponents: tuple[int, ...] = ()


class Cost(NamedTuple):
    """What is wrong with a pair. Each kind outweighs any amount of all the later ones."""

    earlier_byes: int = 0
    rematches: int = 0
    bye_from_bottom: int = 0
    lopsided_sides: int = 0
    gap_in_wins: int = 0
    uneven_sides: int = 0
    gap_in_places: int = 0

    @property
    def weight(self) -> int:
        return sum(cost * _SCALE**power for power, cost in enumerate(reversed(self)))


def contenders(tournament: Tournament) -> list[Contender]:
    """The active entrants, best first."""
    rows = [row for row in standings(tournament) if row.entrant.status == "active"]
    rows.sort(key=lambda row: (row.rank, _lot(tournament, row.entrant.number)))
    found = []
    for place, row in enumerate(rows):
        number = row.entrant.number
        rooms = list(tournament.rooms_of(number))
        balance = sum(1 if room.pair[0] == number else -1 for room in rooms)
        opponents = tuple(room.opponent(number) for room in rooms)
        found.append(Contender(number, place, row.wins, balance, opponents))
    return found


def draw(field: Sequence[Contender]) -> list[Pair]:
    """The top room first. The bye is a debate with the model."""
    import networkx  # type: ignore[import-untyped]

    # networkx parts equal matchings by the order in which the edges were added.
    ranked = sorted(field, key=lambda each: each.place)
    if len(ranked) % 2:
        ranked.append(Contender(MODEL, len(ranked)))
    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, cost(a, b).weight) for a, b in combinations(ranked, 2))
    pairs = sorted(networkx.min_weight_matching(graph), key=lambda two: min(e.place for e in two))
    return [with_sides(*two) for two in pairs]


def cost(higher: Contender, lower: Contender) -> Cost:
    meetings, places = higher.opponents.count(lower.number), lower.place - higher.place
    if lower.number == MODEL:
        return Cost(earlier_byes=meetings, bye_from_bottom=places)
    less, more = sorted((higher.side_balance, lower.side_balance))
    splits = (abs(less + 1), abs(more - 1))
    return Cost(
        rematches=meetings,
        lopsided_sides=sum(max(0, split - _WIDEST_SIDE_SPLIT) for split in splits),
        gap_in_wins=(higher.wins - lower.wins) ** 2,
        uneven_sides=sum(split**2 for split in splits),
        gap_in_places=places**2,
    )


def with_sides(one: Contender, other: Contender) -> Pair:
    """Whoever has affirmed less, for the debates that they have had, affirms."""
    first, second = sorted((one, other), key=lambda each: each.place)
    # Between equals it alternates down the draw, so that neither side gets all the stronger ones.
    if (first.side_balance, first.place // 2 % 2) > (second.side_balance, 0):
        first, second = second, first
    return (first.number, second.number)


def _lot(tournament: Tournament, entrant: int) -> bytes:
    return hashlib.sha256(f"{tournament.id}:{tournament.next_round}:{entrant}".encode()).digest()
