"""Answers from Slack that are worth keeping for a while."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Lookups(Generic[Value]):
    """Bounded. Those who ask for one key at once share one fetch, and a failure is not kept."""

    def __init__(self, size: int = 10_000) -> None:
        self._size = size
        self._held: OrderedDict[Hashable, tuple[float, asyncio.Future[Value]]] = OrderedDict()

    async def get(
        self, key: Hashable, seconds: float, fetch: Callable[[], Awaitable[Value]]
    ) -> Value:
        since, future = self._held.get(key, (0, None))
        if future is None or (future.done() and _spoilt(future, since + seconds)):
            future = asyncio.ensure_future(fetch())
            # Its waiters may all be cancelled, and leave a failure that nobody reads.
            future.add_done_callback(lambda done: done.cancelled() or done.exception())
            self._held[key] = (time.monotonic(), future)
        self._held.move_to_end(key)
        if len(self._held) > self._size:
            self._held.popitem(last=False)
        return await asyncio.shield(future)

    def forget(self, key: Hashable) -> None:
        self._held.pop(key, None)


def _spoilt(future: asyncio.Future[Value], expiry: float) -> bool:
    return future.cancelled() or future.exception() is not None or time.monotonic() > expiry
