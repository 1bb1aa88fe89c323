"""Lets one call put a long prompt into the provider's cache before others that share it are sent.

Only an answered call fills that cache, so calls that were sent together would each pay in full.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from cachetools import TTLCache

from hearhear.engine.ports import Request
from hearhear.engine.values import estimate_tokens
from hearhear.providers.apis.faults import TimedOut

LONG_PROMPT_TOKENS = 4_096
"""Every provider caches a prefix of this length. A shorter one is not worth a call's wait."""
_CACHE_SECONDS = 270
"""A little less than the shortest life of a provider's cache."""


class CachePriming:
    """For one model."""

    def __init__(self) -> None:
        self._cached = TTLCache[int, bool](4096, _CACHE_SECONDS)
        self._first_calls = WeakValueDictionary[int, asyncio.Lock]()

    @asynccontextmanager
    async def turn_of(self, request: Request) -> AsyncIterator[None]:
        """If the first call fails, the next takes its place. If it hangs, all the others go."""
        shared = request.turns[: request.shared_turns]
        if not shared or estimate_tokens(shared[0].text) < LONG_PROMPT_TOKENS:
            yield
            return
        prefix = hash((request.system, shared[0], json.dumps(request.schema)))
        async with self._first_calls.setdefault(prefix, asyncio.Lock()):
            if prefix not in self._cached:
                try:
                    yield
                except TimedOut:  # Else each would wait out the timeouts of all before it.
                    self._cached[prefix] = True
                    raise
                self._cached[prefix] = True
                return
        self._cached[prefix] = True  # A hit renews it.
        yield
