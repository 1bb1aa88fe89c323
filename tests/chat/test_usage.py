"""What `usage` says about a provider's cache."""

from hearhear.engine.values import Usage


async def test_usage_says_what_the_cache_saved(server):
    thread = await server.hold()
    record = await server.bot.store.archive.get(thread.debate)
    used = Usage(calls=1, input_tokens=200_000, cached_tokens=160_000)
    assert "cache" not in (await server.run("usage")).text
    await server.bot.store.spending.record(record.scope.payer, "openai:gpt-4o", used, None)
    # A million tokens cost $2.50, and half of that from the cache.
    assert "The cache served 160,000 tokens, and saved $0.20." in (await server.run("usage")).text
