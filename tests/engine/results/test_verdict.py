import json
from datetime import UTC, datetime

import pytest

from hearhear.engine.results.scores import running_score
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.log import Abstention, Ballot, Forfeit, Note, Poll, Score, Speech, Tally
from tests.engine.judging.debates import appended, spoken

POINTS = {"pro": {"pro": 60, "con": 50}, "con": {"pro": 20, "con": 70}, "tie": {"pro": 5, "con": 5}}


def cast(plan, log, *winners, ruling=0):
    """None abstains."""
    steps = [step for step in plan.steps if step.returns == "ballot"]
    for step, winner in zip(steps, winners, strict=False):
        common = {"step": step.id, "seat": step.seat, "ruling": ruling, "attempt": ruling}
        entry = (
            Ballot(**common, winner=winner, points=POINTS[winner], justification=f"For {winner}.")
            if winner
            else Abstention(**common, reason="Out of credit.")
        )
        log = appended(log, entry)
    return log


async def panel(size):
    models = {f"scripted:judge-{n}": None for n in range(size)}
    return await spoken(others=models, judge_models=tuple(models))


@pytest.mark.parametrize(
    ("winners", "winner", "dissenting"),
    [
        (("con", "pro", "pro"), "pro", 1),
        (("pro", "tie"), "pro", 1),
        (("pro", "tie", "tie"), "tie", 1),
        (("con", None, "con"), "con", 0),
        ((None, None, "pro"), "pro", 0),
    ],
)
async def test_a_panel_goes_by_majority_not_by_points(winners, winner, dissenting):
    plan, log = await panel(len(winners))
    result = verdict(plan, cast(plan, log, *winners))
    assert (result.winner, result.justification) == (winner, f"For {winner}.")
    assert len(result.dissent) == dissenting
    assert len(result.abstentions) == winners.count(None)
    assert winner == "tie" or result.ranks[winner] == 1


async def test_a_unanimous_panel_is_not_split_though_its_readings_were():
    plan, log = await panel(2)
    log = tuple(entry.model_copy(update={"split": True}) for entry in cast(plan, log, "pro", "pro"))
    assert not verdict(plan, log).split


async def test_a_deadlocked_panel_is_a_tie_with_both_views():
    plan, log = await panel(2)
    result = verdict(plan, cast(plan, log, "pro", "con"))
    assert (result.winner, result.split) == ("tie", True)
    assert result.justification == "Tie. Split decision.\n\nJudge 1: For pro.\n\nJudge 2: For con."
    assert result.ranks == {"pro": 1, "con": 1}


async def test_a_ruling_counts_once_every_judge_has_spoken_and_the_old_one_is_kept():
    plan, log = await panel(2)
    assert verdict(plan, cast(plan, log, "pro")) is None
    log = appended(cast(plan, log, "pro", "pro"), Note(member="1", name="Al", text="A fact."))
    assert verdict(plan, cast(plan, log, "con", ruling=1)).winner == "pro"
    published = json.loads(
        json.dumps(verdict(plan, cast(plan, log, "con", "con", ruling=1)).to_json())
    )
    assert (published["winner"], published["margin"]) == ("con", 100)
    assert [ballot["winner"] for ballot in published["earlier"]] == ["pro", "pro"]


@pytest.mark.parametrize(
    ("before", "after", "winner", "decided_by"),
    [
        ({"pro": 9, "con": 1}, {"pro": 7, "con": 3}, "con", "swing"),
        ({"pro": 1, "con": 2}, {"pro": 2, "con": 4}, "tie", "swing"),
        ({}, {"con": 1}, "con", "swing"),
        ({"con": 5}, {"pro": 0, "con": 0}, "pro", "ballot"),
        ({}, {}, "pro", "ballot"),
    ],
)
async def test_the_swing_decides_an_oxford_debate_and_the_ballot_if_nobody_votes(
    before, after, winner, decided_by
):
    plan, log = await spoken(format="oxford", poll_seconds=60)
    poll = Poll(phase="after", closes=datetime.now(UTC))
    log = cast(plan, appended(log, Tally(phase="before", votes=before), poll), "pro")
    assert verdict(plan, log) is None
    result = verdict(plan, appended(log, Tally(phase="after", votes=after)))
    assert (result.winner, result.decided_by, result.judges_winner) == (winner, decided_by, "pro")
    if decided_by == "swing" and winner != "tie":
        assert result.strength == ("narrow" if sum(after.values()) == 1 else "clear")


def scored(plan, log, mark):
    """Scores in reverse, as slow judges might give them, and then the summings-up."""
    seats = {step.id: step.seat for step in plan.steps}
    for step in reversed([step for step in plan.steps if step.returns == "score"]):
        scores = {seats[id]: mark(step, seats[id]) for id in step.about}
        log = appended(log, Score(step=step.id, seat=step.seat, round=step.round, scores=scores))
    assert verdict(plan, log) is None
    answered = {entry.step for entry in log}
    for step in (step for step in plan.steps if step.id not in answered):
        fields = {"seat": step.seat, "speaker": "J", "side": None, "stage": step.stage}
        log = appended(log, Speech(step=step.id, text="In sum.", **fields))
    return log


@pytest.mark.parametrize(
    ("mean", "value", "winner"), [("arithmetic", 50, "tie"), ("geometric", 40, "con")]
)
async def test_marks_of_80_and_20_are_averaged_as_asked(mean, value, winner):
    plan, log = await spoken(format="judged", rounds=1, mean=mean)
    log = scored(plan, log, lambda step, seat: 80 if seat == "pro" else 20)
    assert running_score(plan, log).series == {"for": (80, value)}
    result = verdict(plan, log)
    assert (result.winner, result.points) == (winner, {"pro": value, "con": 100 - value})
    assert result.justification.endswith("In sum.")


async def test_a_mark_of_zero_makes_a_geometric_mean_of_zero():
    plan, log = await spoken(format="judged", rounds=1, mean="geometric")
    assert running_score(plan, scored(plan, log, lambda *_: 0)).latest == {"for": 0}


async def test_a_summit_is_ranked_by_mean_score_and_equals_share_a_rank():
    plan, log = await spoken(format="summit", seats=("France", "Japan", "Kenya"), rounds=2)
    result = verdict(plan, scored(plan, log, lambda step, seat: 90 if seat == "kenya" else 60))
    assert (result.winner, result.margin) == ("kenya", 30)
    assert result.ranks == {"kenya": 1, "france": 2, "japan": 2}


async def test_a_forfeit_before_any_speech_decides_the_debate():
    plan, log = await spoken(format="quick", names={"pro": "Zelda"})
    forfeit = Forfeit(step=log[1].step, seat="pro", cause="disqualified", reason="False figures.")
    result = verdict(plan, appended(log[:1], forfeit))
    assert (result.winner, result.justification) == ("con", "Disqualified: Zelda.")


async def test_a_debate_without_a_judge_has_no_verdict():
    assert verdict(*await spoken(judge=False)) is None


async def test_a_forfeit_decides_where_nobody_votes_and_nobody_judges():
    plan, log = await spoken(format="oxford", judge=False, poll_seconds=60)
    first = next(entry for entry in log if isinstance(entry, Speech))
    opening = next(step for step in plan.steps if step.seat == "con")
    left = Forfeit(step=opening.id, seat="con", cause="timeout", reason="No speech came.")
    log = appended(log[:1], *empty_vote("before"), first, left, *empty_vote("after"))

    ruled = verdict(plan, log)
    assert (ruled.winner, ruled.decided_by) == ("pro", "forfeit")


def empty_vote(phase):
    return (
        Poll(step=f"poll-{phase}", phase=phase, closes=datetime.now(UTC)),
        Tally(step=f"tally-{phase}", phase=phase, votes={}),
    )
