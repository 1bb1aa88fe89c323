"""The same calls through the same SDK, and nothing else.

The SDK's single connection pool crawls with thousands of calls open, which would flatter hearhear.
So the loop borrows hearhear's many small ones.
"""

import asyncio
import json
import time
from pathlib import Path

import httpx2
import openai

from benchmarks.speed.bench import megabytes, require
from hearhear.providers.apis.connections import PooledClient
from hearhear.providers.apis.event_stream import json_events


async def run(path, debates):
    """The file holds a debate's requests, in groups that are sent at once."""
    groups = json.loads(Path(path).read_text())
    async with openai.AsyncOpenAI(http_client=PooledClient(), timeout=None) as client:

        async def debate():
            replies = []
            for group in groups:
                replies += await asyncio.gather(*(_call(client, body) for body in group))
            require(all(replies), "a reply was empty")

        await debate()
        before, began = megabytes("VmRSS"), time.perf_counter()
        await asyncio.gather(*(debate() for _ in range(debates)))
        return time.perf_counter() - began, megabytes("VmHWM") - before


async def _call(client, body):
    """As hearhear calls it: it reads the events itself, and they stay dictionaries."""
    response = await client.post(
        "/chat/completions",
        body=body,
        cast_to=httpx2.Response,
        options={"security": {"bearer_auth": True}},
        stream=True,
    )
    chunks = json_events(response.aiter_bytes())
    deltas = [each["delta"] async for chunk in chunks for each in chunk["choices"]]
    return "".join(delta.get("content") or "" for delta in deltas)
