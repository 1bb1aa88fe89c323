"""What must hold for each provider, through its real SDK."""

import asyncio
import logging
import traceback
from dataclasses import replace

import pytest
from aiohttp import web
from pydantic import BaseModel, Field

from hearhear.engine.errors import (
    Misconfigured,
    ModelError,
    OutOfCredit,
    Refused,
    RetryLater,
    TooLong,
)
from hearhear.engine.ports import Turn
from hearhear.providers.apis.endpoints import SERVICES
from testkit.standins.models import KEY, Fault
from testkit.standins.replies import count_tokens
from tests.providers.samples import MARK, REQUEST, Mark, dead_address, serving, until

KEYED = ["openai", "azure", "gemini", "anthropic"]


@pytest.fixture
def caller(open_pool, api):
    return open_pool(api).caller()


@pytest.fixture
def spec(api):
    return f"{api}:standin"


async def test_prose_streams_and_reports_its_usage(standin, caller, spec):
    previews = []
    reply = await caller.write(spec, replace(REQUEST, temperature=0.5), previews.append)
    [seen] = standin.requests
    assert (reply.text, reply.model, reply.cut) == (seen.reply, spec, False)
    assert len(previews) > 3 and previews[-1] == reply.text
    assert all(reply.text.startswith(preview) for preview in previews)
    assert (seen.prompt, seen.temperature) == ("You debate.\n\nThe topic.\n\nSpeak.", 0.5)
    assert reply.usage.calls == 1
    assert reply.usage.input_tokens == count_tokens(seen.prompt)
    assert reply.usage.output_tokens == count_tokens(reply.text)


async def test_no_temperature_is_sent_unless_one_was_chosen(standin, caller, spec):
    await caller.write(spec, REQUEST)
    await caller.write(spec, replace(REQUEST, temperature=0))
    assert [seen.temperature for seen in standin.requests] == [None, 0]


async def test_a_conversation_keeps_its_roles_and_every_script(standin, caller, spec):
    turns = (Turn("user", "Ça va?"), Turn("assistant", "はい 🙂"), Turn("user", "Why?"))
    standin.queue("Потому\u0085что\u2028так 🙂.")
    reply = await caller.write(spec, replace(REQUEST, turns=turns))
    assert standin.requests[0].turns == [(turn.role, turn.text) for turn in turns]
    assert reply.text == "Потому\u0085что\u2028так 🙂."


class Card(BaseModel):
    best: Mark = Field(description="The best speech.")
    others: list[Mark] = Field(max_length=3)
    remark: str | None = None


async def test_a_nested_schema_goes_through_the_apis_own_mechanism(standin, caller, spec):
    filled = await caller.fill(spec, REQUEST, Card)
    [seen] = standin.requests
    assert set(seen.schema["properties"]) == {"best", "others", "remark"}
    assert "The best speech." in str(seen.schema)
    # At another address than OpenAI's own, the mechanism may well be ignored.
    assert ("Schema" in seen.prompt) == spec.startswith("openai:")
    assert filled.value == Card.model_validate_json(seen.reply)


async def test_a_schema_with_open_keys_is_not_closed(standin, caller, spec):
    class Tally(BaseModel):
        points: dict[str, int] = Field(min_length=1)

    assert (await caller.fill(spec, REQUEST, Tally)).value.points
    assert standin.calls == 1


@pytest.mark.parametrize(
    "kind",
    ["rate_limit", "server_error", "overloaded", "drop", "unfinished", "stream_error", "empty"],
)
async def test_a_reply_that_failed_or_broke_off_is_written_again(standin, caller, spec, kind):
    standin.queue(Fault(kind), "The whole speech.")
    previews = []
    reply = await caller.write(spec, REQUEST, previews.append)
    assert reply.text == previews[-1] == "The whole speech."
    assert standin.calls == 2


async def test_retries_happen_in_one_layer_and_end(standin, caller, spec):
    standin.script = lambda seen: Fault("server_error")
    with pytest.raises(RetryLater, match="HTTP 500"):
        await caller.write(spec, REQUEST)
    assert standin.calls == 6


async def test_retry_after_is_obeyed(standin, caller, spec):
    standin.queue(Fault("rate_limit", retry_after=0.15))
    await caller.write(spec, REQUEST)
    first, second = standin.requests
    assert second.started - first.started >= 0.15


async def test_a_wait_of_hours_is_reported_not_sat_out(standin, caller, spec):
    standin.queue(Fault("rate_limit", retry_after=7200))
    with pytest.raises(RetryLater, match="wait 120 minutes"):
        await caller.write(spec, REQUEST)


async def test_an_empty_account_is_not_asked_twice(standin, caller, spec):
    standin.queue(Fault("no_credit"))
    with pytest.raises(OutOfCredit, match="out of credit"):
        await caller.write(spec, REQUEST)
    assert standin.calls == 1


@pytest.mark.parametrize("api", KEYED)
@pytest.mark.parametrize("kind", ["refusal", "blocked"])
async def test_a_refusal_is_reported_and_not_repeated(standin, caller, spec, kind):
    standin.queue(Fault(kind))
    with pytest.raises(Refused, match="declined"):
        await caller.write(spec, REQUEST)
    assert standin.calls == 1


async def test_a_stalled_stream_is_given_up_and_written_again(standin, open_pool, api, spec):
    standin.script = lambda seen: "The whole speech."
    standin.queue(Fault("stall"))
    reply = await open_pool(api, hearhear_stall_seconds=0.4).caller().write(spec, REQUEST)
    assert reply.text == "The whole speech." and reply.usage.calls >= 2
    await until(lambda: standin.in_flight == 0)


async def test_a_cancelled_call_hangs_up(standin, caller, spec):
    standin.queue(Fault("stall"))
    previews = []
    call = asyncio.create_task(caller.write(spec, REQUEST, previews.append))
    await until(lambda: previews)
    call.cancel()
    await until(lambda: standin.in_flight == 0)
    assert call.cancelled()


async def test_a_model_that_only_thinks_gets_more_room_and_keeps_it(standin, caller, spec):
    standin.reasoning_tokens = 5000
    reply = await caller.write(spec, REQUEST)
    assert reply.text == standin.requests[-1].reply and "think" not in reply.text
    calls = standin.calls
    assert calls > 1
    await caller.write(spec, REQUEST)
    assert standin.calls == calls + 1


async def test_a_speech_that_runs_into_its_limit_is_marked_as_cut(standin, caller, spec):
    standin.queue(Fault("cut", text="On and on. " * 110 + "And"))
    reply = await caller.write(spec, REQUEST)
    assert reply.cut and reply.text.endswith("And") and standin.calls == 1


async def test_a_prompt_past_the_context_is_an_error_and_never_cut(standin, caller, spec):
    standin.context_tokens = 2000
    assert (await caller.prepare(spec)).context_tokens in (2000, 128_000)
    with pytest.raises(TooLong, match="does not fit"):
        await caller.write(spec, replace(REQUEST, system="word " * 3000))
    assert (await caller.prepare(spec)).context_tokens == 2000


@pytest.mark.parametrize(
    ("api", "parameter"),
    [
        ("openai", "response_format"),
        ("openai", "temperature"),
        ("openai", "max_tokens"),
        ("openai", "stream_options"),
        ("azure", "max_completion_tokens"),
        ("gemini", "responseJsonSchema"),
        ("gemini", "systemInstruction"),
        ("anthropic", "temperature"),
        ("anthropic", "output_config"),
        ("ollama", "think"),
        ("ollama", "format"),
    ],
)
async def test_a_rejected_parameter_is_left_out_for_good(standin, caller, spec, parameter):
    standin.rejects = {parameter}
    request = replace(REQUEST, temperature=0.3)
    for _ in range(2):
        filled = await caller.fill(spec, request, Mark)
        assert filled.usage.calls == 1 and filled.usage.tokens > 0
    assert standin.calls == 3
    assert standin.requests[-1].max_tokens and "You debate." in standin.requests[-1].prompt


async def test_an_unknown_model_is_named_in_one_sentence_before_any_debate(caller, api):
    with pytest.raises(Misconfigured, match=r"has no model called missing-7b: .+$"):
        await caller.prepare(f"{api}:missing-7b")


@pytest.mark.parametrize("api", KEYED)
async def test_a_wrong_key_is_found_before_any_call(standin, caller, api):
    standin.key = "another-key"
    with pytest.raises(Misconfigured, match=f"rejected the key: check {SERVICES[api].key.upper()}"):
        await caller.prepare(None)
    assert standin.calls == 0


async def test_a_server_that_is_down_is_named_with_its_setting(open_pool, api):
    setting = SERVICES[api].url
    with dead_address() as url, pytest.raises(ModelError) as raised:
        await open_pool(api, **{setting: url}).caller().prepare(None)
    assert f"{url.removeprefix('http://')} can't be reached" in str(raised.value)
    assert setting.upper() in str(raised.value)


async def test_preparing_is_free_and_done_once(standin, caller, spec):
    infos = await asyncio.gather(*(caller.prepare(None) for _ in range(20)))
    await caller.write(spec, REQUEST)
    assert {info.spec for info in infos} == {spec}
    assert (standin.lookups, standin.calls) == (1, 1)


async def test_a_server_with_no_model_listing_is_used_all_the_same(standin, caller, spec):
    standin.listing = False
    standin.queue(MARK)
    assert (await caller.prepare(None)).context_tokens >= 8192
    assert (await caller.fill(spec, REQUEST, Mark)).value == Mark(**MARK)


@pytest.mark.parametrize("status", [200, 404])
async def test_a_web_site_in_place_of_the_api_is_an_error_of_ours(open_pool, api, spec, status):
    async def page(request):
        return web.Response(status=status, text="<html>Welcome</html>", content_type="text/html")

    async with serving(page) as url:
        with pytest.raises(ModelError) as raised:
            await open_pool(api, **{SERVICES[api].url: url}).caller().write(spec, REQUEST)
    assert f"check {SERVICES[api].url.upper()}" in str(raised.value)
    assert "<html>" not in str(raised.value)


@pytest.mark.parametrize("api", KEYED)
@pytest.mark.parametrize("kind", ["bad_key", "bad_request", "server_error"])
async def test_a_key_that_the_server_echoes_shows_nowhere(standin, caller, spec, kind, caplog):
    caplog.set_level(logging.DEBUG, "hearhear")
    standin.script = lambda seen: Fault(kind, text=f"Bad: {KEY}. {'x' * 170} {KEY}")
    with pytest.raises(ModelError) as raised:
        await caller.write(spec, REQUEST)
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert KEY[:12] not in shown


@pytest.mark.parametrize(
    ("api", "reason"),
    [
        ("openai", "insufficient_system_resource"),
        ("openai", "aborted"),
        ("azure", "tool_calls"),
        ("gemini", "OTHER"),
        ("anthropic", "pause_turn"),
        ("anthropic", "schema_enforcement_failed"),
        ("ollama", "unload"),
    ],
)
async def test_a_reply_that_ends_for_an_unknown_reason_is_not_whole(standin, caller, spec, reason):
    standin.queue(Fault("ended", reason=reason), "The whole speech.")
    assert (await caller.write(spec, REQUEST)).text == "The whole speech."
    standin.script = lambda seen: Fault("ended", reason=reason)
    with pytest.raises(RetryLater, match=reason):
        await caller.write(spec, REQUEST)


@pytest.mark.slow
async def test_keep_alives_are_not_a_stall(standin, open_pool, api, spec):
    standin.pings = 1.5
    caller = open_pool(api, hearhear_stall_seconds=1).caller()
    assert (await caller.write(spec, REQUEST)).text


async def test_keep_alives_do_not_put_off_the_deadline(standin, open_pool):
    standin.pings = 3600
    with pytest.raises(RetryLater, match=r"took too long|does not answer"):
        await open_pool(hearhear_call_seconds=0.1).caller().write("openai:standin", REQUEST)


async def test_a_reply_far_past_its_limit_is_cut_off(standin, caller, spec):
    standin.queue(Fault("stall", text="On and on. " * 10_000))
    standin.chunk = 5000
    reply = await caller.write(spec, replace(REQUEST, max_tokens=2000))
    assert reply.cut and len(reply.text) == pytest.approx(
        16 * standin.requests[0].max_tokens, abs=1
    )
    assert reply.usage.calls == 1 and reply.usage.output_tokens > 2000
    await until(lambda: standin.in_flight == 0)


@pytest.mark.parametrize("status", [200, 500])
async def test_a_response_without_end_is_given_up(open_pool, api, spec, status, monkeypatch):
    monkeypatch.setattr("hearhear.providers.apis.remote.MAX_RESPONSE_BYTES", 100_000, raising=False)

    async def endless(request):
        if request.method == "GET" or request.path == "/api/show":
            raise web.HTTPNotFound
        if (await request.json()).get("messages") == []:
            raise web.HTTPBadRequest
        response = web.StreamResponse(status=status, headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await response.write(b"x" * 200_000)
        await asyncio.Event().wait()

    async with serving(endless) as url:
        with pytest.raises(RetryLater, match=r"sent more than|HTTP 500"):
            await open_pool(api, **{SERVICES[api].url: url}).caller().write(spec, REQUEST)
