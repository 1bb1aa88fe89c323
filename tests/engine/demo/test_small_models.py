from itertools import pairwise

import pytest

from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.state.options import Human
from testkit.standins.scripted import ScriptedModel, prompt_of
from tests.engine.harness import CATALOG, Harness, well_behaved


def small(script=well_behaved):
    return ScriptedModel(script, demonstration=True, context_tokens=8192)


def spoken(harness, *words):
    prose = (request for request in harness.model.requests if request.schema is None)
    return [request for request in prose if all(word in request.system for word in words)]


async def test_each_side_begins_with_its_own_plain_claim():
    harness = await Harness.held(small(), rounds=1)
    assert [request.begin for request in spoken(harness)[:2]] == [
        "Cities should ban cars downtown, because",
        "Cities should not ban cars downtown, because",
    ]


async def test_reply_begins_with_the_opponents_latest_reason():
    reasons = iter(["air is cleaner", "shops close", "trams bring custom", "smog moves on"])

    def script(request):
        if request.schema is None and (reason := next(reasons, None)):
            return f"{request.begin} {reason}. So it goes."
        return None

    harness = await Harness.held(small(script))
    assert [request.begin for request in spoken(harness, "should ban")[1:3]] == [
        "My opponent says “shops close”. But I say: cities should ban cars downtown, because",
        "Now I hear that “smog moves on”. I still say: cities should ban cars downtown, because",
    ]


@pytest.mark.parametrize("format", ["standard", "simple"])
@pytest.mark.parametrize("claim", ["should ban", "should not ban"])
async def test_seats_chat_only_grows_so_nothing_is_read_twice(format, claim):
    harness = await Harness.held(small(), format=format, rounds=4)
    requests = spoken(harness, claim)
    assert len(requests) >= 4
    for before, after in pairwise(requests):
        assert after.system == before.system
        assert after.turns[: len(before.turns)] == before.turns
        reply = after.turns[len(before.turns)]
        assert reply.role == "assistant"
        assert reply.text.startswith(before.begin)


async def test_speeches_are_short_unless_a_length_was_asked_for():
    assert (await Harness.open(small())).plan.words == 60
    harness = await Harness.held(small(), rounds=1, words=300)
    assert {request.max_tokens for request in spoken(harness)} == {410}


async def test_context_and_notes_reach_the_speaker_without_markup():
    harness = await Harness.open(small(), rounds=1, context="The town has one bridge.")
    await harness.note("The bridge is closed.")
    await harness.run()
    for prompt in map(prompt_of, spoken(harness)):
        assert "Context: The town has one bridge." in prompt
        assert "Note: The bridge is closed." in prompt
        assert "<" not in prompt


async def test_persons_point_is_answered():
    harness = await Harness.held(
        small(), format="quick", humans={"pro": Human(member="m", name="Kim")}
    )
    text = "Buses “fly” without cars. " + "And more. " * 50
    await harness.add(human_speech(harness.plan, harness.log, "m", "Kim", text))
    await harness.run()
    assert spoken(harness)[0].begin.startswith("My opponent says “Buses 'fly' without cars”. But")


async def test_no_english_is_put_into_a_speech_in_another_language():
    harness = await Harness.held(small(), rounds=1, language="German")
    assert {(r.begin, r.system.endswith("Write in German.")) for r in spoken(harness)} == {
        ("", True)
    }


async def test_long_topic_is_not_recited_in_every_speech():
    harness = await Harness.held(small(), rounds=1, topic="We should " + "tax and " * 100 + "spend")
    assert spoken(harness)[1].begin == "I am against this motion, because"


async def test_closing_team_answers_the_other_bench_and_not_its_own():
    harness = await Harness.held(small(), format="parliamentary")
    deputy_of_opposition, member_of_government = harness.speeches[3], spoken(harness)[4]
    point = member_of_government.begin.split("“")[1].split("”")[0].rstrip("…")
    assert point in deputy_of_opposition.text


@pytest.mark.parametrize("format", [format.name for format in CATALOG.formats()])
async def test_every_format_finishes_on_a_small_model(format):
    harness = await Harness.held(small(), format=format, rounds=2)
    assert harness.status == "completed"
    assert all(request.turns[-1].role == "user" for request in spoken(harness))
