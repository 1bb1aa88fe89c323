"""Retries, budgets, deadlines and the fallback, which are the same for every provider."""

import asyncio
import time
from dataclasses import replace

import pytest

from hearhear.engine.errors import (
    Misconfigured,
    ModelError,
    OutOfCredit,
    OverBudget,
    RetryLater,
    TooLong,
    UnreadableReply,
)
from hearhear.engine.ports import Finish
from hearhear.engine.values import Usage
from testkit.standins.models import Fault
from testkit.standins.scripted import SPEC, ScriptedModel, scripted_caller, scripted_pool
from tests.providers.samples import MARK, REQUEST, Mark, RecordingMeter, dead_address, until

WHOLE = Finish(Usage(calls=1, input_tokens=10, output_tokens=5))
CUT = Finish(Usage(calls=1, input_tokens=10, output_tokens=300), cut=True)


async def test_an_unreadable_reply_is_asked_for_again_with_the_reason():
    model = ScriptedModel().queue(MARK | {"points": 640}, MARK)
    filled = await scripted_caller(model).fill(SPEC, REQUEST, Mark)
    assert filled.value == Mark(**MARK) and filled.usage.calls == 2
    assert model.prompts[1].startswith(model.prompts[0])
    assert "points: Input should be less than or equal to 100" in model.prompts[1]


async def test_the_reason_is_left_out_where_the_context_has_no_room():
    model = ScriptedModel(context_tokens=315).queue("Hm.", MARK)
    await scripted_caller(model).fill(SPEC, REQUEST, Mark)
    assert model.prompts[1] == model.prompts[0]


@pytest.mark.parametrize("reply", ["", "I would rather not say.", {}, {"side": "pro"}])
async def test_a_reply_that_stays_unreadable_never_becomes_a_score(reply):
    model = ScriptedModel(lambda request: reply)
    with pytest.raises(UnreadableReply, match="no usable reply in 3 tries"):
        await scripted_caller(model).fill(SPEC, REQUEST, Mark)
    assert len(model.requests) == 3


@pytest.mark.parametrize("reply", ["", " \n", "<think>Hm.</think>", "<think>Hm", [CUT]])
async def test_an_empty_speech_is_never_returned(reply):
    with pytest.raises(UnreadableReply):
        await scripted_caller(lambda request: reply).write(SPEC, REQUEST)


async def test_json_that_ran_into_the_limit_is_given_a_higher_one():
    model = ScriptedModel().queue(['{"side": "pro", "why": "' + "So. " * 300, CUT], MARK)
    await scripted_caller(model).fill(SPEC, REQUEST, Mark)
    assert [request.max_tokens for request in model.requests] == [300, 600]


async def test_a_speech_crowded_out_by_reasoning_is_written_again():
    model = ScriptedModel().queue([f"<think>{'Hm. ' * 280}</think>Trams are", CUT], "Whole.")
    assert (await scripted_caller(model).write(SPEC, REQUEST)).text == "Whole."
    assert model.requests[1].max_tokens > 4000


async def test_more_room_never_exceeds_the_context():
    model = ScriptedModel(context_tokens=1000).queue([CUT], "Whole.")
    assert (await scripted_caller(model).write(SPEC, REQUEST)).text == "Whole."
    assert len(model.requests) == 2 and 900 < model.requests[1].max_tokens < 1000


async def test_reasoning_split_across_chunks_reaches_no_preview():
    model, previews = ScriptedModel().queue([*"<think>Secret.</think>\n\nSaid.", WHOLE]), []
    reply = await scripted_caller(model).write(SPEC, REQUEST, previews.append)
    assert reply.text == "Said." and previews == ["S", "Sa", "Sai", "Said", "Said."]


async def test_a_model_that_omits_the_opening_tag_is_not_previewed_early_twice():
    caller, previews = scripted_caller(lambda _: ["Secret.", "</think>", "Said.", WHOLE]), []
    assert (await caller.write(SPEC, REQUEST)).text == "Said."
    await caller.write(SPEC, REQUEST, previews.append)
    assert previews == ["Said."]


async def test_untagged_reasoning_that_is_cut_off_is_not_taken_for_a_speech():
    model, previews = ScriptedModel().queue(["Hm. " * 300, CUT], "Hm.</think>Said."), []
    caller = scripted_caller(others={"x:QwQ-32B": model})
    assert (await caller.write("x:QwQ-32B", REQUEST, previews.append)).text == "Said."
    assert previews == ["", "Said."]


async def test_such_a_model_is_previewed_once_its_server_is_seen_to_strip_reasoning():
    caller, previews = scripted_caller(others={"x:qwq": lambda _: ["Sa", "id.", WHOLE]}), []
    for _ in range(2):
        await caller.write("x:qwq", REQUEST, previews.append)
    assert previews == ["Sa", "Said."]


async def test_a_rewritten_reply_clears_its_preview():
    model, previews = ScriptedModel().queue(["Half a"], ["Whole.", WHOLE]), []
    await scripted_caller(model).write(SPEC, REQUEST, previews.append)
    assert previews == ["Half a", "", "Whole."]


async def test_every_attempt_is_reserved_and_settled():
    meter = RecordingMeter()
    model = ScriptedModel().queue(RetryLater("Busy."), ["Half a"], ["Whole.", WHOLE])
    reply = await scripted_caller(model, meter=meter).write(SPEC, REQUEST)
    assert len(meter.reserved) == 3 and all(tokens > 300 for tokens in meter.reserved)
    assert [reserved for reserved, _, _ in meter.settled] == meter.reserved
    refused, broken, whole = (usage for _, _, usage in meter.settled)
    assert refused == Usage() and broken.output_tokens > 0 and whole == WHOLE.usage
    assert reply.usage == broken + whole


async def test_a_spent_budget_stops_the_call_before_it_is_made():
    model, spare, meter = ScriptedModel(), ScriptedModel(), RecordingMeter(budget=100)
    pool = scripted_pool(
        model, {"x:spare": spare}, hearhear_fallback_model="x:spare", hearhear_concurrent_calls=1
    )
    with pytest.raises(OverBudget):
        await pool.caller(meter=meter).write(SPEC, REQUEST)
    assert model.requests == spare.requests == meter.settled == []
    assert (await pool.caller().write(SPEC, REQUEST)).text


async def test_a_cancelled_call_is_settled_and_frees_its_slot():
    model, meter = ScriptedModel(seconds=3600), RecordingMeter()
    caller = scripted_caller(model, meter=meter, hearhear_concurrent_calls=1)
    call = asyncio.create_task(caller.write(SPEC, REQUEST))
    await until(lambda: model.requests)
    call.cancel()
    await asyncio.wait([call])
    [(_, _, usage)] = meter.settled
    assert usage.calls == 1 and usage.input_tokens > 0
    model.seconds = 0
    assert (await caller.write(SPEC, REQUEST)).text


class Trickle(ScriptedModel):
    """Never silent, and done only after `chunks`."""

    chunks = 10**9

    async def stream(self, request):
        self.requests.append(request)
        for _ in range(self.chunks):
            yield "word "
            await asyncio.sleep(0.005)
        yield WHOLE


async def test_a_reply_that_never_ends_meets_the_deadline():
    model = Trickle()
    with pytest.raises(RetryLater, match="took too long"):
        await scripted_caller(model, hearhear_call_seconds=0.05).write(SPEC, REQUEST)
    assert len(model.requests) == 3


async def test_a_slow_reply_that_keeps_coming_has_not_stalled():
    model = Trickle()
    model.chunks = 150
    reply = await scripted_caller(model, hearhear_stall_seconds=0.5).write(SPEC, REQUEST)
    assert reply.text.count("word") == 150


async def test_time_for_which_this_process_was_frozen_is_not_a_stall():
    class Freezing(ScriptedModel):
        async def stream(self, request):
            self.requests.append(request)
            yield "Before, "
            time.sleep(0.3)
            for _ in range(4):
                await asyncio.sleep(0)
            yield "and after."
            yield WHOLE

    model = Freezing()
    reply = await scripted_caller(model, hearhear_stall_seconds=0.2).write(SPEC, REQUEST)
    assert reply.text == "Before, and after."


async def test_a_server_that_never_answers_is_given_up(standin, open_pool):
    standin.script = lambda seen: Fault("hang")
    with pytest.raises(RetryLater, match="took too long"):
        await open_pool(hearhear_stall_seconds=0.05).caller().write("openai:standin", REQUEST)
    await until(lambda: standin.in_flight == 0)


async def test_the_embedded_model_has_no_deadline_and_one_slot():
    events = []

    async def slow(request):
        events.append("start")
        await asyncio.sleep(0.03)
        events.append("end")

    caller = scripted_caller(others={"local:slow": slow}, hearhear_call_seconds=0.001)
    await asyncio.gather(*(caller.write("local:slow", REQUEST) for _ in range(2)))
    assert events == ["start", "end", "start", "end"]


async def test_a_bug_in_ones_own_provider_is_reported_at_once():
    model = ScriptedModel().queue(KeyError("choices"))
    with pytest.raises(ModelError, match="KeyError: 'choices'"):
        await scripted_caller(model).write(SPEC, REQUEST)
    assert len(model.requests) == 1


def with_fallback(script, spare=None, meter=None):
    return scripted_caller(
        script, {"x:spare": spare}, meter=meter, hearhear_fallback_model="x:spare"
    )


@pytest.mark.parametrize("failure", [OutOfCredit("Empty."), RetryLater("Busy."), "No JSON."])
async def test_the_fallback_takes_over_a_failed_call(failure):
    meter = RecordingMeter()
    filled = await with_fallback(lambda _: failure, lambda _: MARK, meter).fill(SPEC, REQUEST, Mark)
    assert (filled.model, filled.value) == ("x:spare", Mark(**MARK))
    assert meter.settled[-1][1] == "x:spare"
    assert filled.usage == sum((usage for _, _, usage in meter.settled), Usage())


async def test_a_model_that_is_down_is_left_alone_for_a_while():
    model, spare = ScriptedModel(lambda _: RetryLater("Busy.", 9999)), ScriptedModel()
    pool = scripted_pool(
        model, {"x:spare": spare}, hearhear_fallback_model="x:spare", hearhear_retry_seconds=60
    )
    for _ in range(3):
        assert (await pool.caller().write(SPEC, REQUEST)).model == "x:spare"
    assert len(model.requests) == 1
    model.script, spare.script = None, lambda _: OutOfCredit("Empty.")
    assert (await pool.caller().write(SPEC, REQUEST)).model == SPEC


async def test_when_the_fallback_fails_too_the_first_cause_is_told():
    with pytest.raises(OutOfCredit):
        await with_fallback(lambda _: OutOfCredit("Empty."), lambda _: "").write(SPEC, REQUEST)


async def test_a_prompt_that_is_too_long_goes_back_to_the_engine():
    with pytest.raises(TooLong):
        await with_fallback(None).write(SPEC, replace(REQUEST, max_tokens=10**6))


async def test_the_fallback_covers_an_outage_at_the_start_but_not_a_wrong_key(standin, open_pool):
    settings = {"hearhear_fallback_model": "ollama:spare", "ollama_base_url": standin.url}
    with dead_address() as url:
        caller = open_pool(openai_base_url=url, **settings).caller()
        info = await caller.prepare(None)
        assert info.spec == "openai:standin"
        assert (await caller.write(info.spec, REQUEST)).model == "ollama:spare"
    with pytest.raises(Misconfigured):
        await open_pool(openai_api_key="wrong", **settings).caller().prepare(None)


async def test_a_failed_check_is_made_again_next_time(standin, open_pool):
    caller, key, standin.key = open_pool().caller(), standin.key, "another"
    with pytest.raises(Misconfigured):
        await caller.prepare(None)
    standin.key = key
    assert (await caller.prepare(None)).spec == "openai:standin"


async def test_calls_all_end_whole_when_a_tenth_of_them_fail(standin, open_pool):
    standin.failure_rate = 0.1
    caller = open_pool(hearhear_concurrent_calls=8).caller()
    requests = [replace(REQUEST, system=f"Debate {number}.") for number in range(60)]
    replies = await asyncio.gather(*(caller.write("openai:standin", each) for each in requests))
    assert standin.calls > 60
    assert {reply.text for reply in replies} == {seen.reply for seen in standin.requests} - {None}


async def test_previews_of_a_long_reply_cost_no_more_than_its_length_warrants():
    async def previewed(characters):
        model, sizes = ScriptedModel().queue([*["word "] * (characters // 5), WHOLE]), []
        request = replace(REQUEST, max_tokens=characters // 4)
        await scripted_caller(model).write(SPEC, request, lambda text: sizes.append(len(text)))
        assert sizes[-1] >= characters - 1
        return sum(sizes)

    assert await previewed(50_000) < 15 * await previewed(5000)
