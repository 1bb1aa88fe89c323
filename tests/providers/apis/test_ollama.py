import asyncio
from dataclasses import replace

import pytest
from aiohttp import web

from hearhear.engine.errors import TooLong
from tests.providers.samples import REQUEST, serving

SPEC = "ollama:standin"


async def test_a_transcript_past_the_default_context_arrives_whole(standin, open_pool):
    request = replace(REQUEST, system="First words. " + "word " * 6000)
    await open_pool("ollama").caller().write(SPEC, request)
    [seen] = standin.requests
    assert seen.prompt.startswith("First words.")
    assert seen.body["options"]["num_ctx"] == 16_384 and seen.body["truncate"] is False


@pytest.mark.parametrize(("setting", "tokens"), [(4000, 4000), (64_000, 32_000)])
async def test_the_context_setting_holds_up_to_the_models_own(standin, open_pool, setting, tokens):
    standin.context_tokens = 32_000
    caller = open_pool("ollama", hearhear_context_tokens=setting).caller()
    await caller.write(SPEC, REQUEST)
    assert (await caller.prepare(None)).context_tokens == tokens
    assert standin.requests[0].body["options"]["num_ctx"] == tokens


async def test_first_words_are_put_in_the_models_mouth(standin, open_pool):
    standin.queue(" trams are quiet.")
    reply = await open_pool("ollama").caller().write(SPEC, replace(REQUEST, begin="I say"))
    assert reply.text == "I say trams are quiet."
    assert standin.requests[0].turns[-1] == ("assistant", "I say")


async def test_only_a_few_calls_at_once_are_sent_unless_the_setting_says(standin, open_pool):
    standin.first_token = 0.05
    caller = open_pool("ollama").caller()
    await asyncio.gather(*(caller.write(SPEC, REQUEST) for _ in range(12)))
    assert standin.calls == 12 and standin.most_in_flight <= 4


async def old_server(request):
    if request.path == "/api/show":
        facts = {"general.parameter_count": 135_000_000, "llama.context_length": 8192}
        return web.json_response({"model_info": facts, "parameters": "top_k 4\nnum_ctx    512"})
    reply = {"message": {"content": "Eh?"}, "done": True, "prompt_eval_count": 512}
    return web.json_response(reply)


async def test_a_small_model_is_a_demonstration_and_keeps_its_modelfiles_context(open_pool):
    async with serving(old_server) as url:
        info = await open_pool("ollama", ollama_base_url=url).caller().prepare(None)
    assert (info.demonstration, info.context_tokens) == (True, 512)
    assert "demonstration" in info.notice


async def test_a_prompt_that_an_old_server_cut_is_an_error(open_pool):
    async with serving(old_server) as url:
        with pytest.raises(TooLong, match="512 tokens"):
            await open_pool("ollama", ollama_base_url=url).caller().write(SPEC, REQUEST)


@pytest.mark.parametrize("name", ["gpt-oss:20b", "my-oss-copy"])
async def test_gpt_oss_thinks_briefly_and_has_room_for_it(standin, open_pool, name):
    await open_pool("ollama").caller().write(f"ollama:{name}", REQUEST)
    [seen] = standin.requests
    assert seen.body["think"] == "low" and seen.max_tokens >= seen.thought + REQUEST.max_tokens
