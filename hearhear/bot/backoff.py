"""Waiting out faults that are expected to mend."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from hearhear.bot.store.database import StoreError

Result = TypeVar("Result")
_MOST_GROWTH = 16
logger = logging.getLogger(__name__)


def pauses(first: float) -> Iterator[float]:
    seconds = first
    while True:
        yield seconds
        seconds = min(seconds * 2, first * _MOST_GROWTH)


async def patiently(
    attempt: Callable[[], Awaitable[Result]],
    first_pause: float,
    tell: Callable[[StoreError], None] | None = None,
) -> Result:
    """Outlast a full disk, a lock or a restart of the database, saying so once."""
    waits, told = pauses(first_pause), False
    while True:
        try:
            return await attempt()
        except StoreError as error:
            if not told:
                logger.warning("%s Nothing is lost: I keep trying.", error)
                told = True
                if tell:
                    tell(error)
            task = asyncio.current_task()
            if task and task.cancelling():
                raise asyncio.CancelledError from error
        await asyncio.sleep(next(waits))
