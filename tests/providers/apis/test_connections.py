import asyncio

from aiohttp import web

from hearhear.providers.apis.connections import POOL_SIZE, PooledClient
from tests.providers.samples import REQUEST, serving, until


async def test_more_calls_than_one_pool_holds_all_run_at_once(standin, open_pool):
    calls, release = 2 * POOL_SIZE + 1, asyncio.Event()

    async def held(seen):
        await release.wait()

    standin.script = held
    caller = open_pool(hearhear_concurrent_calls=2 * calls).caller()
    replies = asyncio.gather(*(caller.write("openai:standin", REQUEST) for _ in range(calls)))
    await until(lambda: standin.in_flight == calls)
    release.set()
    assert len(await replies) == standin.calls == calls


async def test_calls_one_after_another_share_one_connection():
    async def port(request):
        return web.Response(text=str(request.transport.get_extra_info("peername")))

    async with serving(port) as url:
        client, peers = PooledClient(), set()
        for _ in range(POOL_SIZE + 1):
            peers.add((await client.get(url)).text)
            async with client.stream("GET", url) as response:
                peers.add((await response.aread()).decode())
        await client.aclose()
    assert len(peers) == 1
