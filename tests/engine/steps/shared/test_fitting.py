"""A transcript that outgrows the model is summarised and stored, never cut."""

import re

import pytest

from hearhear.engine.errors import TooLong
from hearhear.engine.ports import ModelInfo, Tools
from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.values import estimate_tokens
from testkit.standins.scripted import SPEC, ScriptedModel, prompt_of, scripted_caller
from tests.engine.harness import Harness, asks_for, well_behaved

TWELVE = ("US", "CN", "FR", "DE", "IN", "BR", "NG", "JP", "MX", "ZA", "TR", "ID")


def cost(request):
    return estimate_tokens(prompt_of(request)) + request.max_tokens


def assert_nothing_is_cut(harness):
    """Each prompt has every earlier speech, whole or under the summary that it holds."""
    summaries = {summary.text: summary.covers for summary in harness.entries("summary")}
    for prompt in harness.prompts("Give your closing"):
        (earlier,) = re.findall(r"(?s)<earlier>\n(.*?)\n</earlier>", prompt)
        for speech in harness.speeches[:-2]:
            assert (speech.number in summaries[earlier]) != (speech.text in prompt)


async def test_a_ten_round_summit_of_twelve_fits_a_context_of_8000_tokens():
    def wordy(request):
        if asks_for(request, "reading"):
            (others,) = request.schema["$defs"].values()
            ties = dict.fromkeys(others["properties"], "adversary")
            return {"reading": "word " * 140, "relationships": ties, "plan": "word " * 90}
        if asks_for(request, "government"):
            return dict.fromkeys(request.schema["properties"], "word " * 56)
        return well_behaved(request)

    model = ScriptedModel(wordy, context_tokens=8_000, characters=900)
    harness = await Harness.held(model, format="summit", rounds=10, seats=TWELVE)

    assert (harness.status, len(harness.speeches), len(harness.entries("score"))) == (
        "completed",
        121,
        10,
    )
    assert max(map(cost, model.requests)) <= 8_000
    assert len(model.requests) <= 420
    assert [prompt.count("<speech ") for prompt in harness.prompts("Score each")] == [12] * 10


async def test_older_stages_are_summarised_once_and_shared_by_both_sides():
    model = ScriptedModel(context_tokens=4_096, characters=900)
    harness = await Harness.held(model, rounds=10, judge=False)

    assert harness.status == "completed"
    assert max(map(cost, model.requests)) <= 4_096
    assert 1 <= len(harness.entries("summary")) == len(harness.prompts("Summarise the debate")) <= 5
    assert_nothing_is_cut(harness)
    for stored in range(len(harness.log)):
        model.clear()
        await harness.restarted(stored).run()
        assert model.calls == sum(entry.usage.calls for entry in harness.log[stored:])


async def test_a_model_with_less_room_than_it_claims_gets_a_summary_too():
    model = ScriptedModel(
        lambda r: TooLong("Too long.") if cost(r) > 3_500 else None, characters=900
    )
    harness = await Harness.held(model, rounds=8, judge=False)

    assert harness.status == "completed"
    assert sum(cost(request) > 3_500 for request in model.requests) <= 4
    assert_nothing_is_cut(harness)


async def test_one_speech_longer_than_the_context_is_read_whole_in_parts():
    model = ScriptedModel(context_tokens=3_000)
    humans = {"pro": {"member": "m", "name": "Sam"}}
    harness = await Harness.held(model, format="simple", rounds=1, humans=humans)
    words = [f"w{n}" for n in range(2_100)]
    await harness.add(human_speech(harness.plan, harness.log, "m", "Sam", " ".join(words)))
    await harness.run()

    assert harness.status == "completed"
    assert max(map(cost, model.requests)) <= 3_000
    assert re.findall(r"\bw\d+\b", " ".join(harness.prompts("Summarise the debate"))) == words


@pytest.mark.parametrize("tokens", [300, 1_000])
async def test_a_model_with_no_room_at_all_fails_with_the_remedy(tokens):
    harness = await Harness.held(ScriptedModel(context_tokens=tokens, characters=900), judge=False)

    assert harness.status == "failed"
    assert "larger context" in harness.log[-1].reason
    assert all(r.max_tokens > 0 and cost(r) <= tokens for r in harness.model.requests)


class Secretive(ScriptedModel):
    """A server that does not say how small its context is."""

    async def prepare(self):
        return ModelInfo(SPEC, 128_000)


async def test_a_long_debate_is_resumed_and_judged_on_a_server_of_unknown_size():
    harness = await Harness.held(ScriptedModel(characters=3_000), rounds=10, words=1_000)
    model = Secretive(context_tokens=4_096)
    resumed = harness.restarted(len(harness.log) - 3)
    resumed.tools = Tools(scripted_caller(model))
    await resumed.run()

    assert resumed.status == "completed"
