"""Speaker points, and how sides that are level are parted."""

from collections import Counter
from datetime import UTC, datetime

import pytest

from hearhear.engine.debate import DebateState
from hearhear.engine.errors import InputError, UnreadableReply
from hearhear.engine.judging.ruling import rule
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.options import ExtraSeat
from hearhear.render import ballot_text
from testkit.standins.scripted import ScriptedModel, scripted_caller
from tests.engine.harness import asks_for
from tests.engine.judging.debates import appended, favouring, form, label_of, ruled, spoken


def seat_biased(request):
    return form(request, "A")


def shown(plan, log, *ballots):
    log = appended(log, *ballots)
    debate = DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=log)
    return ballot_text.full(debate, lambda _: None)


@pytest.mark.parametrize(
    ("format", "loser", "winner"), [("ld", 25, 28), ("pf", 50, 56), ("wsdc", 260, 272)]
)
async def test_a_teams_total_is_its_speakers_points(format, loser, winner):
    plan, log = await spoken(format=format)
    ballot = await ruled(plan, log, favouring("side-con"))
    assert ballot.points == {"pro": loser, "con": winner} and not ballot.tie_breaks
    assert sum([*ballot.speakers.values(), *ballot.replies.values()]) == loser + winner
    assert set(ballot.replies) == ({"pro-1", "con-1"} if format == "wsdc" else set())
    assert f"Speaker points: {plan.seats[0].persona.name} " in shown(plan, log, ballot)


async def test_the_mean_of_the_readings_is_a_mark_that_the_format_allows():
    def judge(request):
        ballot = favouring("side-con")(request)
        return ballot | {"speakers": {who: 70.2 + (who[0] == "A") for who in ballot["speakers"]}}

    ballot = await ruled(*await spoken(format="wsdc"), judge)
    assert set(ballot.speakers.values()) == {70.5}


async def test_points_off_the_scale_are_never_a_result():
    with pytest.raises(UnreadableReply):
        await ruled(*await spoken(format="ld"), lambda request: form(request, "A", high=11))


async def test_a_larger_team_does_not_win_by_its_numbers():
    extra = (ExtraSeat(role="debater", name="Xi", side="pro"),)
    plan, log = await spoken(format="ld", extra_seats=extra)
    assert (await ruled(plan, log, favouring("side-con"))).points == {"pro": 50, "con": 56}


@pytest.mark.parametrize("options", [{"format": "ld"}, {"no_ties": True}])
async def test_level_points_go_to_the_judges_choice_in_both_orders(options):
    plan, log = await spoken(names={"con": "Zelda"}, **options)
    model = ScriptedModel(
        lambda r: favouring("side-con")(r) if asks_for(r, "better_side") else seat_biased(r)
    )
    ballot = await ruled(plan, log, model)
    asked = [request for request in model.requests if asks_for(request, "better_side")]
    assert sorted(label_of(request, "side-con") for request in asked) == ["A", "B"]
    assert not any("Zelda" in prompt for prompt in model.prompts) and ballot.usage.calls == 4
    result = verdict(plan, appended(log, ballot))
    assert (result.winner, result.strength, result.ranks["pro"]) == ("con", "narrow", 2)
    assert "in both orders, the judge chose" in shown(plan, log, ballot)


async def test_a_split_choice_goes_to_a_fair_coin_that_the_debates_id_fixes():
    (plan, log), caller = await spoken(no_ties=True, rounds=1), scripted_caller(seat_biased)
    ballots = [await rule(plan, log, "judge", 0, caller, f"id{n}") for n in range(40)]
    assert 12 <= Counter(ballot.winner for ballot in ballots)["pro"] <= 28
    for n in range(5):
        assert (await rule(plan, log, "judge", 1, caller, f"id{n}")).winner == ballots[n].winner
    assert "coin toss" in shown(plan, log, ballots[0]) and "carried" not in ballots[0].justification


async def test_four_teams_never_share_a_rank():
    plan, log = await spoken(format="bp")
    result = verdict(plan, appended(log, await ruled(plan, log, favouring("side-cg,"))))
    assert result.winner == "cg" and list(result.ranks.values()) == [1, 2, 3, 4]
    assert [len(each.sides) for each in result.tie_breaks] == [3, 2]


@pytest.mark.parametrize(("high", "by"), [(9, "points"), (8, "coin")])
async def test_a_divided_panel_goes_by_its_points_and_then_by_the_coin(high, by):
    models = {"scripted:one": None, "scripted:two": None}
    plan, log = await spoken(others=models, judge_models=tuple(models), no_ties=True)
    first = await ruled(plan, log, favouring("side-pro"))
    second = await ruled(plan, log, favouring("side-con", high=high), index=1)
    result = verdict(plan, appended(log, first, second))
    assert result.winner == ("con" if by == "points" else first.toss[0])
    assert [each.by for each in result.tie_breaks] == [by] and len(result.dissent) == 1


async def test_a_format_with_no_ballot_cannot_promise_a_winner():
    with pytest.raises(InputError, match="needs a winner"):
        await spoken(format="judged", no_ties=True)
