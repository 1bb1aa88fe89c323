"""The invariants of a draw, over whole tournaments with seeded results, arrivals and departures."""

import random
from collections import Counter
from fractions import Fraction

import networkx
import pytest

from hearhear.bot.tournaments import pairing, rounds
from hearhear.bot.tournaments.standings import standings
from hearhear.bot.tournaments.state import MODEL, Entrant, Result, Room, Round, Tournament


def tournament_of(size, id="seed"):
    entrants = (Entrant(number=n, member=f"m{n}", name=f"S{n}") for n in range(1, size + 1))
    details = {"format": "standard", "planned_rounds": 10, "turn_seconds": 60}
    return Tournament(id=id, scope="slack:T:C", entrants=tuple(entrants), **details)


def draws(size, count, seed=0):
    """The tournament as each of its rounds is drawn."""
    rng, tournament = random.Random(f"{size}:{seed}"), tournament_of(size, str(seed))
    for number in range(1, count + 1):
        tournament = rounds.drawn(tournament, number, "A topic")
        yield tournament
        tournament = rounds.started(tournament, number, tournament.draws)
        played = [decided(room, rng) for room in tournament.rooms_in(number)]
        tournament = tournament.with_rooms(number, played)
        if rng.random() < 0.3 and len(tournament.active) > 2:
            leaving = rng.choice(tournament.active)
            tournament = tournament.with_entrant(leaving.but(status="withdrawn"))
        if rng.random() < 0.3 and len(tournament.active) < 64:
            late = Entrant(number=len(tournament.entrants) + 1, member="late", name="Late")
            tournament = tournament.with_entrant(late)


def decided(room, rng):
    points = {number: Fraction(rng.randint(40, 70)) for number in room.pair}
    overruled = rng.choice(room.pair) if rng.random() < 0.1 else None
    return room.but(
        result=Result(winner=rng.choice(room.pair), points=points), overruled_to=overruled
    )


def check(tournament):
    pairs = [room.pair for room in tournament.draw.rooms]
    earlier = [room for each in tournament.rounds for room in each.rooms]
    active = [each.number for each in tournament.entrants if each.status == "active"]
    everyone = sorted(active + [MODEL] * (len(active) % 2))
    assert sorted(number for pair in pairs for number in pair) == everyone

    met = {frozenset(room.pair) for room in earlier}
    byes = Counter(sum(room.pair) for room in earlier if MODEL in room.pair)
    fewest = min(byes[number] for number in active)
    assert all(byes[sum(pair)] == fewest for pair in pairs if MODEL in pair)

    if any(frozenset(pair) in met for pair in pairs if MODEL not in pair):
        new = networkx.complete_graph(active)
        new.remove_edges_from(map(tuple, met))
        new.add_edges_from((MODEL, n) for n in active if MODEL in everyone and byes[n] == fewest)
        assert len(networkx.max_weight_matching(new)) < len(pairs), "A rematch could be avoided"

    lead = Counter(room.pair[0] for room in earlier)
    lead.subtract(room.pair[1] for room in earlier)
    lead[MODEL] = 0
    assert all(lead[first] <= lead[second] for first, second in pairs)

    latest = [r.result.winner if r.overruled_to is None else r.overruled_to for r in earlier]
    wins = {row.entrant.number: row.wins for row in standings(tournament) if row.wins}
    assert wins == Counter(winner for winner in latest if winner != MODEL)


@pytest.mark.parametrize(
    ("sizes", "rounds_of_a_large_class"),
    [([*range(2, 17), 31, 64], 4), pytest.param(range(17, 64), 2, marks=pytest.mark.slow)],
    ids=["some", "the rest"],
)
def test_every_draw_keeps_the_invariants(sizes, rounds_of_a_large_class):
    for size in sizes:
        for tournament in draws(size, 10 if size < 13 else rounds_of_a_large_class):
            check(tournament)


def every_draw(field):
    if not field:
        yield []
    for other in field[1:]:
        rest = [each for each in field[1:] if each is not other]
        yield from ([(field[0], other), *pairs] for pairs in every_draw(rest))


def total_cost(pairs):
    """Kind by kind, so that the weights that networkx is given are tested too."""
    costs = (pairing.cost(*sorted(pair, key=lambda each: each.place)) for pair in pairs)
    return tuple(map(sum, zip(*costs, strict=True)))


@pytest.mark.parametrize("size", range(2, 9))
def test_a_small_draw_costs_no_more_than_the_best_of_all(size):
    for tournament in draws(size, 6, seed=1):
        field = pairing.contenders(tournament)
        field += [pairing.Contender(MODEL, len(field))] * (len(field) % 2)
        by_number = {each.number: each for each in field}
        drawn = [map(by_number.get, room.pair) for room in tournament.draw.rooms]
        assert total_cost(drawn) == min(map(total_cost, every_draw(field)))


@pytest.mark.parametrize("size", [2, 7, 12, 31])
def test_the_same_results_give_the_same_draw_in_any_order(size):
    for tournament in draws(size, 4):
        field = pairing.contenders(tournament)
        random.Random(size).shuffle(field)
        assert pairing.draw(field) == [room.pair for room in tournament.draw.rooms]


def test_the_first_round_is_drawn_by_lot():
    assert len({next(draws(12, 1, seed)).draw for seed in range(5)}) == 5


def played(size, *results):
    """Each round is a list of (winner, loser, the winner's points, the loser's)."""

    def room(winner, loser, *points):
        given = dict(zip((winner, loser), map(Fraction, points), strict=False))
        return Room(pair=(winner, loser), result=Result(winner=winner, points=given))

    held = (Round(topic="A topic", rooms=tuple(room(*r) for r in each)) for each in results)
    return tournament_of(size).but(rounds=tuple(held))


def test_winners_meet_winners_and_the_last_meets_the_model():
    first = [(1, 2, 60, 50), (3, 4, 60, 51), (5, 6, 60, 40), (7, MODEL, 60, 50)]
    pairs = [set(pair) for pair in pairing.draw(pairing.contenders(played(7, first)))]
    assert pairs[2:] == [{2, 4}, {6, MODEL}] and pairs[0] | pairs[1] == {1, 3, 5, 7}


def ranks(tournament):
    return [(row.rank, row.entrant.number) for row in standings(tournament)]


def test_standings_go_by_wins_then_average_points_then_the_opponents_wins():
    first = [(1, 2, 50, 60), (3, 4, 60, 70), (5, 6, 60, 70)]
    second = [(1, 3, 50, 60), (2, 6, 60, 70), (4, 5, 52, 60)]
    assert ranks(played(6, first, second)) == [(1, 1), (2, 4), (3, 3), (4, 2), (5, 5), (6, 6)]


def test_a_forfeit_does_not_lower_an_average_and_equals_share_a_rank():
    first, second = [(1, 2, "601/10", 50), (3, 4)], [(1, 4, "603/10", 40), (3, 2, "602/10", 50)]
    assert ranks(played(4, first, second)) == [(1, 1), (1, 3), (3, 2), (4, 4)]
