import asyncio
import socket
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, Field

from hearhear.engine.errors import OverBudget
from hearhear.engine.ports import Request, Turn
from testkit import waiting

REQUEST = Request("You debate.", (Turn("user", "The topic."), Turn("user", "Speak.")), 300)


class Mark(BaseModel):
    side: Literal["pro", "con"]
    points: int = Field(ge=0, le=100)
    why: str


MARK = {"side": "con", "points": 64, "why": "Con met the point on rents."}


class RecordingMeter:
    """A Meter that remembers."""

    def __init__(self, budget=10**9):
        self.budget = budget
        self.reserved = []
        self.settled = []

    async def reserve(self, tokens):
        if tokens + sum(usage.tokens for _, _, usage in self.settled) > self.budget:
            raise OverBudget("The day's tokens are spent.")
        self.reserved.append(tokens)

    async def settle(self, reserved, model, usage):
        await asyncio.sleep(0)
        self.settled.append((reserved, model, usage))


until = partial(waiting.until, seconds=30)


@contextmanager
def dead_address():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@asynccontextmanager
async def serving(handler):
    """The address of a server that answers everything with `handler`."""
    runner = web.ServerRunner(web.Server(handler), shutdown_timeout=0.05)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
