from dataclasses import replace

import pytest

from hearhear.engine.ports import Turn
from testkit.standins.models import Fault
from tests.providers.samples import REQUEST, Mark


async def test_the_cache_point_follows_what_is_shared(standin, open_pool):
    turns = tuple(Turn("user", text) for text in ("Topic.", "Speech.", " ", "Your turn."))
    request = replace(REQUEST, turns=turns, temperature=1.7)
    reply = await open_pool("anthropic").caller().write("anthropic:standin", request)
    [seen] = standin.requests
    [message] = seen.body["messages"]
    marked = [(block["text"], "cache_control" in block) for block in message["content"]]
    assert marked == [("Topic.", True), ("Speech.", True), ("Your turn.", False)]
    assert reply.usage.cached_tokens == reply.usage.input_tokens // 2
    assert reply.usage.cache_write_tokens == reply.usage.input_tokens // 4 > 0
    assert seen.temperature == 1


async def test_the_default_model_is_told_not_to_think(standin, open_pool):
    await open_pool("anthropic").caller().fill("anthropic", REQUEST, Mark)
    [seen] = standin.requests
    assert seen.thought == 0 and seen.schema


async def test_a_model_that_must_think_does_so_briefly_and_has_room(standin, open_pool):
    await open_pool("anthropic").caller().write("anthropic:claude-sonnet-5-6", REQUEST)
    [seen] = standin.requests
    assert seen.body["output_config"] == {"effort": "low"}
    assert seen.max_tokens >= seen.thought + REQUEST.max_tokens


async def test_behind_a_proxy_with_no_look_up_it_still_has_room(standin, open_pool):
    standin.listing = False
    await open_pool("anthropic").caller().write("anthropic", REQUEST)
    assert standin.requests[0].max_tokens > 4000


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("output_config.effort: Extra inputs are not permitted", ({"format"}, True)),
        ("thinking: Extra inputs are not permitted", ({"format", "effort"}, False)),
    ],
)
async def test_a_rejected_thinking_setting_is_dropped_alone(standin, open_pool, message, left):
    standin.queue(Fault("bad_request", text=message))
    await open_pool("anthropic").caller().fill("anthropic", REQUEST, Mark)
    body = standin.requests[-1].body
    assert (set(body["output_config"]), "thinking" in body) == left
