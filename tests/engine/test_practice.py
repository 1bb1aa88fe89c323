"""Levels, questioning, open seats and word counts, in the engine."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import awaited, human_speech
from hearhear.engine.state.log import Forfeit, Resumption, SeatChoice
from hearhear.engine.state.open_seats import seated
from hearhear.engine.state.options import Human
from hearhear.engine.state.word_count import count_words
from tests.engine.harness import Harness, seat_of, well_behaved

ANN = Human(member="1", name="Ann")


async def played(**options):
    harness = await Harness.open(well_behaved, **options)
    while await harness.run():
        text = f"Ann's turn {len(harness.log)}."
        await harness.add(human_speech(harness.plan, harness.log, "1", "Ann", text))
    assert harness.status == "completed"
    return harness


async def test_the_level_reaches_opponents_and_neither_the_partner_nor_the_judge():
    harness = await played(format="pf", humans={"Pro 2": ANN}, difficulty="novice")
    told = {seat_of(r) for r in harness.model.requests if "Level: novice" in r.turns[-1].text}
    assert told == {"Con 1", "Con 2"}
    judging = [prompt for prompt in harness.model.prompts if "debate judge" in prompt]
    assert len(judging) == 2 and not any("novice" in prompt for prompt in judging)


async def test_with_no_person_every_debater_has_the_level():
    harness = await Harness.held(rounds=1, difficulty="champion")
    assert len(harness.prompts("Level: champion")) == len(harness.speeches) == 4


async def test_a_person_is_questioned_a_question_at_a_time():
    harness = await played(format="ld", humans={"pro": ANN})
    asked = [("con", "cross-examination"), ("pro", "cross-examination answers")]
    assert harness.turns[1:8] == [*asked * 3, ("con", "negative constructive")]
    follow_up = harness.prompts("one short, closed question")[1]
    assert harness.speeches[2].text in follow_up and "make your own case" not in follow_up


async def test_nobody_answers_the_questions_of_one_who_has_left():
    harness = await Harness.open(well_behaved, format="pf", humans={"pro-1": ANN})
    await harness.run()
    (step,) = due(harness.plan, harness.log)
    await harness.add(Forfeit(step=step.id, seat="pro-1", cause="timeout", reason="Gone."))
    await harness.run()
    assert harness.status == "completed" and ("con-1", "crossfire answers") not in harness.turns


async def test_seats_that_nobody_takes_cost_no_speech():
    harness = await Harness.open(format="pf", open_seats=True, turn_seconds=0)
    await harness.run()
    assert (harness.status, harness.model.requests) == ("stopped", [])


async def test_a_resumed_debate_offers_its_seats_for_as_long_again():
    harness = await Harness.open(format="pf", open_seats=True)
    closes = await harness.run()
    await harness.add(Resumption(at=datetime.now(UTC) + timedelta(hours=5)))
    assert await harness.run() > closes + timedelta(hours=4)


async def test_it_begins_by_itself_once_every_seat_is_taken():
    harness = await Harness.open(format="ld", open_seats=True)
    await harness.run()
    for member, seat in (("1", "con"), ("1", "pro"), ("2", "con")):
        assert harness.status == "waiting" and not harness.entries("lineup")
        await harness.add(SeatChoice(member=member, name=f"M{member}", seat=seat))
        await asyncio.wait_for(harness.run(), 60)
    plan = seated(harness.plan, harness.log)
    assert plan.seat(awaited(plan, harness.log).seat).human.member == "1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's a well-known fact — 3.5% agree… 👍", 6),
        ("- one\n- two—three", 3),
        ("我们应该禁止汽车进城。", 6),
        ("スマートフォンを禁止すべきです。", 6),
        ("用Python写，很快。", 4),
        ("자동차를 금지해야 합니다", 3),
    ],
)
def test_words_are_counted_in_any_script(text, words):
    assert count_words(text) == words
