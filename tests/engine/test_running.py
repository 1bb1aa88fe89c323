"""Halts, failures, notes, panels and votes."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from hearhear.engine.errors import OutOfCredit, OverBudget, Refused
from hearhear.engine.ports import Tools
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.due import due
from hearhear.engine.state.log import Halt, Resumption
from hearhear.engine.state.order import on_floor
from testkit.standins.scripted import ScriptedModel, scripted_caller
from tests.engine.hall import Hall, seat_of, until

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


def later(hall):
    """Make the open poll's time run out."""
    past = datetime.now(UTC) - timedelta(seconds=1)
    hall.log = tuple(
        e.model_copy(update={"closes": past}) if e.kind == "poll" else e for e in hall.log
    )


async def test_a_speech_that_finishes_early_waits_for_its_place():
    gate = Gate(lambda request: seat_of(request) == "Pro")
    hall = await Hall.open(gate, rounds=1)
    running = asyncio.create_task(hall.run())
    await until(lambda: hall.entries("speech"))

    assert hall.speeches == []
    assert on_floor(hall.plan, hall.log).seat == "pro"
    gate.open.set()
    await running
    assert hall.turns[:2] == [("pro", "opening"), ("con", "opening")]
    assert on_floor(hall.plan, hall.log) is None
    assert dict(hall.previews) == {speech.step: speech.text for speech in hall.speeches}


async def test_a_stop_cancels_the_calls_in_flight():
    gate = Gate(lambda request: True)
    hall = await Hall.open(gate)
    running = asyncio.create_task(hall.run())
    await until(lambda: gate.waiting == 2)
    await hall.add(Halt(status="stopped", reason="Stopped."))

    assert await running is None
    assert (hall.status, gate.waiting, due(hall.plan, hall.log)) == ("stopped", 0, ())


@pytest.mark.parametrize("error", [Refused("Declined."), OverBudget("Spent.")])
async def test_a_failure_keeps_the_other_sides_speech_and_a_retry_goes_on(error):
    hall = await Hall.held(lambda request: error if seat_of(request) == "Pro" else None, rounds=1)

    assert hall.status == "failed"
    assert hall.log[-1].reason.startswith(str(error))
    assert [speech.seat for speech in hall.entries("speech")] == ["con"]
    hall.model.script = None
    hall.model.requests.clear()
    await hall.add(Resumption())
    await hall.run()
    assert (hall.status, len(hall.speeches), len(hall.model.requests)) == ("completed", 4, 5)


async def test_a_journal_that_cannot_store_is_not_taken_for_a_models_failure():
    hall = await Hall.open()

    async def full_disk(entry):
        raise OSError("No space left on device")

    hall.append = full_disk
    with pytest.raises(OSError, match="No space"):
        await hall.run()


async def test_a_note_reaches_later_speakers_and_the_judge_in_one_ruling():
    gate = Gate(lambda request: "your opening" in request.turns[-1].text)
    hall = await Hall.open(gate, rounds=1)
    running = asyncio.create_task(hall.run())
    await until(lambda: gate.waiting == 2)
    await hall.note("The tram opens in May.")
    gate.open.set()
    await running

    assert ["The tram opens" in p for p in hall.model.prompts] == [False] * 2 + [True] * 4
    assert not any("Quentin" in prompt for prompt in hall.model.prompts)
    assert len(hall.entries("ballot")) == 1


async def test_each_note_after_the_ballot_asks_for_a_ruling_and_all_are_kept():
    hall = await Hall.held(rounds=1)
    for text in ("First fact.", "Second fact."):
        await hall.note(text)
        assert hall.status == "running"
        await hall.run()
        assert hall.status == "completed"

    assert [(e.kind, e.attempt) for e in hall.shown[-5:]] == [
        ("ballot", 0), ("note", 0), ("ballot", 1), ("note", 0), ("ballot", 2),
    ]  # fmt: skip
    assert verdict(hall.plan, hall.log).ballots[0].ruling == 2


async def test_a_note_that_comes_while_the_judge_reads_is_not_missed():
    gate = Gate(lambda request: request.schema)
    hall = await Hall.open(gate, rounds=1)
    running = asyncio.create_task(hall.run())
    await until(lambda: gate.waiting == 2)
    await hall.note("Late fact.")
    gate.open.set()
    await running

    assert [ballot.ruling for ballot in hall.entries("ballot")] == [0, 1]
    assert "Late fact." in hall.model.prompts[-1]


async def test_one_judge_failing_does_not_void_a_panel_in_any_ruling():
    others = dict(zip(PANEL, (broken, None, None), strict=True))
    hall = await Hall.held(others=others, judge_models=PANEL, rounds=1)
    await hall.note("A fact.")
    await hall.run()

    assert hall.status == "completed"
    assert [(e.seat, e.ruling) for e in hall.entries("abstention")] == [("judge", 0), ("judge", 1)]
    assert {ballot.seat for ballot in verdict(hall.plan, hall.log).ballots} == {
        "judge-2",
        "judge-3",
    }


async def test_a_panel_that_fails_whole_can_be_retried():
    hall = await Hall.held(others=dict.fromkeys(PANEL, broken), judge_models=PANEL, rounds=1)

    assert (hall.status, hall.entries("abstention")) == ("failed", [])
    await hall.add(Resumption())
    assert len(due(hall.plan, hall.log)) == 3


@pytest.mark.parametrize("seat", ["expert", "fallacies"])
async def test_a_listening_judge_that_is_down_abstains_and_gives_no_default_score(seat):
    others = {"scripted:down": broken}
    hall = await Hall.held(
        format="judged", rounds=1, others=others, seat_models={seat: "scripted:down"}
    )

    assert hall.status == "completed"
    assert len(hall.entries("score")) == 2
    assert seat not in {score.seat for score in hall.entries("score")}


async def test_oxford_waits_for_both_votes_and_the_swing_decides():
    audience = Audience(before={"pro": 8, "con": 2}, after={"pro": 6, "con": 4})
    hall = await Hall.open(format="oxford", poll_seconds=60, tools={"audience": audience})

    assert await hall.run() == hall.log[-1].closes
    assert (hall.status, hall.model.requests) == ("waiting", [])
    later(hall)
    assert await hall.run() == hall.log[-1].closes
    assert (len(hall.speeches), hall.entries("ballot")) == (6, [])
    later(hall)
    assert await hall.restarted().run() is None
    await hall.run()
    ruled = verdict(hall.plan, hall.log)
    assert (ruled.decided_by, ruled.winner, len(ruled.ballots)) == ("swing", "con", 1)


async def test_with_no_voters_the_ballot_decides_an_oxford_debate():
    hall = await Hall.open(format="oxford", poll_seconds=60)
    while await hall.run():
        later(hall)

    assert verdict(hall.plan, hall.log).decided_by == "ballot"


async def test_a_voting_window_holds_the_ballot_back():
    hall = await Hall.held(ScriptedModel(), rounds=1, voting_window=600)

    assert (hall.status, hall.shown[-1].kind) == ("waiting", "poll")
    assert verdict(hall.plan, hall.log) is None
    later(hall)
    await hall.run()
    assert [entry.kind for entry in hall.shown[-3:]] == ["poll", "tally", "ballot"]
    assert hall.plan.decided_by == "ballot"


@pytest.mark.parametrize("format", ["quick", "judged"])
async def test_a_demonstration_model_that_stands_in_for_the_judge_is_not_trusted(format):
    hall = await Hall.open(format=format, rounds=1)
    models = {"scripted:small": ScriptedModel(demonstration=True)}
    caller = scripted_caller(
        lambda request: OutOfCredit("Empty."), models, hearhear_fallback_model="scripted:small"
    )
    hall.tools = Tools(caller)
    await hall.run()

    assert verdict(hall.plan, hall.log).demonstration
