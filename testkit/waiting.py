"""Waits for something that gives no signal when it happens."""

import asyncio
from inspect import isawaitable


async def until(condition, seconds=60):
    """Calls `condition`, which may be async, until its result is true, and returns that."""
    pause = 0.001
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if isawaitable(result):
                result = await result
            if result:
                return result
            await asyncio.sleep(pause)
            pause = min(2 * pause, 0.01)
