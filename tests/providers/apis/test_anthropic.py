from dataclasses import replace

from hearhear.engine.ports import Turn
from tests.providers.samples import REQUEST


async def test_the_cache_point_follows_what_is_shared(standin, open_pool):
    turns = tuple(Turn("user", text) for text in ("Topic.", "Speech.", " ", "Your turn."))
    request = replace(REQUEST, turns=turns, temperature=1.7)
    reply = await open_pool("anthropic").caller().write("anthropic:standin", request)
    [seen] = standin.requests
    [message] = seen.body["messages"]
    marked = [(block["text"], "cache_control" in block) for block in message["content"]]
    assert marked == [("Topic.", False), ("Speech.", True), ("Your turn.", False)]
    assert reply.usage.cached_tokens == reply.usage.input_tokens // 2
    assert seen.temperature == 1
