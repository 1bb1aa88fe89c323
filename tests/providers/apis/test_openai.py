"""The ways in which compatible servers differ."""

import asyncio
import json
from dataclasses import replace

import pytest
from aiohttp import web

from hearhear.engine.errors import Misconfigured, ModelError
from hearhear.engine.ports import Turn
from testkit.standins.models import Fault
from tests.providers.samples import REQUEST, Mark, serving

SPEC = "openai:standin"


def streaming(*chunks, listing=None):
    async def handler(request):
        if request.method == "GET":
            return web.json_response(listing)
        events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return web.Response(text=f": ping\n\n{events}", content_type="text/event-stream")

    return serving(handler)


def delta(content, reason=None):
    return {"choices": [{"delta": {"content": content}, "finish_reason": reason}]}


async def test_a_base_url_needs_no_key(standin, open_pool):
    standin.key = None
    assert (await open_pool(openai_api_key=None).caller().write(SPEC, REQUEST)).text


async def test_a_server_that_wants_a_key_says_which_setting(open_pool):
    with pytest.raises(Misconfigured, match="wants a key: set OPENAI_API_KEY"):
        await open_pool(openai_api_key=None).caller().prepare(None)


async def test_a_base_url_without_its_v1_is_told_so(standin, open_pool):
    with pytest.raises(Misconfigured, match="under /v1: add that to OPENAI_BASE_URL"):
        await open_pool(openai_base_url=standin.url).caller().prepare(None)


async def test_a_misspelt_model_gets_a_suggestion_before_any_debate(standin, open_pool):
    standin.models = ["llama-8b", "mistral-large"]
    with pytest.raises(Misconfigured, match=r"did you mean mistral-large\?"):
        await open_pool().caller().prepare("openai:mistral-lrage")


async def test_an_alias_that_is_served_but_not_listed_is_accepted(open_pool):
    async with streaming(
        delta("Hi", "length"), listing={"data": [{"id": "a"}, {"id": "b"}]}
    ) as url:
        assert (await open_pool(openai_base_url=url).caller().prepare(None)).spec == SPEC


@pytest.mark.parametrize(
    ("listing", "tokens"),
    [
        ({"data": [{"id": "standin", "context_length": 9000}]}, 9000),
        ({"data": [{"id": "x.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": 512}}]}, 512),
        ([{"id": "standin", "context_window": 7000}], 7000),
        ({"data": None}, 128_000),
        ({"data": ["standin"]}, 128_000),
        ("ok", 128_000),
    ],
)
async def test_the_context_size_comes_from_the_listing(open_pool, listing, tokens):
    async with streaming(listing=listing) as url:
        info = await open_pool(openai_base_url=url).caller().prepare(None)
    assert info.context_tokens == tokens


async def test_ollama_behind_this_api_is_held_to_its_default_context(open_pool):
    async with streaming(
        listing={"data": [{"id": "standin:latest", "owned_by": "library"}]}
    ) as url:
        info = await open_pool(openai_base_url=url).caller().prepare(None)
    assert info.context_tokens == 4096 and "ollama:standin" in info.notice


async def test_a_key_that_may_not_list_models_may_still_call_them(open_pool):
    async def handler(request):
        message = "You have insufficient permissions. Missing scopes: api.model.read."
        return web.json_response({"error": {"message": message}}, status=401)

    async with serving(handler) as url:
        assert (await open_pool(openai_base_url=url).caller().prepare(None)).spec == SPEC


async def test_a_server_that_cannot_stream_is_understood(open_pool):
    async def handler(request):
        choice = {"message": {"content": "All at once."}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4}}
        return web.json_response({"choices": [choice], "usage": usage})

    async with serving(handler) as url:
        reply = await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST)
    assert (reply.text, reply.usage.input_tokens, reply.usage.cached_tokens) == (
        "All at once.",
        9,
        4,
    )


async def test_typed_parts_and_halves_of_a_character_are_put_together(open_pool):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Yes "}]
    async with streaming(
        delta(parts), delta("\ud83d"), delta("\ude42"), delta(None, "stop")
    ) as url:
        previews = []
        reply = await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST, previews.append)
    assert reply.text == "Yes 🙂"
    assert [preview.encode() for preview in previews][-1] == "Yes 🙂".encode()


async def test_calls_that_meet_the_same_rejections_together_all_succeed(standin, open_pool):
    standin.rejects = {
        "response_format",
        "temperature",
        "stream_options",
        "max_tokens",
        "max_completion_tokens",
    }
    caller, request = open_pool().caller(), replace(REQUEST, temperature=1.5)
    filled = await asyncio.gather(*(caller.fill(SPEC, request, Mark) for _ in range(4)))
    assert [each.usage.calls for each in filled] == [1] * 4
    assert set(standin.requests[-1].body) == {"model", "messages", "stream"}


async def test_a_schema_too_rich_for_strict_mode_is_still_sent(standin, open_pool):
    standin.queue(Fault("bad_request", text="Invalid schema for response_format: 'maximum'."))
    await open_pool().caller().fill(SPEC, REQUEST, Mark)
    shapes = [seen.body["response_format"]["json_schema"] for seen in standin.requests]
    assert [shape.get("strict") for shape in shapes] == [True, None]


async def test_a_limit_that_is_too_high_is_lowered_not_dropped(standin, open_pool):
    message = "max_tokens is too large: 4396. This model supports at most 4096 completion tokens."
    standin.script = lambda seen: (
        Fault("bad_request", text=message) if seen.max_tokens > 4096 else None
    )
    standin.models = ["gpt-5-tiny"]
    caller = open_pool().caller()
    for _ in range(2):
        await caller.write("openai:gpt-5-tiny", REQUEST)
    assert [seen.max_tokens for seen in standin.requests] == [4396, 4096, 4096]


async def test_any_other_rejection_is_passed_on_once(standin, open_pool):
    standin.queue(Fault("bad_request", text="Roles must\nalternate.\x1b[2J"))
    with pytest.raises(ModelError, match=r"\(HTTP 400: Roles must alternate.\[2J\)"):
        await open_pool().caller().write(SPEC, REQUEST)
    assert standin.calls == 1


async def test_a_server_that_ignores_the_response_format_is_paid_once(open_pool):
    async def handler(request):
        if request.method == "GET":
            raise web.HTTPNotFound
        told = '"points"' in (await request.json())["messages"][-1]["content"]
        reply = '{"side": "pro", "points": 7, "why": "Clear."}' if told else "Pro won."
        return web.json_response(delta(reply, "stop"))

    async with serving(handler) as url:
        filled = await open_pool(openai_base_url=url).caller().fill(SPEC, REQUEST, Mark)

    assert (filled.value.points, filled.usage.calls) == (7, 1)


@pytest.mark.parametrize(
    ("reason", "cut"),
    [
        *((reason, False) for reason in ("eos", "eos_token", "end_turn", "stop_sequence", "STOP")),
        *((reason, True) for reason in ("model_length", "max_tokens")),
    ],
)
async def test_other_servers_words_for_an_ending_are_known(standin, open_pool, reason, cut):
    standin.queue(Fault("ended", reason=reason, text="So it is. " * 120))
    assert (await open_pool().caller().write(SPEC, REQUEST)).cut is cut
    assert standin.calls == 1


async def test_an_error_inside_a_choice_tells_its_cause(open_pool):
    choice = {"finish_reason": "error", "error": {"code": 502, "message": "Upstream is down"}}
    async with streaming({"choices": [choice]}) as url:
        with pytest.raises(ModelError, match="Upstream is down"):
            await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST)


async def test_a_request_above_the_tokens_a_minute_gives_up_its_room_to_think(open_pool):
    limits = []

    async def groq(request):
        if request.method == "GET":
            raise web.HTTPNotFound
        limits.append((await request.json())["max_tokens"])
        if limits[-1] < 4000:
            return web.json_response(delta("Fits.", "stop"))
        message = "Request too large on tokens per minute (TPM): Limit 4000, Requested 4410"
        return web.json_response({"error": {"message": message}}, status=413)

    async with serving(groq) as url:
        caller = open_pool(openai_base_url=url).caller()
        assert (await caller.write("openai:openai/gpt-oss-20b", REQUEST)).text == "Fits."
        with pytest.raises(ModelError, match="4,000 tokens a minute"):
            await caller.write(SPEC, replace(REQUEST, max_tokens=4400))
    assert limits == [4396, 300, 4400]


async def test_cache_writes_are_counted(open_pool):
    usage = {"prompt_tokens": 90, "prompt_tokens_details": {"cache_write_tokens": 60}}
    async with streaming(delta("Hi.", "stop"), {"usage": usage}) as url:
        reply = await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST)
    assert (reply.usage.input_tokens, reply.usage.cache_write_tokens) == (90, 60)


async def test_where_writes_cost_extra_only_what_is_shared_is_cached(standin, open_pool):
    caller = open_pool("azure").caller()
    for texts in (("Topic.", "Open."), ("Topic.", "A speech.", "Rebut.")):
        turns = tuple(Turn("user", text) for text in texts)
        await caller.write("azure:gpt-5.6", replace(REQUEST, turns=turns))
    first, second = (seen.body for seen in standin.requests)
    marked = ["prompt_cache_breakpoint" in part for part in second["messages"][-1]["content"]]
    assert marked == [True, True, False]
    assert second["prompt_cache_options"] == {"mode": "explicit"}
    assert first["prompt_cache_key"] == second["prompt_cache_key"]

    standin.rejects = {"prompt_cache_options"}
    for spec in ("azure:gpt-5.6", "azure:gpt-5.4"):
        await caller.write(spec, REQUEST)
        assert "prompt_cache" not in str(standin.requests[-1].body)
