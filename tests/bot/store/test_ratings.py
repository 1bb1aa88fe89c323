import json

from hearhear.bot.store.ratings import leaderboard, outcome
from hearhear.engine.state.options import Human
from hearhear.render.leaderboard import leaderboard_card
from testkit.standins.scripted import ScriptedModel
from tests.engine.judging.debates import favouring, form
from tests.render.test_ballot_text import judged

MODELS = {"scripted:big": None, "scripted:small": None}
RIVALS = {"others": MODELS, "seat_models": {"pro": "scripted:big", "con": "scripted:small"}}


async def stored(judge, **options):
    return json.loads(json.dumps(outcome(await judged(judge, **options))))


async def test_the_winner_rises_and_uncertainty_falls_with_each_debate():
    won = await stored(favouring("Buses"), names={"pro": "Zelda"}, **RIVALS)
    once, often = leaderboard([(won, {})]), leaderboard([(won, {})] * 10)
    big, small = often.models
    assert (big.name, big.wins, big.debates, small.wins) == ("scripted:big", 10, 10, 0)
    assert big.rating > once.models[0].rating > 25 > small.rating
    assert big.uncertainty < once.models[0].uncertainty
    assert often.personas[0].name == "Zelda"


async def test_a_tie_is_no_win():
    board = leaderboard([(await stored(lambda request: form(request, "A"), **RIVALS), {})])
    assert [(each.rating, each.wins) for each in board.models] == [(25, 0), (25, 0)]


async def test_a_model_that_debates_itself_is_not_rated():
    board = leaderboard([(await stored(favouring("Buses")), {})])
    assert (len(board.models), len(board.personas)) == (0, 2)


async def test_a_member_is_rated_by_id_under_their_latest_name():
    rows = [
        (await stored(favouring("Shops"), humans={"con": Human(member="7", name=name)}), {})
        for name in ("Maya", "*Maya*")
    ]
    board = leaderboard(rows)
    assert [(each.name, each.wins) for each in board.members] == [("*Maya*", 2)]
    assert [(each.name, each.debates) for each in board.models] == [("scripted:model", 2)]
    assert "1. \\*Maya\\*: " in leaderboard_card(board).text


async def test_agreement_counts_only_votes_that_had_a_winner():
    won = await stored(favouring("Buses"))
    votes = [{"pro": 2, "con": 1}, {"con": 1}, {"pro": 3}, {"pro": 1, "con": 1}, {"pro": 0}, {}]
    text = leaderboard_card(leaderboard([(won, each) for each in votes])).text
    assert "agreed with the members' vote in 2 of 3 debates (67%)" in text


async def test_a_demonstration_ballot_counts_in_no_rating():
    assert await stored(ScriptedModel(demonstration=True), **RIVALS) is None
    assert "No rated debates yet." in leaderboard_card(leaderboard([])).title
