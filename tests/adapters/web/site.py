"""The real server on loopback, in the test's own loop, with a client for it."""

import asyncio
import json
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

import httpx2

from hearhear.adapters.web import server
from hearhear.bot.app import Bot
from hearhear.wiring import open_bot

DEBATES = "/api/v1/debates"
TOPIC = "Should libraries lend tools?"


@dataclass
class Site:
    bot: Bot
    url: str
    http: httpx2.AsyncClient

    async def get(self, path, status=200, **more):
        return checked(await self.http.get(path, **more), status)

    async def post(self, path, status=200, headers=None, **body):
        return checked(await self.http.post(path, json=body, headers=headers), status)

    async def debate(self, **body):
        return await self.post(DEBATES, **{"topic": TOPIC} | body)

    async def start(self, **body):
        """Returns the new debate's path."""
        started = await self.post(f"{DEBATES}?wait=false", 202, **{"topic": TOPIC} | body)
        return f"{DEBATES}/{started['debate_id']}"

    async def events(self, path, until=lambda event: False, headers=None):
        """The stream's events, to its end or to the first for which `until` holds."""
        seen, event = [], {}
        async with (
            self.http.stream("GET", f"{path}/events", headers=headers) as response,
            aclosing(response.aiter_lines()) as lines,
        ):
            assert response.headers["content-type"].startswith("text/event-stream")
            async for line in lines:
                name, _, value = line.partition(": ")
                if name:
                    event[name] = json.loads(value) if name == "data" else value
                elif event:
                    seen.append(event)
                    if until(event):
                        break
                    event = {}
        return seen


def checked(response, status):
    assert response.status_code == status, response.text
    return response.json()


@asynccontextmanager
async def open_site(settings, mounts=None, port=0):
    async with open_bot(settings) as bot:
        with server.listen(settings, "127.0.0.1", port) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            parts = (server.run(bot, listener, mounts or {}), bot.keep_running())
            tasks = [asyncio.create_task(part) for part in parts]
            try:
                async with httpx2.AsyncClient(base_url=url, timeout=90) as http:
                    yield Site(bot, url, http)
            finally:
                for task in tasks:
                    task.cancel()
                    with suppress(asyncio.CancelledError):
                        await task


class Gate:
    """A model's script that lets `free` calls through, and holds the rest until it is opened."""

    def __init__(self, free=0):
        self.free = free
        self.reached, self.opened = asyncio.Event(), asyncio.Event()

    async def __call__(self, seen):
        self.free -= 1
        if self.free < 0:
            self.reached.set()
            await self.opened.wait()
