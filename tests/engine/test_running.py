"""Halts, failures, notes, panels and votes."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from hearhear.engine.errors import OutOfCredit, OverBudget, Refused
from hearhear.engine.ports import Tools
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.due import due
from hearhear.engine.state.log import Halt, Resumption
from hearhear.engine.state.order import next_speech
from testkit.standins.scripted import ScriptedModel, scripted_caller
from testkit.waiting import until
from tests.engine.harness import Harness, seat_of

PANEL = ("scripted:a", "scripted:b", "scripted:c")


def broken(request):
    return OutOfCredit("The account is empty.")


class Gate:
    """A script that holds back the calls that `holds` picks."""

    def __init__(self, holds):
        self.holds, self.open, self.waiting = holds, asyncio.Event(), 0

    async def __call__(self, request):
        if self.holds(request):
            self.waiting += 1
            try:
                await self.open.wait()
            finally:
                self.waiting -= 1


class Audience:
    def __init__(self, **votes):
        self.votes = votes

    async def count(self, phase):
        return self.votes.get(phase, {})


def later(harness):
    """Make the open poll's time run out."""
    past = datetime.now(UTC) - timedelta(seconds=1)
    harness.log = tuple(
        e.model_copy(update={"closes": past}) if e.kind == "poll" else e for e in harness.log
    )


async def test_a_speech_that_finishes_early_waits_for_its_place():
    gate = Gate(lambda request: seat_of(request) == "Pro")
    harness = await Harness.open(gate, rounds=1)
    running = asyncio.create_task(harness.run())
    await until(lambda: harness.entries("speech"))

    assert harness.speeches == []
    assert next_speech(harness.plan, harness.log).seat == "pro"
    gate.open.set()
    await running
    assert harness.turns[:2] == [("pro", "opening"), ("con", "opening")]
    assert next_speech(harness.plan, harness.log) is None
    assert dict(harness.previews) == {speech.step: speech.text for speech in harness.speeches}


async def test_a_stop_cancels_the_calls_in_flight():
    gate = Gate(lambda request: True)
    harness = await Harness.open(gate)
    running = asyncio.create_task(harness.run())
    await until(lambda: gate.waiting == 2)
    await harness.add(Halt(status="stopped", reason="Stopped."))

    assert await running is None
    assert (harness.status, gate.waiting, due(harness.plan, harness.log)) == ("stopped", 0, ())


@pytest.mark.parametrize("error", [Refused("Declined."), OverBudget("Spent.")])
async def test_a_failure_keeps_the_other_sides_speech_and_a_retry_goes_on(error):
    harness = await Harness.held(
        lambda request: error if seat_of(request) == "Pro" else None, rounds=1
    )

    assert harness.status == "failed"
    assert harness.log[-1].reason.startswith(str(error))
    assert [speech.seat for speech in harness.entries("speech")] == ["con"]
    harness.model.script = None
    harness.model.requests.clear()
    await harness.add(Resumption())
    await harness.run()
    assert (harness.status, len(harness.speeches), len(harness.model.requests)) == (
        "completed",
        4,
        5,
    )


async def test_a_journal_that_cannot_store_is_not_taken_for_a_models_failure():
    harness = await Harness.open()

    async def full_disk(entry):
        raise OSError("No space left on device")

    harness.append = full_disk
    with pytest.raises(OSError, match="No space"):
        await harness.run()


async def test_a_note_reaches_later_speakers_and_the_judge_in_one_ruling():
    gate = Gate(lambda request: "your opening" in request.turns[-1].text)
    harness = await Harness.open(gate, rounds=1)
    running = asyncio.create_task(harness.run())
    await until(lambda: gate.waiting == 2)
    await harness.note("The tram opens in May.")
    gate.open.set()
    await running

    assert ["The tram opens" in p for p in harness.model.prompts] == [False] * 2 + [True] * 4
    assert not any("Quentin" in prompt for prompt in harness.model.prompts)
    assert len(harness.entries("ballot")) == 1


async def test_each_note_after_the_ballot_asks_for_a_ruling_and_all_are_kept():
    harness = await Harness.held(rounds=1)
    for text in ("First fact.", "Second fact."):
        await harness.note(text)
        assert harness.status == "running"
        await harness.run()
        assert harness.status == "completed"

    assert [(e.kind, e.attempt) for e in harness.shown[-5:]] == [
        ("ballot", 0), ("note", 0), ("ballot", 1), ("note", 0), ("ballot", 2),
    ]  # fmt: skip
    assert verdict(harness.plan, harness.log).ballots[0].ruling == 2


async def test_a_note_that_comes_while_the_judge_reads_is_not_missed():
    gate = Gate(lambda request: request.schema)
    harness = await Harness.open(gate, rounds=1)
    running = asyncio.create_task(harness.run())
    await until(lambda: gate.waiting == 2)
    await harness.note("Late fact.")
    gate.open.set()
    await running

    assert [ballot.ruling for ballot in harness.entries("ballot")] == [0, 1]
    assert "Late fact." in harness.model.prompts[-1]


async def test_one_judge_failing_does_not_void_a_panel_in_any_ruling():
    others = dict(zip(PANEL, (broken, None, None), strict=True))
    harness = await Harness.held(others=others, judge_models=PANEL, rounds=1)
    await harness.note("A fact.")
    await harness.run()

    assert harness.status == "completed"
    assert [(e.seat, e.ruling) for e in harness.entries("abstention")] == [
        ("judge", 0),
        ("judge", 1),
    ]
    assert {ballot.seat for ballot in verdict(harness.plan, harness.log).ballots} == {
        "judge-2",
        "judge-3",
    }


async def test_a_panel_that_fails_whole_can_be_retried():
    harness = await Harness.held(others=dict.fromkeys(PANEL, broken), judge_models=PANEL, rounds=1)

    assert (harness.status, harness.entries("abstention")) == ("failed", [])
    await harness.add(Resumption())
    assert len(due(harness.plan, harness.log)) == 3


@pytest.mark.parametrize("seat", ["expert", "fallacies"])
async def test_a_listening_judge_that_is_down_abstains_and_gives_no_default_score(seat):
    others = {"scripted:down": broken}
    harness = await Harness.held(
        format="judged", rounds=1, others=others, seat_models={seat: "scripted:down"}
    )

    assert harness.status == "completed"
    assert len(harness.entries("score")) == 2
    assert seat not in {score.seat for score in harness.entries("score")}


async def test_oxford_waits_for_both_votes_and_the_swing_decides():
    audience = Audience(before={"pro": 8, "con": 2}, after={"pro": 6, "con": 4})
    harness = await Harness.open(format="oxford", poll_seconds=60, tools={"audience": audience})

    assert await harness.run() == harness.log[-1].closes
    assert (harness.status, harness.model.requests) == ("waiting", [])
    later(harness)
    assert await harness.run() == harness.log[-1].closes
    assert (len(harness.speeches), harness.entries("ballot")) == (6, [])
    later(harness)
    assert await harness.restarted().run() is None
    await harness.run()
    ruled = verdict(harness.plan, harness.log)
    assert (ruled.decided_by, ruled.winner, len(ruled.ballots)) == ("swing", "con", 1)


async def test_with_no_voters_the_ballot_decides_an_oxford_debate():
    harness = await Harness.open(format="oxford", poll_seconds=60)
    while await harness.run():
        later(harness)

    assert verdict(harness.plan, harness.log).decided_by == "ballot"


async def test_a_voting_window_holds_the_ballot_back():
    harness = await Harness.held(ScriptedModel(), rounds=1, voting_window=600)

    assert (harness.status, harness.shown[-1].kind) == ("waiting", "poll")
    assert verdict(harness.plan, harness.log) is None
    later(harness)
    await harness.run()
    assert [entry.kind for entry in harness.shown[-3:]] == ["poll", "tally", "ballot"]
    assert harness.plan.decided_by == "ballot"


@pytest.mark.parametrize("format", ["quick", "judged"])
async def test_a_demonstration_model_that_stands_in_for_the_judge_is_not_trusted(format):
    harness = await Harness.open(format=format, rounds=1)
    models = {"scripted:small": ScriptedModel(demonstration=True)}
    caller = scripted_caller(
        lambda request: OutOfCredit("Empty."), models, hearhear_fallback_model="scripted:small"
    )
    harness.tools = Tools(caller)
    await harness.run()

    assert verdict(harness.plan, harness.log).demonstration
