"""Runs a judge's readings side by side."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any, TypeVar

Reading = TypeVar("Reading")


async def all_readings(readings: Iterable[Coroutine[Any, Any, Reading]]) -> list[Reading]:
    """Runs them at once. If one fails, the others are not paid for any further."""
    tasks = [asyncio.create_task(reading) for reading in readings]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
