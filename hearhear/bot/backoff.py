"""Waiting out faults that are expected to mend."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from hearhear.bot.store.sql.database import StoreError

Result = TypeVar("Result")
_MOST_GROWTH = 16
_LASTING_FAILURES = 5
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
    """Outlast a full disk, a lock or a restart of the database. `tell` hears of one that lasts."""
    waits, failures = pauses(first_pause), 0
    while True:
        try:
            return await attempt()
        except StoreError as error:
            failures += 1
            if failures == 1:
                logger.warning("%s Nothing is lost: I keep trying.", error)
            if failures == _LASTING_FAILURES and tell:
                tell(error)
            task = asyncio.current_task()
            if task and task.cancelling():
                raise asyncio.CancelledError from error
        await asyncio.sleep(next(waits))
