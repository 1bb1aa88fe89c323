"""Human seats."""

from datetime import UTC, datetime, timedelta

import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.human_turns import awaited, human_speech
from hearhear.engine.state.log import Halt, Resumption
from hearhear.engine.state.order import on_floor
from tests.engine.hall import Hall, well_behaved

SAM = {"member": "sam", "name": "Samira"}
OPEN = {"member": None, "name": "Open seat"}


async def say(hall, member, text="Cars are how I get to work."):
    await hall.add(human_speech(hall.plan, hall.log, member, member.title(), text))
    return await hall.run()


def let_pass(hall, minutes):
    def earlier(entry):
        return entry.model_copy(update={"deadline": entry.deadline - timedelta(minutes=minutes)})

    hall.log = tuple(earlier(entry) if entry.kind == "summons" else entry for entry in hall.log)


async def test_the_debate_waits_across_restarts_and_the_sides_speak_in_turn():
    hall = await Hall.held(rounds=1, humans={"Pro": SAM})
    hall = hall.restarted()
    wake = await hall.run()

    assert (hall.status, hall.model.requests, len(hall.entries("summons"))) == ("waiting", [], 1)
    assert wake == awaited(hall.plan, hall.log).deadline - timedelta(minutes=30)
    assert on_floor(hall.plan, hall.log) is None
    await say(hall, "sam", "Streets are for people.")
    assert "Streets are for people." in hall.prompts("your opening")[0]
    assert await say(hall, "sam") is None
    assert [speech.member for speech in hall.speeches] == ["sam", None, "sam", None]
    assert (hall.status, awaited(hall.plan, hall.log)) == ("completed", None)


async def test_silence_brings_a_reminder_then_a_forfeit_then_the_ballot():
    hall = await Hall.held(humans={"con": SAM})
    let_pass(hall, 31)
    assert await hall.run() == hall.log[-1].deadline
    assert hall.log[-1].reminder
    let_pass(hall, 30)
    await hall.run()

    kinds = "announcement speech summons summons forfeit ballot"
    assert [entry.kind for entry in hall.shown] == kinds.split()
    assert verdict(hall.plan, hall.log).winner == "pro"


async def test_nobody_forfeits_unreminded_for_time_that_the_bot_was_down():
    hall = await Hall.held(humans={"pro": SAM})
    let_pass(hall, 600)

    assert await hall.run() > datetime.now(UTC) + timedelta(minutes=25)
    assert hall.status == "waiting"


async def test_a_debate_in_which_nobody_spoke_has_no_ballot():
    hall = await Hall.open(humans={"pro": SAM}, turn_seconds=0.001)
    while await hall.run():
        let_pass(hall, 1)

    assert (hall.status, hall.shown[-1].kind, hall.model.requests) == ("completed", "forfeit", [])


async def test_a_reminder_that_crosses_with_the_speech_is_not_shown():
    hall = await Hall.held(humans={"pro": SAM})
    late = hall.log[-1].model_copy(update={"attempt": 1, "reminder": True})
    await hall.add(human_speech(hall.plan, hall.log, "sam", "Sam", "Just in time."))
    await hall.add(late)

    assert [entry.kind for entry in hall.shown] == ["announcement", "summons", "speech"]


async def test_a_resumed_debate_gives_the_whole_turn_again():
    hall = await Hall.held(humans={"pro": SAM})
    await hall.add(Halt(status="stopped", reason="Stopped."))
    with pytest.raises(InputError, match="not open"):
        await say(hall, "sam")
    let_pass(hall, 600)
    await hall.add(Resumption())
    await hall.run()

    assert [call.reminder for call in hall.entries("summons")] == [False, False]


async def test_two_members_debate_and_an_open_seat_goes_to_its_first_speaker():
    hall = await Hall.held(rounds=1, humans={"pro": SAM, "con": OPEN})
    with pytest.raises(InputError, match="someone else's"):
        await say(hall, "kim")
    await say(hall, "sam")
    with pytest.raises(InputError, match="already have a side"):
        await say(hall, "sam")
    await say(hall, "kim")
    await say(hall, "sam")
    with pytest.raises(InputError, match="someone else's"):
        await say(hall, "lou")
    await say(hall, "kim")

    assert [speech.speaker for speech in hall.speeches] == ["Sam", "Kim", "Sam", "Kim"]
    assert (hall.status, len(hall.model.requests)) == ("completed", 2)


async def test_a_person_can_be_a_country_and_is_neither_briefed_nor_checked():
    hall = await Hall.held(well_behaved, format="summit", rounds=1, humans={"FR": SAM})
    await say(hall, "sam")

    assert hall.status == "completed"
    assert "france" not in {e.seat for e in hall.entries("memo") + hall.entries("check")}
    assert "france" in hall.entries("score")[0].scores


@pytest.mark.parametrize(
    ("text", "complaint"), [(" \n", "empty"), ("x" * 12_001, "12,000")], ids=["empty", "long"]
)
async def test_an_unusable_speech_is_refused_and_the_turn_is_kept(text, complaint):
    hall = await Hall.held(humans={"pro": SAM})

    with pytest.raises(InputError, match=complaint):
        await say(hall, "sam", text)
    assert awaited(hall.plan, hall.log).seat == "pro"
