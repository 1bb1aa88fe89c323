"""Human seats."""

from datetime import UTC, datetime, timedelta

import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.human_turns import awaited, human_speech
from hearhear.engine.state.log import Halt, Resumption
from hearhear.engine.state.order import next_speech
from tests.engine.harness import Harness, well_behaved

SAM = {"member": "sam", "name": "Samira"}
OPEN = {"member": None, "name": "Open seat"}


async def say(harness, member, text="Cars are how I get to work."):
    await harness.add(human_speech(harness.plan, harness.log, member, member.title(), text))
    return await harness.run()


def let_pass(harness, minutes):
    def earlier(entry):
        return entry.model_copy(update={"deadline": entry.deadline - timedelta(minutes=minutes)})

    harness.log = tuple(
        earlier(entry) if entry.kind == "summons" else entry for entry in harness.log
    )


async def test_the_debate_waits_across_restarts_and_the_sides_speak_in_turn():
    harness = await Harness.held(rounds=1, humans={"Pro": SAM})
    harness = harness.restarted()
    wake = await harness.run()

    assert (harness.status, harness.model.requests, len(harness.entries("summons"))) == (
        "waiting",
        [],
        1,
    )
    assert wake == awaited(harness.plan, harness.log).deadline - timedelta(minutes=30)
    assert next_speech(harness.plan, harness.log) is None
    await say(harness, "sam", "Streets are for people.")
    assert "Streets are for people." in harness.prompts("your opening")[0]
    assert await say(harness, "sam") is None
    assert [speech.member for speech in harness.speeches] == ["sam", None, "sam", None]
    assert (harness.status, awaited(harness.plan, harness.log)) == ("completed", None)


async def test_silence_brings_a_reminder_then_a_forfeit_then_the_ballot():
    harness = await Harness.held(humans={"con": SAM})
    let_pass(harness, 31)
    assert await harness.run() == harness.log[-1].deadline
    assert harness.log[-1].reminder
    let_pass(harness, 30)
    await harness.run()

    kinds = "announcement speech summons summons forfeit ballot"
    assert [entry.kind for entry in harness.shown] == kinds.split()
    assert verdict(harness.plan, harness.log).winner == "pro"


async def test_nobody_forfeits_unreminded_for_time_that_the_bot_was_down():
    harness = await Harness.held(humans={"pro": SAM})
    let_pass(harness, 600)

    assert await harness.run() > datetime.now(UTC) + timedelta(minutes=25)
    assert harness.status == "waiting"


async def test_a_debate_in_which_nobody_spoke_has_no_ballot():
    harness = await Harness.open(humans={"pro": SAM}, turn_seconds=0.001)
    while await harness.run():
        let_pass(harness, 1)

    assert (harness.status, harness.shown[-1].kind, harness.model.requests) == (
        "completed",
        "forfeit",
        [],
    )


async def test_a_reminder_that_crosses_with_the_speech_is_not_shown():
    harness = await Harness.held(humans={"pro": SAM})
    late = harness.log[-1].model_copy(update={"attempt": 1, "reminder": True})
    await harness.add(human_speech(harness.plan, harness.log, "sam", "Sam", "Just in time."))
    await harness.add(late)

    assert [entry.kind for entry in harness.shown] == ["announcement", "summons", "speech"]


async def test_a_resumed_debate_gives_the_whole_turn_again():
    harness = await Harness.held(humans={"pro": SAM})
    await harness.add(Halt(status="stopped", reason="Stopped."))
    with pytest.raises(InputError, match="not open"):
        await say(harness, "sam")
    let_pass(harness, 600)
    await harness.add(Resumption())
    await harness.run()

    assert [call.reminder for call in harness.entries("summons")] == [False, False]


async def test_two_members_debate_and_an_open_seat_goes_to_its_first_speaker():
    harness = await Harness.held(rounds=1, humans={"pro": SAM, "con": OPEN})
    with pytest.raises(InputError, match="someone else's"):
        await say(harness, "kim")
    await say(harness, "sam")
    with pytest.raises(InputError, match="already have a side"):
        await say(harness, "sam")
    await say(harness, "kim")
    await say(harness, "sam")
    with pytest.raises(InputError, match="someone else's"):
        await say(harness, "lou")
    await say(harness, "kim")

    assert [speech.speaker for speech in harness.speeches] == ["Sam", "Kim", "Sam", "Kim"]
    assert (harness.status, len(harness.model.requests)) == ("completed", 2)


async def test_a_person_can_be_a_country_and_is_neither_briefed_nor_checked():
    harness = await Harness.held(well_behaved, format="summit", rounds=1, humans={"FR": SAM})
    await say(harness, "sam")

    assert harness.status == "completed"
    assert "france" not in {e.seat for e in harness.entries("memo") + harness.entries("check")}
    assert "france" in harness.entries("score")[0].scores


@pytest.mark.parametrize(
    ("text", "complaint"), [(" \n", "empty"), ("x" * 12_001, "12,000")], ids=["empty", "long"]
)
async def test_an_unusable_speech_is_refused_and_the_turn_is_kept(text, complaint):
    harness = await Harness.held(humans={"pro": SAM})

    with pytest.raises(InputError, match=complaint):
        await say(harness, "sam", text)
    assert awaited(harness.plan, harness.log).seat == "pro"
